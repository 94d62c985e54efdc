"""How strongly a fitted classifier favours each class."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.svm import SVC

_CELLS_AT_ONCE = 50_000  # few enough to stay in the processor's cache


def class_scores(classifier: BaseEstimator, X: np.ndarray, classes: int) -> np.ndarray:
    """A column for each class, from 0 to 1; the largest in a row is the prediction.

    They are probabilities, except for an SVM: its decision values are squashed in a way that keeps their order.
    A class that was absent from the training rows scores 0.
    """
    scores = np.zeros((len(X), classes))
    if isinstance(classifier, SVC):
        margins = _margins(classifier, X).round(10)  # or rounding in a matrix product would part rows that are equal
        scores[:, classifier.classes_] = 0.5 + np.arctan(2 * margins) / np.pi
    else:
        scores[:, classifier.classes_] = classifier.predict_proba(X)
    return scores


def _margins(machine: SVC, X: np.ndarray) -> np.ndarray:
    if (classes := len(machine.classes_)) > 2:
        return machine.decision_function(X) - (classes - 1.5)  # above 0 for a class that wins all its duels
    if machine.kernel == "rbf" and machine.gamma != "scale":
        decision = _radial_sums(machine, X) + machine.intercept_[0]
    else:
        decision = machine.decision_function(X)
    return np.column_stack([-decision, decision])


def _radial_sums(machine: SVC, X: np.ndarray) -> np.ndarray:
    """|x - v|² = |x|² - 2 x.v + |v|² is one matrix product, which is several times quicker than libsvm's loop."""
    vectors, gamma = machine.support_vectors_, 1 / X.shape[1] if machine.gamma == "auto" else machine.gamma
    left = np.column_stack([X, (X**2).sum(axis=1), np.ones(len(X))])
    right = -gamma * np.vstack([-2 * vectors.T, np.ones(len(vectors)), (vectors**2).sum(axis=1)])
    blocks = np.array_split(left, 1 + len(X) // max(_CELLS_AT_ONCE // len(vectors), 100))
    return np.concatenate([np.exp(block @ right) @ machine.dual_coef_[0] for block in blocks])
