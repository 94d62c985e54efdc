"""A Parquet file to columns. It needs no layout: its names and rows are stated."""

import json
import uuid

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...errors import DataError
from . import limits
from .cells import Column
from .log import Log, quoted
from .names import ROW_NAME
from .typed_columns import build_columns

PANDAS_INDEX = "__index_level_0__"


def read_parquet(content: bytes, bounds: limits.Bounds, log: Log) -> list[Column]:
    try:
        table = _load(content, bounds, log)
        order = sorted(range(table.num_columns), key=lambda index: table.field(index).name != PANDAS_INDEX)
        names = [table.field(index).name.replace(PANDAS_INDEX, ROW_NAME) for index in order]
        return build_columns(names, [_decode_extension(table.field(i), table.column(i)) for i in order], log)
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError("The Parquet file is damaged or holds an unknown type. Save it again, or as CSV.") from error


def _load(content: bytes, bounds: limits.Bounds, log: Log) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(content))
    metadata = file.metadata
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    bounds.check_row_count(metadata.num_rows)
    # A constant column takes a few bytes in the file, and eight a row in memory.
    cell_bytes = limits.CELL_BYTES * metadata.num_rows * metadata.num_columns
    unpacked_bytes = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    bounds.check_memory(max(cell_bytes, unpacked_bytes))
    limits.check_unpacked_size(unpacked_bytes)

    fields = list(file.schema_arrow)
    if unfit := [quoted(field.name) for field in fields if not _is_flat(field.type)]:
        log.note("Left out columns of lists, records or raw bytes", *unfit)
    names = [field.name for field in fields if _is_flat(field.type)]
    if not names:
        raise DataError("The Parquet file has no column of numbers, dates or text. Flatten it and save it again.")
    # A long text that repeats is stored once. Keep it so until its full size is known.
    table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=names).read(names if unfit else None)
    table.validate(full=True)
    text_bytes = sum(_count_text_bytes(chunk) for column in table.columns for chunk in column.chunks)
    bounds.check_memory(cell_bytes + text_bytes)
    return table


def _is_flat(data_type: pa.DataType) -> bool:
    if isinstance(data_type, pa.BaseExtensionType):
        return isinstance(data_type, pa.UuidType) or _is_flat(data_type.storage_type)
    if pa.types.is_dictionary(data_type):
        return _is_flat(data_type.value_type)
    is_bytes = data_type in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(
        data_type
    )
    return not (is_bytes or pa.types.is_nested(data_type))


def _count_text_bytes(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    return pc.sum(pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices)).as_py() or 0


def _decode_extension(field: pa.Field, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return UUIDs as text, pandas' periods as their first days, and other extension types as they are stored."""
    # Until pandas has registered its extension types with Arrow, they appear only in the field's metadata.
    parameters = (field.metadata or {}).get(b"ARROW:extension:metadata", b"")
    if isinstance(field.type, pa.ExtensionType):
        parameters = field.type.__arrow_ext_serialize__()
    if isinstance(field.type, pa.BaseExtensionType):
        cells = cells.cast(field.type.storage_type)
    if isinstance(field.type, pa.UuidType):
        return pa.chunked_array([[value and str(uuid.UUID(bytes=value)) for value in cells.to_pylist()]], pa.string())
    if parameters.startswith(b'{"freq"'):
        ordinals = cells.fill_null(pd.NaT.value).to_numpy()
        periods = pd.PeriodIndex.from_ordinals(ordinals, freq=json.loads(parameters)["freq"])
        return pa.chunked_array([pa.array(periods.to_timestamp())])
    return cells
