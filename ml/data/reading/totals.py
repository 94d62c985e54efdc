"""Is the last row a total, or data? Total is also an oil company, so the numbers have to agree."""

import re

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, Row
from .notation import parse_number
from .numbers import parse_numbers
from .pattern import Pattern

TOTAL = re.compile(
    r"(?i)(?:grand |sub-?|overall )?(?:totals?|totale|totaal|sums?|summe|suma|somme|(?:ins)?gesamt|итого|合计|合計"
    r"|mean|average|avg|mittelwert|moyenne|all)(?: general| général)?(?: ?\(.*\))?:?"
)
STATISTIC = re.compile(
    r"(?i)s\.?[de]\.?|st\.?d(?:\.? ?d?ev)?\.?|median|min(?:imum)?|max(?:imum)?|count|n"
)  # may follow a total
COLUMNS_CHECKED = 10


def total_label(row: Row) -> str | None:
    return next((cell for cell in row.cells[:3] if TOTAL.fullmatch(cell)), None)


def is_totals_row(grid: Grid, is_open: np.ndarray, pattern: Pattern) -> bool:
    """Does the last open row sum up the others?"""
    *_, last = positions = np.flatnonzero(is_open)[-6:]
    row = grid.row(last)
    others = [other for other in pattern.sample if other.position < last and not total_label(other)]
    label = total_label(row)
    lacks_a_cell = any(not cell and all(other.cells[index] for other in others) for index, cell in enumerate(row.cells))
    is_unlabelled = lacks_a_cell and "word" not in row.kinds and len(positions) > 3
    if not (label or is_unlabelled or re.match(r"(?i)total\b", row.first)):
        return False

    above = is_open.copy()
    above[[position for position in positions if position == last or total_label(grid.row(position))]] = False
    columns = [index for index in pattern.typed if row.kinds[index] == "number"][:COLUMNS_CHECKED]
    is_mean = bool(label and re.match(r"(?i)mean|av|mittel|moy", label))
    agreeing = sum(_adds_up(grid, above, index, row.cells[index], is_mean) for index in columns)
    if label:
        return agreeing > 0 and (lacks_a_cell or agreeing >= len(columns) / 2)
    return agreeing == len(columns) >= (2 if is_unlabelled else 1)


def _adds_up(grid: Grid, above: np.ndarray, index: int, cell: str, is_mean: bool) -> bool:
    cells = pc.utf8_trim_whitespace(grid.judged[index].filter(above))
    for decimal in ".,":
        if (stated := parse_number(cell, decimal)) and stated.value:
            values, _ = parse_numbers(cells, decimal)
            values = values[np.isfinite(values)]
            decimals = re.search(rf"\{decimal}(\d+)", cell)
            rounding = 0.5 * 10.0 ** -len(decimals[1]) if decimals else 0.5
            if len(values) > 1:
                found = values.mean() if is_mean else values.sum()
                if abs(found - stated.value) <= rounding + 1e-3 * abs(stated.value):
                    return True
    return False
