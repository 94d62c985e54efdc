"""Translate Weka's ARFF to CSV, line for line."""

import re
from typing import NamedTuple

from ...errors import DataError
from . import limits
from .table import ColumnType

QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
SIGNATURE = re.compile(rb"(?i)(?:\s++|%.*+)*+@relation\s")
DATA_LINE = re.compile(r"(?im)^[ \t]*@data[ \t]*$")
ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({QUOTED}|[^\s{{]+)[ \t]*(.*)")
QUOTED_OR_COMMENT = re.compile(rf"(?m)(?<![^,\s{{])(?:({QUOTED})|%.*)")
SPARSE_ROW = re.compile(r"(?m)^[ \t]*\{(.*)\}[ \t]*$")
SPARSE_CELL = re.compile(r'(\d{1,9})[ \t]+((?:"[^"]*")+|[^,]+)')
FIRST_LABEL = re.compile(rf"\{{\s*({QUOTED}|[^,}}]*)")


class Attribute(NamedTuple):
    name: str  # as a CSV cell
    column_type: ColumnType | None
    sparse_default: str  # the value of a cell that a sparse row omits


class Translation(NamedTuple):
    csv: bytes
    header_line: int
    column_types: list[ColumnType | None]


def is_arff(data: bytes) -> bool:
    return bool(SIGNATURE.match(data))


def translate_arff(data: bytes, bounds: limits.Bounds) -> Translation:
    """Return `data` as CSV that starts at the line of @data, with the attribute names on that line."""
    header, *sections = DATA_LINE.split(data.decode(), maxsplit=1)
    attributes = [_parse_attribute(name, declaration) for name, declaration in ATTRIBUTE.findall(header)]
    if not sections or not attributes:
        raise DataError("The ARFF file has no @attribute lines or no @data line. Save it again, or as CSV.")
    body = QUOTED_OR_COMMENT.sub(lambda match: _quote_for_csv(match[1]) if match[1] else "", sections[0])
    bounds.check_memory(limits.CELL_BYTES * len(attributes) * body.count("\n"))
    body = SPARSE_ROW.sub(lambda match: _expand_sparse_row(match[1], attributes), body)
    csv = ",".join(attribute.name for attribute in attributes) + body
    return Translation(csv.encode(), header.count("\n") + 1, [attribute.column_type for attribute in attributes])


def _parse_attribute(name: str, declaration: str) -> Attribute:
    if declaration.lower().startswith("relational"):
        raise DataError(f"The ARFF attribute {name} is relational, so the file is not one table. Flatten it.")
    if nominal := FIRST_LABEL.match(declaration):
        return Attribute(_quote_for_csv(name), "category", _quote_for_csv(nominal[1].strip()))
    return Attribute(_quote_for_csv(name), "category" if declaration.lower().startswith("string") else None, "0")


def _quote_for_csv(token: str) -> str:
    if re.fullmatch(QUOTED, token):
        token = re.sub(r"""\\(['"%\\])""", r"\1", token[1:-1])
    return '"' + token.replace('"', '""') + '"'


def _expand_sparse_row(row: str, attributes: list[Attribute]) -> str:
    cells = [attribute.sparse_default for attribute in attributes]
    for index, value in SPARSE_CELL.findall(row):
        if int(index) >= len(cells):
            raise DataError(f"An ARFF row has a value at index {index}, past the last attribute. Correct that row.")
        cells[int(index)] = value
    return ",".join(cells)
