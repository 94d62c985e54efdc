"""Selectors that give every column a score, `scores_`, and keep the leaders."""

import numpy as np

from ..models import MODELS, Task
from ..models.units import normalise_target
from .base import Selector, Ties, leaders
from .criteria import CRITERIA


class FilterSelector(Selector):
    """Keeps the k best by a criterion (a key of CRITERIA); or, given a threshold, all that reach it."""

    def __init__(
        self, criterion: str = "f", k: int = 10, threshold: float | None = None, task: Task = "classification"
    ) -> None:
        self.criterion = criterion
        self.k = k
        self.threshold = threshold
        self.task = task

    def _choose(self, Z: np.ndarray, y: np.ndarray, ties: Ties) -> np.ndarray:
        self.scores_ = CRITERIA[self.criterion](Z, y)
        return leaders(self.scores_, self.k, self.threshold)


class ForestSelector(Selector):
    """Keeps the k columns whose splits remove the most impurity in a random forest."""

    def __init__(self, k: int = 10, trees: int = 100, task: Task = "classification", random_state: int = 0) -> None:
        self.k = k
        self.trees = trees
        self.task = task
        self.random_state = random_state

    def _choose(self, Z: np.ndarray, y: np.ndarray, ties: Ties) -> np.ndarray:
        forest = MODELS["forest"].estimator(self.task, {"trees": self.trees, "depth": None}, self.random_state)
        self.scores_ = forest.fit(Z, normalise_target(y)).feature_importances_
        return leaders(self.scores_, self.k)
