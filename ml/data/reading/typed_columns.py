"""Convert the columns of a format that stores types to the few types that the column reader takes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import NO_TEXT, Column
from .log import Log, quoted
from .names import unique_names
from .numbers import EXACT_INTEGERS


def build_columns(names: list[str], arrays: list[pa.ChunkedArray], log: Log) -> list[Column]:
    lines = np.arange(1, len(arrays[0]) + 1)
    columns = []
    for name, cells in zip(unique_names(names, 1, log), arrays, strict=True):
        if pa.types.is_timestamp(cells.type) and cells.type.tz:
            log.note("Converted times with a time zone to UTC", quoted(name))
        columns.append(Column(name, normalise_cells(cells), lines))
    return columns


def normalise_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return `cells` as float64, timestamps in UTC, durations or text. Integers too long for float64 become text."""
    data_type = cells.type
    if pa.types.is_duration(data_type):
        return cells
    if pa.types.is_timestamp(data_type) or pa.types.is_date(data_type):
        return cells.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_floating(data_type):
        return cells.cast(pa.float64())
    if pa.types.is_integer(data_type):
        values = cells.cast(pa.float64(), safe=False)
        return values if _are_exact(values) else cells.cast(pa.string())
    texts = cells.cast(pa.string())
    if pa.types.is_decimal(data_type):
        values = texts.cast(pa.float64())  # correctly rounded, which the direct cast is not
        return values if _are_exact(values) else pc.replace_substring_regex(texts, r"\.0+$", "")
    return pc.if_else(pc.equal(texts, ""), NO_TEXT, texts)


def _are_exact(values: pa.ChunkedArray) -> bool:
    return (pc.max(pc.abs(values)).as_py() or 0) < EXACT_INTEGERS
