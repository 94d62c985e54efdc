"""A column of a table as a series in time: in order, evenly spaced, and with nothing missing."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data import Dataset, Kind
from ..errors import DataError
from ..wording import count

FEWEST, MOST = 40, 4000
_MAX_HOLIDAY_WEEKDAYS = 5  # in a row
_TIME_NAME = re.compile(r"(?i)(year|month|week|day|date|time|t)")


@dataclass(frozen=True)
class Series:
    name: str
    values: np.ndarray
    time_name: str
    times: np.ndarray  # numbers, or dates as text
    notes: tuple[str, ...]


def numeric_columns(data: Dataset) -> list[str]:
    """The target first, since it is the likeliest one to forecast; and times last."""
    names, time = [name for name in data.roles if data.kinds[name] is Kind.NUMBER], usual_time(data)
    return sorted(names, key=lambda name: (name != data.target, name == time))


def time_columns(data: Dataset) -> list[str]:
    return [name for name in data.roles if data.kinds[name] is not Kind.CATEGORY]


def usual_time(data: Dataset) -> str:
    """A column of dates, or one named like a time, that never repeats. With none, the rows' order is the time."""
    return next((name for name in _list_likely_time_columns(data) if data.frame[name].is_unique), "")


def require_series(data: Dataset) -> None:
    if not numeric_columns(data):
        raise DataError(f"“{data.name}” has no numeric column to forecast. Choose other data.")


def series_of(data: Dataset, column: str, time: str = "", allow_uneven_steps: bool = False) -> Series:
    frame, notes = data.frame, [f"The rows are taken in the order of {f'“{time}”' if time else 'the table'}."]
    if time:
        if frame[time].isna().any() or not frame[time].is_unique:
            raise DataError(f"“{time}” has blank or repeated times. Keep one row for each, or set Time to Row order.")
        frame = frame.sort_values(time)
    elif descending_column := _find_descending_time_column(data, column):
        frame, notes = frame[::-1], [f"The rows are taken from last to first, since “{descending_column}” descends."]
    known = np.flatnonzero(frame[column].notna())
    if len(known) < FEWEST:
        raise DataError(
            f"“{column}” is too short to learn from: it has {count(len(known), 'value')}, and needs {FEWEST}."
        )
    if len(kept := frame.iloc[known[0] : known[-1] + 1].tail(MOST)) < len(frame):
        notes.append(
            f"Uses {len(kept):,} of the {len(frame):,} rows: the last {MOST:,} at most, and no blanks at the ends."
        )
    if len(blank := kept.index[kept[column].isna()]):
        raise DataError(
            f"“{column}” has {count(len(blank), 'gap')}, the first in row {blank[0] + 1:,}. A series needs a value at "
            "every time: fill them in on the Data page, or choose another column."
        )
    if not time:
        time_name, times = (
            ("Row from the end", data.frame.index.max() - kept.index) if descending_column else ("Row", kept.index)
        )
        return Series(column, kept[column].to_numpy(float), time_name, times.to_numpy() + 1, tuple(notes))
    notes += _check_time_steps(kept[time], allow_uneven_steps)
    times = kept[time].astype(str).to_numpy(str) if data.kinds[time] is Kind.DATE else kept[time].to_numpy(float)
    return Series(column, kept[column].to_numpy(float), time, times, tuple(notes))


def _list_likely_time_columns(data: Dataset) -> list[str]:
    return [name for name in time_columns(data) if data.kinds[name] is Kind.DATE or _TIME_NAME.fullmatch(name)]


def _find_descending_time_column(data: Dataset, series_column: str) -> str:
    """Return the first sorted time column other than `series_column` if it is newest first, and otherwise ""."""
    for name in _list_likely_time_columns(data):
        times = data.frame[name].dropna()
        if name != series_column and times.is_monotonic_increasing != times.is_monotonic_decreasing:
            return name if times.is_monotonic_decreasing else ""
    return ""


def _check_time_steps(times: pd.Series, allow_uneven_steps: bool) -> list[str]:
    """Return notes on the spacing of the sorted `times`. Raise a DataError for gaps, unless `allow_uneven_steps`."""
    steps = times.diff().iloc[1:]
    is_gap = steps > 1.5 * steps.median()
    if not is_gap.any():
        return []
    if times.dtype.kind == "M" and steps.median().round("D").days == 1 and (times.dt.day_of_week < 5).all():
        days = times.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
        skipped_weekdays = np.busday_count(days[:-1], days[1:]) - 1
        is_gap &= skipped_weekdays > _MAX_HOLIDAY_WEEKDAYS
        if not is_gap.any():
            holiday_count = int(skipped_weekdays.clip(0).sum())
            holidays = f" and {count(holiday_count, 'weekday')} with no row" * bool(holiday_count)
            return [f"A step is one working day: weekends{holidays} are skipped."]
    gaps = f"“{times.name}” has {count(int(is_gap.sum()), 'gap')}, the first before row {is_gap.idxmax() + 1:,}."
    if not allow_uneven_steps:
        raise DataError(f"{gaps} Add the missing times, or switch on “Allow uneven steps” under “More settings”.")
    return [f"{gaps} The rows are treated as evenly spaced."]
