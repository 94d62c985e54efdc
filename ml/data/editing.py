"""Changing a small table's cells by hand, and listing any table's columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ..errors import DataError
from .columns import Kind
from .dataset import Dataset

MOST_ROWS, MOST_COLUMNS = 1000, 100
_SUFFIX = " (edited)"


def can_edit(table: Dataset) -> bool:
    return len(table) <= MOST_ROWS and len(table.roles) <= MOST_COLUMNS


def editable(table: Dataset) -> pd.DataFrame:
    """Labels as free text and numbers as reals, so that a new label or a fraction can be typed."""
    types = {Kind.CATEGORY: "str", Kind.NUMBER: float, Kind.DATE: "datetime64[us]"}
    return table.frame.astype({name: types[kind] for name, kind in table.kinds.items()})


def edit(
    table: Dataset, changed: Mapping[int, Mapping[str, Any]], added: Sequence[Mapping[str, Any]], deleted: Sequence[int]
) -> Dataset:
    """A copy with cells changed, by row position and column name, and with rows added and deleted."""
    before = editable(table)
    rows = [row | dict(changed.get(n, {})) for n, row in enumerate(before.to_dict("records")) if n not in deleted]
    if len(rows) + len(added) < 2:
        raise DataError("A table needs at least two rows, so that change was not made.")
    frame = pd.DataFrame([*rows, *added], columns=before.columns)
    frame = frame.mask(frame.eq("")).astype(before.dtypes)
    whole = [name for name, dtype in table.frame.dtypes.items() if dtype.kind in "iu" and (frame[name] % 1 == 0).all()]
    origin = table.origin.removesuffix(_SUFFIX) + _SUFFIX
    edited = Dataset.of(frame.astype(dict.fromkeys(whole, int)), table.name, origin, table.roles)
    return replace(edited, decisions=table.decisions, read_options=table.read_options).with_notes(*table.notes)


def describe_columns(data: Dataset) -> pd.DataFrame:
    def examples(column: pd.Series) -> str:
        return ", ".join(str(value)[:30] for value in column.iloc[:50].dropna().unique()[:4])

    return pd.DataFrame(
        [
            (
                name,
                str(data.kinds[name]),
                str(data.roles[name]),
                len(column) - column.count(),
                column.nunique(),
                examples(column),
            )
            for name, column in data.frame.items()
        ],
        columns=["column", "type", "role", "missing", "distinct", "examples"],
    )
