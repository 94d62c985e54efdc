"""Scores of held-out predictions.

Each metric takes a matrix of weights, with a row for each resample, so a whole bootstrap is a few array operations.
Counts and errors are pooled over the folds. Ranks are compared only within a fold, since each has its own model.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import inf
from typing import Any

import numpy as np

from ..settings import Choice
from ..wording import count
from .metrics import METRIC_NAMES, rates, ratio

_BRIEF = {"Balanced accuracy": "Bal. acc.", "Average precision": "AP", "Sensitivity": "Sens.", "Specificity": "Spec."}
_RANK_METRICS = ("auc", "average_precision")
_ARRAYS = ("rows", "fold", "y", "weights", "values")


@dataclass(frozen=True)
class Predictions:
    rows: np.ndarray  # positions in the design's table; each comes once a repeat
    fold: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    values: np.ndarray  # a score for each class, or the number predicted
    are_probabilities: bool = True
    notes: tuple[str, ...] = ()
    chosen: tuple[dict[str, Any], ...] = ()  # what tuning settled on in each fold
    uses_features: bool = True  # False for the dummy

    @property
    def is_classification(self) -> bool:
        return self.values.ndim == 2

    @property
    def predicted(self) -> np.ndarray:
        return self.values.argmax(axis=1) if self.is_classification else self.values

    def get_two_class_folds(self, label: int) -> list[np.ndarray]:
        """Return the indices of each fold that has rows both in class `label` and outside it."""
        folds = (np.flatnonzero(self.fold == fold) for fold in np.unique(self.fold))
        return [indices for indices in folds if np.ptp(1 * (self.y[indices] == label))]

    def get_rankings(self, label: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return the indices and scores of each set of predictions that is ranked together for class `label`.

        These are the two-class folds or, if there is none, all predictions. The dummy's scores differ only by each
        fold's training class frequencies, which mirror the held-out labels, so they count as tied.
        """
        scores = self.values[:, label] if self.uses_features else np.zeros(len(self.y))
        return [(indices, scores[indices]) for indices in self.get_two_class_folds(label) or [np.arange(len(self.y))]]


def pooled(parts: Sequence[Predictions]) -> Predictions:
    rows, fold, y, weights, values = (np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS)
    notes = tuple(dict.fromkeys(chain.from_iterable(part.notes for part in parts)))
    chosen = tuple(chain.from_iterable(part.chosen for part in parts))
    return Predictions(
        rows, fold, y, weights, values, parts[0].are_probabilities, notes, chosen, parts[0].uses_features
    )


@dataclass(frozen=True)
class Metric:
    name: str
    measure: Callable[[Predictions, np.ndarray, int], np.ndarray]  # of predictions, weights and the positive class
    sign: int = 1  # -1 if lower is better
    bounds: tuple[float, float] = (0, 1)

    @property
    def brief(self) -> str:
        """For the head of a narrow column."""
        return _BRIEF.get(self.name, self.name)

    @property
    def perfect_score(self) -> float:
        return self.bounds[self.sign > 0]


def scores_of(predictions: Predictions, positive: int = 0) -> dict[str, float]:
    """Every metric of the task. One that is undefined is NaN."""
    metrics = CLASSIFICATION if predictions.is_classification else REGRESSION
    return {key: score_of(predictions, key, positive) for key in metrics}


def score_of(predictions: Predictions, metric: str, positive: int = 0) -> float:
    return float(METRICS[metric].measure(predictions, predictions.weights[None], positive)[0])


def get_scored_indices(predictions: Predictions, metric: str, positive: int) -> np.ndarray:
    """Return the indices of the predictions that enter `metric`."""
    if metric in _RANK_METRICS:
        return np.concatenate([indices for indices, _ in predictions.get_rankings(positive)])
    return np.arange(len(predictions.y))


def is_ranked_across_folds(predictions: Predictions, metric: str, positive: int) -> bool:
    """Return whether `metric` has to rank the scores of different fits together, which biases it downwards."""
    return metric in _RANK_METRICS and bool(np.ptp(predictions.fold)) and not predictions.get_two_class_folds(positive)


def describe_one_class_folds(predictions: Predictions, positive: int) -> list[str]:
    """Return a note on how AUC and average precision treat folds that lack a class, if there are any."""
    if not predictions.is_classification:
        return []
    fold_count = len(np.unique(predictions.fold))
    one_class_count = fold_count - len(predictions.get_two_class_folds(positive))
    if not one_class_count:
        return []
    if not np.ptp(1 * (predictions.y == positive)):
        return ["The held-out rows are all positive or all negative, so AUC is undefined."]
    if one_class_count == fold_count:
        return [
            "Every fold holds only one class (positive or negative), so AUC and average precision rank the scores of "
            "all folds together. That biases them downwards, so their intervals extend to 1. Fewer folds avoid it."
        ]
    scored_count = len(get_scored_indices(predictions, "auc", positive))
    return [
        f"AUC and average precision leave out {one_class_count} of {count(fold_count, 'fold')} with only one class "
        f"(positive or negative), and use {scored_count:,} of {len(predictions.y):,} held-out predictions. "
        "Their intervals count only those. Fewer folds may avoid that."
    ]


def mean_of_known(values: np.ndarray) -> np.ndarray:
    """The mean down the first axis, of whatever is not NaN."""
    return ratio(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0))


def _totals(codes: np.ndarray, W: np.ndarray, size: int) -> np.ndarray:
    """For each row of W, the weight that falls on each code."""
    cells = codes + size * np.arange(len(W))[:, None]
    return np.bincount(cells.ravel(), W.ravel(), len(W) * size).reshape(len(W), size)


def _margins(p: Predictions, W: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The confusion matrix's diagonal, row sums and column sums."""
    classes, predicted = p.values.shape[1], p.predicted
    return _totals(p.y, W * (predicted == p.y), classes), _totals(p.y, W, classes), _totals(predicted, W, classes)


def _mean(values: np.ndarray, W: np.ndarray) -> np.ndarray:
    return ratio(W @ values, W.sum(axis=1))


def _accuracy(p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    return 1 - _mean(p.predicted != p.y, W)


def _rate(name: str, p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    tn, fp, fn, tp = _totals(2 * (p.y == positive) + (p.predicted == positive), W, 4).T
    return rates(tp, fn, fp, tn)[name]


def _balanced_accuracy(p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    right, actual, _ = _margins(p, W)
    return mean_of_known(ratio(right, actual).T)


def _mcc(p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    """Matthews' correlation, for any number of classes. It is 0 for a model that always gives the same answer."""
    right, actual, called = (part / W.sum(axis=1, keepdims=True) for part in _margins(p, W))
    spread = (1 - (actual**2).sum(axis=1)) * (1 - (called**2).sum(axis=1))
    covariance = right.sum(axis=1) - (actual * called).sum(axis=1)
    return covariance / np.sqrt(np.where(spread > 1e-12, spread, inf))


def _log_loss(p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    if not p.are_probabilities:
        return np.full(len(W), np.nan)
    return _mean(-np.log(p.values[np.arange(len(p.y)), p.y].clip(np.finfo(float).eps)), W)


def _within_folds(area: Callable[..., np.ndarray], p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    """`area` takes the weight of positive and of negative rows at each distinct score, from the highest down.

    Each fold counts once in the score itself; in a resample, in proportion to how often its rows were drawn.
    """
    areas, multiplicities = [], []
    for indices, scores in p.get_rankings(positive):
        distinct, rank = np.unique(-scores, return_inverse=True)
        both = _totals(2 * rank + (p.y[indices] == positive), W[:, indices], 2 * len(distinct))
        areas.append(area(both[:, 1::2], both[:, ::2]))
        multiplicities.append((both.sum(axis=1) / p.weights[indices].sum()).round(9))
    fold_weights = np.where(np.isnan(areas), 0, multiplicities)
    return ratio(np.nansum(fold_weights * areas, axis=0), fold_weights.sum(axis=0))


def _auc(positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    wins = negatives * (positives.cumsum(axis=1) - positives / 2)
    return ratio(wins.sum(axis=1), positives.sum(axis=1) * negatives.sum(axis=1))


def _average_precision(positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    precision = ratio(positives.cumsum(axis=1), (positives + negatives).cumsum(axis=1))
    return ratio(np.nansum(positives * precision, axis=1), positives.sum(axis=1))


def _rmse(p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    return np.sqrt(_mean((p.y - p.values) ** 2, W))


def _mae(p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    return _mean(abs(p.y - p.values), W)


def _r_squared(p: Predictions, W: np.ndarray, positive: int) -> np.ndarray:
    centred = p.y - p.y.mean()
    variance = _mean(centred**2, W) - _mean(centred, W) ** 2
    return 1 - ratio(_mean((p.y - p.values) ** 2, W), variance * (variance > 1e-12 * centred.var()))


CLASSIFICATION = {
    "accuracy": Metric("Accuracy", _accuracy),
    "balanced_accuracy": Metric("Balanced accuracy", _balanced_accuracy),
    **{
        key: Metric(METRIC_NAMES[key], partial(_rate, key)) for key in ("sensitivity", "specificity", "precision", "f1")
    },
    "mcc": Metric("MCC", _mcc, bounds=(-1, 1)),
    "auc": Metric("AUC", partial(_within_folds, _auc)),
    "average_precision": Metric("Average precision", partial(_within_folds, _average_precision)),
    "log_loss": Metric("Log loss", _log_loss, -1, (0, inf)),
}
REGRESSION = {
    "rmse": Metric("RMSE", _rmse, -1, (0, inf)),
    "mae": Metric("MAE", _mae, -1, (0, inf)),
    "r2": Metric("R²", _r_squared, bounds=(-inf, 1)),
}
METRICS = CLASSIFICATION | REGRESSION


def metric_setting(classes: list[str], default: str) -> Choice[str]:
    """The metrics that suit the target. If `default` does not, the first of them is the default."""
    names = {key: metric.name for key, metric in (CLASSIFICATION if classes else REGRESSION).items()}
    return Choice("metric", "Metric", default if default in names else next(iter(names)), names)
