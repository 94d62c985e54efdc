"""The steps from bytes to a table: unpack, split into cells, cut out the table, give each column its type."""

from typing import get_args

from ...errors import DataError
from . import limits
from .archive import check_zipped_workbook, gunzip
from .cells import Column
from .columns import read_columns
from .layout import cut_table
from .log import Log, quoted
from .parquet import read_parquet
from .statistical import detect_statistical_format, read_statistical_file
from .table import NO_OVERRIDES, ColumnType, ReadOptions, Table
from .text import read_text
from .workbook import read_workbook

# A file is known by its first bytes. Its name often lies: many a .csv holds tabs, and many an .xls is text.
GZIP, ZIP, XLS, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
OTHER_FORMATS = {
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
    "a PDF": (b"%PDF-",),
    "an archive": (GZIP, b"PK\x05\x06", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"),
    "another program's own format": (b"SQLite format", b"\x89HDF", b"\x93NUMPY", b"ARROW1\0", b"RDX"),
}


def read_table(
    content: bytes,
    name: str,
    options: ReadOptions = NO_OVERRIDES,
    *,
    max_memory_bytes: int = limits.DEFAULT_MAX_MEMORY_BYTES,
    min_row_count: int = 2,
) -> Table:
    """Read a table as people really save it, and say what was changed or assumed.

    Raises DataError, with the cause and the remedy, if the bytes hold no table, one with fewer than `min_row_count`
    rows, or one past the limits. A table that would take over `max_memory_bytes` is refused before it is built.
    """
    _check_options(options)
    limits.check_file_size(len(content))
    log = Log(options)
    columns, raw_lines, sheets = _read_cells(
        content, name, options, limits.Bounds(max_memory_bytes, min_row_count), log
    )
    limits.check_shape(len(columns[0].cells), len(columns))
    frame = read_columns(columns, options, log)
    doubts = tuple(log.doubts.values())
    return Table(frame, log.notes(), log.changes(), doubts, log.options, raw_lines, sheets, tuple(log.decisions))


def _read_cells(
    content: bytes, name: str, options: ReadOptions, bounds: limits.Bounds, log: Log
) -> tuple[list[Column], tuple[str, ...], tuple[str, ...]]:
    """The named columns, the raw lines and the names of the sheets."""
    if content.startswith(GZIP):
        content = gunzip(content, bounds)
    if not content:
        raise DataError(f"The file {quoted(name)} is empty. Save the table again.")
    for kind, signatures in OTHER_FORMATS.items():
        if content.startswith(signatures):
            raise DataError(f"The file {quoted(name)} is {kind}, not a table. Save the table as CSV or xlsx.")
    if content[257:262] == b"ustar" and b"\0" in content[:100]:
        raise DataError(f"The file {quoted(name)} is a tar archive. Unpack it, and upload the table itself.")

    file_format = detect_statistical_format(content)
    if options.transpose and (file_format or content.startswith(PARQUET)):
        raise DataError("Only text files and workbooks can be transposed. Save the table as CSV, or do not transpose.")
    if file_format:
        return read_statistical_file(content, file_format, options, bounds, log), (), ()
    if content.startswith(PARQUET):
        return read_parquet(content, bounds, log), (), ()
    if content.startswith(ZIP):
        check_zipped_workbook(content, bounds)
    header, sheets = None, tuple[str, ...]()
    if content.startswith((ZIP, XLS)):
        grid, sheets = read_workbook(content, options.sheet, bounds, log)
    else:
        grid, header = read_text(content, options, bounds, log)
    return cut_table(grid, header, options, bounds, log), grid.raw_lines, sheets


def _check_options(options: ReadOptions) -> None:
    if options.separator not in (None, ",", ";", "\t", "|", " "):
        raise DataError("That separator is not supported. Choose a comma, a semicolon, a tab, a bar or spaces.")
    if options.decimal not in (None, ".", ","):
        raise DataError("That decimal mark is not supported. Choose a point or a comma.")
    if (options.header_row or 0) < 0:
        raise DataError("The header row cannot be negative. Give its line, or 0 if the table has no names.")
    for name, column_type in options.column_types:
        if column_type not in get_args(ColumnType.__value__):
            raise DataError(
                f"{quoted(name)} cannot have the type {column_type!r}. Choose number, date, category or text."
            )
