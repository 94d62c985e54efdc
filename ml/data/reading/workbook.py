"""A sheet of an xlsx, xls or ods workbook to a grid of cells."""

import datetime
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...errors import DataError
from . import limits
from .grid import DECIMAL_PADDING, RAW_LINE_LENGTH, RAW_LINES, Grid, remove_decimal_padding
from .log import Log, quoted

THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read_workbook(content: bytes, wanted: str | None, bounds: limits.Bounds, log: Log) -> tuple[Grid, tuple[str, ...]]:
    """The wanted sheet, or else the likeliest, and the names of all."""
    with _damage_reported(), CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in worksheets)
        if wanted is not None and wanted not in names:
            raise DataError(f"There is no sheet {quoted(wanted)}. Choose one of {', '.join(map(quoted, names))}.")
        visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in ([wanted] if wanted else visible)]
        sheets = [sheet for sheet in sheets if sheet.height]
        if not sheets:
            raise DataError(f"The {'sheet' if wanted else 'workbook'} is empty. Choose one that holds a table.")
        sheet = _likeliest(sheets)
        if others := [quoted(other.name) for other in sheets if other is not sheet]:
            log.note(f"Read the sheet {quoted(sheet.name)}; these have content too", *others)
        bounds.check_memory(limits.WORKBOOK_CELL_BYTES * sheet.height * sheet.width)
        log.settle(sheet=sheet.name)
        return _as_grid(sheet), names


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except DataError, KeyboardInterrupt, SystemExit:
        raise
    except PasswordError as error:
        raise DataError("The workbook has a password. Save a copy without one.") from error
    except BaseException as error:  # calamine is written in Rust, whose panics are not Exceptions
        raise DataError(
            "The file is a damaged workbook, or no workbook. Save the table again as xlsx or CSV."
        ) from error


def _likeliest(sheets: list[CalamineSheet]) -> CalamineSheet:
    """The first sheet that is not a cover or a page of notes, which are narrow or small."""
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 2] or sheets
    largest = max(sheet.width * sheet.height for sheet in sheets)
    roomy = (sheet for sheet in tables + sheets if sheet.width * sheet.height >= largest / 10)
    return next(roomy)


def _as_grid(sheet: CalamineSheet) -> Grid:
    top, _ = sheet.start or (0, 0)
    limits.check_shape(sheet.height - limits.MARGIN_ROWS, sheet.width)
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), top, None)
    chunks: list[list[pa.Array]] = [[] for _ in range(sheet.width)]
    raw_lines = [""] * min(top, RAW_LINES)
    filled = 0
    while batch := [
        [_as_text(cell) for cell in row[-sheet.width :]] for row in islice(rows, 100_000 // sheet.width + 100)
    ]:
        for row in batch[: RAW_LINES - len(raw_lines)]:
            cells = remove_decimal_padding(pa.array(row, pa.string())).fill_null("")
            raw_lines.append("\t".join(cells.to_pylist())[:RAW_LINE_LENGTH])
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
            filled += len(cells) - column[-1].null_count
    limits.check_density(sheet.height * sheet.width, filled)
    lines = np.arange(sheet.height) + top + 1
    return Grid([pa.chunked_array(column) for column in chunks], lines, tuple(raw_lines), sheet.width)


def _as_text(cell: object) -> str | None:
    """Write a cell so that it reads back as the same value. Sheets then take the same road as text files."""
    match cell:
        case None:
            return None
        case float():
            text = repr(cell).removesuffix(".0")
            return text + DECIMAL_PADDING if THREE_DECIMALS.fullmatch(text) else text
        case bool():
            return str(cell).lower()
        case CellError():
            return cell.value
        case datetime.datetime():
            return cell.isoformat(" ")
    return str(cell).lstrip(" ") or None
