"""A condition on one column, by which rows are kept."""

import json
import math
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from ..wording import listing
from .columns import Kind, as_category, as_numbers, kind_of
from .dataset import Dataset

EPOCH_ORDINAL = date(1970, 1, 1).toordinal()  # bounds on dates are days since then


@dataclass(frozen=True)
class Filter:
    """Keep the rows whose label is one of `labels`, or else whose number lies from `low` to `high`."""

    column: str
    labels: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    @property
    def has_bounds(self) -> bool:
        return not self.labels and (self.low, self.high) != (None, None)

    def serialise(self) -> str:
        """Return the value of the URL key `keep`: a JSON array of the column, the labels and both bounds."""
        return json.dumps([self.column, self.labels, self.low, self.high])

    @classmethod
    def parse(cls, text: str) -> Self:
        """Invert `serialise`. Raises ValueError or TypeError on any other text."""
        try:
            column, labels, *bounds = json.loads(text)
            low, high = (None if bound is None else float(bound) for bound in bounds)
        except (OverflowError, RecursionError) as error:
            raise ValueError("the filter is out of range") from error
        if not all(math.isfinite(bound or 0) for bound in (low, high)):
            raise ValueError("the filter is out of range")
        return cls(str(column), tuple(map(str, labels)), low, high)

    def select_column(self, original: Dataset, converted: Dataset) -> pd.Series:
        """Return the column with its changed type, unless that would take the numbers that the bounds refer to."""
        needs_original = self.has_bounds and converted.kinds[self.column] is Kind.CATEGORY
        return (original if needs_original else converted).frame[self.column]

    def keeps(self, column: pd.Series) -> np.ndarray:
        if self.labels:
            return as_category(column).isin(self.labels).to_numpy()
        values, is_kept = as_numbers(column), np.ones(len(column), bool)
        if self.low is not None:
            is_kept &= values >= self.low
        if self.high is not None:
            is_kept &= values <= self.high
        return is_kept

    def describe(self, column: pd.Series) -> str:
        if self.labels:
            return f"“{self.column}” is {'one of ' * (len(self.labels) > 1)}{listing(self.labels, 10)}"
        is_date = kind_of(column.dtype) is Kind.DATE
        bounds = [
            f"{word} {convert_days_to_date(bound) if is_date else f'{bound:.15g}'}"
            for word, bound in [("from", self.low), ("up to", self.high)]
            if bound is not None
        ]
        return f"“{self.column}” {' '.join(bounds)}"


def convert_days_to_date(days: float) -> date:
    return date.fromordinal(min(max(EPOCH_ORDINAL + math.floor(days), 1), date.max.toordinal()))
