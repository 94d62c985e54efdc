"""Selection bias. This is the one place that leaks, on purpose: it lets the test rows help to choose the features."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, Role, feature_matrix
from ..evaluation.design import Design, Plan
from ..evaluation.scoring import pooled, score_of
from ..progress import Work
from .criteria import shortlist
from .judging import held_out, target_table

REPEATS = 10


@dataclass(frozen=True)
class Bias:
    """A score for each repeat, with the features chosen before cross-validation and inside it."""

    before: np.ndarray
    inside: np.ndarray
    metric: str
    chance: float  # of always giving the commonest class, or the mean
    rows: int
    columns: int
    notes: tuple[str, ...]


def bias_on_noise(rows: int, columns: int, k: int, model: str, seed: int = 0) -> Work[Bias]:
    """Each repeat draws a new table of noise, for two classes of equal size."""
    labels, scores = target_table(np.arange(rows) % 2), []
    for repeat in range(REPEATS):
        X = np.random.default_rng([seed, repeat]).normal(size=(rows, columns))
        scores.append(both_ways(Design(labels, Plan(seed=seed + repeat), ()), X, k, model))
        yield repeat / REPEATS
    return _summary(scores, labels, columns)


def bias_on_table(data: Dataset, shuffled: bool, k: int, model: str, seed: int = 0) -> Work[Bias]:
    """Each repeat draws new folds, and if `shuffled` deals the target out anew."""
    matrix, scores = feature_matrix(data), []  # made once from all the rows, but with no sight of the target
    X = matrix.values
    labels = data.only([name for name, role in data.roles.items() if role is not Role.FEATURE])
    for repeat in range(REPEATS):
        design = Design(labels, Plan(seed=seed + repeat), ())
        if shuffled:
            design = design.with_target_of(np.random.default_rng([seed, repeat]).permutation(len(X)))
        scores.append(both_ways(design, X, k, model))
        yield repeat / REPEATS
    return _summary(scores, labels, X.shape[1], matrix.notes)


def both_ways(design: Design, X: np.ndarray, k: int, model: str) -> tuple[float, float]:
    """The same folds, filter and model. Only the rows that the filter sees differ."""
    data, y, seed = design.data, design.data.y, design.plan.seed
    chosen_on_all, before, inside = shortlist(X, y, k), [], []
    for fold, split in enumerate(design.folds().splits):
        chosen_on_training = shortlist(X[split.train], y[split.train], k)
        before.append(held_out(data, model, X[:, chosen_on_all], split, fold, seed))
        inside.append(held_out(data, model, X[:, chosen_on_training], split, fold, seed))
    return score_of(pooled(before), _metric(data)), score_of(pooled(inside), _metric(data))


def _metric(data: Dataset) -> str:
    return "accuracy" if data.classes else "r2"


def _summary(scores: list[tuple[float, float]], labels: Dataset, columns: int, notes: tuple[str, ...] = ()) -> Bias:
    before, inside = np.transpose(scores)
    chance = np.bincount(labels.y).max() / len(labels) if labels.classes else 0.0
    return Bias(before, inside, _metric(labels), float(chance), len(labels), columns, notes)
