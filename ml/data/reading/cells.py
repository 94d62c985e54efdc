"""A column of text cells, held by Arrow so that millions of them are handled without a Python loop."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...wording import listing
from .log import Log, quoted
from .table import ColumnDecision, ColumnType

# Never a label. The others could be one: NA is North America, and "-" is a strand of DNA.
ALWAYS_MISSING = frozenset(
    {"?", "N/A", "n/a", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", "NaT", r"\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
)
MISSING_AMONG_VALUES = ALWAYS_MISSING.union(
    {"NA", "na", "N.A.", "NAN", "ND", "nd", "n.d.", "-", "--", "---", "–", "—", ".", "..", "...", "…", ":", "*", "??"},
    *({word, word.title(), word.upper()} for word in ("none", "null", "nil", "missing", "unknown")),
)

NO_TEXT = pa.scalar(None, pa.string())
EVIDENCE_ROW_COUNT = 10_000  # the rows searched for examples


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.ChunkedArray  # null where the cell is empty
    lines: np.ndarray  # where each cell is in the file
    column_type: ColumnType | None = None  # as the file or the user declares it; None to infer it

    def sample(self, size: int = 200) -> list[str]:
        """Some of the filled cells, from top to bottom."""
        filled = self.cells.drop_null() if self.cells.null_count else self.cells
        if len(filled) <= size:
            return filled.to_pylist()
        # Short runs, since picking single cells would first join all of Arrow's chunks.
        starts = np.linspace(0, len(filled) - 10, size // 10, dtype=int)
        return [cell for start in starts for cell in filled.slice(start, 10).to_pylist()]

    def holds(self, texts: Collection[str]) -> pa.ChunkedArray:
        return pc.is_in(self.cells, pa.array(list(texts), pa.string()))

    def first(self, where: pa.ChunkedArray) -> tuple[str, int]:
        """The first cell of a kind and its line, as an example for the user."""
        position = pc.index(where, True).as_py()
        return self.cells[position].as_py(), int(self.lines[position])

    def without(self, where: pa.ChunkedArray) -> Column:
        return replace(self, cells=pc.if_else(where, NO_TEXT, self.cells)) if any_of(where) else self

    def respelled(self, spellings: Mapping[str, str | None]) -> Column:
        if not spellings:
            return self
        return replace(self, cells=pc.if_else(self.holds(spellings), look_up(self.cells, spellings), self.cells))

    def record(self, where: pa.ChunkedArray | np.ndarray, change: str, log: Log) -> pa.ChunkedArray:
        """List some of the cells as changed, and return them as they were."""
        was = self.cells.filter(where).cast(pa.string())
        log.change(self.lines[np.asarray(where)], self.name, was, change)
        return was

    def log_decision(
        self, mask: np.ndarray, column_type: ColumnType, decision: str, log: Log, add_note: bool = True
    ) -> None:
        """Log `decision`, a sentence without its full stop, with the cells in `mask` as evidence, if there are any."""
        if not (count := np.count_nonzero(mask)):
            return
        first_index = int(np.argmax(mask))
        window = slice(first_index, first_index + EVIDENCE_ROW_COUNT)
        texts = format_cells(self.cells[window].filter(mask[window])[:50]).drop_null().to_pylist()
        examples = [quoted(text)[1:-1] for text in dict.fromkeys(texts)][:3]
        evidence = f"{count:,} of {len(self.cells):,} cells, such as {listing(examples)}."
        log.decisions.append(ColumnDecision(self.name, f"{decision}.", evidence, column_type))
        if add_note:
            log.note(decision, f"{listing(examples[:1])} in {quoted(self.name)} (line {self.lines[first_index]})")

    def format_as_text(self) -> Column:
        return self if self.cells.type == pa.string() else replace(self, cells=format_cells(self.cells))


def format_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return typed cells as text: integers without a point or an exponent, and midnights as dates."""
    if pa.types.is_temporal(cells.type):
        return pa.chunked_array([cells.to_pandas().astype("str").to_numpy(object, na_value=None)], pa.string())
    integers = try_cast(cells, pa.int64()) if pa.types.is_floating(cells.type) else None
    return (cells if integers is None else integers).cast(pa.string())


def match_cells(cells: pa.ChunkedArray | pa.Array, pattern: str) -> np.ndarray:
    """Return a mask of the cells in which the regular expression `pattern` finds a match."""
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False), dtype=bool)


def encode_distinct(cells: pa.ChunkedArray | pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Return the distinct cells, null included, and the index of each cell among them."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
    return encoded.dictionary, encoded.indices.to_numpy()


def extract_groups(texts: pa.Array, pattern: str) -> dict[str, pa.Array]:
    """Return each named group of `pattern`: null where a text does not match, and empty where the group is unused."""
    groups = pc.extract_regex(texts, pattern)
    return dict(zip(groups.type.names, groups.flatten(), strict=True))


def parse_floats(texts: pa.Array) -> np.ndarray:
    """Parse plain numbers. Empty and null texts become NaN."""
    return pc.if_else(pc.equal(texts, ""), NO_TEXT, texts).cast(pa.float64()).to_numpy(zero_copy_only=False)


def any_of(where: pa.ChunkedArray) -> bool:
    return bool(pc.any(where).as_py())


def look_up(cells: pa.ChunkedArray, values: Mapping[str, object], kind: pa.DataType | None = None) -> pa.ChunkedArray:
    """The value of each cell, or null if it has none."""
    positions = pc.index_in(cells, pa.array(list(values), pa.string()))
    return pa.array(list(values.values()), kind or pa.string()).take(positions)


def try_cast(cells: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | None:
    """The quick way to read a clean column. None if any cell resists."""
    try:
        cells.slice(0, 20).cast(kind)  # Arrow is slow to fail, so let it fail on a few
        return cells.cast(kind)
    except pa.ArrowInvalid:
        return None
