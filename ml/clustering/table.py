"""Hierarchical clustering of a whole table, however long: a tree of a sample, and the other rows assigned to it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin

from ..data import Dataset, feature_matrix
from ..data.dataset import sample_rows
from ..data.matrix import Matrix
from ..glimpse import watched
from ..progress import Work, finish
from . import quality
from .distances import DISTANCES, distances_between, pairwise, require_defined
from .hierarchical import hierarchy, most_rows
from .layout import POINTS_DRAWN, Map, map_of
from .tree import Tree

MOST_CLUSTERS = 50
HEAT_COLUMNS = 40
_ROWS_GLIMPSED, _QUICK_WORK = 1000, 10**9
_PAIRS_TO_ASSIGN = 500_000_000  # the distances that may be spent on rows outside the sample


@dataclass(frozen=True)
class Clustered:
    tree: Tree
    sample: np.ndarray  # the table's row at each leaf
    leaf: np.ndarray  # each row's own leaf, or the nearest one
    scored: np.ndarray  # the leaves that the measures use, and the distances between them
    distances: np.ndarray
    cophenetic_correlation: float
    map: Map
    notes: tuple[str, ...]

    @property
    def most_clusters(self) -> int:
        return min(self.tree.distinct, MOST_CLUSTERS)

    def labels(self, k: int) -> np.ndarray:
        """A cluster for every row of the table."""
        return self.tree.cut(k)[self.leaf]

    def silhouette(self, k: int) -> float:
        return quality.silhouette(self.distances, self.tree.cut(k)[self.scored])


@dataclass(frozen=True)
class HeatMap:
    values: np.ndarray  # band of neighbouring leaves by column
    columns: list[str]
    notes: tuple[str, ...]


def cluster_table(data: Dataset, rescaling: str, distance: str, linkage: str, seed: int = 0) -> Work[Clustered]:
    """A tree that will take many seconds gives a glimpse first: the tree of a small sample."""
    matrix, most = feature_matrix(data, rescaling), most_rows(distance, linkage)
    require_defined(matrix.values, distance, data.row_names)
    work, rows = _cluster(data, matrix, most, distance, linkage, seed), min(len(data), most)
    if rows < 2 * _ROWS_GLIMPSED or rows**2 * len(matrix.columns) < _QUICK_WORK:
        return (yield from work)
    first = finish(_cluster(data, matrix, _ROWS_GLIMPSED, distance, linkage, seed))
    return (yield from watched(work, first, 0, 1))


def _cluster(data: Dataset, matrix: Matrix, most: int, distance: str, linkage: str, seed: int) -> Work[Clustered]:
    X, notes = matrix.values, list(matrix.notes)
    sample = sample_rows(len(X), most, seed)
    yield 0.1
    tree = hierarchy(X[sample], distance, linkage)
    if not tree.heights.any():
        notes.append(all_alike(distance))
    yield 0.6

    leaf = np.zeros(len(X), int)
    if len(rest := np.setdiff1d(np.arange(len(X)), sample)):
        anchors = sample_rows(len(sample), max(1000, _PAIRS_TO_ASSIGN // len(rest)), seed)
        for block in np.array_split(rest, 1 + len(rest) * len(anchors) // 10_000_000):
            leaf[block] = anchors[_nearest(X[block], X[sample[anchors]], distance)]
            yield 0.6 + 0.35 * block[-1] / len(X)
        among = "them" if len(anchors) == len(sample) else f"{len(anchors):,} of them"
        notes.append(
            f"The tree is of a random {len(sample):,} of the {len(X):,} rows. "
            f"Each other row joins the cluster of its nearest among {among}."
        )
    leaf[sample] = np.arange(len(sample))

    scored = sample_rows(len(sample), quality.ROWS_SCORED, seed)
    distances = pairwise(X[sample[scored]], distance)
    drawn = sample[sample_rows(len(sample), POINTS_DRAWN, seed)]
    if len(drawn) < len(X):
        notes.append(f"The scatter plot shows a random {len(drawn):,} rows.")
    if len(scored) < len(sample):
        notes.append(f"Silhouette and cophenetic correlation are from a random {len(scored):,} rows.")
    fidelity = _correlation(distances, tree.cophenetic(scored))
    plane = map_of(data, matrix, drawn)
    return Clustered(tree, sample, leaf, scored, distances, fidelity, plane, tuple(notes))


def heat_map(data: Dataset, rescaling: str, rows: np.ndarray, bands: np.ndarray) -> HeatMap:
    """The clustered matrix, with `rows` averaged in runs of the lengths `bands`, and like columns side by side."""
    matrix = feature_matrix(data, rescaling)
    values = np.add.reduceat(matrix.values[rows], np.cumsum(bands) - bands) / bands[:, None]
    original = feature_matrix(data, "none")  # after z-scoring, every column has the same variance
    variances = dict(zip(original.columns, original.values.var(axis=0), strict=True))
    kept, notes = np.argsort([-variances[name] for name in matrix.columns], kind="stable")[:HEAT_COLUMNS], []
    if len(kept) < values.shape[1]:
        notes.append(f"Shows the {len(kept)} of {values.shape[1]:,} columns that vary most in the table's own units.")
    if bands.max() > 1:
        notes.append("Each stripe is the mean of the rows in one tip of the tree.")
    if len(kept) > 1:
        kept = kept[hierarchy(values[:, kept].T, "euclidean", "average").order]
    return HeatMap(values[:, kept], [matrix.columns[column] for column in kept], tuple(notes))


def assignments(data: Dataset, clustered: Clustered, k: int) -> pd.DataFrame:
    table = pd.DataFrame({"cluster": clustered.labels(k)}, index=data.frame.index)
    if len(clustered.sample) < len(data):
        table["in the tree"] = np.isin(np.arange(len(data)), clustered.sample)
    return table


def _nearest(A: np.ndarray, B: np.ndarray, distance: str) -> np.ndarray:
    if distance == "euclidean":  # by matrix products, which lose digits unless the rows are near the origin
        return pairwise_distances_argmin(A - B.mean(axis=0), B - B.mean(axis=0))
    return distances_between(A, B, distance).argmin(axis=1)


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.corrcoef(a / a.max(), b / b.max())[0, 1]) if np.ptp(a) and np.ptp(b) else np.nan


def all_alike(distance: str) -> str:
    cause = {
        "binary": "It asks only which cells are zero, so it needs a table with zeros, and no rescaling.",
        "spearman": "Every row ranks its columns in the same order; rescaling the columns may help.",
    }.get(distance, "The rows are identical.")
    return f"Every {DISTANCES[distance].name} distance is 0, so there is only one cluster. {cause}"
