"""Several linkages on the same rows, with or without something in their way."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, feature_matrix
from ..data.dataset import sample_rows
from ..plane import Plane
from ..settings import Choice
from .distances import require_defined
from .hierarchical import hierarchy
from .layout import Map, map_of
from .quality import agreement
from .tree import Tree

ROWS_COMPARED = 500
OBSTACLE = Choice(
    "add",
    "Add to the data",
    "nothing",
    {"nothing": "Nothing", "bridge": "A bridge of points", "outlier": "An outlier"},
    help="Made-up points, drawn as crosses, to see which linkages they mislead.",
)


@dataclass(frozen=True)
class Comparison:
    data: Dataset  # the real rows. Made-up ones follow them in each tree, and on the map
    trees: dict[str, Tree]
    map: Map
    notes: tuple[str, ...]

    @property
    def most_clusters(self) -> int:
        return min(tree.distinct for tree in self.trees.values())

    def same_clusters(self, k: int) -> bool:
        return len({tuple(tree.cut(k)) for tree in self.trees.values()}) == 1

    def agreement(self, linkage: str, k: int) -> float:
        return agreement(self.data, self.trees[linkage].cut(k)[: len(self.data)])


def compare_linkages(
    data: Dataset, rescaling: str, distance: str, linkages: list[str], obstacle: str = "nothing", seed: int = 0
) -> Comparison:
    matrix = feature_matrix(data, rescaling)
    rows = sample_rows(len(data), ROWS_COMPARED, seed)
    notes = matrix.notes + ((f"Uses a random {len(rows)} of the {len(data):,} rows.",) if len(rows) < len(data) else ())
    X, real, data = matrix.values[rows], map_of(data, matrix, rows), data.take(rows)
    require_defined(X, distance, data.row_names)

    weights = _obstacle(X, obstacle)
    X, points = np.vstack([X, weights @ X]), np.vstack([real.points, weights @ real.points])
    plane = Plane.around(points, real.plane.x_name, real.plane.y_name, data.ranges)
    drawn = Map(np.arange(len(X)), points, real.names + ["made-up point"] * len(weights), plane)
    return Comparison(data, {linkage: hierarchy(X, distance, linkage) for linkage in linkages}, drawn, notes)


def _obstacle(X: np.ndarray, obstacle: str) -> np.ndarray:
    """Each made-up point as weights on the real rows, which place it both in the table's space and on its map."""
    if obstacle == "bridge":  # from the centre of one of Ward's two main clusters to that of the other
        halves = np.eye(2)[hierarchy(X, "euclidean", "ward").cut(2) - 1].T
        along = np.linspace(0.1, 0.9, 20)
        return np.column_stack([along, 1 - along]) @ (halves / halves.sum(axis=1, keepdims=True))
    if obstacle == "outlier":  # two and a half times as far from the centre as the most remote row
        remote = np.linalg.norm(X - X.mean(axis=0), axis=1).argmax()
        return 2.5 * np.eye(len(X))[[remote]] - 1.5 / len(X)
    return np.empty((0, len(X)))
