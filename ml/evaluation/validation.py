"""Cross-validation: every row is predicted by a model that has not seen it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import pandas as pd

from ..data import Dataset, Kind, Meaning, Role, arrange
from ..data.columns import as_category
from ..data.leakage import describe_target_leakage
from ..data.uploads import open_frame
from ..errors import DataError
from ..models import DUMMY, Task, models_for, task_of
from ..progress import finish
from ..wording import listing
from .chance import is_underpowered
from .design import Design, Plan, make_design
from .scoring import Predictions, describe_one_class_folds, pooled, scores_of
from .standings import Standings
from .training import main_metric, predict_rows, train
from .uncertainty import Estimate, estimate, widening
from .units import compute_units


@dataclass(frozen=True)
class Validation:
    scores: dict[str, float]
    positive: str | None
    predictions: Predictions
    design: Design
    model: str

    @cached_property
    def confidence_intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% interval (low, high) of each of `scores`, as on the Compare page. NaN if the score is undefined."""
        estimates = {metric: self._estimate_score(self.predictions, metric) for metric in self.scores}
        return {metric: (result.low, result.high) for metric, result in estimates.items()}

    @property
    def is_better_than_chance(self) -> bool:
        """The Compare page's verdict on this model alone. Also False if there are too few cases; `notes` says so."""
        return self._standings.beats_chance(self.model)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = [*self.design.notes, *self.predictions.notes]
        notes += describe_one_class_folds(self.predictions, self._positive_index)
        if is_underpowered(self.design, self.predictions, self._positive_index, 1):  # else no bootstrap is needed
            notes += self._standings.sample_size_notes
        return tuple(notes)

    @property
    def _positive_index(self) -> int:
        return 0 if self.positive is None else self.design.data.classes.index(self.positive)

    @cached_property
    def _standings(self) -> Standings:
        metric, positive = main_metric(self.design.data.classes), self._positive_index
        predictions = {DUMMY: validate(self.design, DUMMY), self.model: self.predictions}
        scores = {model: scores_of(held_out, positive) for model, held_out in predictions.items()}
        estimates = {model: self._estimate_score(held_out, metric) for model, held_out in predictions.items()}
        return Standings(self.design, positive, metric, predictions, scores, estimates, estimates)

    def _estimate_score(self, predictions: Predictions, metric: str) -> Estimate:
        units, seed = compute_units(self.design)[0], self.design.plan.seed
        return finish(estimate(predictions, units, metric, self._positive_index, widening(self.design), seed))


def default_models(task: Task) -> tuple[str, ...]:
    """A linear model, and the strong ones; the quickest first."""
    return ("logistic" if task == "classification" else "linear", "boosting", "mlp", "svm", "forest")


def predict_fold(design: Design, model: str, fold: int) -> Predictions:
    split = design.folds().splits[fold]
    predictions = predict_rows(design, train(design, model, split.train), split.test, fold)
    return replace(predictions, uses_features=model != DUMMY)


def predict_locked(design: Design, model: str) -> Predictions:
    split = design.lock()
    return predict_rows(design, train(design, model, split.train), split.test)


def validate(design: Design, model: str, map: Callable[..., Iterable[Any]] = map) -> Predictions:
    """Pass an executor's `map` to spread the folds over its processes."""
    return pooled(list(map(predict_fold, [design] * design.fits, [model] * design.fits, range(design.fits))))


def positive_of(data: Dataset) -> int:
    return data.classes.index(data.positive) if data.classes else 0


def cross_validate(
    frame: pd.DataFrame,
    target: str,
    model: str,
    *,
    positive: object = None,
    keep_best: int | None = None,
    groups: str | None = None,
    folds: int = 5,
    seed: int = 0,
) -> Validation:
    """The scores that the Compare page shows for this table. The other columns' roles are guessed, as they are there.

    positive: the class that sensitivity and AUC are about; by default one whose name says so, or the rarest.
    keep_best: how many features each fold keeps, by their F statistic on its training rows.
    groups: a column whose equal values must stay in one fold.
    """
    if isinstance(folds, bool) or not isinstance(folds, Integral) or folds < 2:
        raise DataError(f"Cross-validation needs a whole number of folds, at least 2, not {folds!r}.")
    if keep_best is not None and (not isinstance(keep_best, Integral) or keep_best < 1):
        raise DataError(f"The number of features to keep must be a whole number, at least 1, not {keep_best!r}.")
    data = _table(frame, str(target), None if groups is None else str(groups), model)
    design = make_design(data, Plan(folds=folds, seed=seed, keep_best=keep_best))
    if positive is not None and data.classes:
        label = str(positive) if str(positive) in data.classes else as_category(pd.Series([positive])).iloc[0]
        if label not in data.classes:
            raise DataError(f"“{target}” has no class “{positive}”. Choose from {listing(data.classes, 8)}.")
        data = replace(data, chosen_positive=label)
    if model not in (suitable := models_for(task_of(data), gallery_only=False)):
        raise DataError(f"There is no model “{model}” for {task_of(data)}. Choose from {listing(suitable, 20)}.")
    predictions = validate(design, model)
    scores = scores_of(predictions, positive_of(data))
    return Validation(scores, data.positive if data.classes else None, predictions, design, model)


def _table(frame: pd.DataFrame, target: str, groups: str | None, model: str) -> Dataset:
    if len(repeated := frame.columns[frame.columns.duplicated()]):
        raise DataError(f"More than one column is named {listing(repeated)}. Give each its own name.")
    table = open_frame(frame)
    for name in (target, groups):
        if name is not None and name not in table.roles:
            raise DataError(f"There is no column “{name}”. Choose from {listing(table.roles, 8)}.")
    if groups == target:
        raise DataError(f"“{target}” cannot be both the target and the groups. Choose another column for one.")
    meaning = Meaning(target, roles=() if groups is None else ((groups, Role.GROUP),))
    if model == "linear" and table.kinds[target] is Kind.NUMBER:  # even if it holds only a few whole numbers
        meaning = replace(meaning, kinds=((target, Kind.NUMBER),))
    data = arrange(table, meaning)
    return data.with_notes(*describe_target_leakage(data))
