"""A column's kind is its dtype: a number, a category or a date."""

import re
from enum import StrEnum

import numpy as np
import pandas as pd

from ..errors import DataError
from .reading import ReadOptions, parse_column
from .reading.table import NO_OVERRIDES

_MAX_ORDERED_LABELS = 1000  # more are names, which need no natural order


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


def kind_of(dtype: np.dtype | pd.api.extensions.ExtensionDtype) -> Kind:
    return Kind.NUMBER if dtype.kind in "iuf" else Kind.DATE if dtype.kind == "M" else Kind.CATEGORY


def as_kind(column: pd.Series, kind: Kind, options: ReadOptions = NO_OVERRIDES) -> pd.Series:
    """Convert `column` to `kind` with the reader's parsers. Cells that do not parse become missing."""
    if kind is Kind.CATEGORY:
        return as_category(column)
    if kind_of(column.dtype) is kind:
        return column
    converted = parse_column(column, "number" if kind is Kind.NUMBER else "date", options)
    if converted.isna().all():
        raise DataError(f"No value in “{column.name}” reads as a {kind}. Give that column another type.")
    return converted


def as_category(column: pd.Series) -> pd.Series:
    """Text labels in their natural order (2 before 10), whatever the order of the rows."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return pd.Series(encode_labels(column), index=column.index, name=column.name, copy=False)


def encode_labels(column: pd.Series) -> pd.Categorical:
    """Return `column` as a categorical of text labels, all of them in use. A categorical keeps its order."""
    if isinstance(values := column.array, pd.Categorical):
        return values.rename_categories(values.categories.astype("str")).remove_unused_categories()
    codes, uniques = values.factorize()
    if kind_of(column.dtype) is Kind.CATEGORY and len(uniques) <= _MAX_ORDERED_LABELS:
        dtype, ranks = _order_labels(tuple(map(str, uniques.tolist())))
        return pd.Categorical.from_codes(ranks[codes], dtype=dtype, validate=False)
    order = uniques.argsort()
    codes, labels = np.append(np.argsort(order), -1)[codes], pd.Index(uniques[order]).astype("str")
    return pd.Categorical.from_codes(
        codes, labels.str.removesuffix(".0") if kind_of(column.dtype) is Kind.NUMBER else labels
    )


def as_numbers(column: pd.Series) -> np.ndarray:
    """Numbers as they are, dates as days since 1970 in UTC, categories as their codes. Missing cells are NaN."""
    match kind_of(column.dtype):
        case Kind.DATE:
            column = (column - pd.Timestamp(0, unit="s", tz=column.dt.tz and "UTC")) / pd.Timedelta(days=1)
        case Kind.CATEGORY:
            return np.where(column.array.codes < 0, np.nan, column.array.codes)
    return column.to_numpy(float)


def _order_labels(labels: tuple[str, ...]) -> tuple[pd.CategoricalDtype, np.ndarray]:
    """Return the dtype that has `labels` in natural order, and each label's rank in it, followed by -1 for missing."""
    order = sorted(range(len(labels)), key=lambda index: (_natural_order(labels[index]), labels[index]))
    dtype = pd.CategoricalDtype(pd.Index([labels[index] for index in order], object))  # quicker to build than "str"
    return dtype, np.append(np.argsort(order), -1).astype(int)


def _natural_order(label: str) -> list[str | float]:
    parts = re.split(r"(^-?\d+(?:\.\d+)?|\d+)", label.casefold())
    return [float(part) if position % 2 else part for position, part in enumerate(parts)]
