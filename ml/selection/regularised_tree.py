"""H. Deng and G. Runger, "Feature selection via regularized trees" (2012).

An ordinary tree, except that the gain of a column which no earlier split has used is multiplied by λ ≤ 1. A near-copy
of a used column gains about as much as the original, so it cannot win by that margin, and stays out.
"""

from dataclasses import dataclass

import numpy as np

from ..models import Task
from ..progress import Work
from ..trees.cuts import scan_columns
from .base import Selector, Ties, has_classes, ranked
from .criteria import shortlist

_CELLS_AT_ONCE = 30_000  # few enough to stay in the cache


@dataclass(frozen=True)
class Vote:
    """One split, with what every column offered."""

    rows: int
    gains: np.ndarray  # the impurity that its best cut would remove
    counted: np.ndarray  # the same, after the penalty
    winner: int


class RegularisedTreeSelector(Selector):
    """Keeps the columns that the tree uses; or if it has no split, the one of highest F.

    `discount` is λ, and at 1 the tree is the ordinary one. It grows level by level. `leaf` is lowered to a tenth of the
    rows if they are few. After fitting, `votes_` has its splits in that order.
    """

    def __init__(self, discount: float = 0.7, depth: int = 5, leaf: int = 10, task: Task = "classification") -> None:
        self.discount = discount
        self.depth = depth
        self.leaf = leaf
        self.task = task

    def _choose(self, Z: np.ndarray, y: np.ndarray, ties: Ties) -> Work[np.ndarray]:
        self.votes_: list[Vote] = []
        used, leaf = np.zeros(Z.shape[1], bool), max(min(self.leaf, len(Z) // 10), 1)
        waiting = [(np.arange(len(Z)), 0)]
        while waiting:
            rows, depth = waiting.pop(0)
            if depth == self.depth or len(rows) < 2 * leaf or not np.ptp(y[rows]):
                continue
            gains, cuts = best_cuts(Z[rows], y[rows], leaf)
            counted = np.where(used, gains, self.discount * gains)
            if counted[winner := ranked(counted)[0]] > 0:
                used[winner] = True
                self.votes_.append(Vote(len(rows), gains, counted, int(winner)))
                below = Z[rows, winner] <= cuts[winner]
                waiting += [(rows[below], depth + 1), (rows[~below], depth + 1)]
            yield depth / self.depth
        return np.flatnonzero(used) if used.any() else shortlist(Z, y, 1)


def best_cuts(X: np.ndarray, y: np.ndarray, leaf: int) -> tuple[np.ndarray, np.ndarray]:
    """For each column, the most Gini impurity or variance that one cut removes, and where that cut is."""
    measure = "gini" if has_classes(y) else "variance"
    before = 1 - ((np.bincount(y) / len(y)) ** 2).sum() if has_classes(y) else y.var()
    gains, places = np.zeros((2, X.shape[1]))
    for block in np.array_split(np.arange(X.shape[1]), min(1 + X.size // _CELLS_AT_ONCE, X.shape[1])):
        cuts, *_, after = scan_columns(X[:, block], y, measure, leaf)
        best = np.arange(len(block)), after.argmin(axis=1)
        gains[block], places[block] = np.where(after[best] < before * (1 - 1e-9), [before - after[best], cuts[best]], 0)
    return gains, places
