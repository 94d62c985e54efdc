"""Judging and describing a set of clusters, however they were found."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from ..data import Dataset, Kind
from ..errors import DataError

ROWS_SCORED = 2000  # measures that need every pair of rows use a sample of this many
_BLOCK = 128  # rows whose distances to the rest stay in the processor's cache


def silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """The mean of (b - a) / max(a, b): a is a row's mean distance to its own cluster, b to the nearest other one.

    `distances` may be condensed or square. A row alone in its cluster counts 0. NaN if there is only one cluster.
    """
    own = np.unique(labels, return_inverse=True)[1]
    return _silhouette((distances if distances.ndim == 2 else squareform(distances)) @ np.eye(own.max() + 1)[own], own)


def silhouettes(X: np.ndarray, labelings: list[np.ndarray]) -> list[float]:
    """The Euclidean silhouette of several clusterings of the same rows, which share one pass over the distances."""
    owns = [np.unique(labels, return_inverse=True)[1] for labels in labelings]
    members = np.hstack([np.eye(own.max() + 1)[own] for own in owns])
    X, totals = X - X.mean(axis=0), np.zeros(members.shape)
    lengths, ones = np.square(X).sum(axis=1, keepdims=True), np.ones((len(X), 1))
    left, right = np.hstack([-2 * X, lengths, ones]), np.hstack([X, ones, lengths])  # left · right = |x - y|²
    for start in range(0, len(X), _BLOCK):  # each block against itself and the later rows; symmetry gives the rest
        end = start + _BLOCK
        block = left[start:end] @ right[start:].T
        np.fill_diagonal(block, 0)
        np.sqrt(np.abs(block, out=block), out=block)
        totals[start:end] += block @ members[start:]
        totals[end:] += block[:, _BLOCK:].T @ members[start:end]
    parts = np.split(totals, np.cumsum([own.max() + 1 for own in owns])[:-1], axis=1)
    return [_silhouette(part, own) for part, own in zip(parts, owns, strict=True)]


def _silhouette(totals: np.ndarray, own: np.ndarray) -> float:
    """From the sum of each row's distances to each cluster."""
    rows, sizes = np.arange(len(own)), np.bincount(own)
    if len(sizes) < 2:
        return np.nan
    a = totals[rows, own] / np.maximum(sizes[own] - 1, 1)
    totals[rows, own] = np.inf
    b = (totals / sizes).min(axis=1)
    return float(np.divide(b - a, np.maximum(a, b), np.zeros(len(a)), where=(sizes[own] > 1) & (a + b > 0)).mean())


def overlaps(labels: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many rows each cluster shares with each of the others. Both count from 0."""
    across = int(others.max()) + 1
    return np.bincount(labels.astype(int) * across + others, minlength=(labels.max() + 1) * across).reshape(-1, across)


def aligned(labels: np.ndarray, model: np.ndarray) -> np.ndarray:
    """The same clusters, renumbered so that most rows have the number that they have in `model`. Both count from 0."""
    shared = overlaps(labels, model)
    shared = np.pad(shared, [(0, 0), (0, max(0, len(shared) - shared.shape[1]))])
    return linear_sum_assignment(shared, maximize=True)[1][labels]


def require_variation(X: np.ndarray) -> None:
    if not np.ptp(X, axis=0).any():
        raise DataError("Every feature is constant, so no row differs from another. Choose other features.")


def agreement(data: Dataset, labels: np.ndarray) -> float:
    """The adjusted Rand index against the target's classes: 1 if they are the clusters, about 0 by chance."""
    if not 1 < len(data.classes) < len(data):
        return np.nan
    known = data.y >= 0
    return float(adjusted_rand_score(data.y[known], labels[known]))


def against_classes(data: Dataset, labels: np.ndarray) -> pd.DataFrame:
    """How many rows of each class each cluster holds."""
    return data.frame[data.target].groupby(labels).value_counts().unstack().rename(columns=str).rename_axis("cluster")


def profiles(data: Dataset, labels: np.ndarray, most_columns: int = 100) -> pd.DataFrame:
    """Each cluster's size, means and commonest labels, in the table's own units, from the cells that are filled."""
    features = data.features[:most_columns]
    clusters = data.frame[features].groupby(labels)
    columns = [clusters.size().rename("(rows)")]
    for name in features:
        if data.kinds[name] is Kind.CATEGORY:
            counts = clusters[name].value_counts().unstack()
            columns.append(counts.idxmax(axis=1).astype("str").where(counts.any(axis=1)).rename(name))
        else:
            columns.append(clusters[name].mean())
    return pd.concat(columns, axis=1).rename_axis("cluster")
