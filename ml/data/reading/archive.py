"""Look inside gzip and zip files before they are unpacked, since a small one can hold a huge table."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from ...errors import DataError
from . import limits

BLOCK_BYTES = 2**22
SAMPLE_BYTES = 2**16
XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>(?!</)""")
SHARED_STRINGS = "xl/sharedStrings.xml"
FILLED_CELL = rb"</(?:\w+:)?(?:v|is)>|office:value-type="
XML_TEXT = re.compile(rb"<(?:(?:\w+:)?t|text:p)(?:\s[^<>]*)?>([^<]*)")
ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/)?>")
ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")


def gunzip(content: bytes, bounds: limits.Bounds) -> bytes:
    cell_count = 0.0
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
            # Measure first, keeping nothing: the size that a file states can be false.
            while block := stream.read(BLOCK_BYTES):
                cell_count += _estimate_cell_count(block)
                limits.check_unpacked_size(stream.tell())
                bounds.check_memory(max(limits.CELL_BYTES * cell_count, stream.tell()))
            size = stream.tell()
            stream.seek(0)
            return stream.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError("The gzip file is damaged or cut short. Compress or download it again.") from error


def _estimate_cell_count(block: bytes) -> float:
    """Estimate the cells in a block of delimited text from its start, before its separator is known."""
    sample = re.sub(rb'"[^"\n]*"', b"q", block[:SAMPLE_BYTES])
    separator_count = max(map(sample.count, (b",", b";", b"\t", b"|")))
    cell_count = separator_count + sample.count(b"\n") if separator_count else len(sample.split())
    return cell_count * len(block) / min(len(block), SAMPLE_BYTES)


def check_zipped_workbook(content: bytes, bounds: limits.Bounds) -> None:
    """Refuse a zip that is no xlsx or ods workbook, or that would take too much memory."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
            names = archive.namelist()
            if "xl/workbook.xml" in names:
                sheets = [name for name in names if re.fullmatch(r"xl/(?:worksheets/[^/]+|sheet[^/]*)\.xml", name)]
                text_bytes = _check_xml_memory(archive, sheets, bounds)
                extents = [_xlsx_extent(archive.open(name)) for name in sheets]
            elif "mimetype" in names and b"spreadsheet" in archive.open("mimetype").read(100):
                text_bytes = _check_xml_memory(archive, ["content.xml"], bounds)
                extents = list(_ods_extents(archive.open("content.xml")))
            else:
                raise DataError("The file is a zip archive, not an xlsx or ods workbook. Upload the table itself.")
    except DataError:
        raise
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise DataError("The workbook or zip file is damaged or cut short. Save or download it again.") from error
    area = sum(area for area, _ in extents)
    limits.check_density(area, sum(filled for _, filled in extents))
    limits.check_sheet_area(area)
    bounds.check_memory(limits.WORKBOOK_CELL_BYTES * area + text_bytes)


def _check_xml_memory(archive: zipfile.ZipFile, sheet_names: list[str], bounds: limits.Bounds) -> float:
    """Refuse a workbook from the first block of each sheet, since a full scan is slow. Return its text's bytes."""

    def estimate_count(name: str, pattern: bytes) -> float:
        block = archive.open(name).read(BLOCK_BYTES // 4)
        return len(re.findall(pattern, block)) * archive.getinfo(name).file_size / max(1, len(block))

    def estimate_text_bytes(name: str) -> float:
        block = archive.open(name).read(BLOCK_BYTES // 4)
        return sum(map(len, XML_TEXT.findall(block))) * archive.getinfo(name).file_size / max(1, len(block))

    cell_count = sum(estimate_count(name, FILLED_CELL) for name in sheet_names)
    text_bytes = sum(map(estimate_text_bytes, sheet_names))
    if SHARED_STRINGS in archive.namelist():  # calamine copies a shared string into each cell that refers to it
        shared_bytes = estimate_text_bytes(SHARED_STRINGS)
        reference_count = sum(estimate_count(name, rb"""\bt=["']s["']""") for name in sheet_names)
        text_bytes += shared_bytes * (1 + reference_count / max(1, estimate_count(SHARED_STRINGS, rb"<(?:\w+:)?si>")))
    bounds.check_memory(limits.WORKBOOK_CELL_BYTES * cell_count + text_bytes)
    return text_bytes


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """XML in pieces that end between two tags."""
    rest = b""
    while block := stream.read(BLOCK_BYTES):
        whole, bracket, rest = (rest[-BLOCK_BYTES:] + block).rpartition(b"<")
        rest = bracket + rest
        yield whole
    yield rest


def _xlsx_extent(stream: IO[bytes]) -> tuple[int, int]:
    """The area from A1 to the last filled row and column, and the number of filled cells."""
    height = width = filled = 0
    for block in _blocks(stream):
        if cells := XLSX_CELL.findall(block):
            letters, rows = zip(*cells, strict=True)
            height = max(height, *map(int, set(rows)))
            width = max(width, *map(_column_number, set(letters)))
            filled += len(cells)
    return height * width, filled


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _ods_extents(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    """The same for each sheet of an ods file, where a row or a cell says how often it repeats."""
    row = column = height = width = filled = 0
    for block in _blocks(stream):
        for tag, attributes in ODS_TAG.findall(block):
            repeat = ODS_REPEAT.search(attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                yield height * width, filled
                row = column = height = width = filled = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes:
                    height, width, filled = row, max(width, column), filled + 1
    yield height * width, filled
