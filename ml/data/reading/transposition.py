"""Read a file that has one sample in each column, and detect one that seems to."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import limits
from .body import report_dropped
from .cells import Column
from .conventions import find_geo_table
from .grid import Grid, Row
from .header import find_line
from .log import Log, quoted
from .names import unique_names
from .pattern import COMMENT, Pattern

GEO_ANNOTATION = r"^!Sample_(?:title|source_name|characteristics)"
CLASS_NAME = re.compile(r"(?i)(?:class|label|group|condition|diagnosis|phenotype|outcome|status|treatment|target)s?")
FEATURE_AXIS_NAME = re.compile(
    r"(?i)#?(?:gene|probe|transcript|protein|peptide|metabolite|compound|feature|variable|otu|asv|taxon|id_ref)"
    r"s?(?:[ _.]?(?:set|id|name|symbol))*"
)
SAMPLE_NAME = re.compile(r"(?i)(?:s|sample|patient|subject|participant|donor|mouse|gsm|[se]rr|tcga)[ _.-]?\d.*")
MIN_SAMPLE_COUNT = 3
HEAD_ROW_COUNT = 20


def offer_transposition(grid: Grid, header_index: int, columns: list[Column], log: Log) -> None:
    """Raise a doubt if the table seems to have its samples in columns."""
    if len(columns) <= MIN_SAMPLE_COUNT or len(columns[0].cells) >= limits.MAX_COLUMNS:
        return
    if evidence := _find_evidence(grid, header_index):
        question = f"The file may have its samples in columns, since {evidence}; assumed one sample in each row."
        log.ask(question, "transpose", {"Samples in rows": False, "Samples in columns": True})


def _find_evidence(grid: Grid, header_index: int) -> str | None:
    if find_geo_table(grid) is not None:
        return "it is a GEO series matrix"
    header, *rows = grid.rows(header_index, header_index + HEAD_ROW_COUNT)
    rows = [row for row in rows if row.filled > MIN_SAMPLE_COUNT]
    numeric_rows = [row for row in rows if set(row.kinds[2:]) - {"missing", "censored"} == {"number"}]
    row_names = [row.cells[0] for row in rows]
    if len(numeric_rows) < max(2, len(rows) / 3) or len(set(row_names)) < len(rows):
        return None
    for row in [*grid.rows(max(0, header_index - 1), header_index), *rows]:
        # Only the cells in columns of numbers count: the others may describe the features.
        cells = [cell for cell, kind in zip(row.cells[1:], numeric_rows[-1].kinds[1:], strict=True) if kind != "word"]
        classes = Row(row.position, [row.cells[0], *cells], row.filled)
        is_named_class = CLASS_NAME.fullmatch(row.cells[0]) and classes.has_repeats()
        if is_named_class or (row.position > header_index and row.kinds[0] == "word" and classes.is_class_row()):
            return f"the row {quoted(row.cells[0])} looks like their classes"
    names = [name for name in header.cells[1:] if name]
    if _are_mostly(SAMPLE_NAME, names) and not _are_mostly(SAMPLE_NAME, row_names) and rows[0].kinds[0] == "word":
        return f"its columns have names such as {quoted(names[-1])}"
    if FEATURE_AXIS_NAME.fullmatch(header.cells[0]) and _are_mostly(re.compile(r".*\d.*"), names):
        return f"its rows are named under {quoted(header.cells[0])}"
    return None


def _are_mostly(pattern: re.Pattern[str], names: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(name)) for name in names) > 0.7 * len(names)


def transpose_table(grid: Grid, header_row: int | None, bounds: limits.Bounds, log: Log) -> list[Column]:
    """Return one column for each row of the table, named by the row's first cell."""
    indices = _select_rows(grid, header_row, log)
    limits.check_shape(columns=len(indices))
    grid_columns = [cells.take(indices) for cells in grid.columns]
    name_cells, *samples = [cells for cells in grid_columns if cells.null_count < len(cells)]
    if len(samples) > 1 and not samples[-1][0].is_valid and grid.field_counts[indices[0] :][:1] == (len(samples),):
        name_cells, samples = _shift_first_row([name_cells, *samples])
    samples = _drop_descriptions(samples, grid, log)
    bounds.check_row_count(len(samples))

    sample_count, feature_count = len(samples), len(indices)
    cells = pa.concat_arrays([chunk for sample in samples for chunk in sample.chunks])
    offsets = np.arange(sample_count) * feature_count
    lines = grid.lines[indices]
    columns = [
        Column(name or "", pa.chunked_array([cells.take(offsets + index)]), np.broadcast_to(line, sample_count))
        for index, (name, line) in enumerate(zip(grid.unpad(name_cells).to_pylist(), lines, strict=True))
    ]
    columns = [_parse_geo_annotation(column) for column in columns]
    names = unique_names([columns[0].name or "sample", *(column.name for column in columns[1:])], int(lines[0]), log)
    log.note("Transposed the table, so that each column of the file is a row.")
    return [Column(name, column.cells, column.lines) for name, column in zip(names, columns, strict=True)]


def _select_rows(grid: Grid, header_row: int | None, log: Log) -> np.ndarray:
    """Return the indices of the table's rows, without titles, comments, blank lines and footers."""
    is_wide = grid.filled >= max(min(2, grid.filled.max()), grid.filled.max() / 2)
    is_comment = pc.match_substring_regex(grid.columns[0], f"^(?:{COMMENT.pattern}|!)").fill_null(False).to_numpy()
    is_kept = (grid.filled > 0) & ~is_comment
    begin_index = find_geo_table(grid)
    if begin_index is not None:
        start = begin_index + 1
    else:
        start = find_line(grid, header_row) if header_row else int(np.argmax(is_wide & is_kept))
    start = min(start, len(grid) - 1)
    is_kept[:start] = False
    is_kept[np.flatnonzero(grid.filled >= min(2, grid.filled.max()))[-1] + 1 :] = False
    is_kept[start] = grid.filled[start] > 0
    indices = np.flatnonzero(is_kept) if is_kept.any() else np.flatnonzero(grid.filled)
    if begin_index is not None:
        annotations = np.flatnonzero(pc.match_substring_regex(grid.columns[0], GEO_ANNOTATION).fill_null(False))
        indices = np.concatenate([indices[:1], annotations, indices[1:]])
    log.settle(header_row=int(grid.lines[indices[0]]))
    if len(dropped := np.setdiff1d(np.arange(len(grid)), indices)):
        report_dropped(grid, {"lines outside the table": dropped}, log)
    return indices


def _shift_first_row(columns: list[pa.ChunkedArray]) -> tuple[pa.ChunkedArray, list[pa.ChunkedArray]]:
    """Move the first row one cell to the right, since R writes no name over its row names."""
    first_cells = [None, *(cells[0].as_py() for cells in columns[:-1])]
    name_cells, *samples = (
        pa.chunked_array([pa.array([first], pa.string()), *cells[1:].chunks])
        for first, cells in zip(first_cells, columns, strict=True)
    )
    return name_cells, samples


def _drop_descriptions(samples: list[pa.ChunkedArray], grid: Grid, log: Log) -> list[pa.ChunkedArray]:
    """Drop leading columns of words, such as gene symbols, that describe the features and are no samples."""
    typed_indices = [index for index in Pattern.of(grid).typed if index]
    count = typed_indices[0] - 1 if len(typed_indices) >= MIN_SAMPLE_COUNT else 0
    descriptions = [
        cells for cells in samples[:count] if "number" not in Row(0, cells.drop_null()[-20:].to_pylist(), 0).kinds
    ]
    if len(descriptions) < count or not count:
        return samples
    log.note("Dropped columns that describe the features", *(quoted(cells[0].as_py() or "") for cells in descriptions))
    return samples[count:]


def _parse_geo_annotation(column: Column) -> Column:
    """Turn GEO's row of cells such as "tissue: leaf" into a column named tissue."""
    if not re.match(GEO_ANNOTATION, column.name):
        return column
    keys = {cell.partition(": ")[0] if ": " in cell else None for cell in column.cells.drop_null().to_pylist()}
    if "characteristics" in column.name and len(keys) == 1 and (key := keys.pop()):
        return Column(key, pc.utf8_slice_codeunits(column.cells, len(key) + 2), column.lines)
    return Column(column.name.removeprefix("!Sample_"), column.cells, column.lines)
