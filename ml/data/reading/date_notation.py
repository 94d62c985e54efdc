"""Parse the calendar part of one date: 2020-04-03, 3/4/20, 3rd Sept 2020, Jan 2021, Q1 2021 or 2021-W05."""

import datetime
import re
from typing import NamedTuple

MONTH_NAMES = (  # English, German, French, Spanish, Italian, Portuguese and Dutch
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
MONTH_BY_PREFIX = {
    name[:length]: month
    for month, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # juin or juillet
}

WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
YEAR = r"(?P<year>\d{4})"
SHORT_YEAR = r"(?P<year>\d\d)"
ANY_YEAR = r"['’]?(?P<year>\d{4}|\d\d)"
PERIOD_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"
MONTH = r"(?P<month_name>[^\W\d_]{3,10})\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
WEEK = r"(?:w|wk|week|kw|cw) ?(?P<week>[0-4]?\d|5[0-3])"
GAP = r"(?:[-/_ ]|, | de | of )"
NOTATIONS = {
    "day": (
        rf"{YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"{DAY}{GAP}?{MONTH}{GAP}?{ANY_YEAR}",
        rf"{MONTH}{GAP}{DAY}{GAP}{ANY_YEAR}",
        rf"{YEAR}{GAP}{MONTH}{GAP}{DAY}",
        rf"{PERIOD_YEAR}-?{WEEK}-(?P<weekday>[1-7])",
    ),
    "either order": (  # parsed month first; the column decides
        rf"(?P<month>\d\d?)(?:[-/]|\. ?)(?P<day>\d\d?)(?:[-/]|\. ?){YEAR}",
        rf"(?P<month>\d\d?)/(?P<day>\d\d?)/{SHORT_YEAR}",
        rf"(?P<month>\d\d)[-.](?P<day>\d\d)[-.]{SHORT_YEAR}",  # 1.2.10 is a version number
    ),
    "month": (
        rf"{MONTH}{GAP}?{PERIOD_YEAR}",
        rf"{MONTH}(?:-| ?['’]){SHORT_YEAR}",  # Jan 21, with a space, is a day
        rf"{PERIOD_YEAR}{GAP}?{MONTH}",
        rf"{PERIOD_YEAR}(?:[-/](?=\d\d)|[- ]?m)(?P<month>\d\d?)",
        rf"(?P<month>\d\d?)[-/]{PERIOD_YEAR}",
    ),
    "quarter": (
        rf"(?:q|qtr ?|quarter )(?P<quarter>[1-4]){GAP}?{PERIOD_YEAR}",
        rf"q(?P<quarter>[1-4])(?:[-/ ]| ?['’]){SHORT_YEAR}",
        rf"{PERIOD_YEAR}{GAP}?(?:q|qtr ?|quarter )(?P<quarter>[1-4])",
        rf"(?P<quarter>[1-4])(?:q|(?:st|nd|rd|th|\.) (?:qtr|quarter|quartal)){GAP}?{ANY_YEAR}",
    ),
    "half-year": (rf"h(?P<half>[12]){GAP}{PERIOD_YEAR}", rf"{PERIOD_YEAR}{GAP}?h(?P<half>[12])"),
    "week": (rf"{PERIOD_YEAR}{GAP}?{WEEK}", rf"{WEEK}{GAP}{PERIOD_YEAR}"),
}
# These are numbers, unless the column is declared to hold dates.
NUMERIC_NOTATIONS = {
    "day": (rf"{PERIOD_YEAR}(?P<month>\d\d)(?P<day>\d\d)", r"(?P<serial>[1-7]\d{4})"),
    "month": (rf"{PERIOD_YEAR}\.?(?P<month>\d\d)", rf"(?P<month>\d\d?)\.{PERIOD_YEAR}"),
    "year": (YEAR,),
}
PATTERNS, NUMERIC_PATTERNS = (
    [(notation, re.compile(pattern)) for notation, patterns in notations.items() for pattern in patterns]
    for notations in (NOTATIONS, NUMERIC_NOTATIONS)
)
PERIODS = ("month", "quarter", "half-year", "week", "year")
SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


class CalendarDay(NamedTuple):
    """The fields of a date, not yet validated. A period is represented by its first day."""

    year: int
    month: int
    day: int
    notation: str  # a key of NOTATIONS or NUMERIC_NOTATIONS
    has_short_year: bool = False


def parse_day(text: str, allow_numbers: bool = False) -> CalendarDay | None:
    """Return the fields of `text`, or None if it is in no known notation. Two-digit years are 1969 to 2068."""
    text = WEEKDAY.sub("", " ".join(text.lower().split()))
    for notation, pattern in PATTERNS + NUMERIC_PATTERNS if allow_numbers else PATTERNS:
        if match := pattern.fullmatch(text):
            fields = match.groupdict()
            if "month_name" not in fields or fields["month_name"] in MONTH_BY_PREFIX:
                return _build_day(fields, notation)
    return None


def _build_day(fields: dict[str, str], notation: str) -> CalendarDay:
    month = MONTH_BY_PREFIX.get(fields.pop("month_name", ""), 1)
    numbers = {name: int(digits) for name, digits in fields.items()}
    if "serial" in numbers:
        date = SPREADSHEET_EPOCH + datetime.timedelta(days=numbers["serial"])
        return CalendarDay(date.year, date.month, date.day, notation)
    year, has_short_year = numbers["year"], len(fields["year"]) == 2
    if has_short_year:
        year += 1900 if year >= 69 else 2000
    if "week" in numbers:  # ISO 8601 weeks, continued to the weeks 0 and 53 of other conventions
        date = datetime.date.fromisocalendar(year, 1, numbers.get("weekday", 1))
        date += datetime.timedelta(weeks=numbers["week"] - 1)
        return CalendarDay(date.year, date.month, date.day, notation)
    month += 3 * (numbers.get("quarter", 1) - 1) + 6 * (numbers.get("half", 1) - 1)
    return CalendarDay(year, numbers.get("month", month), numbers.get("day", 1), notation, has_short_year)
