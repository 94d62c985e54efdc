"""Apply the reader's parsers to the columns of a pandas frame."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Column, try_cast
from .columns import ColumnReader
from .decimal_mark import DecimalMark
from .log import Log
from .table import NO_OVERRIDES, ColumnDecision, ColumnType, ReadOptions
from .typed_columns import normalise_cells

MAX_LABEL_COUNT = 20


def parse_column(
    column: pd.Series, column_type: Literal["number", "date"], options: ReadOptions = NO_OVERRIDES
) -> pd.Series:
    """Convert `column` to `column_type` as the reader would. Cells that do not parse become missing.

    Of `options`, `decimal`, `day_first` and `missing` apply, and `separator` is evidence for the first two.
    """
    if column_type not in ("number", "date"):
        raise ValueError(f"column_type must be 'number' or 'date', not {column_type!r}.")
    if column.empty:
        return pd.Series(index=column.index, name=column.name, dtype=float if column_type == "number" else "M8[us]")
    source = _build_column(column, column_type)
    decimal = DecimalMark.of_file([source], options.decimal, options.separator)
    values = ColumnReader(decimal, options, Log(options)).values_or_text(source)
    return pd.Series(values, index=column.index, name=column.name)


def infer_column_types(frame: pd.DataFrame) -> tuple[pd.DataFrame, tuple[ColumnDecision, ...]]:
    """Convert the text, duration and period columns of `frame` that the reader would read as numbers or dates.

    Return a new frame and the decisions, at least one for each converted column. Labels and categorical columns are
    returned untouched.
    """
    candidates = {
        index: _build_column(frame.iloc[:, index])
        for index, dtype in enumerate(frame.dtypes)
        if dtype.kind in "OUm" and not isinstance(dtype, pd.CategoricalDtype) and len(frame)
    }
    decimal = DecimalMark.of_file(list(candidates.values()), None, None)
    result = frame.copy(deep=False)
    decisions: list[ColumnDecision] = []
    for index, column in candidates.items():
        if column.cells.null_count == len(frame) or _are_integer_labels(column):
            continue
        log = Log(NO_OVERRIDES)
        values = ColumnReader(decimal, NO_OVERRIDES, log).values_or_text(column)
        if isinstance(values, np.ndarray):
            result.isetitem(index, values.copy())
            _log_conversion(column, values, log)
        decisions += log.decisions
    return result, tuple(decisions)


def _build_column(series: pd.Series, column_type: ColumnType | None = None) -> Column:
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    array = pa.array(series if series.dtype.kind in "iufmM" else series.astype("str"), from_pandas=True)
    cells = normalise_cells(array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array]))
    return Column(str(series.name), cells, np.arange(1, len(series) + 1), column_type)


def _are_integer_labels(column: Column) -> bool:
    """Return whether `column` holds a few integers as text. pandas would have parsed them, so the caller chose text."""
    if column.cells.type != pa.string() or try_cast(column.cells, pa.int64()) is None:
        return False
    return pc.count_distinct(column.cells).as_py() <= MAX_LABEL_COUNT


def _log_conversion(column: Column, values: np.ndarray, log: Log) -> None:
    """Log each doubt as a decision, since no user can answer it, or else the conversion itself."""
    column_type: ColumnType = "date" if values.dtype.kind == "M" else "number"
    for doubt in log.doubts.values():
        log.decisions.append(ColumnDecision(column.name, f"Read as {column_type}s.", doubt.question, column_type))
    if not log.decisions:
        column.log_decision(~np.isnan(values), column_type, f"Read as {column_type}s", log)
