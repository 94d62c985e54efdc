"""Hierarchical clustering: the lecture's seven linkages, and DIANA."""

from dataclasses import dataclass
from functools import partial

from numpy.typing import ArrayLike
from scipy.cluster import hierarchy as scipy_hierarchy

from ..data.matrix import as_matrix
from ..errors import DataError
from ..wording import listing
from .diana import diana
from .distances import pairwise
from .tree import Tree

try:
    import fastcluster
except ImportError:  # the extra `fast` is not installed
    fastcluster = None


@dataclass(frozen=True)
class Linkage:
    name: str
    idea: str
    formula: str
    geometric: bool = False  # it works with cluster centres, which only Euclidean distance has


LINKAGES = {
    "ward": Linkage(
        "Ward",
        "Merges the two clusters whose union adds least to the sum of squares, which makes compact groups.",
        r"d(A, B) = \sqrt{\frac{2\, n_A n_B}{n_A + n_B}}\; \lVert \bar a - \bar b \rVert",
        geometric=True,
    ),
    "single": Linkage(
        "Single",
        "Two clusters are as near as their nearest rows. It follows thin shapes, and chains across any bridge.",
        r"d(A, B) = \min_{a \in A,\, b \in B} d(a, b)",
    ),
    "complete": Linkage(
        "Complete",
        "Two clusters are as far apart as their farthest rows. It makes groups of like diameter.",
        r"d(A, B) = \max_{a \in A,\, b \in B} d(a, b)",
    ),
    "average": Linkage(
        "Average",
        "The mean distance over all pairs of rows, one from each cluster.",
        r"d(A, B) = \frac{1}{n_A n_B} \sum_{a \in A} \sum_{b \in B} d(a, b)",
    ),
    "mcquitty": Linkage(
        "McQuitty",
        "A merged cluster lies from any other cluster C at the mean distance of its two parts, whatever their sizes.",
        r"d(A \cup B, C) = \frac{d(A, C) + d(B, C)}{2}",
    ),
    "centroid": Linkage(
        "Centroid",
        "The distance between the clusters' means. A merge can be lower than the one before.",
        r"d(A, B) = \lVert \bar a - \bar b \rVert",
        geometric=True,
    ),
    "median": Linkage(
        "Median",
        "Gower's method (WPGMC), as in R: a merged centre is the midpoint of the two old ones. No median is taken.",
        r"d(A, B) = \lVert m_A - m_B \rVert, \qquad m_{A \cup B} = \frac{m_A + m_B}{2}",
        geometric=True,
    ),
    "diana": Linkage(
        "Divisive (DIANA)",
        "Top down: the widest cluster is split, by letting its most remote row leave and others follow.",
        r"\text{height}(A) = \max_{a, a' \in A} d(a, a')",
    ),
}


def hierarchy(X: ArrayLike, distance: str, linkage: str) -> Tree:
    """The tree of the rows of X, taken as given. Heights equal those of R's hclust (ward.D2) and cluster::diana."""
    X = as_matrix(X)
    if linkage not in LINKAGES:
        raise DataError(f"There is no linkage “{linkage}”. Choose from {listing(LINKAGES, 8)}.")
    if linkage not in linkages_for(distance):
        raise DataError(
            f"{LINKAGES[linkage].name} linkage works with cluster centres, so it needs the Euclidean distance. "
            "Choose that, or a linkage such as average."
        )
    if len(X) > (limit := most_rows(distance, linkage)):
        raise DataError(f"{LINKAGES[linkage].name} linkage takes at most {limit:,} rows. Cluster a sample.")
    if linkage == "diana":
        return diana(pairwise(X, distance))
    if _needs_no_matrix(distance, linkage):
        merges = fastcluster.linkage_vector(X - X.mean(axis=0), linkage)
    else:
        method = "weighted" if linkage == "mcquitty" else linkage
        link = partial(fastcluster.linkage, preserve_input=False) if fastcluster else scipy_hierarchy.linkage
        merges = link(pairwise(X, distance), method)
    return Tree(merges[:, :2].astype(int), merges[:, 2])


def linkages_for(distance: str) -> list[str]:
    return [key for key, linkage in LINKAGES.items() if distance == "euclidean" or not linkage.geometric]


def most_rows(distance: str, linkage: str) -> int:
    return 2_000 if linkage == "diana" else 50_000 if _needs_no_matrix(distance, linkage) else 10_000


def _needs_no_matrix(distance: str, linkage: str) -> bool:
    """Return whether fastcluster is installed and can merge the rows without storing their distances."""
    return bool(fastcluster) and distance == "euclidean" and (linkage == "single" or LINKAGES[linkage].geometric)
