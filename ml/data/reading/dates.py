"""Parse a column of text as dates, and decide the order of day and month and the century."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Column, encode_distinct, extract_groups, try_cast
from .date_notation import PERIODS, CalendarDay, parse_day
from .durations import CLOCK, SECONDS_PER_HOUR, parse_clock
from .log import Log, quoted

ZONES_BY_OFFSET_HOURS = {
    -8: "PST",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT",
    -4: "EDT",
    0: "Z UTC GMT WET",
    1: "BST CET MEZ WEST",
    2: "CEST MESZ EET",
    3: "EEST",
    9: "JST",
    10: "AEST",
    11: "AEDT",
}
ZONE_OFFSET_HOURS = {zone: hours for hours, zones in ZONES_BY_OFFSET_HOURS.items() for zone in zones.split()}
ZONE = rf"(?:(?:UTC|GMT)?[-+](?:\d\d?:\d\d|\d{{4}}|\d\d?)|{'|'.join(ZONE_OFFSET_HOURS)})"
TIMESTAMP = re.compile(
    rf"(?i)^(?P<day>.{{4,40}}?)(?:(?:,? +|T|:|,? at | - )(?P<clock>{CLOCK}) ?(?P<zone>{ZONE})?(?: \(.*\))?)?$"
)
BIRTH_NAME = re.compile(r"(?i)birth|born|(?<![a-z])(?:d\.?o\.?b|bday|geb)|naiss|nacim|nasc")
MAX_YEARS_AHEAD = 10
NOT_A_DAY = CalendarDay(1970, 0, 0, "")
NOT_A_TIME = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class Dates:
    values: np.ndarray  # NaT where a cell holds no date
    day_first: bool | None = None  # None if the order does not matter
    ambiguous: np.ndarray | None = None  # the cells that the other order, which fits as well, reads differently
    period: str | None = None  # "month", "quarter" and so on, if the cells name periods
    has_short_year: np.ndarray | None = None  # for each cell
    has_zone: bool = False


def is_date(text: str) -> bool:
    """Return whether `text` is written like a date, whether or not that day exists."""
    match = TIMESTAMP.fullmatch(text)
    return bool(match and parse_day(match["day"]))


def parse_dates(column: Column, prefer_day_first: bool) -> Dates:
    """Parse `column` in the order of day and month that fits more cells. Zoned times become UTC."""
    for zone in (None, "UTC"):
        if (iso_dates := try_cast(column.cells, pa.timestamp("us", zone))) is not None:
            return Dates(iso_dates.to_numpy(), has_zone=zone is not None)

    distinct, cell_indices = encode_distinct(column.cells)
    fields = extract_groups(distinct, TIMESTAMP.pattern)
    time = _parse_times(fields["clock"], fields["zone"])[cell_indices]
    day_texts, day_indices = encode_distinct(fields["day"])
    day_indices = day_indices[cell_indices]
    days = [parse_day(text or "", column.column_type == "date") or NOT_A_DAY for text in day_texts.to_pylist()]
    year, month, day, notation, has_short_year = map(np.array, zip(*days, strict=True))

    def build_values(day_first: bool) -> np.ndarray:
        is_swapped = (notation == "either order") & day_first
        parts = np.where(is_swapped, day, month), np.where(is_swapped, month, day)
        is_last_century = _select_last_century(_build_days(year, *parts), has_short_year, column.name)
        return _build_days(year - 100 * is_last_century, *parts)[day_indices] + time

    dates = _select_order(build_values(prefer_day_first), build_values(not prefer_day_first), prefer_day_first)
    notations = set(notation.tolist()) - {NOT_A_DAY.notation}
    return replace(
        dates,
        period=" or ".join(sorted(notations)) if notations and notations.issubset(PERIODS) else None,
        has_short_year=has_short_year[day_indices] & ~np.isnat(dates.values),
        has_zone=bool(pc.any(pc.not_equal(fields["zone"], "")).as_py()),
    )


def _parse_times(clocks: pa.Array, zones: pa.Array) -> np.ndarray:
    """Return the time from the day's midnight in UTC: zero without a clock, and NaT past 24:00."""
    clock_texts, clock_indices = encode_distinct(clocks)
    seconds = np.nan_to_num(parse_clock(clock_texts).seconds)[clock_indices]
    zone_texts, zone_indices = encode_distinct(zones)
    offsets = np.array([_parse_zone_offset(text or "UTC") for text in zone_texts.to_pylist()])[zone_indices]
    time = np.round((seconds - offsets) * 1e6).astype("timedelta64[us]")
    return np.where(seconds <= 24 * SECONDS_PER_HOUR, time, np.timedelta64("NaT", "us"))


def _parse_zone_offset(zone: str) -> int:
    """Return the seconds by which `zone` is ahead of UTC."""
    if match := re.search(r"([-+])(\d\d?):?(\d\d)?$", zone):
        return int(match[1] + "1") * (SECONDS_PER_HOUR * int(match[2]) + 60 * int(match[3] or 0))
    return SECONDS_PER_HOUR * ZONE_OFFSET_HOURS.get(zone.upper(), 0)


def _build_days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Return the dates with these fields, and NaT for a day that does not exist."""
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    is_valid = (year >= 1) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(is_valid, days, NOT_A_TIME)


def _select_last_century(days: np.ndarray, has_short_year: np.ndarray, name: str) -> np.ndarray:
    """Return which future dates with two-digit years belong a century earlier.

    All do if they are births, if that shortens the column's time span, or if no date of the column is near the present.
    """
    today, year = np.datetime64("today"), np.timedelta64(365, "D")
    is_future = has_short_year & (days > today)
    if not is_future.any() or BIRTH_NAME.search(name):
        return is_future
    is_valid = ~np.isnat(days)
    shifted = np.where(is_future, days - 100 * year, days)
    is_shorter = np.ptp(shifted[is_valid]) < np.ptp(days[is_valid])
    return is_future & (is_shorter or days[is_valid].min() > today + MAX_YEARS_AHEAD * year)


def _select_order(preferred: np.ndarray, other: np.ndarray, prefer_day_first: bool) -> Dates:
    if np.array_equal(preferred, other, equal_nan=True):
        return Dates(preferred)
    failure_count, other_failure_count = np.isnat(preferred).sum(), np.isnat(other).sum()
    if other_failure_count < failure_count:
        return Dates(other, not prefer_day_first)
    ambiguous = (preferred != other) & ~np.isnat(preferred) if failure_count == other_failure_count else None
    return Dates(preferred, prefer_day_first, ambiguous)


def are_period_lookalikes(column: Column, dates: Dates) -> bool:
    """Return whether the cells only resemble periods: seasons such as 2010-11, or a series such as Mar-01, Mar-02."""
    if not dates.period:
        return False
    seasons = [re.fullmatch(r"(\d{4})[-/](\d\d)", cell) for cell in column.sample()]
    if all(season and (int(season[1]) + 1) % 100 == int(season[2]) for season in seasons):
        return True
    year, month = np.divmod(dates.values[dates.has_short_year].astype("datetime64[M]").astype(int), 12)
    short_years = set(((year + 1970) % 100).tolist())
    are_days_of_month = short_years <= set(range(1, 32)) and 30 in short_years
    return are_days_of_month or bool(np.count_nonzero(np.diff(year)) > 2 * np.count_nonzero(np.diff(month)))


def is_dotted(column: Column) -> bool:
    """Those who write 03.04.2020 put the day first."""
    return bool(pc.any(pc.match_substring_regex(column.cells[:100], r"^\d\d?\. ?\d\d?\.")).as_py())


def could_be_day_counts(name: str, values: np.ndarray) -> bool:
    """A spreadsheet that loses the format of 2020-01-01 writes 43831."""
    is_named_so = re.search(r"(?i)(?<![a-z])(?:date|datum|fecha|day|when)(?![a-z])", name)
    return bool(is_named_so and (values > 0).any() and not ((values < 20_000) | (values > 60_000)).any())


def report(column: Column, dates: Dates, is_chosen: bool, log: Log) -> None:
    if dates.period:
        column.log_decision(~np.isnat(dates.values), "date", f"Read each {dates.period} as its first day", log)
    if dates.has_short_year is not None and dates.has_short_year.any():
        years = dates.values[dates.has_short_year].astype("datetime64[Y]")
        decision = f"Read two-digit years as {years.min()} to {years.max()}"
        column.log_decision(dates.has_short_year, "date", decision, log)
    if dates.has_zone:
        log.note("Converted times with a time zone to UTC", quoted(column.name))
    if dates.day_first is None:
        return
    assumed, other = ("day first", "month first") if dates.day_first else ("month first", "day first")
    if log.options.day_first is None:
        log.settle(day_first=dates.day_first)
    if dates.ambiguous is None or is_chosen:
        log.note(f"Read dates with the {assumed}", quoted(column.name))
        return
    cell, line = column.first(pa.array(dates.ambiguous))
    log.ask(
        f"In column {quoted(column.name)}, {quoted(cell)} (line {line}) can have the day or the month first; "
        f"assumed the {assumed}.",
        "day_first",
        {assumed.capitalize(): dates.day_first, other.capitalize(): not dates.day_first},
    )
