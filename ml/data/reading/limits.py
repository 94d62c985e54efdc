"""How large a table may be. Each check runs before the memory that it protects is spent."""

import math
from dataclasses import dataclass

from ...errors import DataError

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 2**30
DEFAULT_MAX_MEMORY_BYTES = 2**30
CELL_BYTES = 8  # a float64, or the offset of a text
WORKBOOK_CELL_BYTES = 32  # in calamine, for each cell, empty or not
MAX_ROWS = 5_000_000
MAX_COLUMNS = 30_000
MAX_WORKBOOK_CELLS = 30_000_000
MARGIN_ROWS = 1_000  # room for titles above a table and notes below it
HARMLESS_CELLS = 5_000_000  # a grid of this size costs little, however empty it is


@dataclass(frozen=True)
class Bounds:
    """The limits that the caller of `read_table` sets."""

    max_memory_bytes: int
    min_row_count: int

    def check_memory(self, required_bytes: float) -> None:
        if required_bytes > self.max_memory_bytes:
            is_default = self.max_memory_bytes == DEFAULT_MAX_MEMORY_BYTES
            limit = "1 GB" if is_default else f"{max(self.max_memory_bytes, 0) / 1e6:,.0f} MB"
            raise DataError(
                f"The table needs at least {math.ceil(required_bytes / 1e6):,} MB of memory, and the limit is {limit}. "
                "Keep fewer rows or columns."
            )

    def check_row_count(self, row_count: int) -> None:
        if row_count < max(1, self.min_row_count):
            actual = {0: "no rows", 1: "only one row"}.get(row_count, f"only {row_count:,} rows")
            raise DataError(
                f"The file has {actual} of data, and needs at least {max(1, self.min_row_count)}. "
                "Check the file and its header row."
            )


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise DataError("The file is larger than the limit of 200 MB. Keep fewer rows or columns, or gzip it.")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError("Once unpacked, the file is larger than the limit of 1 GB. Keep fewer rows or columns.")


def check_shape(rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise DataError(f"The table has more rows than the limit of {MAX_ROWS:,}. Upload a sample of its rows.")
    if columns > MAX_COLUMNS:
        raise DataError(f"The table has more columns than the limit of {MAX_COLUMNS:,}. Keep fewer columns.")


def check_sheet_area(cells: int) -> None:
    if cells > MAX_WORKBOOK_CELLS:
        raise DataError(
            f"The workbook spans {cells:,} cells, past the limit of {MAX_WORKBOOK_CELLS:,}. Save it as CSV."
        )


def check_density(area: int, filled: int) -> None:
    """Refuse a few cells that lie so far apart that the empty grid between them would fill the memory."""
    if area > max(HARMLESS_CELLS, 20 * filled):
        raise DataError(
            f"The table spans {area:,} cells, nearly all of them empty. "
            "Delete the stray cells far below or beside it, or copy the table to a new file."
        )
