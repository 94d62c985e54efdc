"""A record of one thing that was inferred about a table, so that the user can check it and reverse it."""

from dataclasses import dataclass
from enum import StrEnum


class Check(StrEnum):
    """What was inferred. The values appear in links, under the key `undo`."""

    ROLE = "role"
    MISSING_CODE = "missing-code"
    CATEGORY_CODE = "category-code"
    LABEL_ORDER = "label-order"
    DUPLICATES = "duplicates"


@dataclass(frozen=True)
class Decision:
    check: Check
    column: str  # "" if it concerns whole rows
    summary: str
    evidence: str  # a phrase that can follow "because"
    is_reversed: bool = False
    values: tuple[float, ...] | tuple[str, ...] = ()  # the missing codes or the ordered labels, for new cases
