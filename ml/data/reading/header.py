"""Find the row that holds the names of the columns."""

import re
from itertools import pairwise

import numpy as np

from ...errors import DataError
from .grid import Grid, Row
from .limits import MARGIN_ROWS
from .log import Log, quoted
from .notation import CURRENCY, UNIT
from .pattern import COMMENT, Pattern
from .unparsed import MISSING_WORD

UNITS_CELL = re.compile(
    rf"[\[(].*[\])]|(?:{UNIT}|{CURRENCY})(?: ?/ ?\w+)*|-|(?i:units?|count|percent|years|days|hours|\w*joules)"
)
RULE = re.compile(r":?-{2,}:?")
YEAR = re.compile(r"(?:19|20)\d\d")


def locate(grid: Grid, header_row: int | None, log: Log) -> tuple[int | None, int]:
    """The position of the names, or None if there are none, and the position of the first row that may be data."""
    if header_row:
        position = find_line(grid, header_row)
        return position, position + 1

    pattern = Pattern.of(grid)
    rows = grid.rows(0, MARGIN_ROWS)
    first = _first_data_row(rows, pattern)
    start = _top_of_data(rows, first, pattern)
    if header_row == 0:
        return None, start

    if pattern.typed:
        header = _above_values(rows, first, grid, pattern)
        if header is None and _has_numbers_for_names(rows[start], pattern):
            header = first = rows[start]
        elif header and (identifiers := _find_sample_identifiers(header, rows)):
            return identifiers.position, identifiers.position + 1
    else:
        header = _above_labels(rows, first, pattern)
    _ask_if_unsure(header, rows[start] if header is None else first, rows, grid, pattern, log)
    if header is None:
        log.note("Found no row of names, so the columns are numbered.")
        return None, start
    return header.position, header.position + 1


def find_line(grid: Grid, header_row: int) -> int:
    """Return the index of the row on the line `header_row`."""
    index = int(np.searchsorted(grid.lines, header_row, side="right")) - 1
    if not grid.lines[0] <= header_row <= grid.lines[-1] or not grid.filled[index]:
        raise DataError(f"Line {header_row} is empty or past the end, so it holds no names. Choose another line.")
    return index


def _find_sample_identifiers(header: Row, rows: list[Row]) -> Row | None:
    """Return the row of distinct numbers above `header`, if `header` is really a row of the samples' classes."""
    if not header.position or not header.is_class_row():
        return None
    above = rows[header.position - 1]
    identifiers = [cell for cell in above.cells[1:] if cell]
    is_full = (
        len(set(identifiers)) == len(identifiers) >= header.filled - 1 or len(set(identifiers)) == len(above.cells) - 1
    )
    return above if is_full else None


def is_units_row(row: Row, pattern: Pattern) -> bool:
    """Mostly units, some of them over numbers; or the rule that Markdown draws under the names."""
    cells = [cell for cell in row.cells if cell]
    if pattern.values(row) or pattern.known_labels(row) or (cells == ["-"] and pattern.filled == 1):
        return False
    if cells and all(RULE.fullmatch(cell) for cell in cells):
        return True
    is_over_numbers = any(UNITS_CELL.fullmatch(row.cells[index]) for index in pattern.typed)
    return is_over_numbers and sum(bool(UNITS_CELL.fullmatch(cell)) for cell in cells) > len(cells) / 2


def _could_be_data(row: Row, pattern: Pattern) -> bool:
    return pattern.values(row) > pattern.misfits(row) and not COMMENT.match(row.first)


def _first_data_row(rows: list[Row], pattern: Pattern) -> Row:
    """The first full row of values with no names just below it. In a table of labels, the first full row."""
    filled = [row for row in rows if row.filled] or rows
    for index, row in enumerate(filled):
        if not pattern.is_wide(row) or (COMMENT.match(row.first) and row.first != "#"):
            continue
        if pattern.typed:
            below = filled[index + 1 : index + 4]
            has_names_below = any(pattern.misfits(r) > pattern.values(r) and r.filled >= row.filled for r in below[:-1])
            if _could_be_data(row, pattern) and not has_names_below:
                return row
        elif row.filled >= pattern.filled - (not row.cells[0] or pattern.filled > 3) and not row.first.endswith(":"):
            return row
    return next((row for row in filled if _could_be_data(row, pattern)), filled[0])


def _top_of_data(rows: list[Row], first: Row, pattern: Pattern) -> int:
    """Where the table starts if it has no names. Rows with gaps or slips may come before the first sound one."""
    start = first.position
    for row in reversed([row for row in rows[:start] if row.filled]):
        is_full = row.filled >= pattern.filled > 1 or pattern.known_labels(row)
        if COMMENT.match(row.first) or not (is_full or _could_be_data(row, pattern)):
            break
        start = row.position
    return start


def _above_labels(rows: list[Row], first: Row, pattern: Pattern) -> Row | None:
    """With no numbers to go by, the first row is the header unless its cells are labels from further down."""
    if pattern.known_labels(first) <= len(first.cells) / 2:
        return first
    above = rows[first.position - 1] if first.position else None  # a header with several blank names
    return above if above and pattern.is_wide(above) and not COMMENT.match(above.first) else None


def _above_values(rows: list[Row], first: Row, grid: Grid, pattern: Pattern) -> Row | None:
    """The fullest row of names in the block just above the data."""
    candidates: list[Row] = []
    for row in reversed(rows[: first.position]):
        if not row.filled and any(not is_units_row(candidate, pattern) for candidate in candidates):
            break
        if _could_be_names(row, grid, pattern):
            candidates.append(row)
    if _has_years_for_names(first, pattern) and all(row.filled < first.filled for row in candidates):
        return first
    if not candidates:
        return _commented_names(rows, first, grid, pattern)

    overflow = grid.filled_from(grid.width)
    # Units and descriptions follow the names. But a title is easily as wide as a narrow or space-separated table.
    titles_fit = grid.separator == " " or pattern.filled <= 2

    def merit(row: Row) -> tuple[int, int]:
        names = len(set(row.cells) - {""}) - pattern.known_labels(row) - 2 * int(overflow[row.position])
        has_no_values = all(MISSING_WORD.match(cell) for cell in row.cells)
        later_wins = titles_fit and pattern.misfits(row) > 1 and not (is_units_row(row, pattern) or has_no_values)
        return names, row.position if later_wins else -row.position

    best = max(candidates, key=merit)
    return next(row for row in rows if row.cells == best.cells)  # its first appearance


def _could_be_names(row: Row, grid: Grid, pattern: Pattern) -> bool:
    is_comment = COMMENT.match(row.first) and (row.first not in ("#", "%") or grid.separator == " ")
    is_detail = row.first.endswith(":") and row.filled <= 2  # Author:, Kim
    is_sentence = grid.separator == " " and row.filled > grid.width
    if is_comment or is_detail or is_sentence or _could_be_data(row, pattern):
        return False
    lacks_only_the_corner = row.filled == pattern.filled - 1 and not row.cells[0]
    has_names = pattern.misfits(row) > 0 or "word" in row.kinds
    return (
        (pattern.is_wide(row) or lacks_only_the_corner)
        and has_names
        and pattern.known_labels(row) <= pattern.misfits(row)
    )


def _commented_names(rows: list[Row], first: Row, grid: Grid, pattern: Pattern) -> Row | None:
    """Names in the last comment above the data, as NumPy writes them: `# x y`."""
    for row in reversed(rows[: first.position]):
        if any(character.isalnum() for cell in row.cells for character in cell):
            count = row.filled - (grid.separator == " " and row.first == "#")
            is_names = COMMENT.match(row.first) and count == grid.width and "number" not in row.kinds
            return row if is_names else None
    return None


def _numbers(row: Row, pattern: Pattern) -> list[str]:
    return [row.cells[index] for index in pattern.typed if row.kinds[index] == "number"]


def _has_years_for_names(row: Row, pattern: Pattern) -> bool:
    """Country, 2019, 2020: years over columns that hold something else."""
    columns = [index for index in pattern.typed if row.kinds[index] == "number"]
    if not columns or not all(YEAR.fullmatch(row.cells[index]) for index in columns):
        return False
    below = [other.cells[index] for other in pattern.sample if other.position > row.position for index in columns]
    return sum(bool(YEAR.fullmatch(cell)) for cell in below) < len(below) / 2


def _has_numbers_for_names(row: Row, pattern: Pattern) -> bool:
    """A word or a blank corner before the numbers, or numbers in even steps: 0, 1, 2 or wavelengths."""
    below = [other for other in pattern.sample if other.position > row.position]
    if not below or pattern.known_labels(row):
        return False
    if pattern.misfits(row) or (not row.cells[0] and all(other.cells[0] for other in below)):
        return True
    names = _numbers(row, pattern)
    stands_out = len(names) >= 5 or not any(cell.isdigit() for cell in _numbers(below[0], pattern))
    return stands_out and _in_even_steps(names) and not _in_even_steps(_numbers(below[0], pattern))


def _in_even_steps(cells: list[str]) -> bool:
    if len(cells) < 2 or not all(re.fullmatch(r"\d+(?:\.\d+)?", cell) for cell in cells):
        return False
    steps = {round(float(after) - float(before), 6) for before, after in pairwise(cells)}
    return len(steps) == 1 and steps != {0} and (len(cells) > 2 or cells == ["0", "1"])


def _ask_if_unsure(header: Row | None, first: Row, rows: list[Row], grid: Grid, pattern: Pattern, log: Log) -> None:
    line = int(grid.lines[(header or first).position])
    subject = f"Line {line}, which starts with {quoted((header or first).first)},"
    as_names, no_names = {f"Names on line {line}": line}, {"No names": 0}
    if header is None:
        has_new_words = "word" in first.kinds and not pattern.known_labels(first)
        if has_new_words or not pattern.typed:
            log.ask(f"{subject} may be names or data; assumed data.", "header_row", {**no_names, **as_names})
    elif header is first:
        if pattern.typed:
            is_sure = "word" in first.kinds and _has_years_for_names(first, pattern)
        else:
            is_sure = not pattern.known_labels(first)
        if not is_sure:
            log.ask(f"{subject} may be names or data; assumed names.", "header_row", {**as_names, **no_names})
    elif rivals := [int(grid.lines[row.position]) for row in rows[: first.position] if _rivals(row, header, pattern)]:
        others = {f"Names on line {rival}": rival for rival in rivals[-3:]}
        question = f"{subject} was taken for the names, but line {rivals[-1]} may hold them."
        log.ask(question, "header_row", {**as_names, **others}, changes_numbers=False)


def _rivals(row: Row, header: Row, pattern: Pattern) -> bool:
    if row.filled < header.filled or row.cells == header.cells or COMMENT.match(row.first):
        return False
    is_wordy = pattern.misfits(row) > pattern.values(row) and not pattern.known_labels(row)
    is_just_below = row.position == header.position + 1
    return row.position < header.position or (is_just_below and is_wordy and not is_units_row(row, pattern))
