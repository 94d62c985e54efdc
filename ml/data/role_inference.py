"""Infer the role of each column from its name and its values, with the evidence for each inference."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..wording import count
from . import column_names
from .columns import Kind, kind_of
from .roles import Role, looks_like_classes
from .similarity import compute_intraclass_correlation

MIN_GROUP_COUNT = 5
MAX_INFERRED_CLASSES = 10
_MIN_FILLED_FRACTION = 0.75  # of a time or group column
_MAX_SIMILARITY_COLUMNS, _MAX_SIMILARITY_ROWS = 30, 1000


class InferredRole(NamedTuple):
    role: Role
    evidence: str = ""


@dataclass(frozen=True)
class _Values:
    """The filled cells of a column of labels or whole numbers."""

    rows: np.ndarray
    codes: np.ndarray  # for each of `rows`, an index into `distinct`
    distinct: np.ndarray

    @property
    def are_distinct(self) -> bool:
        return len(self.distinct) == len(self.rows)

    @property
    def are_blocked(self) -> bool:
        """Whether the rows of each value are adjacent, or each value has equally many rows."""
        return bool(np.count_nonzero(np.diff(self.codes)) < len(self.distinct) or not np.ptp(np.bincount(self.codes)))


def infer_column_roles(frame: pd.DataFrame) -> dict[str, InferredRole]:
    """Infer roles for a `frame` whose text columns are categorical. Only features have no evidence."""
    columns = dict(frame.items())
    target = _find_named_target(list(columns))
    roles = {name: _infer_role(name, column, frame) for name, column in columns.items()}
    for name in [name for name in roles if roles[name].role is Role.TIME][1:]:
        roles[name] = InferredRole(Role.IGNORED, "an earlier column of dates gives the time")
    _keep_one_group(roles, columns)

    features = [name for name in roles if roles[name].role is Role.FEATURE]
    if len(features) > 1 and target in features:
        roles[str(target)] = InferredRole(Role.TARGET, "its name says so")
    elif len(features) > 1 and _is_label_column(features[-1], [columns[name] for name in features]):
        roles[features[-1]] = InferredRole(
            Role.TARGET, "it is the only column of classes, and follows the measurements"
        )
    if all(inferred.role is not Role.GROUP for inferred in roles.values()):
        roles |= _find_unnamed_group(frame, [name for name in features if roles[name].role is Role.FEATURE])
    return roles


def _infer_role(name: str, column: pd.Series, frame: pd.DataFrame) -> InferredRole:
    column_type = kind_of(column.dtype)
    if column_type is Kind.DATE:
        return _infer_date_role(name, column)
    if (values := _factorise(column)) is None:
        return InferredRole(Role.FEATURE)
    if not len(values.rows):
        return InferredRole(Role.IGNORED, "it is empty")
    if column_names.rank_target_name(name) is not None and not values.are_distinct:
        return InferredRole(Role.FEATURE)
    if column_type is Kind.CATEGORY and _is_prose(values):
        return InferredRole(Role.IGNORED, "it is free text")

    evidence = _find_name_evidence(name, values) or (
        _find_text_evidence(name, values)
        if column_type is Kind.CATEGORY
        else _find_integer_evidence(name, values, frame)
    )
    if not evidence:
        return InferredRole(Role.FEATURE)
    is_filled = len(values.rows) >= _MIN_FILLED_FRACTION * len(column)
    if values.are_distinct or len(values.distinct) < 2 or not is_filled:
        return InferredRole(Role.IDENTIFIER, evidence)
    repeats = f"its {count(len(values.distinct), 'value')} repeat over {count(len(values.rows), 'row')}"
    return InferredRole(Role.GROUP, f"{evidence}, and {repeats}")


def _factorise(column: pd.Series) -> _Values | None:
    """Return None for measurements with decimals, which identify nothing."""
    if kind_of(column.dtype) is Kind.CATEGORY:
        rows = np.flatnonzero(column.array.codes >= 0)
        return _Values(rows, column.array.codes[rows].astype(int), np.asarray(column.array.categories))
    numbers = column.to_numpy(float)
    rows = np.flatnonzero(np.isfinite(numbers))
    if (numbers[rows[:20]] % 1).any():  # the first rows nearly always settle it
        return None
    codes, distinct = pd.factorize(numbers[rows], sort=True)
    return None if (distinct % 1).any() else _Values(rows, codes, distinct)


def _infer_date_role(name: str, column: pd.Series) -> InferredRole:
    if column_names.is_birth_date_name(name) and column.count():
        return InferredRole(Role.FEATURE, "a date of birth describes the case, and does not order the rows")
    if column.count() < _MIN_FILLED_FRACTION * len(column):
        return InferredRole(Role.IGNORED, "over a quarter of its dates are missing")
    if column.nunique() < 3:
        return InferredRole(Role.IGNORED, "it has fewer than three distinct dates")
    return InferredRole(Role.TIME, "it holds dates")


def _is_prose(values: _Values) -> bool:
    is_varied = values.are_distinct or len(values.distinct) > max(20, len(values.rows) / 2)
    return is_varied and np.mean([label.count(" ") for label in values.distinct[:200]]) >= 4


def _find_name_evidence(name: str, values: _Values) -> str:
    value_count, is_identifier_name = len(values.distinct), column_names.is_identifier_name(name)
    if column_names.is_subject_name(name) and value_count >= (2 if is_identifier_name else MIN_GROUP_COUNT):
        return "its name is that of a subject"
    is_category = value_count < MIN_GROUP_COUNT and not values.are_distinct  # such as `sex_id`
    return "its name is that of an identifier" if is_identifier_name and not is_category else ""


def _find_text_evidence(name: str, values: _Values) -> str:
    value_count, row_count = len(values.distinct), len(values.rows)
    if values.are_distinct and row_count > 2:
        return "every label differs"
    is_category_name = column_names.is_category_name(name)
    if value_count > max(20, row_count / (2 if is_category_name else 3)):
        return "few rows share a label"
    has_small_groups = value_count > MAX_INFERRED_CLASSES and (values.are_blocked or row_count <= 10 * value_count)
    if has_small_groups and not is_category_name and _look_like_codes(values):
        return "its labels are numbered like subjects"
    return ""


def _find_integer_evidence(name: str, values: _Values, frame: pd.DataFrame) -> str:
    value_count, row_count = len(values.distinct), len(values.rows)
    is_increasing = values.are_distinct and bool((np.diff(values.codes) > 0).all())
    if is_increasing and column_names.is_index_name(name):
        return "it numbers the rows"
    if value_count < MIN_GROUP_COUNT or frame.shape[1] < 3:
        return ""
    if value_count < 0.8 * row_count:  # too many repeats for serial numbers
        return ""
    gaps = np.diff(values.distinct)
    if values.are_distinct and values.distinct[0] in (0, 1) and (gaps == 1).all():
        return "it numbers the rows"
    if column_names.is_quantity_name(name):
        return ""
    # Measurements this closely spaced would have about this many ties, as in the birthday problem.
    expected_tie_count = row_count / (3 * np.median(gaps))
    is_dense = expected_tie_count > 7 + 5 * (row_count - value_count)
    is_counter = is_increasing and (
        np.mean(gaps == gaps.min()) >= 0.8 or (name == frame.columns[0] and row_count >= 20)
    )
    return "it holds serial numbers" if is_dense or is_counter or (values.are_distinct and (gaps == 1).all()) else ""


def _find_unnamed_group(frame: pd.DataFrame, features: list[str]) -> dict[str, InferredRole]:
    """Return the group role for the one of `features` whose equal values mark the most similar rows, if any does."""
    numeric = [name for name in features if frame[name].dtype.kind in "iuf"][:_MAX_SIMILARITY_COLUMNS]
    numbers, correlations = frame[numeric].to_numpy(float), {}
    for name in features[:_MAX_SIMILARITY_COLUMNS]:
        if (
            column_names.is_quantity_name(name)
            or frame[name].dtype.kind == "M"
            or not (values := _factorise(frame[name]))
        ):
            continue
        value_count, row_count = len(values.distinct), len(values.rows)
        min_count = MIN_GROUP_COUNT if values.are_blocked and _look_like_codes(values) else MAX_INFERRED_CLASSES + 1
        if min_count <= value_count <= row_count / 1.5 and row_count >= _MIN_FILLED_FRACTION * len(frame):
            # Whole values are sampled, since a sample of rows would lose their repeats.
            is_used = values.codes <= np.searchsorted(np.bincount(values.codes).cumsum(), _MAX_SIMILARITY_ROWS) + 10
            X = numbers[values.rows[is_used][: 10 * _MAX_SIMILARITY_ROWS]][:, [other != name for other in numeric]]
            correlation = compute_intraclass_correlation(values.codes[is_used][: len(X)], X, name in numeric)
            if correlation >= (0.7 if column_names.is_category_name(name) else 0.5):
                correlations[name] = correlation
    if not correlations:
        return {}
    name = max(correlations, key=correlations.__getitem__)
    evidence = f"rows that share a value are alike (intraclass correlation {correlations[name]:.2f})"
    return {name: InferredRole(Role.GROUP, evidence)}


def _look_like_codes(values: _Values) -> bool:
    """Return whether the values are like S017, or are numbers too large to be the levels of a factor."""
    if values.distinct.dtype.kind == "f":
        return bool(values.distinct[0] > 100)
    return all(label[-1:].isdigit() for label in values.distinct[:200])


def _keep_one_group(roles: dict[str, InferredRole], columns: dict[str, pd.Series]) -> None:
    """Of several repeating identifiers, keep the subject's, or else the coarsest, in which the others usually nest."""
    group_counts = {name: columns[name].nunique() for name in roles if roles[name].role is Role.GROUP}
    has_time = any(inferred.role is Role.TIME for inferred in roles.values())
    # A few repeats are no reason to give up ordering by time.
    candidates = [name for name in group_counts if not has_time or group_counts[name] <= 0.9 * columns[name].count()]
    chosen = min(
        candidates, key=lambda name: (not column_names.is_subject_name(name), group_counts[name]), default=None
    )
    for name in group_counts.keys() - {chosen}:
        if column_names.is_category_name(name) and group_counts[name] <= columns[name].count() / 2:
            roles[name] = InferredRole(Role.FEATURE)
        else:
            roles[name] = InferredRole(Role.IDENTIFIER, roles[name].evidence)


def _find_named_target(names: list[str]) -> str | None:
    # Beside an x, a y is as likely a second coordinate, which clustering must not lose.
    coordinates = {"y", "Y"} if {"x", "X"} & set(names) else set()
    ranks = {name: rank for name in names if (rank := column_names.rank_target_name(name)) is not None}
    return min((name for name in ranks if name not in coordinates), key=ranks.__getitem__, default=None)


def _is_label_column(name: str, features: list[pd.Series]) -> bool:
    """Return whether the last of `features` holds text or 0/1 labels while all the others hold measurements."""
    *others, last = features
    is_text = kind_of(last.dtype) is Kind.CATEGORY
    if column_names.is_covariate_name(name) or not 2 <= last.nunique() <= (MAX_INFERRED_CLASSES if is_text else 2):
        return False
    return looks_like_classes(last) and all(
        kind_of(other.dtype) is not Kind.CATEGORY and (is_text or other.nunique() > 2) for other in others
    )
