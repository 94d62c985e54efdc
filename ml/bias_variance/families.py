"""Models of one feature, each fitted to every training set and at every complexity in a few array operations.

Each takes x and y (set × row, sorted by x) and the places to predict at. It returns its complexities, from stiff to
flexible, and its predictions (set × complexity × place).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..regression.penalties import powers, ridge
from ..regression.polynomials import polynomial_fits

type Fits = tuple[np.ndarray, np.ndarray]
DEEPEST, BAGS, RIDGE_DEGREE = 8, 20, 15


def distinct_values(x: np.ndarray) -> int:
    """How many different x a typical training set has: a model with as many parameters can pass through them all."""
    return 1 + int(np.median(np.count_nonzero(np.diff(x), axis=1)))


def polynomials(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> Fits:
    degree = max(1, min(15, distinct_values(x) - 1))
    degrees = np.arange(1, degree + 1)
    if (x == x[0]).all():  # predictions are linear in y, so sets that share their x share one matrix for each degree
        smoothers = polynomial_fits(x[0], np.eye(x.shape[1]), at, degree)
        return degrees, np.tensordot(y, smoothers, 1)
    return degrees, polynomial_fits(x, y, at, degree)


def ridge_polynomials(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> Fits:
    strengths, level = np.logspace(1, -10, 12), y.mean(axis=1, keepdims=True)
    Z, asked = powers(x, at, RIDGE_DEGREE)
    return strengths, level[:, None] + ridge(Z, y - level, strengths) @ asked.mT


def neighbours(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> Fits:
    ks = np.unique(np.geomspace(1, max(2, 0.6 * x.shape[1]), 16).round().astype(int))[::-1]
    totals = np.pad(y.cumsum(axis=1), [(0, 0), (1, 0)])
    means = [np.take_along_axis((totals[:, k:] - totals[:, :-k]) / k, _nearest(x, at, k), axis=1) for k in ks]
    return ks, np.stack(means, axis=1)


def trees(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> Fits:
    """Regression trees as CART grows them. The sets lie end to end, and each leaf is a run of neighbouring rows."""
    centred, position = (y - y.mean()).ravel(), np.arange(y.size)
    before = centred.cumsum() - centred
    opens_leaf = position % x.shape[1] == 0
    may_cut = np.diff(x, prepend=x[:, :1]).ravel() > 0
    # Cuts lie midway between rows, so any place shares its leaf with the nearest row.
    nearest = _nearest(x, at, 1) + position[opens_leaf, None]
    predictions = []
    for _ in range(DEEPEST + 1):
        starts, leaf = position[opens_leaf], opens_leaf.cumsum() - 1
        sizes = np.diff(starts, append=y.size)
        means = np.add.reduceat(centred, starts) / sizes
        predictions.append(y.mean() + means[leaf[nearest]])
        # How much the squared error falls if the leaf is cut just before each row.
        left, size = position - starts[leaf], sizes[leaf]
        surplus = before - before[starts][leaf] - left * means[leaf]
        gain = may_cut * ~opens_leaf * surplus**2 * size / np.maximum(left * (size - left), 1)
        best = position[(gain == np.maximum.reduceat(gain, starts)[leaf]) & (gain > 0)]
        opens_leaf[best[np.diff(leaf[best], prepend=-1) > 0]] = True
    return np.arange(1, DEEPEST + 1), np.stack(predictions[1:], axis=1)


def bagged_trees(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> Fits:
    rng, total = np.random.default_rng(0), np.zeros((len(x), DEEPEST, len(at)))
    for _ in range(BAGS):
        rows = np.sort(rng.integers(x.shape[1], size=x.shape))
        depths, predictions = trees(np.take_along_axis(x, rows, 1), np.take_along_axis(y, rows, 1), at)
        total += predictions
    return depths, total / BAGS


def random_features(x: np.ndarray, y: np.ndarray, at: np.ndarray, penalty: float = 0.0) -> Fits:
    """Least squares on p waves cos(πjx + φ) / j of random phase. Of many perfect fits, that with the least weights."""
    level = y.mean(axis=1, keepdims=True)
    multiples = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.85, 1, 1.15, 1.3, 1.5, 2, 3, 5, 10])
    counts = np.unique(np.ceil(multiples * distinct_values(x) - 1e-9).astype(int))
    j = np.arange(1, counts[-1] + 1)
    phase = np.random.default_rng(0).uniform(0, 2 * np.pi, (len(x), 1, len(j)))
    trained, asked = (np.cos(np.pi * j * (z - x.min())[..., None] / np.ptp(x) + phase) / j for z in (x, at))
    predictions = [ridge(trained[..., :p], y - level, np.array([penalty])) @ asked[..., :p].mT for p in counts]
    return counts, level[:, None] + np.concatenate(predictions, axis=1)


def _nearest(x: np.ndarray, at: np.ndarray, k: int) -> np.ndarray:
    """Along a line, the k nearest rows are consecutive. This is the first of them, for each set and place."""
    return np.array([handovers.searchsorted(at) for handovers in (x[:, :-k] + x[:, k:]) / 2])


@dataclass(frozen=True)
class Family:
    name: str
    complexity: str
    fit: Callable[..., Fits]


RANDOM_FEATURES = Family("Random waves", "Waves", random_features)
FAMILIES = {
    "polynomial": Family("Polynomial", "Degree", polynomials),
    "knn": Family("k nearest neighbours", "Neighbours", neighbours),
    "tree": Family("Tree", "Depth", trees),
    "bagging": Family(f"{BAGS} bagged trees", "Depth", bagged_trees),
    "ridge": Family(f"Ridge, degree {RIDGE_DEGREE}", "Penalty", ridge_polynomials),
}
