"""Feature selection: filters, wrappers and embedded methods, each a scikit-learn transformer."""

from .lasso import LassoSelector
from .methods import METHODS, Recipe
from .ranking import FilterSelector, ForestSelector
from .regularised_tree import RegularisedTreeSelector
from .wrappers import ImportanceSelector, SearchSelector

__all__ = [
    "METHODS",
    "FilterSelector",
    "ForestSelector",
    "ImportanceSelector",
    "LassoSelector",
    "Recipe",
    "RegularisedTreeSelector",
    "SearchSelector",
]
