"""F(S): how well a model does with only the columns in S. Every wrapper asks this, and nothing is computed twice."""

from dataclasses import replace

import numpy as np

from .. import models
from ..errors import DataError
from ..evaluation import Split
from ..evaluation.scoring import pooled, score_of
from ..evaluation.training import INNER_FOLDS
from .base import Ties, has_classes
from .judging import chance_of, fit_model, inner_splits, metric_of, predictions_of, target_table
from .shortcuts import Predictor, shortcut

Subset = frozenset[int]


class SubsetScores:
    """By cross-validation within the rows given. The empty set scores chance, as does one that cannot be fitted."""

    def __init__(
        self,
        Z: np.ndarray,
        y: np.ndarray,
        model: str,
        folds: int = INNER_FOLDS,
        seed: int = 0,
        ties: Ties | None = None,
    ) -> None:
        self.Z, self.y, self.model, self.seed = Z, y, model, seed
        self.size = Z.shape[1]
        self.known: dict[Subset, float] = {}  # in the order in which they were first asked for
        self.unfitted = 0
        self._target = target_table(y)
        if has_classes(y) and not np.ptp(y):
            raise DataError("The training rows hold only one class, so no subset can be scored. More rows are needed.")
        self.splits = inner_splits(y, ties or {}, folds, seed)
        self._predictors = [self._predictor(split) for split in self.splits]
        self._held_out = pooled([predictions_of(y, split.test, split.test, n) for n, split in enumerate(self.splits)])

    def __call__(self, subset: Subset) -> float:
        if not subset:
            return chance_of(self._target)
        if subset not in self.known:
            self.known[subset] = self._score(sorted(subset))
        return self.known[subset]

    def reliance(self, subset: Subset) -> np.ndarray:
        """How much one fit to all the rows leans on each column of the subset, in rising order of position.

        That is its squared weights or its trees' importances. Failing those, it is the score lost by a shuffle.
        """
        X, rng = self.Z[:, sorted(subset)], np.random.default_rng(self.seed)
        trained = fit_model(self._target, self.model, X, self.y, self.seed)
        if hasattr(estimator := trained.pipeline[-1], "coef_") and self.model != "rulefit":  # its weights are of rules
            return (np.atleast_2d(estimator.coef_) ** 2).sum(axis=0)
        if hasattr(estimator, "feature_importances_"):
            return estimator.feature_importances_

        def score(rows: np.ndarray) -> float:
            predictions = predictions_of(self.y, np.arange(len(X)), trained.predict(rows))
            return score_of(predictions, metric_of(self._target))

        shuffled = rng.permutation(X)
        return score(X) - np.array([score(np.where(column, shuffled, X)) for column in np.eye(len(subset), dtype=bool)])

    def _score(self, columns: list[int]) -> float:
        try:
            values = [
                predict(columns, self.Z[split.test])
                for predict, split in zip(self._predictors, self.splits, strict=True)
            ]
        except DataError, np.linalg.LinAlgError:
            self.unfitted += 1
            return chance_of(self._target)
        score = score_of(replace(self._held_out, values=np.concatenate(values)), metric_of(self._target))
        return chance_of(self._target) if np.isnan(score) else round(score, 12)  # so that rounding breaks no tie

    def _predictor(self, split: Split) -> Predictor:
        X, y = self.Z[split.train], self.y[split.train]

        def refit(columns: list[int], rows: np.ndarray) -> np.ndarray:
            return fit_model(self._target, self.model, X[:, columns], y, self.seed).predict(rows[:, columns])

        estimator = models.sound_pipeline(self._target, self.model)[-1]
        return shortcut(self.model, estimator, X, y, len(self._target.classes)) or refit
