"""Infer what the values of a column stand for: a missing value, a category, or a level of a scale."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..wording import count, listing
from . import column_names
from .columns import Kind, as_category
from .dataset import Dataset
from .decisions import Check, Decision
from .label_order import sort_by_scale

_NINES = [99, 999, 999.9, 9999, 9999.9, 99_999, 999_999, 9_999_999, 99_999_999]
_ADJACENT_CODES = [888, 8888, 997, 998, 9997, 9998, 99_998]  # surveys use them beside the nines, for "refused"
_MISSING_CODES = np.array([-9, -99.9, -999.25, *(sign * code for code in _NINES + _ADJACENT_CODES for sign in (1, -1))])


def infer_values(table: Dataset, names: list[str]) -> Iterator[tuple[Decision, pd.Series]]:
    """Yield each decision about the columns `names` of `table`, with the column as that decision leaves it."""
    numeric_names = [name for name in names if table.kinds[name] is Kind.NUMBER]
    numbers = table.frame[numeric_names]
    has_code = np.isin([numbers.min().to_numpy(float), numbers.max().to_numpy(float)], _MISSING_CODES).any(axis=0)
    for name in np.array(numeric_names, object)[has_code]:
        if (codes := find_missing_codes((column := table.frame[name]).dropna().to_numpy(float))).size:
            is_code, spelt = column.isin(codes), " and ".join(f"{code:.10g}" for code in codes)
            others = f"the other values lie from {column[~is_code].min():.10g} to {column[~is_code].max():.10g}"
            summary = f"Counted {spelt} as missing, in {count(int(is_code.sum()), 'cell')}"
            yield (
                Decision(Check.MISSING_CODE, name, summary, others, values=tuple(codes.tolist())),
                column.mask(is_code),
            )
    for name in names:
        if table.kinds[name] is Kind.CATEGORY:
            column = table.frame[name]
            if not column.array.ordered and (labels := sort_by_scale(column.array.categories)):
                summary = f"Ordered as {listing(labels, 12)}"
                decision = Decision(Check.LABEL_ORDER, name, summary, "they form a scale", values=tuple(labels))
                yield decision, column.cat.reorder_categories(labels, ordered=True)


def infer_category_codes(columns: pd.DataFrame) -> Iterator[tuple[Decision, pd.Series]]:
    """Yield a decision and a categorical column for each numeric column whose name says that it holds codes."""
    for name, dtype in columns.dtypes.items():
        if dtype.kind in "iuf" and (column_names.is_category_name(name) or column_names.is_identifier_name(name)):
            codes = columns[name].dropna().unique()
            if 2 < len(codes) <= columns[name].count() / 2 and not (codes % 1).any():
                evidence = f"its name says so, and it holds {len(codes):,} whole numbers that repeat"
                yield Decision(Check.CATEGORY_CODE, name, "Read as a category", evidence), as_category(columns[name])


def find_missing_codes(values: np.ndarray) -> np.ndarray:
    """Return the customary codes for a missing value, such as -999, that lie far outside the rest of `values`."""
    is_code = np.isin(values, _MISSING_CODES)
    others = np.unique(values[~is_code])
    if len(others) < 2 or np.mean(others % 10 == 9) > 0.5:  # among prices such as 199 and 499, 999 is a price
        return np.empty(0)
    codes, counts = np.unique(values[is_code], return_counts=True)
    distances = np.maximum(others[0] - codes, codes - others[-1]) / np.ptp(others)
    # A code that is short, or occurs once, could more easily be an outlier.
    is_distant = distances > np.where((abs(codes) <= 99) | (counts == 1), 3, 1)
    is_only_negative = (codes < 0) & (others[0] >= 0) & ((codes <= -99) | (counts > 1))
    return codes[is_distant | is_only_negative]
