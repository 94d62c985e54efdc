"""A rule is a box: the conditions met on the way from a tree's root to one of its nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

import numpy as np
from sklearn.tree import BaseDecisionTree


@dataclass(frozen=True)
class Rule:
    limits: Mapping[int, tuple[float, float]] = field(default_factory=dict)  # column -> low < x <= high

    def along(self, column: int) -> tuple[float, float]:
        return self.limits.get(column, (-inf, inf))

    def halves(self, column: int, cut: float) -> tuple[Rule, Rule]:
        """The parts at or below the cut, and above it."""
        low, high = self.along(column)
        return Rule({**self.limits, column: (low, cut)}), Rule({**self.limits, column: (cut, high)})

    def holds(self, X: np.ndarray) -> np.ndarray:
        inside = np.ones(len(X), bool)
        for column, (low, high) in self.limits.items():
            inside &= (low < X[:, column]) & (X[:, column] <= high)
        return inside


def node_rules(tree: BaseDecisionTree) -> list[Rule]:
    """The rule of each node, in scikit-learn's numbering, where a parent comes before its children."""
    nodes = tree.tree_
    rules = [Rule()] * nodes.node_count
    for node, (left, right) in enumerate(zip(nodes.children_left, nodes.children_right, strict=True)):
        if left >= 0:
            rules[left], rules[right] = rules[node].halves(int(nodes.feature[node]), float(nodes.threshold[node]))
    return rules
