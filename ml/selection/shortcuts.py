"""The same predictions as scikit-learn's, for models so simple that its checks would take longer than the fit.

A shortcut reads the training rows once. It returns a function that predicts other rows from any subset of the columns.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator

type Predictor = Callable[[list[int], np.ndarray], np.ndarray]  # of the columns to use, and the rows to predict
_SINGULAR = 1e-12


def shortcut(model: str, estimator: BaseEstimator, X: np.ndarray, y: np.ndarray, classes: int) -> Predictor | None:
    if model == "linear":
        return least_squares(X, y)
    if model == "logistic" and classes == 2 and np.ptp(y):
        return logistic(X, y, estimator.alpha)
    if model in ("lda", "qda"):
        return gaussians(X, y, classes, estimator.shrinkage, shared=model == "lda")
    return None


def least_squares(X: np.ndarray, y: np.ndarray) -> Predictor:
    """A subset's normal equations are a block of those of the whole table."""
    centre, level = X.mean(axis=0), y.mean()
    gram, moments = (X - centre).T @ (X - centre), (X - centre).T @ (y - level)

    def predict(columns: list[int], rows: np.ndarray) -> np.ndarray:
        weights = np.linalg.lstsq(gram[columns][:, columns], moments[columns], _SINGULAR)[0]
        return level + (rows[:, columns] - centre[columns]) @ weights

    return predict


def logistic(X: np.ndarray, y: np.ndarray, alpha: float) -> Predictor:
    """Newton's method on the log loss, plus alpha |w|² / 2."""

    def predict(columns: list[int], rows: np.ndarray) -> np.ndarray:
        A = np.column_stack([np.ones(len(X)), X[:, columns]])
        weights, penalty = np.zeros(A.shape[1]), np.diag([0, *[alpha] * len(columns)])
        for _ in range(50):
            p = expit(A @ weights)
            step = np.linalg.solve((A.T * (p * (1 - p))) @ A + penalty, A.T @ (p - y) + penalty @ weights)
            weights -= step
            if abs(step).max() < 1e-6:
                break
        p = expit(weights[0] + rows[:, columns] @ weights[1:])
        return np.column_stack([1 - p, p])

    return predict


def gaussians(X: np.ndarray, y: np.ndarray, classes: int, shrinkage: float, shared: bool) -> Predictor:
    """LDA if the classes share a covariance, and otherwise QDA. A subset's covariance is a block of the whole one."""
    present, sizes = np.unique(y, return_counts=True)
    priors, means = sizes / len(y), np.array([X[y == label].mean(axis=0) for label in present])
    centred = [X[y == label] - mean for label, mean in zip(present, means, strict=True)]
    covariances = np.array([part.T @ part / len(part) for part in centred])
    if shared:
        covariances = np.tensordot(priors, covariances, 1)[None]

    def predict(columns: list[int], rows: np.ndarray) -> np.ndarray:
        blocks, mu, x = covariances[:, columns][:, :, columns], means[:, columns], rows[:, columns]
        variances, axes = np.linalg.eigh(blocks)
        variances = (1 - shrinkage) * variances + shrinkage * variances.mean(axis=1, keepdims=True)
        if variances.min() <= _SINGULAR:
            raise np.linalg.LinAlgError("a class does not vary in these columns")
        distances = ((x - mu[:, None]) @ axes) ** 2 @ (1 / variances)[:, :, None]
        log_densities = -(distances[..., 0].T + np.log(variances).sum(axis=1)) / 2
        scores = np.zeros((len(rows), classes))
        scores[:, present] = softmax(log_densities + np.log(priors), axis=1)
        return scores

    return predict
