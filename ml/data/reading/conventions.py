"""Recognise the headers that particular programs write: GEO's, Orange's, Qualtrics' and SurveyMonkey's."""

import re
from dataclasses import dataclass

from .grid import Grid
from .log import Log, quoted
from .pattern import Pattern
from .table import ColumnType

GEO_TABLE_BEGIN = "!series_matrix_table_begin"
ORANGE_TYPES: dict[str, ColumnType | None] = {
    **dict.fromkeys(("", "c", "continuous", "n", "numeric", "t", "time")),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), "category"),
}
ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=(?:\\ |\S)*)(?: +|$))*")
QUALTRICS_IMPORT_ROW = '{"ImportId"'  # follows the names and the questions
SURVEY_PLACEHOLDERS = ("Response", "Open-Ended Response")
MAX_TITLE_ROW_COUNT = 5


@dataclass(frozen=True)
class Header:
    """The position of a table in a grid, and what its header declares."""

    index: int | None  # of the row of names
    data_start: int
    names: list[str] | None = None  # if they differ from the cells of that row
    column_types: list[ColumnType | None] | None = None


def detect_convention(grid: Grid, header_row: int | None, log: Log) -> Header | None:
    """Return the header if `grid` follows a known convention that agrees with the line `header_row`."""
    if (begin_index := find_geo_table(grid)) is not None and begin_index + 1 < len(grid):
        return Header(begin_index + 1, begin_index + 2) if header_row in (None, grid.lines[begin_index + 1]) else None
    for index in range(min(MAX_TITLE_ROW_COUNT, len(grid) - 2)):
        is_allowed = header_row in (None, grid.lines[index]) and grid.filled[index] > 1
        if is_allowed and grid.row(index + 2).first.startswith(QUALTRICS_IMPORT_ROW):
            return Header(index, index + 3)
        if is_allowed and (header := _detect_orange(grid, index, log) or _detect_survey(grid, index, log)):
            return header
        if header_row is None and grid.filled[index] > max(1, grid.width / 2):
            break
    return None


def find_geo_table(grid: Grid) -> int | None:
    """Return the index of the row that precedes the table of a GEO series matrix."""
    if not any(line.startswith("!") for line in grid.raw_lines[:MAX_TITLE_ROW_COUNT]):
        return None
    index = grid.columns[0].index(GEO_TABLE_BEGIN).as_py()
    return index if index >= 0 else None


def _detect_orange(grid: Grid, index: int, log: Log) -> Header | None:
    """Detect a row of types and a row of flags under the names. A type may also be a list of labels."""
    if not all(ORANGE_FLAGS.fullmatch(cell) for cell in grid.row(index + 2).cells):
        return None
    names, types, flags = ([cell.strip() for cell in grid.all_cells(index + offset)] for offset in range(3))
    keyword_count = sum(cell in ORANGE_TYPES for cell in types if cell)
    are_types = all(cell in ORANGE_TYPES or " " in cell for cell in types)
    is_data_like = all(flags[: grid.width]) and max(map(len, types + flags)) == 1  # rows of single letters
    if not are_types or is_data_like or (keyword_count < 2 and "class" not in flags):
        return None
    if classes := [quoted(name) for name, flag in zip(names, flags, strict=True) if {"c", "class"} & {*flag.split()}]:
        log.note("The file marks as its class", *classes)
    return Header(index, index + 3, column_types=[ORANGE_TYPES.get(cell, "category") for cell in types])


def _detect_survey(grid: Grid, index: int, log: Log) -> Header | None:
    """Detect questions above a row of their options, in which a question is written only over its first option."""
    upper_row, lower_row = grid.rows(index, index + 2)
    if not upper_row.cells[0] or lower_row.cells[0] or "number" in upper_row.kinds[:1]:
        return None
    questions, options = ([cell.strip() for cell in grid.all_cells(index + offset)] for offset in range(2))
    pairs = list(zip(questions, options, strict=True))
    if not any(option in SURVEY_PLACEHOLDERS for option in options):
        has_span = any(option and not question for question, option in pairs)
        has_first_option = any(option and question for question, option in pairs)
        pattern = Pattern.of(grid, index + 2)
        is_data = pattern.values(lower_row) or not all(row.cells[0] for row in pattern.sample)
        if is_data or not has_span or not has_first_option:
            return None
    names, current_question = [], ""
    for question, option in pairs:
        current_question = question or current_question
        names.append(f"{current_question} - {option}" if option and option not in SURVEY_PLACEHOLDERS else question)
    log.note("Joined two rows of names", f"lines {grid.lines[index]} and {grid.lines[index + 1]}")
    return Header(index, index + 2, names)
