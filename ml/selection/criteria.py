"""Filters judge each column alone, with no model. Each takes all the columns at once, and higher is better."""

import numpy as np
from scipy.special import rel_entr
from scipy.stats import rankdata

from ..exploration.separation import between_class_share, unit_columns
from .base import has_classes, ranked


def correlation(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The size of Pearson's r. For classes it is the correlation ratio, which for two of them is the same thing."""
    if has_classes(y):
        return np.sqrt(between_class_share(X, y))
    return abs(unit_columns(y[:, None])[:, 0] @ unit_columns(X))


def f_statistic(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The variance explained over the variance left, each per degree of freedom."""
    explained, freedom = correlation(X, y) ** 2, max(len(np.unique(y)) - 1, 1) if has_classes(y) else 1
    return explained / np.maximum(1 - explained, 1e-12) * max(len(y) - freedom - 1, 1) / freedom


def auc(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Of the column itself as a score, in its better direction, for the class that it best tells from the rest.

    A numeric target is cut in two at its median.
    """
    labels = y if has_classes(y) else bins_of(y, 2)
    members = labels == np.unique(labels)[:, None]
    sizes = members.sum(axis=1, keepdims=True)
    lead = members @ (rankdata(X, axis=0) - (len(y) + 1) / 2)  # Mann and Whitney's U, less its mean
    return 0.5 + abs(lead / np.maximum(sizes * (len(y) - sizes), 1)).max(axis=0)


def mutual_information(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """In bits, between the binned column and the target."""
    observed, expected = _contingency(X, y)
    return np.maximum(rel_entr(observed, expected).sum(axis=(1, 2)), 0) / len(y) / np.log(2)


def chi_squared(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Pearson's statistic for the independence of the binned column and the target."""
    observed, expected = _contingency(X, y)
    return ((observed - expected) ** 2 / np.where(expected > 0, expected, 1)).sum(axis=(1, 2))


CRITERIA = {
    "f": f_statistic,
    "correlation": correlation,
    "auc": auc,
    "information": mutual_information,
    "chi-squared": chi_squared,
}


def shortlist(X: np.ndarray, y: np.ndarray, most: int) -> np.ndarray:
    """The columns of highest F, in the table's order: where a costly method starts when there are too many."""
    return np.sort(ranked(f_statistic(X, y))[:most])


def bin_count(rows: int) -> int:
    """As many as leave about five rows in each cell of a square table, from 2 to 10."""
    return int(np.clip(np.sqrt(rows / 5), 2, 10))


def bins_of(values: np.ndarray, bins: int) -> np.ndarray:
    """Bins that hold about as many rows each. Equal values share one."""
    return ((rankdata(values, axis=0) - 0.5) * bins / len(values)).astype(int)


def _contingency(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows counted by column, bin and class; and the counts that independence would give."""
    (rows, columns), bins = X.shape, bin_count(len(X))
    labels = y if has_classes(y) else bins_of(y, bins)
    shape = (columns, bins, labels.max() + 1)
    cells = np.ravel_multi_index((np.arange(columns), bins_of(X, bins), labels[:, None]), shape)
    observed = np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)
    return observed, observed.sum(axis=2, keepdims=True) * observed.sum(axis=1, keepdims=True) / rows
