"""From the bytes of a file to a table."""

from .frames import infer_column_types, parse_column
from .reader import read_table
from .table import ColumnDecision, ColumnType, Doubt, ReadOptions, Table

__all__ = [
    "ColumnDecision",
    "ColumnType",
    "Doubt",
    "ReadOptions",
    "Table",
    "infer_column_types",
    "parse_column",
    "read_table",
]
