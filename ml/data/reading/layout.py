"""Cut the table out of a grid: its names, and its rows of data."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import DataError
from .body import report_dropped, rows_to_drop
from .cells import Column
from .conventions import Header, detect_convention
from .grid import Grid
from .header import locate
from .limits import Bounds
from .log import Log
from .names import ROW_NAME, unique_names
from .table import ReadOptions
from .transposition import offer_transposition, transpose_table


def cut_table(grid: Grid, declared: Header | None, options: ReadOptions, bounds: Bounds, log: Log) -> list[Column]:
    """Return the columns of the table in `grid`. `declared` is its header, if the file's format states it."""
    if not grid.judged:
        raise DataError("The file has only empty cells. Save the table again.")
    if options.transpose:
        return transpose_table(grid, options.header_row, bounds, log)
    layout = declared or detect_convention(grid, options.header_row, log)
    layout = layout or Header(*locate(grid, options.header_row, log))
    header, start = layout.index, layout.data_start
    header_line = 0 if header is None else int(grid.lines[header])
    log.settle(header_row=header_line)

    dropped = rows_to_drop(grid, header, start, log)
    report_dropped(grid, dropped, log)
    is_data = np.arange(len(grid)) >= start
    for positions in dropped.values():
        is_data[positions] = False
    kept = np.flatnonzero(is_data)
    bounds.check_row_count(len(kept))
    is_one_block = kept[-1] - kept[0] + 1 == len(kept)  # then nothing needs copying
    body = [cells[kept[0] : kept[-1] + 1] if is_one_block else cells.filter(is_data) for cells in grid.columns]

    written = [""] * len(body) if header is None else layout.names or _written_names(grid, header, body, log)
    used = [index for index, cells in enumerate(body) if written[index].strip() or cells.null_count < len(cells)]
    if empty := sorted(set(range(grid.width)) - set(used)):
        log.note("Dropped columns with no name and no values", *(f"column {index + 1}" for index in empty))
    names = unique_names([written[index] for index in used], header_line, log)
    lines = grid.lines[kept]
    column_types = dict(enumerate(layout.column_types or ()))
    columns = [
        Column(name, body[index], lines, column_types.get(index)) for name, index in zip(names, used, strict=True)
    ]
    if options.transpose is None and header is not None and not layout.column_types:
        offer_transposition(grid, header, columns, log)
    return columns


def _written_names(grid: Grid, header: int, body: list[pa.ChunkedArray], log: Log) -> list[str]:
    """The cells of the header, each moved over the column that it names."""
    names = grid.all_cells(header)
    line = int(grid.lines[header])
    if grid.separator == " " and names[0] == "#" and grid.filled[header] > grid.width:
        return [*names[1:], ""]
    if names[0].startswith("# ") and not names[0].startswith("# of "):
        log.change([line], names[0][2:], [names[0]], "renamed")
        log.note("Took the names from a comment", f"line {line}")
        return [names[0][2:], *names[1:]]

    # R leaves out the name over its row names, or writes "" for it.
    is_short = grid.field_counts[header : header + 1] == (grid.width - 1,)
    is_short = is_short and body[grid.width - 1].null_count < len(body[0]) and not log.options.keep_long_rows
    is_quoted_blank = not names[0] and "".join(grid.raw_lines[line - 1 : line]).startswith('""')
    if (is_short or is_quoted_blank) and pc.count_distinct(body[0]).as_py() == len(body[0]):
        log.change([line], ROW_NAME, [""], "renamed")
        log.note(f"The first column has no name and no repeats, so it was taken for row names and called “{ROW_NAME}”.")
        return [ROW_NAME, *(names[:-1] if is_short else names[1:])]
    return names
