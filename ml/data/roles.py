"""What each column is for, and which class of a target is the positive one."""

import re
from enum import StrEnum

import numpy as np
import pandas as pd

from .columns import Kind, kind_of


class Role(StrEnum):
    FEATURE = "feature"
    TARGET = "target"
    IDENTIFIER = "identifier"
    GROUP = "group"
    TIME = "time"
    WEIGHT = "weight"
    IGNORED = "ignored"


ONE_COLUMN_ONLY = (Role.TARGET, Role.GROUP, Role.TIME, Role.WEIGHT)
MOST_CLASSES = 50

_POSITIVE_LABEL = re.compile(
    r"(?i)\+?1|yes|y|true|pos(itive)?|signal|malignant|cancer|tumou?r|diseased?|sick|ill|case|patient|abnormal|fraud|spam"
)
_NEGATIVE_LABEL = re.compile(
    r"(?i)0|-1|no|n|false|neg(ative)?|(healthy[\s_-]?)?(controls?|ctrl)|normal|healthy|well|benign|placebo|sham|"
    r"untreated|unaffected|wild[\s_-]?type|wt|background|none|absent|alive|ham|(no|not|non)[\s_-].*"
)


def looks_like_classes(column: pd.Series) -> bool:
    """A few values that repeat: labels, or whole numbers used as codes."""
    counts = column.value_counts()
    if kind_of(column.dtype) is Kind.CATEGORY:
        return len(counts) <= MOST_CLASSES and counts.sum() > len(counts)
    if kind_of(column.dtype) is Kind.DATE or (counts.index % 1 != 0).any():
        return False
    return len(counts) <= 2 or (len(counts) <= 10 and counts.sum() >= 5 * len(counts))


def guess_positive(labels: pd.Series) -> str:
    """Return the class being looked for: one whose name says so, or else the rarest that is not named as a control."""
    names, codes = labels.array.categories.tolist(), labels.array.codes
    if len(names) == 2 and (by_name := [name for name in names if _POSITIVE_LABEL.fullmatch(name)]):
        return by_name[-1]
    sizes = dict(zip(names, np.bincount(codes[codes >= 0], minlength=len(names)).tolist(), strict=True))
    # Among several numbered classes, 0 is a class like any other.
    controls = {name for name in names if _NEGATIVE_LABEL.fullmatch(name) and (len(names) == 2 or name[0] not in "0-")}
    return min(reversed(names), key=lambda name: (name in controls, sizes[name]))
