"""What a careful analyst would want to be told about a table before modelling it."""

import numpy as np

from ..wording import count, listing
from .columns import Kind, as_numbers
from .dataset import Dataset
from .duplicates import find_first_equal_rows
from .leakage import describe_target_leakage


def findings(data: Dataset) -> list[str]:
    found = list(describe_target_leakage(data))
    repeat_count = int((find_first_equal_rows(data.frame) != np.arange(len(data))).sum())
    if repeat_count and data.duplicate_sets is None:
        found.append(
            f"{count(repeat_count, 'row repeats', 'rows repeat')} an earlier one. They count as separate cases, since "
            "different cases can have the same values."
        )
    used = data.frame[data.features + ([data.target] if data.target else [])]
    if constant := [name for name, column in used.items() if _is_constant(as_numbers(column))]:
        found.append(f"Constant, so of no use to a model: {listing(constant)}.")
    if len(empty := data.frame.columns[data.frame.isna().mean() > 0.5]):
        found.append(f"More than half empty: {listing(empty)}.")
    if len(data.classes) == 1:
        found.append(f"The target “{data.target}” has only one class, so no classifier can be trained on it.")
    if data.features and all(data.kinds[name] is Kind.CATEGORY for name in data.features):
        found.append("There is no numeric column among the features.")
    return found


def _is_constant(values: np.ndarray) -> bool:
    return bool(np.fmin.reduce(values) == np.fmax.reduce(values))
