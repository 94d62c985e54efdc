"""Parse durations and times of day as hours.

The two cannot be told apart (2:46:30 is either), so they share a unit: a time of day is the hours since midnight.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import encode_distinct, extract_groups, parse_floats

MERIDIEM = "[ \xa0\u202f]?[ap]\\.?m\\.?"
CLOCK = rf"(?:\d{{1,4}}(?::[0-5]\d){{1,2}}(?:[.,]\d+)?(?:{MERIDIEM})?|(?:1[0-2]|\d){MERIDIEM})"
CLOCK_FIELDS = r"(?i)^(?P<first>\d+):?(?P<second>\d*):?(?P<third>\d*)[.,]?(?P<fraction>\d*)[^ap]*(?P<meridiem>[ap]?).*$"
DURATION = re.compile(rf"(?i)^(?:(?P<days>-?\d{{1,6}}) days?,? \+?)?(?P<sign>-?)(?P<clock>{CLOCK})$")
SECONDS_PER_HOUR = 3_600
MIN_DAYTIME_SECONDS = 6 * SECONDS_PER_HOUR


class Clock(NamedTuple):
    seconds: np.ndarray  # with the first field read as hours; NaN for a null
    has_two_fields: np.ndarray  # so that it can be h:mm or m:ss


def parse_clock(texts: pa.Array) -> Clock:
    """Parse `texts`, each of which matches CLOCK or is null."""
    fields = extract_groups(texts, CLOCK_FIELDS)
    hours, minutes, seconds = (parse_floats(fields[name]) for name in ("first", "second", "third"))
    fraction = parse_floats(pc.binary_join_element_wise("0.", fields["fraction"], ""))
    meridiem = pc.utf8_lower(fields["meridiem"]).fill_null("")
    is_am, is_pm = (np.asarray(pc.equal(meridiem, letter)) for letter in "ap")
    hours = hours + 12 * (is_pm & (hours < 12)) - 12 * (is_am & (hours == 12))
    has_two_fields = ~np.isnan(minutes) & np.isnan(seconds) & ~is_am & ~is_pm
    seconds = np.where(has_two_fields, 60 * fraction, np.nan_to_num(seconds) + fraction)
    return Clock(SECONDS_PER_HOUR * hours + 60 * np.nan_to_num(minutes) + seconds, has_two_fields)


def parse_durations(cells: pa.ChunkedArray) -> tuple[np.ndarray, str]:
    """Return the value of each cell, NaN where it has none, and the name of the unit."""
    distinct, indices = encode_distinct(cells)
    fields = extract_groups(distinct, DURATION.pattern)
    seconds, has_two_fields = parse_clock(fields["clock"])
    unit = "hours"
    others = seconds[~has_two_fields & ~np.isnan(seconds)]
    if not len(others):
        unit = "hours (minutes, if the cells are m:ss)"
    elif np.median(others) < MIN_DAYTIME_SECONDS or (seconds[has_two_fields] > 24 * SECONDS_PER_HOUR).any():
        seconds = np.where(has_two_fields, seconds / 60, seconds)  # 59:30 beside 1:02:03 is m:ss
    sign = np.where(pc.equal(fields["sign"], "-").fill_null(False), -1, 1)
    hours = 24 * np.nan_to_num(parse_floats(fields["days"])) + sign * seconds / SECONDS_PER_HOUR
    return hours[indices], unit


def are_ratios(cells: pa.ChunkedArray) -> bool:
    """Return whether the cells are dilutions or odds, such as 1:20 and 1:40, which only resemble durations."""
    return bool(pc.all(pc.match_substring_regex(cells, r"^1:\d+$")).as_py())
