"""Recognise labels that lie on a known scale, such as low, medium and high."""

import re
from collections.abc import Sequence

# Each scale lists its levels from the lowest; "|" separates synonyms.
_NEUTRAL = "neutral|neither|undecided|not sure|unsure"
_SCALES = (
    "none|no, very low|lowest, low, medium|mid|middle|moderate|intermediate|normal|average, high, very high|highest",
    "none|no|absent|normal, minimal, slight, mild, moderate, severe, very severe|critical|extreme",
    "xs|very small|extra small, s|small, m|medium, l|large|big, xl|very large|extra large, xxl",
    "terrible|very poor|very bad, poor|bad, fair|average|ok|neutral, good, very good, excellent",
    "never, almost never|very rarely, rarely|seldom, occasionally, sometimes, often|frequently, very often|usually, "
    "almost always, always",
    "not at all, slightly|a little, somewhat|moderately, quite a bit|very|a lot, extremely|very much",
    "much worse, worse, same|unchanged|no change, better, much better",
    "cold, cool, mild, warm, hot",
    "first, second, third, fourth, fifth",
    "i, ii, iii, iv, v, vi, vii, viii, ix, x",
    "jan|january, feb|february, mar|march, apr|april, may, jun|june, jul|july, aug|august, sep|sept|september, "
    "oct|october, nov|november, dec|december",
    "mon|monday, tue|tues|tuesday, wed|wednesday, thu|thur|thurs|thursday, fri|friday, sat|saturday, sun|sunday",
    "spring, summer, autumn|fall, winter",
    *(
        f"strongly {low}|very {low}|extremely {low}|completely {low}, {low}, somewhat {low}|slightly {low}, "
        f"{_NEUTRAL}|neither {high} nor {low}, somewhat {high}|slightly {high}, {high}, "
        f"strongly {high}|very {high}|extremely {high}|completely {high}"
        for low, high in [
            ("disagree", "agree"),
            ("dissatisfied", "satisfied"),
            ("unlikely", "likely"),
            ("unimportant", "important"),
            ("negative", "positive"),
        ]
    ),
)
_RANKS = [
    {label: rank for rank, level in enumerate(scale.split(", ")) for label in level.split("|")} for scale in _SCALES
]
_MAX_LEVEL_COUNT = 12
_NON_ANSWERS = {"don't know", "not applicable", "n/a", "prefer not to say", "other", "unknown"}


def sort_by_scale(labels: Sequence[str]) -> list[str] | None:
    """Return `labels` from the lowest to the highest and then any non-answers, or None if they are on no scale."""
    if len(labels) > _MAX_LEVEL_COUNT:
        return None
    keys = {label: re.sub(r"[\s_-]+", " ", label.casefold()) for label in labels}
    levels = [label for label in labels if keys[label] not in _NON_ANSWERS]
    if len(levels) < 2 or (len(levels) == 2 and min(map(len, levels)) < 3):  # two letters could mean anything
        return None
    for ranks in _RANKS:
        if all(keys[label] in ranks for label in levels):
            return sorted(labels, key=lambda label: ranks.get(keys[label], len(ranks)))
    return None
