"""Honest scores for a selection: it is repeated in every fold, and judged on the rows that it did not see."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np

from ..data import Dataset, Role
from ..errors import DataError
from ..evaluation.design import Design, Plan, make_design
from ..evaluation.scoring import Predictions, pooled, score_of
from ..evaluation.validation import positive_of
from ..models.preprocessing import Column, preprocess
from ..progress import Work
from .base import ranked, standardised
from .criteria import shortlist
from .judging import held_out, metric_of
from .methods import WRAPPERS, Recipe, linear_model
from .subsets import Subset, SubsetScores

_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 4, 5000, 2_000_000
_WIDE = 500  # columns, beyond which a covariance matrix is slow to invert


@dataclass(frozen=True)
class Setup:
    design: Design
    columns: list[Column]
    model: str  # the one to start with
    judge: str  # and the one that wrappers start with, which sees only a few columns at a time
    positive: int  # the position of the positive class, on which the design does not depend


@dataclass(frozen=True)
class Attempt:
    """One selection: on a fold's training rows, with predictions for the rest; or on all rows, with its selector."""

    columns: list[Column]
    kept: list[Column]
    seconds: float
    predictions: Predictions | None = None
    selector: Any = None
    scores: np.ndarray = field(default_factory=lambda: np.empty(0))  # of each column, by a method that ranks them


@dataclass(frozen=True)
class Outcome:
    final: Attempt
    folds: list[Attempt]
    score: float

    @property
    def kept(self) -> list[str]:
        return list(map(str, self.final.kept))

    @property
    def features(self) -> list[str]:
        """The table's own features that the kept columns come from."""
        return list(dict.fromkeys(column.feature for column in self.final.kept))

    @property
    def shares(self) -> dict[str, float]:
        """The share of the folds that kept each column."""
        counts = Counter(str(column) for fold in self.folds for column in fold.kept)
        return {name: folds / len(self.folds) for name, folds in counts.items()}

    @property
    def stability(self) -> float:
        """The mean overlap of two folds' choices, by Jaccard's index."""
        choices = [set(fold.kept) for fold in self.folds]
        return float(np.mean([len(a & b) / len(a | b) for a, b in combinations(choices, 2)]))


def set_up(data: Dataset, seed: int = 0) -> Setup:
    """Five folds that honour groups and time, of as many rows as a search can afford."""
    data.require_outcome()
    if weight := data.column_for(Role.WEIGHT):
        data = data.only([name for name in data.roles if name != weight])
        data = replace(data, notes=(*data.notes, f"This page does not use the weights in “{weight}”."))
    data = data.labelled().sample(int(np.clip(_MOST_CELLS // len(data.features), 200, _MOST_ROWS)), seed)
    design = make_design(data, Plan(seed=seed))
    if (fewest := min(len(split.train) for split in design.folds().splits)) < _FEWEST_ROWS:
        raise DataError(
            f"There are too few rows to select features: one fold would train on {fewest}, and needs {_FEWEST_ROWS}."
        )
    X, columns = preprocess(design.data)
    if not np.ptp(X, axis=0).any():
        raise DataError("Every feature is constant or empty, so there is nothing to select. Choose other features.")
    judge = "qda" if _suits_qda(design.data, X) else linear_model(data)
    return Setup(
        design, columns, "logistic" if data.classes and len(columns) > _WIDE else judge, judge, positive_of(data)
    )


def restricted(design: Design, features: Sequence[str]) -> Design:
    """The same rows and folds, with only these features."""
    return replace(design, data=design.data.with_features(features))


def attempt(design: Design, recipe: Recipe | None, model: str, fold: int | None) -> Work[Attempt]:
    """No recipe keeps every column. No fold selects on all the rows, which leaves none to score on."""
    data, seed = design.data, design.plan.seed
    split = None if fold is None else design.folds().splits[fold]
    rows = np.arange(len(data)) if split is None else split.train
    X, columns = preprocess(data, rows)
    kept, selector, start = np.arange(len(columns)), None, time.process_time()
    if recipe is not None:
        ties = {name: values[rows] for name, values in design.ties().items()}
        selector = yield from recipe.selector(data, seed).fitting(X[rows], data.y[rows], **ties)
        kept = selector.kept_
    seconds, scores = time.process_time() - start, getattr(selector, "scores_", np.empty(0))
    found = Attempt(columns, [columns[position] for position in kept], seconds, scores=scores)
    if split is None or fold is None:
        return replace(found, selector=selector)
    return replace(found, predictions=held_out(data, model, X[:, kept], split, fold, seed))


def calls_for(design: Design, recipe: Recipe | None, model: str) -> list[tuple[Any, ...]]:
    """The arguments of each `attempt` that an outcome needs. They are independent, so they can share out the cores."""
    return [(design, recipe, model, fold) for fold in (None, *range(design.fits))]


def outcome_of(design: Design, attempts: Sequence[Attempt]) -> Outcome:
    final, *folds = attempts
    predictions = pooled([fold.predictions for fold in folds if fold.predictions])
    return Outcome(final, folds, score_of(predictions, metric_of(design.data)))


def small_forest(design: Design, k: int, trees: int) -> Attempt:
    """A rough and quick ranking, on all the rows."""
    (X, columns), data = preprocess(design.data), design.data
    forest = Recipe("forest", k).selector(data, design.plan.seed).set_params(trees=trees).fit(X, data.y)
    return Attempt(columns, [columns[position] for position in forest.kept_], 0, scores=forest.scores_)


def scores_by_size(design: Design, scores: list[np.ndarray], model: str, most: int) -> Work[dict[int, float]]:
    """Given each fold's scores for the columns: the held-out score of its best 1, 2, 3…, at up to 12 sizes."""
    data, seed = design.data, design.plan.seed
    sizes = np.arange(1, most + 1) if most <= 12 else np.unique(np.geomspace(1, most, 12).round().astype(int))
    parts: dict[int, list[Predictions]] = {int(size): [] for size in sizes}
    for fold, (split, order) in enumerate(zip(design.folds().splits, map(ranked, scores), strict=True)):
        X, _ = preprocess(data, split.train)
        for size, found in parts.items():
            found.append(held_out(data, model, X[:, np.sort(order[:size])], split, fold, seed))
            yield (fold + size / most) / design.fits
    return {size: score_of(pooled(found), metric_of(data)) for size, found in parts.items()}


def subsets_needed(setup: Setup, recipe: Recipe) -> int:
    """By one selection. Only wrappers score any."""
    return recipe.selector(setup.design.data).subsets_needed(len(setup.columns)) if recipe.method in WRAPPERS else 0


def seconds_a_subset(design: Design, model: str) -> float:
    """Measured on a subset of middling size, so that a search can say what it will cost before it starts."""
    X, y = standardised(preprocess(design.data)[0]), design.data.y
    F = SubsetScores(X[:, shortlist(X, y, 6)], y, model)
    F(Subset({0}))  # the first fit also pays for imports
    start = time.process_time()
    F(Subset(range(F.size)))
    return time.process_time() - start


def _suits_qda(data: Dataset, X: np.ndarray) -> bool:
    """It is quick and it sees interactions, but it needs each class to have many values in every column."""
    if not data.classes or X.shape[1] > 50:
        return False
    y = data.y
    return all(len(np.unique(column)) >= 20 for label in range(len(data.classes)) for column in X[y == label].T)
