"""Below the names, tell the rows of data from units, remarks, totals and footers. In doubt, a row is kept."""

import re

import numpy as np
import pyarrow.compute as pc

from .grid import Grid, Row
from .header import is_units_row
from .log import Log, quoted
from .long_rows import select_long_rows_to_drop
from .pattern import COMMENT, Pattern
from .totals import STATISTIC, is_totals_row, total_label
from .unparsed import MISSING_WORD

FOOTER_ROWS = 200
MOST_REMARKS = 2_000  # rows that are more common than this are data
REMARK = re.compile(
    r"(?i)#+ |// |!series_matrix_table_end|©|\(c\) |[-_=`~*]{3}|\(\d+ rows?\b|\x1a"
    r"|(?:data )?(?:sources?|notes?|quelle|fuente) ?:"
)
MAYBE_REMARK = re.compile(
    r"(?i)#(?![0-9a-f]+$)|[*†]|https?:|(?:copyright|generated|exported|printed|downloaded|created|end of)\b"
)


def rows_to_drop(grid: Grid, header: int | None, start: int, log: Log) -> dict[str, np.ndarray]:
    """The positions of the rows that are not data, by reason. No row is given twice."""
    pattern = Pattern.of(grid, start)
    names = None if header is None else grid.row(header)
    is_open = np.ones(len(grid), dtype=bool)
    if header is not None:
        is_open[header] = False
    dropped = {}

    def drop(reason: str, positions: np.ndarray | list[int]) -> None:
        positions = np.asarray(positions, dtype=int)
        dropped[reason] = positions[is_open[positions]]
        is_open[positions] = False

    drop("blank lines", np.flatnonzero(grid.filled == 0))
    drop("lines above the table", np.arange(start if header is None else header))
    drop("further header rows", np.arange(start))
    if names:
        drop("repeats of the header", _repeats(grid, names, pattern))
        drop("units or descriptions under the names", _units(grid, start, pattern))
    drop("footer lines", _footer(grid, start, pattern))
    drop("comments and headings between the rows", _remarks(grid, is_open, pattern))
    while np.count_nonzero(is_open) > 2 and is_totals_row(grid, is_open, pattern):
        last = np.flatnonzero(is_open)[-1]
        dropped["totals"] = np.append(last, dropped.get("totals", [])).astype(int)
        is_open[last] = False
    drop("rows with more cells than there are names", select_long_rows_to_drop(grid, header, is_open, pattern, log))
    _mention_odd_ends(grid, is_open, pattern, log)
    return {reason: positions for reason, positions in dropped.items() if len(positions)}


def _repeats(grid: Grid, names: Row, pattern: Pattern) -> list[int]:
    could_be_data = not pattern.misfits(names) if pattern.typed else names.filled < 2
    if could_be_data or not names.first:
        return []
    cells = grid.judged[names.cells.index(names.first)]
    same_start = np.flatnonzero(pc.equal(cells, cells[names.position]).fill_null(False).to_numpy())
    return [position for position in same_start[:MOST_REMARKS] if grid.row(position).cells == names.cells]


def _units(grid: Grid, start: int, pattern: Pattern) -> list[int]:
    units = []
    for row in grid.rows(start, start + 5):
        if is_units_row(row, pattern) or _describes_columns(row, pattern):
            units.append(row.position)
        elif row.filled:
            break
    return units


def _describes_columns(row: Row, pattern: Pattern) -> bool:
    """Words over the numbers: either there only, or different ones. "Ann, absent, absent" is data."""
    if pattern.values(row) or pattern.known_labels(row) or not pattern.misfits(row):
        return False
    words = {row.cells[index] for index in pattern.typed if row.kinds[index] == "word"}
    recurs = any(words.intersection(other.cells) for other in pattern.sample if pattern.values(other))
    if words and (recurs or all(MISSING_WORD.match(word) for word in words)):
        return False
    return (
        len(words) > 1 or row.filled == pattern.misfits(row) > 1 or row.filled == pattern.misfits(row) < pattern.filled
    )


def _is_remark(row: Row, pattern: Pattern, after_blank: bool = False) -> bool:
    """Is the row prose rather than data? The more it looks like data, the more evidence it takes."""
    if not row.first:
        return False
    index = row.cells.index(row.first)
    labels = [other.cells[index] for other in pattern.sample if other.position != row.position]
    is_date_heading = row.kinds[index] == "date" and row.filled == 1 and pattern.typed.get(index) != "date"
    if not (row.kinds[index] == "word" or is_date_heading) or (row.first in labels and index not in pattern.typed):
        return False

    def starts_unusually(start: re.Pattern[str]) -> bool:
        return bool(start.match(row.first)) and sum(bool(start.match(label)) for label in labels) <= len(labels) / 3

    is_marked = starts_unusually(REMARK) or starts_unusually(COMMENT)
    is_out_of_place = index in pattern.typed
    if total_label(row) == row.first and (after_blank or is_out_of_place):
        return True
    if pattern.values(row):
        return is_marked and (is_out_of_place or row.filled != pattern.filled or pattern.misfits(row) > 0)
    if is_marked or (starts_unusually(MAYBE_REMARK) and (row.filled < pattern.filled or pattern.misfits(row) > 0)):
        return True
    if row.filled >= pattern.filled or pattern.known_labels(row):
        return after_blank and pattern.misfits(row) > 0 and not pattern.known_labels(row)
    is_long = len(row.first.split()) > 2 + max((len(label.split()) for label in labels), default=0)
    is_set_apart = after_blank and " " in row.first
    return is_set_apart or (row.filled == 1 and (is_out_of_place or is_long))


def _footer(grid: Grid, start: int, pattern: Pattern) -> list[int]:
    """Everything from the first remark that has no full row of data below it."""
    rows = grid.rows(max(start, len(grid) - FOOTER_ROWS), len(grid))
    footer_start = len(grid)
    for row in reversed(rows):
        if _is_remark(row, pattern, after_blank=row.position > start and not grid.filled[row.position - 1]):
            footer_start = row.position
        elif _holds_data(row, pattern) and not (total_label(row) or STATISTIC.fullmatch(row.first)):
            break
    return list(range(footer_start, len(grid)))


def _holds_data(row: Row, pattern: Pattern) -> bool:
    return bool(pattern.values(row) or pattern.known_labels(row)) or row.filled >= pattern.filled


def _remarks(grid: Grid, is_open: np.ndarray, pattern: Pattern) -> list[int]:
    is_alone = (grid.filled == 1) & (pattern.filled > 1)
    is_marked = pc.starts_with(grid.judged[0], "#").fill_null(False).to_numpy()
    remarks = []
    for suspects in (np.flatnonzero(is_open & is_alone), np.flatnonzero(is_open & is_marked & ~is_alone)):
        if len(suspects) <= MOST_REMARKS:
            remarks += [position for position in suspects.tolist() if _is_remark(grid.row(position), pattern)]
    return sorted(remarks)


def _mention_odd_ends(grid: Grid, is_open: np.ndarray, pattern: Pattern, log: Log) -> None:
    kept = np.flatnonzero(is_open)
    for position in dict.fromkeys([*kept[:1], *kept[-1:]]):
        row = grid.row(position)
        if label := total_label(row):
            sentence = "Kept rows that are named like totals; filter them out if they are not data"
            log.note(sentence, f"{quoted(label)} on line {grid.lines[position]}")
        elif row.filled == 1 < pattern.filled and not _holds_data(row, pattern):
            log.note("Kept rows that hold only a label", f"{quoted(row.first)} on line {grid.lines[position]}")


def _lines(grid: Grid, positions: np.ndarray) -> list[str]:
    return [f"line {line}" for line in grid.lines[positions].tolist()]


def report_dropped(grid: Grid, dropped: dict[str, np.ndarray], log: Log) -> None:
    for reason, positions in dropped.items():
        log.change(grid.lines[positions], "", grid.texts(positions), f"row dropped: {reason}")
        log.note(f"Dropped {reason}", *_lines(grid, positions))
