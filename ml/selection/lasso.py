"""The lasso as glmnet defines it: minimise RSS / 2n + λ Σ |w|, on standardised columns, with a free intercept.

Classes are fitted as 0/1 columns, by squared error too. With three or more, |w| is the length of a column's weights
for all the classes, so it is kept or dropped for all of them at once.
"""

import numpy as np
from sklearn.linear_model import lasso_path

from ..models import Task
from ..progress import Work
from ..regression.penalties import ridge
from .base import Selector, Ties, has_classes
from .judging import inner_splits

RULES = {"one-se": "One standard error", "least": "Least error"}
_PENALTIES = 40


class LassoSelector(Selector):
    """Keeps the columns whose weight is not zero at the cross-validated λ; or if none, the first to enter.

    After fitting, `penalties_` falls from the least λ that leaves no weight. For each there are `weights_`, `errors_`
    and `standard_errors_`; `chosen_` is the position of the one that the rule picked. For contrast, `ridge_weights_`
    are those at `ridge_penalties_`.
    """

    def __init__(
        self, rule: str = "one-se", folds: int = 5, task: Task = "classification", random_state: int = 0
    ) -> None:
        self.rule = rule
        self.folds = folds
        self.task = task
        self.random_state = random_state

    def _choose(self, Z: np.ndarray, y: np.ndarray, ties: Ties) -> Work[np.ndarray]:
        Y = responses(y)
        pulls = np.linalg.norm(Z.T @ (Y - Y.mean(axis=0)), axis=1) / len(Z)
        # With many columns, the smallest penalties and the last digits would take most of the time.
        reach, tolerance = (0.001, 1e-8) if Z.shape[1] < min(len(Z) / 2, 50) else (0.02, 1e-4)
        self.penalties_ = (pulls.max() or 1.0) * np.geomspace(1, reach, _PENALTIES)

        splits, errors = inner_splits(y, ties, self.folds, self.random_state), []
        for split in splits:
            X, T = Z[split.train], Y[split.train]
            weights = lasso_weights(X, T, self.penalties_, tolerance)
            predicted = T.mean(axis=0) + (Z[split.test] - X.mean(axis=0)) @ weights
            errors.append(((predicted - Y[split.test]) ** 2).sum(axis=2).mean(axis=1))
            yield len(errors) / (len(splits) + 1)
        self.errors_ = np.mean(errors, axis=0)
        self.standard_errors_ = np.std(errors, axis=0, ddof=1) / np.sqrt(len(splits))
        least = self.errors_.argmin()
        allowance = {"one-se": self.standard_errors_[least], "least": 0}[self.rule]
        self.chosen_ = int(np.argmax(self.errors_ <= self.errors_[least] + allowance))

        self.weights_ = _one_a_column(lasso_weights(Z, Y, self.penalties_, tolerance))
        self.ridge_penalties_ = np.geomspace(100, 0.001, _PENALTIES)
        self.ridge_weights_ = _one_a_column(ridge(Z, (Y - Y.mean(axis=0)).T, self.ridge_penalties_).transpose(1, 2, 0))
        kept = np.flatnonzero(self.weights_[self.chosen_])
        return kept if len(kept) else pulls.argmax(keepdims=True)

    def entry_order(self) -> np.ndarray:
        """The columns that ever get a weight, as λ falls. Of those that enter in one step, the heavier is first."""
        entered = np.flatnonzero(self.weights_.any(axis=0))
        step = (self.weights_[:, entered] != 0).argmax(axis=0)
        return entered[np.lexsort((-abs(self.weights_[step, entered]), step))]


def responses(y: np.ndarray) -> np.ndarray:
    """One column for a number or for two classes, and otherwise one a class."""
    return np.eye(y.max() + 1)[y] if has_classes(y) and y.max() > 1 else y[:, None].astype(float)


def lasso_weights(Z: np.ndarray, Y: np.ndarray, penalties: np.ndarray, tolerance: float) -> np.ndarray:
    """By penalty, column and response. The penalties must fall."""
    Z, Y = Z - Z.mean(axis=0), Y - Y.mean(axis=0)
    rows, columns = Z.shape
    if rows > columns:  # a square table with the same products has the same solution, and is quicker to go through
        Q, R = np.linalg.qr(Z)
        Z, Y = R * np.sqrt(columns / rows), Q.T @ Y * np.sqrt(columns / rows)
    unit = np.sqrt(np.mean(Y**2)) or 1.0  # so that what counts as zero does not depend on the target's unit
    target = Y[:, 0] if Y.shape[1] == 1 else Y
    weights = lasso_path(Z, target / unit, alphas=penalties / unit, tol=tolerance)[1]
    weights = weights.reshape(Y.shape[1], Z.shape[1], len(penalties)).T
    return unit * np.where(abs(weights) > 1e-10, weights, 0)


def _one_a_column(weights: np.ndarray) -> np.ndarray:
    return weights[..., 0] if weights.shape[-1] == 1 else np.linalg.norm(weights, axis=-1)
