"""What every selector shares: scikit-learn's interface, and a fit that can report its progress."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..data import Role
from ..exploration.separation import unit_columns
from ..models import Task
from ..progress import Work, finish

type Ties = dict[Role, np.ndarray]  # each row's group or time, if the rows are not independent


class Selector(SelectorMixin, BaseEstimator):
    """After fitting, `kept_` holds the positions of the chosen columns. The choice never depends on their units."""

    task: Task

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, times: ArrayLike | None = None) -> Self:
        """A selector that cross-validates keeps each of the `groups` in one fold, or tests on later `times` only."""
        return finish(self.fitting(X, y, groups, times))

    def fitting(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, times: ArrayLike | None = None
    ) -> Work[Self]:
        """`fit`, in steps."""
        table, target = validate_data(self, X, y, dtype=float, ensure_min_samples=2)
        if self.task == "classification":
            check_classification_targets(target)
            target = np.unique(target, return_inverse=True)[1]
        else:
            target = target.astype(float)
        given = {Role.GROUP: groups, Role.TIME: times}
        ties = {role: np.asarray(values) for role, values in given.items() if values is not None}
        chosen = self._choose(standardised(table), target, ties)
        self.kept_ = np.sort(chosen if isinstance(chosen, np.ndarray) else (yield from chosen))
        return self

    def _choose(self, Z: np.ndarray, y: np.ndarray, ties: Ties) -> np.ndarray | Work[np.ndarray]:
        """Positions of columns. Here and throughout the package, y holds integers if and only if it holds classes."""
        raise NotImplementedError

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.kept_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def has_classes(y: np.ndarray) -> bool:
    return y.dtype.kind == "i"


def standardised(X: np.ndarray) -> np.ndarray:
    """Mean 0 and standard deviation 1, dividing by n as glmnet does. A constant column becomes zeros."""
    return unit_columns(X) * np.sqrt(len(X))


def ranked(scores: np.ndarray) -> np.ndarray:
    """Positions from the highest score down. Scores that differ only by rounding keep the table's order."""
    return np.argsort(-scores.astype(np.float32), kind="stable")


def leaders(scores: np.ndarray, k: int | None, threshold: float | None = None) -> np.ndarray:
    """The best k, or else all that reach the threshold. A model needs a column, so the very best always stays."""
    return ranked(scores)[: k if threshold is None else max(int((scores >= threshold).sum()), 1)]
