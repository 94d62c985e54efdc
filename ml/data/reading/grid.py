"""The cells of a text file or a sheet, before anything is known about their meaning."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import MISSING_AMONG_VALUES
from .censoring import is_censored
from .dates import is_date
from .durations import DURATION
from .notation import looks_like_number

RAW_LINES = 100
RAW_LINE_LENGTH = 500
COLUMNS_JUDGED = 60  # enough to tell names from data, however wide the table is
DIGIT = re.compile(r"\d")
# A sheet's number 1.234 gets these zeros, so that it cannot be parsed as 1234. They are removed from text and names.
DECIMAL_PADDING = "00000"

type Kind = Literal["missing", "number", "censored", "duration", "date", "word"]


def kind_of(cell: str) -> Kind:
    if not cell or cell in MISSING_AMONG_VALUES:
        return "missing"
    if DURATION.match(cell):
        return "duration"
    if looks_like_number(cell):
        return "number"
    if is_censored(cell):
        return "censored"
    return "date" if DIGIT.search(cell) and is_date(cell) else "word"


@dataclass(frozen=True)
class Row:
    position: int
    cells: list[str]  # the first COLUMNS_JUDGED, stripped
    filled: int  # counted over all columns

    @cached_property
    def kinds(self) -> list[Kind]:
        return [kind_of(cell) for cell in self.cells]

    @property
    def first(self) -> str:
        return next((cell for cell in self.cells if cell), "")

    def has_repeats(self) -> bool:
        """Return whether the cells after the first have several levels, each twice on average."""
        cells = [cell for cell in self.cells[1:] if cell]
        return 1 < len(set(cells)) <= (len(cells) + 1) / 2

    def is_class_row(self) -> bool:
        """Return whether the cells after the first are repeated words, like the classes of samples in columns."""
        return self.has_repeats() and set(self.kinds[1:]) <= {"word", "missing"}


@dataclass(frozen=True)
class Grid:
    columns: list[pa.ChunkedArray]  # text; null where a cell is empty
    lines: np.ndarray  # the line on which each row starts, from 1
    raw_lines: tuple[str, ...]
    width: int  # the number of cells that most rows have
    separator: str | None = None  # None for a sheet
    field_counts: tuple[int, ...] = ()  # of the first rows of a text file
    trailing_field_counts: np.ndarray | None = None  # of each row that ends with the separator, else 0

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells of each row are not empty."""
        return self.filled_from(0)

    def filled_from(self, first_column: int) -> np.ndarray:
        columns = [cells for cells in self.columns[first_column:] if cells.null_count < len(self)]
        counts = np.full(len(self), len(columns), dtype=np.int32)
        for cells in columns:
            if cells.null_count:
                counts -= cells.is_null().to_numpy()
        return counts

    @cached_property
    def judged(self) -> list[pa.ChunkedArray]:
        """The columns that a Row shows."""
        return [cells for cells in self.columns if cells.null_count < len(self)][:COLUMNS_JUDGED]

    def rows(self, start: int, stop: int) -> list[Row]:
        columns = [cells[start:stop].to_pylist() for cells in self.judged]
        return [
            Row(position, [(cell or "").strip() for cell in cells], int(self.filled[position]))
            for position, cells in enumerate(zip(*columns, strict=True), start)
        ]

    def row(self, position: int) -> Row:
        return self.rows(position, position + 1)[0]

    def all_cells(self, position: int) -> list[str]:
        cells = pa.chunked_array([[cells[position].as_py() or "" for cells in self.columns]], pa.string())
        return self.unpad(cells).to_pylist()

    def unpad(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        return cells if self.separator else remove_decimal_padding(cells)

    def texts(self, positions: np.ndarray) -> pa.ChunkedArray:
        """Rows as the user would recognise them, for the list of changes."""
        separator = self.separator or "\t"
        columns = [self.unpad(cells.take(positions)) for cells in self.judged]
        joined = pc.binary_join_element_wise(*columns, separator, null_handling="replace")
        return pc.utf8_slice_codeunits(pc.utf8_rtrim(joined, separator), 0, RAW_LINE_LENGTH)


def remove_decimal_padding(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(cells, rf"^(-?\d+\.\d{{3}}){DECIMAL_PADDING}$", r"\1")
