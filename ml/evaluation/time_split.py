"""A scikit-learn splitter for tuning on rows that are ordered by time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import KFold, TimeSeriesSplit


class GroupedTimeSeriesSplit:
    """TimeSeriesSplit over the distinct times, given as `groups`, so that the rows of one time stay together.

    With few times there are fewer splits. Rows that all have one time have no order, and get plain k-fold splits.
    """

    def __init__(self, n_splits: int = 5) -> None:
        self.n_splits = n_splits

    def split(self, X: ArrayLike, y: object, groups: ArrayLike) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        times, ranks = np.unique(groups, return_inverse=True)
        if len(times) == 1:
            yield from KFold(self.n_splits, shuffle=True, random_state=0).split(ranks)
        elif len(times) == 2:
            yield np.flatnonzero(ranks == 0), np.flatnonzero(ranks == 1)
        else:
            for train, test in TimeSeriesSplit(min(self.n_splits, len(times) - 1)).split(times):
                yield np.flatnonzero(np.isin(ranks, train)), np.flatnonzero(np.isin(ranks, test))

    def get_n_splits(self, X: ArrayLike, y: object, groups: ArrayLike) -> int:
        return sum(1 for _ in self.split(X, y, groups))
