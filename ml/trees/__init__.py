"""One decision tree: how it grows, why it cuts where it does, how large it should be, and its rules."""

from .cuts import CutSearch, search_cuts
from .growth import CRITERION, DEPTH, LEAF, PRUNING, Growth, Limits, Tree, grow, growth
from .leaves import Leaf, leaf_rules
from .size import Sweep, sweep

__all__ = [
    "CRITERION",
    "DEPTH",
    "LEAF",
    "PRUNING",
    "CutSearch",
    "Growth",
    "Leaf",
    "Limits",
    "Sweep",
    "Tree",
    "grow",
    "growth",
    "leaf_rules",
    "search_cuts",
    "sweep",
]
