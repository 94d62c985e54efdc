"""Write a tree's rules in the table's own units, with enough digits to put every row on the same side as the tree."""

import numpy as np

from ..rules import Rule
from ..wording import amount
from .scene import Scene

_MIN_DIGITS, _MAX_DIGITS = 4, 17
_SECONDS_PER_DAY = 86_400


class RuleFormatter:
    def __init__(self, scene: Scene, dtype: type[np.floating] = np.float32) -> None:
        """`dtype` is the precision in which the model compares values; scikit-learn's trees use 32 bits."""
        self._scene, self._dtype = scene, dtype
        self._sorted_values: dict[int, tuple[np.ndarray, np.ndarray]] = {}  # by column, exact and as `dtype`

    def format_rule(self, rule: Rule) -> str:
        return " and ".join(self.format_condition(index, *limits) for index, limits in rule.limits.items()) or "always"

    def format_condition(self, index: int, low: float, high: float) -> str:
        """Describe low < x <= high, where x is the column `index` of the scene."""
        column = self._scene.columns[index]
        if column.label is not None:
            return f"{column.feature} is {'' if high > 1 else 'not '}{column.label}"
        if np.isinf(high):
            return f"{column} > {self.format_threshold(index, low)}"
        upper_bound = f"{column} ≤ {self.format_threshold(index, high)}"
        return upper_bound if np.isinf(low) else f"{self.format_threshold(index, low)} < {upper_bound}"

    def format_threshold(self, index: int, threshold: float) -> str:
        if index not in self._sorted_values:
            values = np.unique(self._scene.X[:, index])
            self._sorted_values[index] = values, values.astype(self._dtype).astype(float)
        values, rounded_values = self._sorted_values[index]
        column, below_count = self._scene.columns[index], int(rounded_values.searchsorted(threshold, "right"))
        neighbours = [values[max(below_count - 1, 0)], threshold, values[min(below_count, len(values) - 1)]]
        below, threshold, above = (column.offset + column.unit * float(value) for value in neighbours)
        if min(threshold - below, above - threshold) <= (above - below) / 1000:  # a row lies on it, up to rounding
            threshold = (below + above) / 2
        if column.is_date:
            return _format_date(threshold, below)
        # Rounded for display, it must still lie strictly between its neighbours, and near where it was.
        tolerance = min(threshold - below, above - threshold) * 0.999
        digit_counts = range(_MIN_DIGITS, _MAX_DIGITS)
        is_close = (abs(float(f"{threshold:.{digits}g}") - threshold) <= tolerance for digits in digit_counts)
        digits = next((digits for digits, close in zip(digit_counts, is_close, strict=True) if close), _MAX_DIGITS)
        return amount(threshold, digits)


def _format_date(days: float, min_days: float) -> str:
    """Write `days` since 1970 as a date, with a time of day only if midnight would fall before `min_days`."""
    if np.floor(days) >= min_days:
        return str(np.datetime64(int(np.floor(days)), "D"))
    return str(np.datetime64(int(np.floor(days * _SECONDS_PER_DAY)), "s"))
