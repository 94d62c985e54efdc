"""A dendrogram. Its picture, its cuts and its cophenetic distances all come from one order of the leaves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import DataError


@dataclass(frozen=True)
class Tree:
    """Leaves are nodes 0 to n - 1. Merge i joins the two nodes `children[i]` at `heights[i]`, making node n + i."""

    children: np.ndarray
    heights: np.ndarray

    def __len__(self) -> int:
        return len(self.heights) + 1

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of leaves under each node."""
        sizes = [1] * len(self)
        for left, right in self.children.tolist():
            sizes.append(sizes[left] + sizes[right])
        return np.array(sizes)

    @cached_property
    def starts(self) -> np.ndarray:
        """The place, from the left, of each node's first leaf."""
        starts, sizes = [0] * len(self.sizes), self.sizes.tolist()
        for node, (left, right) in reversed(list(enumerate(self.children.tolist(), len(self)))):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        return np.array(starts)

    @cached_property
    def order(self) -> np.ndarray:
        """The rows, from left to right."""
        return np.argsort(self.starts[: len(self)])

    @cached_property
    def joins(self) -> np.ndarray:
        """For each leaf but the last, the merge that joins it to its right-hand neighbour."""
        return np.argsort(self.starts[self.children[:, 1]])

    @property
    def inversions(self) -> int:
        """How often a merge is lower than the one before, as it can be with centroid and median linkage."""
        return int((np.diff(self.heights) < -1e-9 * self.heights.max()).sum())

    @property
    def distinct(self) -> int:
        """How many leaves there are if those at no distance from each other count as one."""
        return 1 + int((self.heights > 1e-12 * self.heights.max()).sum())

    def cut(self, k: int) -> np.ndarray:
        """Exactly k clusters, by undoing the last k - 1 merges. Labels count from 1 in order of appearance, as in R."""
        if not 1 <= k <= len(self):
            raise DataError(f"{len(self):,} rows cannot make {k} clusters. Choose k from 1 to {len(self):,}.")
        from_the_left = np.append(0, np.cumsum(self.joins >= len(self) - k))
        return pd.factorize(from_the_left[self.starts[: len(self)]])[0] + 1

    def clusters_at(self, height: float) -> int:
        """How many clusters there are when merging stops at the first merge above this height."""
        return len(self) - int((np.maximum.accumulate(self.heights) <= height).sum())

    def height_for(self, k: int) -> float:
        """A height midway between the last merge kept and the first one undone."""
        levels = np.concatenate([[0], np.maximum.accumulate(self.heights), [1.1 * self.heights.max()]])
        return float(levels[len(self) - k : len(self) - k + 2].mean())

    def cophenetic(self, rows: np.ndarray) -> np.ndarray:
        """The height at which each two of these rows first share a cluster, condensed as pdist does it."""
        places, rank = np.unique(self.starts[rows], return_inverse=True)
        # Two leaves meet at the latest of the merges that lie between them.
        between = np.maximum.reduceat(self.joins[: places[-1]], places[:-1])
        latest = np.maximum.accumulate(np.triu(np.tile(np.append(0, between), (len(rows), 1)), 1), axis=1)
        first, second = np.triu_indices(len(rows), 1)
        return self.heights[(latest + latest.T)[rank[first], rank[second]]]
