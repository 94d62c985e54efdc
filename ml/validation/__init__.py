"""Choosing a model's complexity on held-out rows, and how far such scores can be trusted."""

from .contest import CANDIDATES, MOST_ROWS, Contest, affordable, contest, families_for
from .luck import SHARES, Optimism, Reshuffles, optimism, reshuffles
from .recipe import RECIPE, Search, Step, search, steps
from .schemes import SCHEMES, divide, group_columns, row_order, with_groups

__all__ = [
    "CANDIDATES",
    "MOST_ROWS",
    "RECIPE",
    "SCHEMES",
    "SHARES",
    "Contest",
    "Optimism",
    "Reshuffles",
    "Search",
    "Step",
    "affordable",
    "contest",
    "divide",
    "families_for",
    "group_columns",
    "optimism",
    "reshuffles",
    "row_order",
    "search",
    "steps",
    "with_groups",
]
