"""The lecture's metrics. A ratio with nothing to divide by is NaN, never a quiet zero."""

from dataclasses import dataclass

import numpy as np

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "f1": "F1",
    "auc": "AUC",
}


@dataclass(frozen=True)
class Curve:
    """The rows called positive as the threshold falls from infinity through each distinct score."""

    thresholds: np.ndarray
    true_positives: np.ndarray
    false_positives: np.ndarray

    @property
    def sensitivity(self) -> np.ndarray:
        return ratio(self.true_positives, self.true_positives[-1])

    @property
    def false_positive_rate(self) -> np.ndarray:
        return ratio(self.false_positives, self.false_positives[-1])

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.true_positives, self.true_positives + self.false_positives)

    @property
    def prevalence(self) -> float:
        return float(self.precision[-1])

    @property
    def auc(self) -> float:
        """The chance that a positive row outscores a negative one, a tie counting half."""
        return float(np.trapezoid(self.sensitivity, self.false_positive_rate))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.sensitivity) @ self.precision[1:])


@dataclass(frozen=True)
class Report:
    confusion: np.ndarray  # actual class in rows, predicted in columns, both in the order of the classes
    curves: list[Curve]  # each class against the rest
    metrics: dict[str, float]


def classification_report(y: np.ndarray, scores: np.ndarray, positive: int) -> Report:
    """Accuracy counts every class. The other metrics set the positive class against the rest."""
    matrix = confusion(y, scores.argmax(axis=1), scores.shape[1])
    curves = [curve(y == label, column) for label, column in enumerate(scores.T)]
    tp = matrix[positive, positive]
    fn, fp = matrix[positive].sum() - tp, matrix[:, positive].sum() - tp
    metrics = rates(tp, fn, fp, len(y) - tp - fn - fp) | {
        "accuracy": matrix.trace() / len(y),
        "auc": curves[positive].auc,
    }
    return Report(matrix, curves, {name: float(value) for name, value in metrics.items()})


def confusion(y: np.ndarray, predicted: np.ndarray, classes: int, weights: np.ndarray | None = None) -> np.ndarray:
    return np.bincount(y * classes + predicted, weights, minlength=classes**2).reshape(classes, classes)


def rates(
    tp: np.ndarray | float, fn: np.ndarray | float, fp: np.ndarray | float, tn: np.ndarray | float
) -> dict[str, np.ndarray]:
    """The lecture's five metrics from the four counts, or from arrays of them."""
    return {
        "accuracy": ratio(tp + tn, tp + fn + fp + tn),
        "sensitivity": ratio(tp, tp + fn),
        "specificity": ratio(tn, tn + fp),
        "precision": ratio(tp, tp + fp),
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
    }


def curve(is_positive: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> Curve:
    """A higher score means more positive. Tied scores pass the threshold together."""
    distinct, position = np.unique(-scores, return_inverse=True)
    weights = np.ones(len(scores)) if weights is None else weights

    def passed(rows: np.ndarray) -> np.ndarray:
        return np.bincount(position + 1, weights * rows).cumsum()

    return Curve(np.append(np.inf, -distinct), passed(is_positive), passed(~is_positive))


def ratio(part: np.ndarray | float, whole: np.ndarray | float) -> np.ndarray:
    return np.divide(part, np.where(whole, whole, np.nan))
