"""Whether clusters are to be believed: do they come back in a resample, and are they clearer than in one cloud?"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ..data import Dataset
from ..progress import Work
from ..projection import pca
from ..settings import Choice
from .k_means import distinct_rows, kmeans
from .partitions import compact, most_clusters, sampled_matrix
from .quality import overlaps, silhouettes

ROWS_TESTED = 1000
TRIALS = 19  # so that beating them all means p = 0.05
STARTS = 10
STABLE = 0.75  # the mean Jaccard index from which a cluster is usually called stable
NO_STRUCTURE = Choice(
    "null",
    "Data with no clusters",
    "gaussian",
    {"gaussian": "One Gaussian cloud", "uniform": "An evenly filled box"},
    help="The cloud has the table's covariance. The box has its range along each principal component.",
)


@dataclass(frozen=True)
class Stability:
    sizes: np.ndarray
    jaccard: np.ndarray  # resample by cluster: its overlap with the cluster most like it
    silhouette: float
    null_silhouettes: np.ndarray
    notes: tuple[str, ...]

    @property
    def stable(self) -> int:
        return int((self.jaccard.mean(axis=0) >= STABLE).sum())

    @property
    def beaten_by(self) -> int:
        """How many of the tables with no clusters score as well as the real one."""
        return int((self.null_silhouettes >= self.silhouette).sum())

    @property
    def p_value(self) -> float:
        return (self.beaten_by + 1) / (len(self.null_silhouettes) + 1)


def stability(data: Dataset, rescaling: str, k: int, null: str, starts: int, seed: int = 0) -> Work[Stability]:
    """The clusters are the best of `starts` runs. Each trial, and the silhouette it is set against, gets STARTS."""
    matrix, rows, notes = sampled_matrix(data, rescaling, ROWS_TESTED, seed)
    X, rng = compact(matrix.values[rows]), np.random.default_rng(seed)
    k = most_clusters(X, k, notes)
    labels, scores = kmeans(X, k, starts, seed).labels - 1, pca(X, scale=False).scores
    jaccard, nulls = [], []
    for trial in range(TRIALS):
        resample = X[rng.integers(len(X), size=len(X))]
        centres = kmeans(resample, distinct_rows(resample, k), STARTS, trial).centres
        jaccard.append(best_jaccard(labels, cdist(X, centres).argmin(axis=1)))
        nulls.append(_silhouette(structureless(scores, null, rng), k, seed))
        yield (trial + 1) / TRIALS
    if len(matrix.columns) > len(data.features) or len(data.numeric_features) < len(data.features):
        notes.append("0/1 columns part the rows by themselves, which is enough to beat a single cloud.")
    return Stability(np.bincount(labels), np.array(jaccard), _silhouette(X, k, seed), np.array(nulls), tuple(notes))


def best_jaccard(labels: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each cluster, the largest |A ∩ B| / |A ∪ B| over the other clusters B."""
    shared = overlaps(labels, others)
    return (shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared)).max(axis=1)


def structureless(scores: np.ndarray, null: str, rng: np.random.Generator) -> np.ndarray:
    """As many rows, as widely spread along each principal component, with no clusters."""
    if null == "uniform":
        return np.ptp(scores, axis=0) * rng.random(scores.shape)
    return scores.std(axis=0, ddof=1) * rng.standard_normal(scores.shape)


def _silhouette(X: np.ndarray, k: int, seed: int) -> float:
    return silhouettes(X, [kmeans(X, k, STARTS, seed).labels])[0]
