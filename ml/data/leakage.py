"""Detect target leakage: features that give the target away. Only the user can know whether they are legitimate."""

import numpy as np

from ..wording import listing
from .columns import Kind, as_numbers
from .dataset import Dataset

_MAX_CELLS = 5_000_000
_MIN_ROWS = 20
_MAX_DISAGREEMENT = 0.05
_MAX_DISCRETE_DISAGREEMENT = 0.25  # reached by a copy of two equal classes in which 7% of the labels differ
_MAX_TERM_COUNT = 30
_MAX_UNEXPLAINED_FRACTION = 1e-4  # of the target's variance; it allows for rounding


def describe_target_leakage(data: Dataset) -> tuple[str, ...]:
    """Return a warning for the features that nearly copy the target, or else for those that add up to it."""
    if names := find_near_copies(data):
        finding = f"Alone, {listing(names)} predicts “{data.target}” almost perfectly."
    elif names := find_summands(data):
        finding = f"“{data.target}” is a sum, or a weighted sum, of {listing(names, 10)}."
    else:
        return ()
    return (
        f"{finding} If that would not be known when a prediction is needed, it is target leakage and the scores are "
        "too good: set its role to ignored.",
    )


def find_near_copies(data: Dataset) -> list[str]:
    """Return the features that nearly determine the target: sorted by one, each row's target is its neighbour's.

    The disagreement between neighbours is divided by that between any two rows. For a numeric target this estimates
    1 - R² (Gasser, Sroka and Jennen-Steinmetz's difference method), whatever the shape of the relation.
    """
    if (sample := _sample_rows(data)) is None:
        return []
    X, y = sample
    order = np.argsort(X, axis=0, kind="stable")
    steps = np.diff(y[order], axis=0)
    if data.classes:
        fractions = np.bincount(y) / len(y)
        unavoidable_count = np.count_nonzero(fractions) - 1
        disagreement = ((steps != 0).sum(axis=0) - unavoidable_count) / (len(y) * (1 - fractions @ fractions))
        level_counts = 1 + (np.diff(np.take_along_axis(X, order, axis=0), axis=0) > 0).sum(axis=0)
        is_category = np.array([data.kinds[name] is Kind.CATEGORY for name in data.features])
        is_discrete = level_counts <= np.where(is_category, len(y) / 5, len(data.classes) + 2)
        limits = np.where(is_discrete, _MAX_DISCRETE_DISAGREEMENT, _MAX_DISAGREEMENT)
    else:
        disagreement, limits = (steps**2).mean(axis=0) / (2 * y.var()), np.array(_MAX_DISAGREEMENT)
    return [name for name, is_copy in zip(data.features, disagreement <= limits, strict=True) if is_copy]


def find_summands(data: Dataset) -> list[str]:
    """Return the features of which a numeric target is a linear combination, found by forward selection."""
    if data.classes or (sample := _sample_rows(data)) is None:
        return []
    X, y = sample
    is_numeric = np.array([data.kinds[name] is not Kind.CATEGORY for name in data.features])
    columns = np.flatnonzero(is_numeric & (np.isfinite(X).mean(axis=0) >= 0.8))
    is_complete = np.isfinite(X[:, columns]).all(axis=1)
    if is_complete.sum() < _MIN_ROWS or not np.ptp(y[is_complete]):
        return []
    X, y = _normalise(X[is_complete][:, columns]), _normalise(y[is_complete, None])[:, 0]
    chosen, remainders, residuals = [], X, y
    for _ in range(min(len(columns), len(y) // 5, _MAX_TERM_COUNT)):
        chosen.append(int(abs(residuals @ remainders).argmax()))
        direction = remainders[:, chosen[-1]]
        residuals = residuals - direction * (direction @ residuals)
        if residuals @ residuals <= _MAX_UNEXPLAINED_FRACTION:
            weights = np.linalg.lstsq(X[:, chosen], y)[0]
            return [data.features[column] for column in np.sort(columns[chosen][abs(weights) > 0.005])]
        remainders = _normalise((remainders - np.outer(direction, direction @ remainders)).round(9))
    return []


def _sample_rows(data: Dataset) -> tuple[np.ndarray, np.ndarray] | None:
    """Return shuffled features and targets, or None if there are too few rows to judge."""
    if data.target is None or not data.features:
        return None
    data = data.labelled().sample(max(200, min(20_000, _MAX_CELLS // len(data.features))))
    rows = np.random.default_rng(0).permutation(len(data))  # or ties would keep the file's order, often by class
    y = data.y[rows]
    if len(y) < _MIN_ROWS or not np.isfinite(y).all() or not np.ptp(y) or len(data.classes) > len(y) / 4:
        return None
    return np.column_stack([as_numbers(column) for _, column in data.frame[data.features].items()])[rows], y


def _normalise(X: np.ndarray) -> np.ndarray:
    """Centre each column and give it length 1; a constant column becomes zeros."""
    X = X - X[0]
    X = X - X.mean(axis=0)
    lengths = np.linalg.norm(X, axis=0)
    return X / np.where(lengths, lengths, 1)
