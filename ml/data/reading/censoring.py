"""Substitute censored measurements, such as <0.6 and >200.

A value below a limit becomes half of the limit (the LOD/2 rule), and a value above a limit becomes the limit.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import NO_TEXT, Column, match_cells
from .log import Log
from .notation import looks_like_number

BELOW = r"(?:<=?|=<|[≤＜]) *"
ABOVE = r"(?:>=?|[≥＞]) *"
COMPARISON = re.compile(rf"^(?:{BELOW}|{ABOVE})")
UNSTATED_LIMIT = re.compile(r"(?i)^(?:(?:< ?|below )(?:l?lo[dq]|m?dl|detection(?: limit)?)|bdl|blo?q|blod|bql)$")


def is_censored(text: str) -> bool:
    comparison = COMPARISON.match(text)
    return bool(UNSTATED_LIMIT.match(text) or (comparison and looks_like_number(text[comparison.end() :])))


@dataclass(frozen=True)
class Censoring:
    """Masks of the censored cells of a column."""

    is_below: np.ndarray
    is_above: np.ndarray
    has_unstated_limit: np.ndarray

    @classmethod
    def detect(cls, cells: pa.ChunkedArray) -> Censoring:
        patterns = (rf"^{BELOW}\W*\d", rf"^{ABOVE}\W*\d", UNSTATED_LIMIT.pattern)
        return cls(*(match_cells(cells, pattern) for pattern in patterns))

    @property
    def mask(self) -> np.ndarray:
        return self.is_below | self.is_above | self.has_unstated_limit

    def strip_comparisons(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        """Return `cells` with each censored cell replaced by its limit, or by null if it states none."""
        return pc.if_else(self.has_unstated_limit, NO_TEXT, pc.replace_substring_regex(cells, COMPARISON.pattern, ""))

    def substitute(self, limits: np.ndarray) -> np.ndarray:
        """Return the values, given the parsed result of `strip_comparisons`. Only a positive limit is halved."""
        values = np.where(self.is_below & (limits > 0), limits / 2, limits)
        if (limits > 0).any():
            values[self.has_unstated_limit] = limits[limits > 0].min() / 2
        return values

    def report(self, column: Column, values: np.ndarray, log: Log) -> None:
        for mask, decision in (
            (self.is_below, "Read values below a limit as half of the limit"),
            (self.is_above, "Read values above a limit as the limit"),
            (self.has_unstated_limit, "Read values below an unstated limit as half of the smallest positive value"),
        ):
            if (is_substituted := mask & ~np.isnan(values)).any():
                column.record(is_substituted, "substituted: a censored value", log)
                column.log_decision(is_substituted, "number", decision, log)
