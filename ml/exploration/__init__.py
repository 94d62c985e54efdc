"""Summaries of a table, small enough to send to a browser however many rows it has."""

from .distributions import Bars, Spread, distribution
from .groups import Groups, groups_of
from .relations import Cloud, Correlations, cloud, correlations
from .summary import missing_cells, summarise

__all__ = [
    "Bars",
    "Cloud",
    "Correlations",
    "Groups",
    "Spread",
    "cloud",
    "correlations",
    "distribution",
    "groups_of",
    "missing_cells",
    "summarise",
]
