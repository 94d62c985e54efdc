"""Selectors that judge subsets by the score of a model, which is named by its key in MODELS."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..errors import DataError
from ..evaluation.training import INNER_FOLDS
from ..models import Task
from ..progress import Work
from . import searches
from .base import Selector, Ties, leaders
from .criteria import shortlist
from .importance import exact_importance, sampled_importance
from .subsets import Subset, SubsetScores

CANDIDATES = 30
MOST_SUBSETS = 200_000
_GREEDY = ("forward", "backward", "elimination")


@dataclass(frozen=True)
class Step:
    subset: Subset  # of positions in `candidates_`
    score: float
    tried: int  # subsets scored so far


class SearchSelector(Selector):
    """
    search: "exhaustive", "forward", "backward", "elimination" or "climbing".
    k: the greedy searches keep this many, and the other two at most this many. None keeps the best of any size.
    moves: how many the climber tries.
    candidates: of a wider table, only this many columns are searched: those of highest F.

    After fitting, `steps_` is the path and `best_` the step that was kept. `tried_` has the score of every subset.
    """

    def __init__(
        self,
        search: str = "forward",
        model: str = "lda",
        k: int | None = 10,
        moves: int = 200,
        candidates: int = CANDIDATES,
        folds: int = INNER_FOLDS,
        task: Task = "classification",
        random_state: int = 0,
    ) -> None:
        self.search = search
        self.model = model
        self.k = k
        self.moves = moves
        self.candidates = candidates
        self.folds = folds
        self.task = task
        self.random_state = random_state

    def subsets_needed(self, columns: int) -> int:
        return searches.subsets_needed(self.search, min(columns, self.candidates), self.k, self.moves)

    def _choose(self, Z: np.ndarray, y: np.ndarray, ties: Ties) -> Work[np.ndarray]:
        needed = _affordable(self.subsets_needed(Z.shape[1]))
        self.candidates_ = shortlist(Z, y, self.candidates)
        F = SubsetScores(Z[:, self.candidates_], y, self.model, self.folds, self.random_state, ties)
        self.steps_: list[Step] = []
        for subset in self._path(F):
            if not self.steps_ or subset != self.steps_[-1].subset:
                self.steps_.append(Step(subset, F(subset), len(F.known)))
            yield len(F.known) / needed
        best = max(self.steps_, key=lambda step: (step.score, -len(step.subset)))
        self.best_ = self.steps_[-1] if self.k and self.search in _GREEDY else best
        self.tried_, self.unfitted_ = np.array(list(F.known.values())), F.unfitted
        return self.candidates_[sorted(self.best_.subset)]

    def _path(self, F: SubsetScores) -> Iterator[Subset]:
        most, fewest = min(self.k or F.size, F.size), self.k or 1
        return {
            "exhaustive": searches.exhaustive(F, most),
            "forward": searches.forward(F, most),
            "backward": searches.backward(F, fewest),
            "elimination": searches.elimination(F, fewest),
            "climbing": searches.hill_climbing(F, most, self.moves, np.random.default_rng(self.random_state)),
        }[self.search]


class ImportanceSelector(Selector):
    """Keeps the k columns of highest wrapper importance, as estimated from `draws` random subsets. None is exact.

    After fitting, `importances_` has a row for each draw, or the one exact row, and a column for each of `candidates_`.
    `known_` has the score of every subset.
    """

    def __init__(
        self,
        model: str = "lda",
        k: int = 10,
        draws: int | None = 50,
        candidates: int = CANDIDATES,
        folds: int = INNER_FOLDS,
        task: Task = "classification",
        random_state: int = 0,
    ) -> None:
        self.model = model
        self.k = k
        self.draws = draws
        self.candidates = candidates
        self.folds = folds
        self.task = task
        self.random_state = random_state

    def subsets_needed(self, columns: int) -> int:
        p = min(columns, self.candidates)
        return min(2**p - 1, self.draws * (p + 1)) if self.draws else 2**p - 1

    def _choose(self, Z: np.ndarray, y: np.ndarray, ties: Ties) -> Work[np.ndarray]:
        _affordable(self.subsets_needed(Z.shape[1]))
        self.candidates_ = shortlist(Z, y, self.candidates)
        F = SubsetScores(Z[:, self.candidates_], y, self.model, self.folds, self.random_state, ties)
        rng = np.random.default_rng(self.random_state)
        work = sampled_importance(F, F.size, self.draws, rng) if self.draws else exact_importance(F, F.size)
        self.importances_ = np.atleast_2d((yield from work))
        self.known_, self.unfitted_ = F.known | {Subset(): F(Subset())}, F.unfitted
        return self.candidates_[leaders(self.importances_[-1], self.k)]


def _affordable(subsets: int) -> int:
    if subsets > MOST_SUBSETS:
        raise DataError(
            f"This would score {subsets:,} subsets, and the limit is {MOST_SUBSETS:,}. "
            "Keep fewer features, or use random hill-climbing."
        )
    return subsets
