"""K-means on a whole table, however long or wide: for one k, and for every k up to ten."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data import Dataset, Matrix, feature_matrix
from ..data.dataset import sample_rows
from ..progress import Work, part_of
from ..projection import pca
from ..settings import Choice, scale
from . import quality
from .k_means import Partition, best_of, distinct_rows, seedings
from .layout import POINTS_DRAWN, Map, map_of

MOST_CLUSTERS = 20
MOST_SWEPT = 10
ROWS_STARTED = 20_000  # in a longer table the starts compete on a sample, and the winner goes on with every row
ROWS_SCORED = 5000


@dataclass(frozen=True)
class Partitions:
    by_k: dict[int, Partition]
    silhouettes: dict[int, float]  # none for k = 1
    total: float  # the inertia of one cluster
    map: Map
    notes: tuple[str, ...]

    @property
    def best_k(self) -> int:
        return max(self.silhouettes, key=self.silhouettes.__getitem__)


def starts_setting(data: Dataset) -> Choice[int]:
    """Small tables get many starts, since each costs little."""
    cells = min(len(data), ROWS_STARTED) * min(len(data), len(data.features))
    default = 100 if cells <= 50_000 else 50 if cells <= 150_000 else 20
    return scale("starts", "Starts", default, (1, 5, 10, 20, 50, 100, 200, 500), help="The best run is kept.")


def partition_table(data: Dataset, rescaling: str, ks: range, starts: int, seed: int = 0) -> Work[Partitions]:
    """The best of many starts for each k. A k above the number of distinct rows is lowered to that number."""
    matrix = feature_matrix(data, rescaling)
    X, notes = compact(matrix.values), list(matrix.notes)
    started = X[sample_rows(len(X), ROWS_STARTED, seed)]
    most = most_clusters(started, ks[-1], notes)
    ks = range(min(ks[0], most), most + 1)

    drawn_rows, by_k = seedings(started, most, starts, seed), {}
    for k in ks:
        work = best_of(X, [started[rows[:k]] for rows in drawn_rows[: starts if k > 1 else 1]], started)
        by_k[k] = yield from part_of(work, (k - ks[0]) / len(ks), (k - ks[0] + 1) / len(ks))

    scored, drawn = sample_rows(len(X), ROWS_SCORED, seed), sample_rows(len(X), POINTS_DRAWN, seed)
    several = [k for k in ks if k > 1]
    scores = quality.silhouettes(X[scored], [by_k[k].labels[scored] for k in several])
    if len(started) < len(X):
        notes.append(f"The starts were compared on a random {len(started):,} rows; the best went on with all rows.")
    if len(scored) < len(X):
        notes.append(f"The silhouette is from a random {len(scored):,} rows.")
    if len(drawn) < len(X):
        notes.append(f"The scatter plot shows a random {len(drawn):,} rows.")
    silhouettes = {k: 0.0 if np.isnan(score) else score for k, score in zip(several, scores, strict=True)}
    total = float(X.var(axis=0).sum() * len(X))
    return Partitions(by_k, silhouettes, total, map_of(data, matrix, drawn), tuple(notes))


def assignments(data: Dataset, partition: Partition) -> pd.DataFrame:
    return pd.DataFrame({"cluster": partition.labels}, index=data.frame.index)


def compact(X: np.ndarray) -> np.ndarray:
    """A wide table, turned so as to need no more columns than rows. No distance changes, and equal rows stay equal."""
    if X.shape[1] <= len(X):
        return np.ascontiguousarray(X)
    first: dict[bytes, int] = {}
    return pca(X, scale=False).scores[[first.setdefault(row.tobytes(), n) for n, row in enumerate(X)]]


def most_clusters(X: np.ndarray, wanted: int, notes: list[str]) -> int:
    """`wanted`, or the number of distinct rows if that is less, with a note."""
    quality.require_variation(X)
    if (most := distinct_rows(X, wanted)) < wanted:
        notes.append(f"Only {most} rows differ, so there can be no more than {most} clusters.")
    return most


def sampled_matrix(data: Dataset, rescaling: str, most: int, seed: int) -> tuple[Matrix, np.ndarray, list[str]]:
    """The matrix of all rows, the positions of at most `most` of them, and notes that say so."""
    matrix, rows = feature_matrix(data, rescaling), sample_rows(len(data), most, seed)
    sampled = [f"Uses a random {len(rows):,} of the {len(data):,} rows."] * (len(rows) < len(data))
    return matrix, rows, [*matrix.notes, *sampled]
