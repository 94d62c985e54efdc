"""Divisive clustering: DIANA, from chapter 6 of Kaufman and Rousseeuw, Finding Groups in Data (1990)."""

import heapq

import numpy as np
from scipy.spatial.distance import squareform

from .tree import Tree


def diana(distances: np.ndarray) -> Tree:
    """Start with every row in one cluster, and keep splitting the widest. A split's height is that diameter."""
    D = squareform(distances)
    n = len(D)
    children, heights = np.empty((n - 1, 2), int), np.empty(n - 1)
    # Each entry: minus the diameter, the first row, the rows, and the slot in `children` that awaits this node.
    unsplit = [(-D.max(), 0, np.arange(n), np.empty(1, int))]
    for merge in reversed(range(n - 1)):  # the first split is the last merge
        negative_diameter, _, rows, slot = heapq.heappop(unsplit)
        slot[:], heights[merge] = n + merge, -negative_diameter
        leaves = _splinter(D[np.ix_(rows, rows)]) if heights[merge] else np.arange(len(rows)) >= len(rows) // 2
        for side, part in enumerate([rows[~leaves], rows[leaves]]):
            if len(part) == 1:
                children[merge, side] = part[0]
            else:
                heapq.heappush(unsplit, (-D[np.ix_(part, part)].max(), part[0], part, children[merge, side : side + 1]))
    return Tree(children, heights)


def _splinter(D: np.ndarray) -> np.ndarray:
    """The most remote row walks out. Others follow, one at a time, while they are nearer the leavers than the rest."""
    leaves = np.zeros(len(D), bool)
    to_rest, to_leavers = D.sum(axis=1), np.zeros(len(D))
    row = to_rest.argmax()
    for gone in range(1, len(D)):
        leaves[row] = True
        to_rest -= D[row]
        to_leavers += D[row]
        pull = np.where(leaves, -np.inf, to_rest / max(len(D) - gone - 1, 1) - to_leavers / gone)
        row = pull.argmax()
        if pull[row] <= 0:
            break
    return leaves
