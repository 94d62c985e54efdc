"""What "near" means is a choice: of a rescaling, and of a distance."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import squareform
from scipy.stats import rankdata
from sklearn.metrics import adjusted_rand_score

from ..data import Dataset, Matrix
from ..errors import DataError
from ..plane import Plane
from .distances import DISTANCES, distances_between, pairwise, require_defined
from .hierarchical import hierarchy
from .k_means import kmeans
from .layout import POINTS_DRAWN, Map, map_of
from .partitions import compact, most_clusters, sampled_matrix
from .quality import agreement
from .table import all_alike
from .tree import Tree

ROWS_IN_HEAT_MAP = 200
ROWS_RANKED = 5000
COLUMNS_DRAWN = 16
_STARTS = 20


@dataclass(frozen=True)
class Spreads:
    """Some columns of a matrix, the same whatever its rescaling."""

    columns: list[str]
    quartiles: np.ndarray  # column by (least, first quartile, median, third quartile, greatest)
    shares: np.ndarray  # of the mean squared distance between two rows, which are their shares of the variance
    largest: tuple[str, float]  # the column with the largest share of all, and that share
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Rescaled:
    spreads: Spreads
    labels: np.ndarray  # k-means' clusters, from 0
    agreement: float
    map: Map
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Pair:
    columns: list[str]
    values: np.ndarray  # the two rows
    distances: dict[str, float]  # NaN where undefined
    ranks: dict[str, int]  # 1 if no row is nearer to the first row than the second is; none if all are as near
    one_minus_rho: float
    notes: tuple[str, ...]


@dataclass(frozen=True)
class AllPairs:
    distances: np.ndarray  # square, in the order of the map's rows
    tree: Tree
    euclidean_tree: Tree
    map: Map
    notes: tuple[str, ...]

    def like_euclidean(self, k: int) -> float:
        return float(adjusted_rand_score(self.euclidean_tree.cut(k), self.tree.cut(k)))


def spreads(data: Dataset, rescaling: str, seed: int = 0) -> Spreads:
    matrix, rows, notes = sampled_matrix(data, rescaling, POINTS_DRAWN, seed)
    return _spreads(matrix, rows, notes)


def rescaled(data: Dataset, rescaling: str, k: int, seed: int = 0) -> Rescaled:
    """The columns after this rescaling, and the clusters that k-means then finds."""
    matrix, rows, notes = sampled_matrix(data, rescaling, POINTS_DRAWN, seed)
    X = compact(matrix.values[rows])
    labels = kmeans(X, most_clusters(X, k, notes), _STARTS, seed).labels - 1
    drawn = map_of(data, matrix, rows)
    return Rescaled(_spreads(matrix, rows, []), labels, agreement(data.take(rows), labels), drawn, tuple(notes))


def pair(data: Dataset, rescaling: str, first: int, second: int, seed: int = 0) -> Pair:
    """All eight distances between two rows, given by position."""
    matrix, rows, notes = sampled_matrix(data, rescaling, ROWS_RANKED, seed)
    if len(rows) < len(data):
        notes[-1] = f"Ranks are among a random {len(rows):,} of the {len(data):,} rows."
    both, others = matrix.values[[first, second]], matrix.values[np.setdiff1d(rows, [first, second])]
    distances, ranks = dict.fromkeys(DISTANCES, np.nan), {}
    for key in DISTANCES:
        try:
            require_defined(both, key, lambda culprits: data.row_names(np.array([first, second])[culprits]))
        except DataError as reason:
            notes.append(str(reason))
            continue
        with np.errstate(invalid="ignore"):  # another row may be constant; it is then nearer to none
            gaps = distances_between(both[:1], np.vstack([both[1:], others]), key)[0]
        distances[key], differs = float(gaps[0]), ~np.isclose(gaps, gaps[0], rtol=1e-9, atol=0)
        if differs.any():
            ranks[key] = 1 + int((differs & (gaps < gaps[0])).sum())
    if both.all():
        notes.append("The binary distance asks only which cells are zero, and these rows have none.")
    rho = np.nan if np.isnan(distances["correlation"]) else pairwise(rankdata(both, axis=1), "correlation")[0]
    shown = np.sort(np.argsort(-abs(both[0] - both[1]), kind="stable")[:COLUMNS_DRAWN])
    if len(shown) < both.shape[1]:
        notes.append(f"The chart shows the {len(shown)} of {both.shape[1]:,} columns in which they differ most.")
    return Pair([matrix.columns[n] for n in shown], both[:, shown], distances, ranks, float(rho), tuple(notes))


def all_pairs(data: Dataset, rescaling: str, distance: str, seed: int = 0) -> AllPairs:
    """Every distance between rows, and the tree that average linkage makes of them."""
    matrix, rows, notes = sampled_matrix(data, rescaling, ROWS_IN_HEAT_MAP, seed)
    X = matrix.values[rows]
    require_defined(X, distance, data.take(rows).row_names)
    distances = squareform(pairwise(X, distance))
    if not distances.any():
        notes.append(all_alike(distance))
    trees = (hierarchy(X, key, "average") for key in (distance, "euclidean"))
    return AllPairs(distances, next(trees), next(trees), map_of(data, matrix, rows), tuple(notes))


def unit_ball(power: float, corners: int = 120) -> np.ndarray:
    """The points at Minkowski distance 1 from the origin. Power 1 is Manhattan, 2 Euclidean, and infinity maximum."""
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return directions / np.linalg.norm(directions, power, axis=1, keepdims=True)


def distance_field(centre: tuple[float, float], distance: str, plane: Plane, side: int) -> np.ndarray:
    """The distance from a point to each cell of the plane's mesh."""
    return distances_between(np.array([centre]), plane.mesh(side), distance).reshape(side, side)


def _spreads(matrix: Matrix, rows: np.ndarray, notes: list[str]) -> Spreads:
    X = matrix.values[rows]
    shares = X.var(axis=0) / (X.var(axis=0).sum() or 1)
    shown = np.unique(np.linspace(0, X.shape[1] - 1, COLUMNS_DRAWN).round().astype(int))
    if len(shown) < X.shape[1]:
        notes = [*notes, f"The boxes show {len(shown)} of the {X.shape[1]:,} columns, taken evenly across the table."]
    quartiles = np.percentile(X[:, shown], [0, 25, 50, 75, 100], axis=0).T
    largest = matrix.columns[shares.argmax()], float(shares.max())
    return Spreads([matrix.columns[n] for n in shown], quartiles, shares[shown], largest, tuple(notes))
