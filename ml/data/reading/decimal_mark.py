"""Is 1,234 a little over one, or over a thousand? Other numbers may tell; if none does, ask."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from .cells import Column, any_of
from .codes import are_option_lists
from .log import Log, quoted


def _in_cell(digits: str) -> str:
    """A pattern for digits with any sign, currency or unit around them."""
    return rf"^(?:[A-Z]{{0,3}}[$ ])?[^\w.,]{{0,4}}{digits}[^\d.,]*$"


AMBIGUOUS = _in_cell(r"[1-9]\d{0,2}[.,]\d{3}")
AS_DECIMAL = {
    ".": _in_cell(r"(?:\d[\d,' \x{a0}\x{202f}]*)?\.\d+(?:[eE][-+]?\d+)?"),
    ",": _in_cell(r"(?:\d[\d.' \x{a0}\x{202f}]*)?,\d+(?:[eE][-+]?\d+)?"),
}
AS_THOUSANDS = {",": _in_cell(r"\d{1,3}(?:\.\d{3}){2,}"), ".": _in_cell(r"\d{1,3}(?:,\d{3}){2,}")}


def _matches(cells: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(cells, pattern)


def _commonest(cells: pa.ChunkedArray, patterns: dict[str, str]) -> str | None:
    counts = {mark: pc.sum(_matches(cells, pattern)).as_py() or 0 for mark, pattern in patterns.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def _shown_by(cells: pa.ChunkedArray) -> str | None:
    """The decimal mark of the cells that can be read in only one way, such as 6,5."""
    return _commonest(cells.filter(pc.invert(_matches(cells, AMBIGUOUS))), AS_DECIMAL)


@dataclass(frozen=True)
class DecimalMark:
    chosen: str | None  # by the user
    shown: str | None  # by the file as a whole
    separator: str | None

    @classmethod
    def of_file(cls, columns: list[Column], chosen: str | None, separator: str | None) -> DecimalMark:
        texts = [column for column in columns if column.cells.type == pa.string()]
        samples = [[cell.strip() for cell in column.sample()] for column in texts[:: len(texts) // 100 + 1]]
        # A column that may hold multi-select answers is evidence only if no other column is.
        certain = [cell for sample in samples if not are_option_lists(sample, ".") for cell in sample]
        possible = [cell for sample in samples if not are_option_lists(sample, None) for cell in sample]
        shown = (_shown_by(pa.chunked_array([cells], pa.string())) for cells in (certain, possible))
        return cls(chosen, next(filter(None, shown), None), separator)

    @property
    def of_most_columns(self) -> str | None:
        return self.chosen or self.shown or ("." if self.separator == "," else None)

    def of_column(self, column: Column) -> tuple[str, bool]:
        """The column's mark, and whether it is sure."""
        if self.chosen:
            return self.chosen, True
        has_comma, has_point = (any_of(pc.match_substring(column.cells, mark)) for mark in ",.")
        if self.shown and not {".": has_comma, ",": has_point}[self.shown]:
            return self.shown, True
        if mark := _shown_by(column.cells) or self.shown or _commonest(column.cells, AS_THOUSANDS):
            return mark, True
        # Semicolons separate the columns where commas are decimal marks.
        mark = "," if has_comma and self.separator == ";" else "."
        return mark, self.separator == "," and not has_comma


def ask_about(column: Column, mark: str, log: Log) -> None:
    ambiguous = _matches(column.cells, AMBIGUOUS)
    if any_of(ambiguous):
        cell, line = column.first(ambiguous)
        as_decimal, as_thousands = f"{cell} has three decimals", f"{cell} is in the thousands"
        assumed, other = (as_decimal, as_thousands) if mark in cell else (as_thousands, as_decimal)
        log.ask(
            f"In column {quoted(column.name)}, {quoted(cell)} (line {line}) can be read with a decimal mark or "
            f"with a thousands mark; assumed that {assumed}.",
            "decimal",
            {assumed: mark, other: "," if mark == "." else "."},
        )
