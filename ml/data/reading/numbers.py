"""A column of text as numbers."""

import re
from collections import Counter
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import NO_TEXT, look_up, match_cells, try_cast
from .notation import CURRENCY, parse_number

EXACT_INTEGERS = 2**53  # float64 holds every integer below this
PLAIN = r"^-?\d+(\.\d+)?([eE][-+]?\d+)?$"


def plain_numbers(cells: pa.ChunkedArray) -> np.ndarray | None:
    """The values, if every cell is empty or a number as Python writes it."""
    values = try_cast(cells, pa.float64())
    return None if values is None else values.to_numpy()


def parse_numbers(cells: pa.ChunkedArray, decimal: str) -> tuple[np.ndarray, str]:
    """The value of each cell, NaN where it has none, and the unit that was written beside the values."""
    # Swap the marks, so that 6,5 is plain and 1.234 is not.
    swapped = cells if decimal == "." else pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    if (values := plain_numbers(swapped)) is not None:
        return values, ""

    is_plain = pc.match_substring_regex(swapped, PLAIN)
    others = pc.value_counts(cells.filter(pc.invert(is_plain)))
    texts, counts = others.field("values").to_pylist(), others.field("counts").to_pylist()
    numbers, units = {}, Counter({"": pc.sum(is_plain).as_py() or 0})
    for text, count in zip(texts, counts, strict=True):
        if number := parse_number(text, decimal):
            numbers[text] = number
            units[number.unit] += count
    unit = _shared_unit(units)
    dressed = {text: number.value for text, number in numbers.items() if number.unit in ("", unit)}
    plain = pc.if_else(is_plain, swapped, NO_TEXT).cast(pa.float64())
    return pc.coalesce(plain, look_up(cells, dressed, pa.float64())).to_numpy(), unit


def _shared_unit(units: Counter[str]) -> str:
    """The unit of most cells. Among bare numbers, $5 is still 5, but "5 million" and 5% are not."""
    written = [unit for unit, _ in units.most_common() if unit]
    if written and (units[written[0]] >= units[""] or re.fullmatch(CURRENCY, written[0])):
        return written[0]
    return ""


def convert_percentages(cells: pa.ChunkedArray, values: np.ndarray) -> np.ndarray:
    """Divide `values` by 100 in decimal arithmetic, so that 1.1% equals the 0.011 that a workbook stores.

    Cells without a percent sign are left as they are if all of them could be fractions already.
    """
    distinct, indices = np.unique(values, return_inverse=True)
    fractions = np.array([float(Decimal(str(value)).scaleb(-2)) for value in distinct.tolist()])[indices]
    is_bare = ~match_cells(cells, "[%％]")
    return narrowed(fractions if (np.abs(values[is_bare]) > 1).any() else np.where(is_bare, values, fractions))


def narrowed(values: np.ndarray) -> np.ndarray:
    """As integers if they all are, so that 12 and 12.0 give the same table."""
    are_whole = all((part == np.floor(part)).all() for part in (values[:20], values))  # most fail on the first few
    return values.astype(np.int64) if are_whole and max(values.max(), -values.min()) < EXACT_INTEGERS else values
