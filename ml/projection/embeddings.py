"""UMAP and t-SNE beside PCA, each judged by the neighbours and the distances that it keeps."""

import warnings
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

from ..data import Dataset, feature_matrix
from ..data.dataset import sample_rows
from ..errors import DataError
from ..progress import Work
from ..settings import Number, scale
from ..wording import count
from .principal_components import pca

METHODS = {"pca": "PCA", "umap": "UMAP", "tsne": "t-SNE"}
NEIGHBOURS = scale(
    "neighbours",
    "UMAP's neighbours",
    15,
    (3, 5, 10, 15, 30, 50, 100, 200),
    help="Few neighbours bring out fine detail; many keep more of the overall shape.",
)
MIN_DIST = Number("min-dist", "UMAP's minimum distance", 0.1, 0.0, 0.95, 0.05, help="How tightly points may be packed.")
PERPLEXITY = scale(
    "perplexity", "t-SNE's perplexity", 30, (2, 5, 10, 20, 30, 50, 100), help="About how many neighbours a row heeds."
)
FEWEST_ROWS = 5
MOST_COLUMNS = 50
POINTS_DRAWN = 3000
_NEIGHBOURS_JUDGED = 10
_ROWS_JUDGED = 1000
_ROWS_PAIRED = 300


@dataclass(frozen=True)
class Space:
    """What every method is given, and what it is judged against. Rows that are equal make one point."""

    rows: np.ndarray  # of the table
    point_of: np.ndarray  # each of those rows' point
    points: np.ndarray  # on their principal components, and scaled so that the first has variance 1
    pca_scores: np.ndarray  # of each point on the first three components, unscaled
    neighbours: np.ndarray  # the nearest points to those judged, in all the columns
    distances: np.ndarray  # between a few points, likewise
    notes: tuple[str, ...]

    @property
    def drawn(self) -> np.ndarray:
        """Positions in `rows`."""
        return sample_rows(len(self.rows), POINTS_DRAWN)


@dataclass(frozen=True)
class Graph:
    """Each point's nearest points, itself first."""

    neighbours: np.ndarray
    distances: np.ndarray


@dataclass(frozen=True)
class Embedding:
    places: np.ndarray  # of each of the space's rows
    neighbours_kept: float  # the share of a point's nearest neighbours that are also its nearest here
    distances_kept: float  # the rank correlation of distances here with those in the table
    notes: tuple[str, ...]


def space_of(data: Dataset, rescaling: str, most: int, seed: int = 0) -> Space:
    matrix, rows = feature_matrix(data, rescaling), sample_rows(len(data), most, seed)
    notes = list(matrix.notes)
    point_of = pd.factorize(np.array([(row + 0.0).tobytes() for row in matrix.values[rows]], object))[0]
    first_indices = np.unique(point_of, return_index=True)[1]
    if (point_count := len(first_indices)) < FEWEST_ROWS:
        raise DataError(
            f"An embedding needs at least {FEWEST_ROWS} rows that differ, and here {point_count} do. Add rows."
        )
    if len(rows) < len(data):
        notes.append(f"Uses a random {len(rows):,} of the {len(data):,} rows; “More settings” can raise that.")
    if len(rows) > POINTS_DRAWN:
        notes.append(f"A random {POINTS_DRAWN:,} are drawn.")
    if point_count < len(rows):
        notes.append(f"{count(len(rows) - point_count, 'row repeats', 'rows repeat')} another, and so share its place.")
    scores = pca(matrix.values[rows], scale=False).scores[first_indices]  # repeated rows count in the fit
    if scores.shape[1] > MOST_COLUMNS:
        notes.append(f"UMAP and t-SNE start from the first {MOST_COLUMNS} principal components.")
    scores = np.pad(scores, [(0, 0), (0, max(0, 3 - scores.shape[1]))])
    scaled = scores / scores[:, 0].std()
    points = scaled[:, :MOST_COLUMNS].astype(np.float32)
    return Space(rows, point_of, points, scores[:, :3].copy(), _neighbours(scaled), _distances(scaled), tuple(notes))


def pca_embedding(space: Space, dimensions: int) -> Embedding:
    return _judged(space, space.pca_scores[:, :dimensions])


def tsne_embedding(space: Space, dimensions: int, perplexity: float, seed: int = 0) -> Embedding:
    used = min(perplexity, (len(space.points) - 1) / 3)
    notes = [f"With so few rows, the perplexity is lowered to {used:.3g}."] * (used < perplexity)
    start = 1e-4 * _start(space, dimensions, seed)
    tsne = TSNE(dimensions, perplexity=used, init=start, max_iter=750, random_state=seed)
    return _judged(space, tsne.fit_transform(space.points), notes)


def neighbour_graph(space: Space, neighbours: int) -> Graph:
    """Exact, and apart from the layout, so that a new minimum distance need not find it again."""
    others = min(neighbours, len(space.points) - 1) - 1
    distances, nearest = NearestNeighbors(n_neighbors=others).fit(space.points).kneighbors()
    own = np.arange(len(nearest))
    return Graph(np.column_stack([own, nearest]), np.column_stack([0 * own, distances]).astype(np.float32))


def umap_embedding(space: Space, graph: Graph, dimensions: int, min_dist: float, seed: int = 0) -> Embedding:
    umap = import_module("umap").UMAP(  # only here: its first import compiles for a minute
        graph.neighbours.shape[1],
        dimensions,
        min_dist=min_dist,
        init=_start(space, dimensions, seed),
        precomputed_knn=(graph.neighbours, graph.distances),
        compatibility_layout=False,  # the Adam optimiser, whose compiled code is all kept on disk
        random_state=seed,
        n_jobs=1,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"precomputed_knn\[2\]")  # that new rows could not be placed; none are
        return _judged(space, umap.fit_transform(space.points))


def compile_umap() -> Work[None]:
    """Try each path through UMAP's code. Numba keeps what it compiles on disk, so this is slow only once."""
    yield 0.02
    import_module("umap")
    trials = [(50, 2), (50, 3), (1100, 2), (1100, 3)]  # past 1,024 points it chooses what to repel in another way
    for done, (size, dimensions) in enumerate(trials):
        yield 0.5 + 0.5 * done / len(trials)
        space = space_of(Dataset.of(pd.DataFrame(np.random.default_rng(0).random((size, 4))), roles={}), "none", size)
        umap_embedding(space, neighbour_graph(space, 5), dimensions, MIN_DIST.default)


def coordinates(data: Dataset, space: Space, embeddings: dict[str, Embedding], chosen: np.ndarray) -> pd.DataFrame:
    """By row of the table. `chosen` holds the positions, in the table, of any lassoed rows."""
    columns = {
        f"{METHODS[method]} {number}": values
        for method, embedding in embeddings.items()
        for number, values in enumerate(embedding.places.T, 1)
    }
    lassoed = {"lassoed": np.isin(space.rows, chosen)} if len(chosen) else {}
    return pd.DataFrame(columns | lassoed, data.frame.index[space.rows])


def _start(space: Space, dimensions: int, seed: int) -> np.ndarray:
    """The principal components, which keep the overall shape, shaken a little so that the seed matters."""
    start = space.points[:, :dimensions]
    return (start + np.random.default_rng(seed).normal(0, 0.01, start.shape)).astype(np.float32)


def _judged(space: Space, places: np.ndarray, notes: list[str] | None = None) -> Embedding:
    kept = (_neighbours(places)[:, :, None] == space.neighbours[:, None, :]).any(axis=2).mean()
    distances = _distances(places)
    ordered = (
        spearmanr(space.distances, distances).statistic if np.ptp(space.distances) and np.ptp(distances) else np.nan
    )
    return Embedding(places[space.point_of], float(kept), float(ordered), tuple(notes or ()))


def _neighbours(points: np.ndarray) -> np.ndarray:
    judged, k = sample_rows(len(points), _ROWS_JUDGED), min(_NEIGHBOURS_JUDGED, (len(points) - 1) // 2)
    nearest = NearestNeighbors(n_neighbors=k + 1).fit(points).kneighbors(points[judged], return_distance=False)
    # A point is its own nearest, unless another lies on it.
    return np.take_along_axis(nearest, np.argsort(nearest == judged[:, None], axis=1, kind="stable")[:, :k], axis=1)


def _distances(points: np.ndarray) -> np.ndarray:
    return pdist(points[sample_rows(len(points), _ROWS_PAIRED)])
