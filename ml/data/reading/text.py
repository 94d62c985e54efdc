"""Delimited text to a grid of cells."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

import chardet
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import DataError
from . import limits
from .arff import is_arff, translate_arff
from .cells import any_of
from .conventions import Header
from .grid import RAW_LINE_LENGTH, RAW_LINES, Grid
from .log import Log
from .separator import commonest, field_counts, guess_separator
from .table import ReadOptions
from .wrapped_lines import unwrap_lines

# The candidates for detection, each with the name under which it is reported.
ENCODINGS = {"ascii": "utf_8", "utf-8": "utf_8", "utf-8-sig": "utf_8", "utf-16": "utf_16", "cp1252": "cp1252"}
HEAD_BYTES = 2**22
BLOCK_BYTES = 2**18
NOT_TABLES = {
    r'\{\s*["}]|\[\s*[\[{]|\[\s*\n': "JSON",
    r"(?i)<(?:!doctype|\?xml|html|head|body|table|meta|div|svg)\b": "HTML or XML",
    r"\{\\rtf": "rich text",
}


def read_text(content: bytes, options: ReadOptions, bounds: limits.Bounds, log: Log) -> tuple[Grid, Header | None]:
    """Return the cells of `content`, and its header if the format declares one."""
    data = _as_utf8(content, options.encoding, log).removeprefix("\ufeff".encode())
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    head = _head(data)
    raw_lines = tuple(line[:RAW_LINE_LENGTH] for line in head.split("\n")[:RAW_LINES])
    if is_arff(data):
        csv, header_line, column_types = translate_arff(data, bounds)
        grid = _split(csv, _head(csv), ",", raw_lines, bounds, log)
        return replace(grid, lines=grid.lines + header_line - 1), Header(0, 1, column_types=column_types)
    if unwrapped := unwrap_lines(data, head, options.separator):
        log.note("Removed the quotation marks around whole lines.")
        data, head = unwrapped, _head(unwrapped)
    separator = options.separator or ("\t" if head.startswith("!Series_") else guess_separator(head, log))
    return _split(data, head, separator, raw_lines, bounds, log), None


def _split(data: bytes, head: str, separator: str, raw_lines: tuple[str, ...], bounds: limits.Bounds, log: Log) -> Grid:
    line_count = _count_character(data, "\n") + (not data.endswith(b"\n"))
    if b'"' not in data:  # otherwise a row may take several lines
        limits.check_shape(rows=line_count - limits.MARGIN_ROWS)

    log.settle(separator=separator)
    counts = field_counts(head, separator)
    width, _ = commonest(counts)
    row_count = line_count * len(counts) // (head.count("\n") + 1)  # a quoted cell may hold line breaks
    bounds.check_memory(max(limits.CELL_BYTES * width * row_count, len(data)))
    columns = _parse(data, separator, max(counts), line_count)
    if columns is None:  # some later line is longer than all in the head
        columns = _parse(data, separator, max(field_counts(data.decode(), separator)), line_count)
    if columns is None:
        raise DataError("The lines do not split into columns. Check the separator and the quotation marks.")

    lines = _line_numbers(columns, line_count)
    if len(lines) != line_count:
        _warn_of_swallowed_rows(columns, lines, separator, width, log)
    is_rectangular = not columns[-1].null_count and _count_character(data, separator) == len(lines) * (len(columns) - 1)
    trailing_counts = None if is_rectangular else _count_trailing_fields(data, separator, lines)
    return Grid(columns, lines, raw_lines, width, separator, tuple(counts), trailing_counts)


def _as_utf8(content: bytes, encoding: str | None, log: Log) -> bytes:
    name = (
        encoding
        or chardet.detect(content, max_bytes=len(content), include_encodings=ENCODINGS, compat_names=False)["encoding"]
    )
    log.settle(encoding=encoding or ENCODINGS.get(name or ""))
    if not encoding and log.options.encoding == "cp1252":
        log.note("Read the text as Windows-1252 (Western); if letters look wrong, choose another encoding.")
    try:
        if encoding or name not in ("ascii", "utf-8"):
            return content.decode(name or "").encode()
        content[content.rfind(b"\n") + 1 :].decode()  # chardet has validated all but a last character that is cut short
        return content
    except (LookupError, ValueError) as error:
        tried = f"the encoding “{encoding}”" if encoding else "UTF-8, UTF-16 or Windows-1252"
        message = f"The file cannot be read as text in {tried}. Choose its encoding, or save it as CSV UTF-8."
        raise DataError(message) from error


def _head(data: bytes) -> str:
    """The first whole lines, once they are known to be text that could hold a table."""
    lines = data[:HEAD_BYTES].decode(errors="ignore").split("\n", limits.MARGIN_ROWS)
    is_cut = len(data) > HEAD_BYTES or len(lines) > limits.MARGIN_ROWS
    head = "\n".join(lines[:-1] if is_cut else lines).rstrip("\n")
    start = lines[0][:2_000] + "\n" + head[len(lines[0]) + 1 :][:2_000]
    if len(re.findall(r"[\0-\x08\x0e-\x1a]", start)) > 0.3 * len(start):
        raise DataError("The file is not text, or not in this encoding. Choose its encoding, or save it as CSV UTF-8.")
    for pattern, kind in NOT_TABLES.items():
        if re.match(pattern, start.lstrip()):
            raise DataError(f"The file holds {kind}, not a table. Save the table as CSV or xlsx.")
    if is_cut and len(lines) == 1:
        raise DataError(f"The first line is over 4 MB long. A table may have at most {limits.MAX_COLUMNS:,} columns.")
    if not head.strip():
        raise DataError("The file is empty, or starts with nothing but blank lines. Save the table again.")
    return head


def _iterate_blocks(data: bytes, overlap: int = 0) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each block of `data` with its offset. NumPy scans these far faster than the methods of bytes do."""
    array = np.frombuffer(data, np.uint8)
    return ((offset, array[offset : offset + BLOCK_BYTES + overlap]) for offset in range(0, len(array), BLOCK_BYTES))


def _count_character(data: bytes, character: str) -> int:
    return sum(int(np.count_nonzero(block == ord(character))) for _, block in _iterate_blocks(data))


def _has_leading_spaces(data: bytes, separator: str) -> bool:
    """Return whether a cell may start with a space. pandas is a third faster if it need not skip any."""
    masks = (
        (block[1:] == ord(" ")) & ((block[:-1] == ord(separator)) | (block[:-1] == ord("\n")))
        for _, block in _iterate_blocks(data, overlap=1)
    )
    return b" " in data and (data.startswith(b" ") or any(mask.any() for mask in masks))


def _parse(data: bytes, separator: str, width: int, line_count: int) -> list[pa.ChunkedArray] | None:
    """Every cell as text, or None if some row has more than `width` of them."""
    limits.check_shape(columns=width - 1)  # a trailing separator adds one
    limits.check_density(line_count * width, len(data) // 2)
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            names=range(width + 1),  # a spare, since pandas does not object to every long row
            dtype=pd.ArrowDtype(pa.string()),
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=_has_leading_spaces(data, separator),
            low_memory=width < 1_000,  # pandas pays for each column in each chunk
            nrows=limits.MAX_ROWS + limits.MARGIN_ROWS + 1,
        )
    except pd.errors.ParserError as error:
        if unclosed := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            line = int(unclosed[1]) + 1
            raise DataError(f"A quotation mark near line {line} is never closed. Close it or remove it.") from error
        return None
    limits.check_shape(rows=len(frame) - limits.MARGIN_ROWS)
    *columns, spare = (pa.chunked_array(pa.array(cells.array)) for _, cells in frame.items())
    return columns if spare.null_count == len(spare) else None


def _line_numbers(columns: list[pa.ChunkedArray], line_count: int) -> np.ndarray:
    """The line on which each row starts. A quoted cell may hold line breaks."""
    if len(columns[0]) == line_count:
        return np.arange(1, line_count + 1, dtype=np.int32)
    heights = 1 + sum(pc.count_substring(cells, "\n").fill_null(0).to_numpy() for cells in columns)
    return np.cumsum(heights) - heights + 1


def _count_trailing_fields(data: bytes, separator: str, lines: np.ndarray) -> np.ndarray | None:
    """Return the field count of each row that ends with `separator`, and 0 for the others.

    pandas pads short rows, so its result does not show whether a row has a surplus cell that is empty.
    """
    line_starts = [np.flatnonzero(block == ord("\n")) + offset + 1 for offset, block in _iterate_blocks(data)]
    line_offsets = np.concatenate([[0], *line_starts, [len(data)]], dtype=np.int32)
    array, ends = np.frombuffer(data, np.uint8), line_offsets[lines] - 1
    is_trailing = array[ends - (array[ends] == ord("\n"))] == ord(separator)
    if separator == " " or not is_trailing.any():
        return None
    buffers = [None, pa.py_buffer(line_offsets), pa.py_buffer(data)]
    texts = pa.Array.from_buffers(pa.binary(), len(line_offsets) - 1, buffers).take(lines[is_trailing] - 1)
    if b'"' in data:
        texts = pc.replace_substring_regex(texts, '"[^"]*(?:"|$)', "")
    counts = np.zeros(len(lines), dtype=np.int32)
    counts[is_trailing] = pc.count_substring(texts, separator).to_numpy() + 1
    return counts


def _warn_of_swallowed_rows(
    columns: list[pa.ChunkedArray], lines: np.ndarray, separator: str, width: int, log: Log
) -> None:
    """Two stray quotation marks turn all the rows between them into one cell."""
    for cells in columns:
        holds_a_row = pc.greater_equal(pc.count_substring(cells, separator), max(1, width - 1))
        suspect = pc.and_(holds_a_row, pc.match_substring(cells, "\n"))
        if any_of(suspect):
            line = lines[pc.index(suspect, True).as_py()]
            log.note("A quoted cell runs over several lines; check that its quotation marks are meant", f"line {line}")
