"""New cases to predict: matching their columns to the training table's, and saying what does not match."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data import Dataset, Kind, Role
from ..data.columns import as_category, as_kind, as_numbers, kind_of
from ..data.decisions import Check
from ..data.reading import ColumnType
from ..errors import DataError
from ..wording import count, listing
from .design import Design
from .scoring import Predictions
from .training import Trained, train

COVERAGE = 0.9
_COLUMN_TYPES: dict[Kind, ColumnType] = {Kind.NUMBER: "number", Kind.DATE: "date", Kind.CATEGORY: "category"}


@dataclass(frozen=True)
class Cases:
    X: pd.DataFrame  # as `Dataset.X` is
    cautions: pd.Series  # for each case, what makes its prediction doubtful, or ""
    notes: tuple[str, ...]


def train_on_all(design: Design, model: str) -> Trained:
    """Fit `model` to every row that is not in a locked test set."""
    return train(design, model, design.lock().train)


def typical_case(data: Dataset) -> dict[str, Any]:
    """Each number or date at its median, and each category at its commonest label. None for an empty column."""
    medians = data.frame[data.numeric_features].median()

    def typical(name: str) -> Any:
        if name in medians:
            return None if pd.isna(medians[name]) else float(f"{medians[name]:.15g}")  # no 0.6661999999999999
        if (column := data.frame[name].dropna()).empty:
            return None
        return column.value_counts().idxmax() if data.kinds[name] is Kind.CATEGORY else column.median()

    return {name: typical(name) for name in data.features}


def find_feature_columns(data: Dataset, names: Collection[str]) -> dict[str, str | None]:
    """Find each feature among `names`: exactly, or else by a name that differs only in case and spacing."""
    loose = {_loosely(name): name for name in names if name not in data.roles}
    return {name: name if name in names else loose.get(_loosely(name)) for name in data.features}


def list_column_types(data: Dataset, names: Collection[str]) -> tuple[tuple[str, ColumnType], ...]:
    """Return the type with which to read each feature of a file of cases whose columns are `names`."""
    scales = _get_decision_values(data, Check.LABEL_ORDER)
    return tuple(
        (theirs, "category" if ours in scales else _COLUMN_TYPES[data.kinds[ours]])
        for ours, theirs in find_feature_columns(data, set(names)).items()
        if theirs is not None
    )


def match_cases(data: Dataset, frame: pd.DataFrame) -> Cases:
    """Convert `frame` to the features of `data`, with the same labels, ranks and codes for missing values."""
    found = find_feature_columns(data, frame.columns)
    absent = [name for name in found if found[name] is None]
    if 2 * len(absent) > len(found):
        raise DataError(
            f"The new cases lack {len(absent):,} of the model's {count(len(found), 'feature')}: {listing(absent)}. "
            f"Their columns are {listing(frame.columns)}. Name them as in “{data.name}”, or train on fewer features."
        )
    notes = [f"Took “{theirs}” for “{ours}”." for ours, theirs in found.items() if theirs not in (ours, None)][:5]
    if absent:
        notes.append(
            f"The new cases have no column {listing(absent)}. It counts as missing in every row, so the predictions "
            "are worse than the model's score suggests."
        )
    missing_codes, scales = (_get_decision_values(data, check) for check in (Check.MISSING_CODE, Check.LABEL_ORDER))
    columns: dict[str, Any] = {}
    troubles: dict[str, dict[str, np.ndarray]] = {trouble: {} for trouble in _TROUBLES}
    for name, theirs in found.items():
        given = pd.Series(np.nan, frame.index) if theirs is None else frame[theirs]
        known = data.frame[name]
        if data.kinds[name] is Kind.CATEGORY:
            column = columns[name] = _match_labels(known.cat.categories, given)
            troubles["new label"][name] = (column.notna() & ~column.isin(known.cat.categories)).to_numpy()
        else:
            if name in scales and kind_of(given.dtype) is Kind.CATEGORY:  # the labels count as their ranks
                ranks = (scale := pd.Index(scales[name])).get_indexer(_match_labels(scale, given)) + 1.0
                values = np.where(ranks > 0, ranks, np.nan)
            else:
                values = _numbers_like(known, given)
            seen = as_numbers(known)
            values[np.isin(values, missing_codes.get(name, ()))] = np.nan
            column = columns[name] = pd.Series(values, frame.index)
            troubles["unreadable"][name] = (column.isna() & given.notna()).to_numpy()
            troubles["out of range"][name] = (values < np.fmin.reduce(seen)) | (values > np.fmax.reduce(seen))
        troubles["missing"][name] = given.isna().to_numpy()

    cautions = np.full(len(frame), "", object)
    for trouble, by_column in troubles.items():
        if names := [name for name, rows in by_column.items() if rows.any()]:
            rows = np.any([by_column[name] for name in names], axis=0)
            cautions[rows] += f"{trouble}; "
            if trouble == "new label":
                labels = pd.unique(np.concatenate([columns[name][by_column[name]].to_numpy() for name in names]))
                names = [f"{listing(names)}: {listing(labels)}"]
            where = names[0] if trouble == "new label" else listing(names)
            notes.append(_TROUBLES[trouble].format(cases=count(int(rows.sum()), "case has", "cases have"), where=where))
    return Cases(pd.DataFrame(columns), pd.Series(cautions, frame.index).str.removesuffix("; "), tuple(notes))


def predict_cases(trained: Trained, cases: Cases, margin: float | None = None) -> pd.DataFrame:
    """The prediction, then each class's probability or a range of `margin` on either side, then any caution."""
    values = trained.predict(cases.X)
    if trained.classes:
        what = "probability" if trained.gives_probabilities else "score"
        columns = {"predicted": np.array(trained.classes)[values.argmax(axis=1)]}
        columns |= {f"{what} of {label}": column for label, column in zip(trained.classes, values.T, strict=True)}
    else:
        columns = {"predicted": values}
        if margin is not None:
            columns |= {f"{COVERAGE:.0%} low": values - margin, f"{COVERAGE:.0%} high": values + margin}
    return pd.DataFrame(columns, cases.X.index).assign(caution=cases.cautions)


def predict_table(
    data: Dataset, trained: Trained, new: Dataset, margin: float | None
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Predictions in the file's order, after each row's number and every column that the model does not use."""
    cases = match_cases(data, new.frame)
    results, used = predict_cases(trained, cases, margin), {_loosely(name) for name in data.features}
    kept = [name for name in new.frame if _loosely(name) not in used]
    kept.sort(key=lambda name: Role.IDENTIFIER not in (data.roles.get(name), new.roles[name]))
    results.insert(0, "row", new.frame.index + 1)
    others = new.frame[kept].rename(columns=lambda name: f"{name} (in the file)" if name in results else name)
    return pd.concat([results[["row"]], others, results.drop(columns="row")], axis=1), cases.notes


def error_margin(held_out: Predictions) -> float | None:
    """The size of error that covers COVERAGE of the held-out rows, as in conformal prediction. None if they are few."""
    rows = len(np.unique(held_out.rows))
    if held_out.is_classification or (level := COVERAGE * (rows + 1) / rows) > 1:
        return None
    errors = abs(held_out.y - held_out.values)
    return float(np.quantile(errors, level, method="inverted_cdf", weights=held_out.weights))


_TROUBLES = {
    "missing": "{cases} a gap in {where}. A number is filled with the training median; a label counts as missing.",
    "unreadable": "{cases} a value of the wrong type, or a code such as -999, in {where}, which counts as missing.",
    "new label": "{cases} a label that training never saw, in {where}. It counts as none of the known labels.",
    "out of range": "{cases} a value beyond the training rows' range in {where}, so the model is extrapolating.",
}


def _loosely(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def _get_decision_values(data: Dataset, check: Check) -> dict[str, tuple[Any, ...]]:
    return {each.column: each.values for each in data.decisions if each.check is check and not each.is_reversed}


def _match_labels(known: pd.Index, given: pd.Series) -> pd.Series:
    """Spell each label of `given` as the one label of `known` that has its value or its letters, if there is one."""

    def compute_keys(labels: pd.Index) -> list[float | str]:
        numbers = pd.to_numeric(labels, errors="coerce")
        return [_loosely(label).rstrip(".") if pd.isna(n) else n for label, n in zip(labels, numbers, strict=True)]

    by_key = pd.Series(known, compute_keys(known))
    unambiguous = by_key[~by_key.index.duplicated(keep=False)].to_dict()
    labels = as_category(given).astype("str")
    unknown = pd.Index(labels.dropna().unique()).difference(known)
    spellings = {label: unambiguous.get(key, label) for label, key in zip(unknown, compute_keys(unknown), strict=True)}
    return labels.map(lambda label: spellings.get(label, label)).astype("str")


def _numbers_like(known: pd.Series, given: pd.Series) -> np.ndarray:
    try:
        values = as_numbers(as_kind(given, kind_of(known.dtype)))
    except DataError:
        return np.full(len(given), np.nan)
    return np.where(np.isfinite(values), values, np.nan)
