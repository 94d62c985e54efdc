"""K-means to be watched: one run on a plane, with its cells, and the local optima that many runs end in."""

from dataclasses import dataclass

import numpy as np

from ..data import RESCALING, Dataset
from ..plane import Plane
from ..settings import Choice
from .k_means import Step, lloyd, plus_plus, random_rows, settled
from .layout import POINTS_DRAWN, Map, map_of
from .partitions import compact, most_clusters, sampled_matrix
from .quality import aligned

START = Choice(
    "start",
    "First centres",
    "random",
    {"random": "Random rows", "plus-plus": "k-means++", "clicked": "Where I click"},
    help="k-means++ spreads them out: a row's chance grows with its squared distance from the centres so far.",
)
RUNS = 100
MOST_ROUNDS_PLAYED = 60
OPTIMA_SHOWN = 20
_DRAW = {"random": random_rows, "plus-plus": plus_plus}


@dataclass(frozen=True)
class Board:
    """The plane on which a run is played. Distances on it are those that the run uses."""

    map: Map
    most_clusters: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Optima:
    inertias: np.ndarray  # of every run, ascending
    runs: np.ndarray  # for each optimum shown, the first run that ended in it
    counts: np.ndarray  # and how many did
    labels: np.ndarray  # optimum by row, numbered to match the best
    distinct: int
    map: Map
    notes: tuple[str, ...]


def board(data: Dataset, rescaling: str, most: int, seed: int = 0) -> Board:
    matrix, rows, notes = sampled_matrix(data, rescaling, POINTS_DRAWN, seed)
    if len(matrix.columns) == 2:
        unit = "" if rescaling == "none" else f" ({RESCALING.options[rescaling]})"
        points, (x_name, y_name) = matrix.values[rows], (name + unit for name in matrix.columns)
        drawn = Map(rows, points, data.row_names(rows), Plane.around(points, x_name, y_name))
    elif len(matrix.columns) == 1:
        points = np.column_stack([matrix.values[rows], np.zeros(len(rows))])
        drawn = Map(rows, points, data.row_names(rows), Plane.around(points, matrix.columns[0], ""))
    else:
        drawn = map_of(data, matrix, rows)
        notes.append("So that the cells are exact, this run sees only the two components drawn; other views use all.")
    return Board(drawn, most_clusters(drawn.points, most, notes), tuple(notes))


def first_centres(X: np.ndarray, k: int, start: str, attempt: int) -> np.ndarray:
    return X[_DRAW[start](X, k, np.random.default_rng(attempt))]


def walk(X: np.ndarray, centres: np.ndarray) -> list[Step]:
    """Assignments and moves in turn. The last two have the same labels, unless the run was cut short."""
    return list(lloyd(X, centres, MOST_ROUNDS_PLAYED))


def cells(centres: np.ndarray, plane: Plane) -> list[np.ndarray]:
    """The corners of the part of the plane that is nearest to each centre (its Voronoi cell)."""
    (left, right), (bottom, top) = plane.x_range, plane.y_range
    result = []
    for own in centres.tolist():
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        for other in centres.tolist():
            corners = _nearer_part(corners, own, other)
        result.append(np.array(corners).reshape(-1, 2))
    return result


def local_optima(data: Dataset, rescaling: str, k: int, start: str, seed: int = 0) -> Optima:
    """Where each of many single runs ends."""
    matrix, rows, notes = sampled_matrix(data, rescaling, POINTS_DRAWN, seed)
    X, rng = compact(matrix.values[rows]), np.random.default_rng(seed)
    k, X = most_clusters(X, k, notes), X - X.mean(axis=0)
    ends = sorted((settled(X, X[_DRAW[start](X, k, rng)]) for _ in range(RUNS)), key=lambda end: end.inertia)
    inertias = np.array([end.inertia for end in ends])
    firsts = np.flatnonzero(np.append(True, np.diff(inertias) > 1e-9 * inertias[1:]))
    shown = np.unique(np.linspace(0, len(firsts) - 1, OPTIMA_SHOWN).round().astype(int))
    if len(shown) < len(firsts):
        notes.append(f"The player shows {len(shown)} of the {len(firsts)} optima, from the best to the worst.")
    labels = np.array([aligned(ends[run].labels, ends[0].labels) for run in firsts[shown]])
    counts = np.diff(firsts, append=RUNS)[shown]
    return Optima(inertias, firsts[shown], counts, labels, len(firsts), map_of(data, matrix, rows), tuple(notes))


def _nearer_part(corners: list[tuple[float, float]], own: list[float], other: list[float]) -> list[tuple[float, float]]:
    """Cut a convex polygon along the line midway between two centres, and keep `own`'s side."""
    (a, b), (c, d) = own, other
    sides = [(x - (a + c) / 2) * (a - c) + (y - (b + d) / 2) * (b - d) for x, y in corners]
    kept = []
    for n, (x, y) in enumerate(corners):
        if sides[n - 1] * sides[n] < 0:
            along = sides[n] / (sides[n] - sides[n - 1])
            kept.append((x + along * (corners[n - 1][0] - x), y + along * (corners[n - 1][1] - y)))
        if sides[n] >= 0:
            kept.append((x, y))
    return kept
