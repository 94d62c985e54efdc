"""The effective sample size of a score: the number of independent, equally weighted cases that it is worth.

A bootstrap of a few cases, or of a perfect score, has too little spread. This size sets a minimum standard error.
"""

import numpy as np
from scipy import stats

from .scoring import Predictions, get_scored_indices


def compute_effective_size(
    predictions: Predictions, units: np.ndarray, metric: str, positive: int, correlation: float
) -> float:
    """Compute Kish's effective sample size, if two rows of one unit have the given `correlation`.

    With equal weights it counts rows at `correlation` 0 and units at 1. Repeats of a row count once.
    """
    coefficients = _compute_coefficients(predictions, metric, positive)
    by_unit, by_row = (
        (np.bincount(codes, coefficients) ** 2).sum() for codes in (units[predictions.rows], predictions.rows)
    )
    variance = max(correlation * by_unit + (1 - correlation) * by_row, by_row)
    if metric == "auc":  # A uniform rank has variance 1/12, a third of the 1/4 of a proportion at 0.5.
        variance = (variance + _compute_pair_term(coefficients, predictions.rows)) / 3
    return float(1 / variance) if variance else 0.0


def compute_intraclass_correlation(predictions: Predictions, units: np.ndarray) -> float:
    """Compute the fraction of the rank variance of the class scores or residuals between units; 1 if all are tied."""
    values = predictions.values if predictions.is_classification else (predictions.y - predictions.values)[:, None]
    unit_indices = np.unique(units[predictions.rows], return_inverse=True)[1]
    unit_sizes = np.bincount(unit_indices)
    ranks = stats.rankdata(values, axis=0) - (len(unit_indices) + 1) / 2
    between = sum((np.bincount(unit_indices, column) ** 2 / unit_sizes).sum() for column in ranks.T)
    return float(between / total) if (total := (ranks**2).sum()) else 1.0


def _compute_coefficients(predictions: Predictions, metric: str, positive: int) -> np.ndarray:
    """Return each prediction's coefficient in `metric`, taken as a weighted mean over the rows in its denominator."""
    is_positive, is_predicted = predictions.y == positive, predictions.predicted == positive
    denominators = {
        "sensitivity": is_positive,
        "average_precision": is_positive,
        "specificity": ~is_positive,
        "precision": is_predicted,
        "f1": is_positive | is_predicted,
    }
    weights = np.zeros(len(is_positive))
    indices = get_scored_indices(predictions, metric, positive)
    weights[indices] = predictions.weights[indices]
    if metric == "auc":  # the mean rank of the positives minus that of the negatives
        return _normalise(weights * is_positive) - _normalise(weights * ~is_positive)
    if metric in ("balanced_accuracy", "mcc"):
        return _normalise(weights / np.bincount(predictions.y, weights)[predictions.y])
    return _normalise(weights * denominators.get(metric, 1))


def _compute_pair_term(coefficients: np.ndarray, rows: np.ndarray) -> float:
    """Return the 1 / (m n) that completes the Mann-Whitney variance (1/m + 1/n + 1/(m n)) / 12."""
    by_row = np.bincount(rows, coefficients)
    return float((by_row[by_row > 0] ** 2).sum() * (by_row[by_row < 0] ** 2).sum())


def _normalise(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum() or 1)
