"""Setting rows aside for testing."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..data import Dataset, Kind, Role
from ..data.columns import as_kind, as_numbers
from ..errors import DataError
from ..settings import Number
from ..wording import count, listing

TEST_SHARE = Number("test", "Share kept for testing", 0.25, 0.1, 0.9, 0.05, help="The model never sees these rows.")


@dataclass(frozen=True)
class Split:
    train: np.ndarray
    test: np.ndarray
    notes: tuple[str, ...] = ()


def holdout(data: Dataset, share: float = TEST_SHARE.default, seed: int = 0) -> Split:
    """Test on whole groups or the latest rows, if a column has that role; otherwise on a random share of each class."""
    rng, notes = np.random.default_rng(seed), describe_duplicates(data)
    group, time = data.column_for(Role.GROUP), data.column_for(Role.TIME)
    is_used = np.ones(len(data), bool)
    if group:
        notes.append(f"Rows with the same “{group}” stay on one side of the split.")
    elif time:
        is_used = ~np.isnan(get_timestamps(data))
        notes += [f"The test rows are the latest by “{time}”.", *describe_missing_times(data)]

    if data.test_rows is not None:
        is_test = data.frame.index.isin(data.test_rows)
    elif group:
        codes = group_codes(data)
        is_test = _last_share(rng.permutation(codes.max() + 1)[codes], share, group)
    elif time:
        is_test = is_used.copy()
        is_test[is_used] = _last_share(get_timestamps(data)[is_used], share, time)
    else:
        is_test = _draw_from_each_class(data, share, rng)
    if not is_test.any():
        raise DataError("There are too few rows to keep any for testing: each class needs at least two.")
    split = Split(np.flatnonzero(is_used & ~is_test), np.flatnonzero(is_test))
    if data.classes:
        notes += _absent_classes(data, split, group or time)
    return replace(split, notes=tuple(notes))


def has_groups(data: Dataset) -> bool:
    return data.column_for(Role.GROUP) is not None or data.duplicate_sets is not None


def group_codes(data: Dataset) -> np.ndarray:
    """Number the groups from 0. A copy joins the groups of its rows, and rows with no group form one together."""
    if not has_groups(data):
        raise DataError("Grouped folds need a column with the group role. Give one that role on the Data page.")
    if (group := data.column_for(Role.GROUP)) is None:
        return get_duplicate_codes(data)
    codes = pd.factorize(data.frame[group], use_na_sentinel=False)[0]
    if data.duplicate_sets is None:
        return codes
    edges = np.ones(len(data)), (codes, len(data) + get_duplicate_codes(data))
    components = connected_components(coo_array(edges, shape=(2 * len(data), 2 * len(data))), directed=False)[1]
    return pd.factorize(components[codes])[0]


def get_duplicate_codes(data: Dataset) -> np.ndarray:
    """Number the rows from 0, with the same number for the copies of one row."""
    if data.duplicate_sets is None:
        return np.arange(len(data))
    return pd.factorize(data.duplicate_sets[data.frame.index])[0]


def find_majority_classes(data: Dataset, codes: np.ndarray) -> np.ndarray:
    """Return the commonest class among the rows of each code; zeros if the target is a number."""
    if not (class_count := len(data.classes)):
        return np.zeros(codes.max() + 1, int)
    if codes.max() + 1 == len(data):  # no table of rows by classes is needed
        return data.y[np.argsort(codes)]
    counts = np.bincount(codes * class_count + data.y, minlength=(codes.max() + 1) * class_count)
    return counts.reshape(-1, class_count).argmax(axis=1)


def get_timestamps(data: Dataset) -> np.ndarray:
    """Return numbers that order the rows by time, NaN for a missing time. With no time column, their positions."""
    if (time := data.column_for(Role.TIME)) is None:
        return np.unique(get_duplicate_codes(data), return_index=True)[1][get_duplicate_codes(data)].astype(float)
    column = data.frame[time]
    if data.kinds[time] is not Kind.CATEGORY or column.cat.ordered:
        return as_numbers(column)
    return np.append(_rank_time_labels(column.cat.categories.to_series(name=time)), np.nan)[column.cat.codes]


def get_split_metadata(data: Dataset, scheme: str | None = None) -> dict[str, np.ndarray]:
    """Return what inner folds must honour, as the `times` or the `groups` of the rows. By default, follow the roles."""
    has_group_column = data.column_for(Role.GROUP) is not None
    if scheme == "time" or (scheme is None and data.column_for(Role.TIME) and not has_group_column):
        return {"times": np.unique(get_timestamps(data), return_inverse=True)[1]}
    if scheme == "grouped" or (scheme is None and has_group_column):
        return {"groups": group_codes(data)}
    return {} if data.duplicate_sets is None else {"groups": get_duplicate_codes(data)}


def describe_duplicates(data: Dataset) -> list[str]:
    if not (copy_count := len(data) - 1 - int(get_duplicate_codes(data).max())):
        return []
    return [
        f"{count(copy_count, 'row is a copy', 'rows are copies')} of another; copies stay on one side of each split."
    ]


def describe_missing_times(data: Dataset) -> list[str]:
    missing_count = int(np.isnan(get_timestamps(data)).sum())
    return [f"Left out {count(missing_count, 'row')} with no “{data.column_for(Role.TIME)}”."] * bool(missing_count)


def _rank_time_labels(labels: pd.Series) -> np.ndarray:
    """Order `labels` as dates, or else by the one number in which they differ, as in "week 9" and "week 10"."""
    with suppress(DataError):
        if (dates := as_kind(labels, Kind.DATE)).notna().all():
            return as_numbers(dates)
    parts = labels.str.extract(r"^(\D*?)(-?\d+(?:\.\d+)?)(\D*)$")
    if parts[1].notna().all() and len(parts[[0, 2]].drop_duplicates()) == 1:
        is_separator = parts[0].str.contains(r"\w$")  # in "week-9", the dash is no minus sign
        return parts[1].mask(is_separator, parts[1].str.lstrip("-")).to_numpy(float)
    raise DataError(
        f"The time column “{labels.name}” has labels such as {listing(labels.iloc[:3])}, whose order in time is "
        "unknown. Write them as dates or numbers, or change the column's role on the Data page."
    )


def _draw_from_each_class(data: Dataset, share: float, rng: np.random.Generator) -> np.ndarray:
    codes = get_duplicate_codes(data)
    strata, is_test = find_majority_classes(data, codes), np.zeros(codes.max() + 1, bool)
    for stratum in np.unique(strata):
        members = rng.permutation(np.flatnonzero(strata == stratum))
        is_test[members[: min(max(round(share * len(members)), 1), len(members) - 1)]] = True
    return is_test[codes]


def _last_share(keys: np.ndarray, share: float, column: str) -> np.ndarray:
    """The rows with the largest keys. Rows that share a key are never parted."""
    values, sizes = np.unique(keys, return_counts=True)
    if len(values) < 2:
        raise DataError(
            f"“{column}” has one value, so the rows cannot be split by it. Change its role on the Data page."
        )
    return keys > values[np.argmin(abs(sizes.cumsum()[:-1] - (1 - share) * len(keys)))]


def _absent_classes(data: Dataset, split: Split, splitter: str | None) -> list[str]:
    classes, y = np.array(data.classes), data.y
    trained, tested = (np.bincount(y[side], minlength=len(classes)) > 0 for side in (split.train, split.test))
    if trained.sum() < 2:
        remedy = f"Change the role of “{splitter}” on the Data page." if splitter else "Choose another target."
        raise DataError(f"The training rows hold only the class {listing(classes[trained])}. {remedy}")
    notes = []
    if not tested.all():
        notes.append(f"No test row is {listing(classes[~tested])}, so the test scores say nothing of that.")
    if not trained.all():
        notes.append(f"No training row is {listing(classes[~trained])}, so the model cannot predict that.")
    return notes
