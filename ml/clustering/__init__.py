"""Finding groups of rows without a label to learn from."""

from .distances import DISTANCE, DISTANCES, distances_between, pairwise
from .hierarchical import LINKAGES, hierarchy, linkages_for
from .k_means import Partition, kmeans
from .tree import Tree

__all__ = [
    "DISTANCE",
    "DISTANCES",
    "LINKAGES",
    "Partition",
    "Tree",
    "distances_between",
    "hierarchy",
    "kmeans",
    "linkages_for",
    "pairwise",
]
