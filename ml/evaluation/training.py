"""Fitting one model on some rows of a design, and predicting others."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from .. import models
from ..data import Role
from ..data.dataset import digest_of, sample_rows
from ..errors import DataError
from ..models import DUMMY, MODELS
from .design import Design
from .scoring import Predictions
from .time_split import GroupedTimeSeriesSplit

INNER_FOLDS = 3
_ROWS_AT_ONCE = 1000  # an SVM's kernel has this many rows for each support vector


@dataclass(frozen=True)
class Trained:
    model: str
    pipeline: Pipeline
    classes: list[str]
    digest: str  # of everything that the fit depended on
    notes: tuple[str, ...] = ()
    chosen: dict[str, Any] = field(default_factory=dict)  # what tuning settled on

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.pipeline, "predict_proba")

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """A score for each class, or the number predicted."""
        entry, (*steps, (_, estimator)) = MODELS[self.model], self.pipeline.steps
        try:
            with np.errstate(all="ignore"):
                for _, step in steps:
                    X = step.transform(X)
                if not self.classes:
                    values = estimator.predict(X)
                else:
                    size = len(X) if self.gives_probabilities else _ROWS_AT_ONCE
                    blocks = (X[start : start + size] for start in range(0, len(X), size))
                    values = np.vstack([models.class_scores(estimator, block, len(self.classes)) for block in blocks])
            if np.isfinite(values).all():
                return values
        except ValueError:
            pass
        raise DataError(f"{entry.name} gives no finite prediction for these rows. {entry.fails_when}")


def selector_for(design: Design) -> BaseEstimator | None:
    """The step that keeps some of the prepared columns, if the plan has one."""
    if design.plan.selection is not None:
        return design.plan.selection.selector(design.data, design.plan.seed)
    if design.plan.keep_best is None:
        return None
    return SelectKBest(f_classif if design.data.classes else f_regression, k=design.plan.keep_best)


def selector_ties(design: Design) -> dict[str, np.ndarray]:
    """What that step must be told of each row, by the name of the argument to its `fit`."""
    return design.ties() if design.plan.selection and design.plan.selection.cross_validates else {}


def learner_for(design: Design, model: str) -> BaseEstimator:
    """What is fitted in each fold: a pipeline, or a search that tunes the whole pipeline on inner folds."""
    data, plan = design.data, design.plan
    pipeline = models.sound_pipeline(data, model, plan.seed, selector_for(design))
    if not (plan.tuned and MODELS[model].grid):
        return pipeline
    path = "model__regressor__" if hasattr(pipeline[-1], "regressor") else "model__"
    shuffling = {"shuffle": True, "random_state": plan.seed}
    if plan.scheme == "time":
        inner = GroupedTimeSeriesSplit(INNER_FOLDS)
    else:
        inner = (GroupKFold if design.ties() else StratifiedKFold if data.classes else KFold)(INNER_FOLDS, **shuffling)
    scoring = {"auc": "roc_auc", "balanced_accuracy": "balanced_accuracy", "rmse": "neg_mean_squared_error"}
    grid = {path + name: values for name, values in MODELS[model].grid.items()}
    return GridSearchCV(pipeline, grid, scoring=scoring[main_metric(data.classes)], cv=inner)


def main_metric(classes: list[str]) -> str:
    """The one that tuning and the test against chance use, since ignoring the features cannot flatter it."""
    return "auc" if len(classes) == 2 else "balanced_accuracy" if classes else "rmse"


def is_weighted(design: Design) -> bool:
    return design.plan.balanced or design.data.column_for(Role.WEIGHT) is not None


def takes_weights(design: Design, model: str) -> bool:
    return has_fit_parameter(MODELS[model].estimator(models.task_of(design.data)), "sample_weight")


def train(design: Design, model: str, rows: np.ndarray) -> Trained:
    data, entry, notes = design.data, MODELS[model], []
    if entry.most_rows and len(rows) > entry.most_rows:
        notes.append(
            f"{entry.name} is too slow for all the training rows, so it used a random sample of {entry.most_rows:,}."
        )
        rows = rows[sample_rows(len(rows), entry.most_rows, design.plan.seed)]
    y, learner, options = data.y[rows], learner_for(design, model), {}
    if data.classes and model != DUMMY and len(np.unique(y)) < 2:
        raise DataError(
            f"{entry.name} cannot be fitted: one fold's training rows are all “{data.classes[y[0]]}”. "
            "It needs more rows of the other classes, or another kind of split."
        )
    if is_weighted(design) and takes_weights(design, model):
        weights = design.weights[rows]
        if design.plan.balanced and model != DUMMY:
            weights = weights / np.bincount(y, weights)[y]
        options["model__sample_weight"] = weights / weights.mean()  # or their unit would change the penalties
    elif is_weighted(design):
        notes.append(f"{entry.name} takes no weights, so it was fitted without.")
    if (is_search := isinstance(learner, GridSearchCV)) and (metadata := design.ties()):
        [options["groups"]] = (values[rows] for values in metadata.values())  # a splitter takes times as groups too
    if model != DUMMY:
        options |= {f"select__{name}": values[rows] for name, values in selector_ties(design).items()}

    try:
        with warnings.catch_warnings():
            # Constant columns, rare classes and fits that do not settle: the notes say what matters of these.
            warnings.simplefilter("ignore", UserWarning)
            warnings.simplefilter("ignore", RuntimeWarning)
            models.fit(learner, model, data.X.iloc[rows], y, **options)
    except DataError as error:
        if isinstance(error.__cause__, DataError):  # the selector's own complaint, which is no fault of the model
            raise error.__cause__ from None
        raise DataError(f"{error} Tuning needs more rows than a plain fit." if is_search else str(error)) from error

    chosen = {}
    if is_search:
        if np.isnan(learner.best_score_):
            notes.append(f"In some folds {entry.name} had too few rows to be tuned, and kept its usual settings.")
        chosen = {name.rpartition("__")[2]: value for name, value in learner.best_params_.items()}
        learner = learner.best_estimator_
    if models.stopped_early(learner[-1]):
        notes.append(f"{entry.name} reached its limit of iterations before it settled.")
    return Trained(model, learner, data.classes, digest_of(data.digest, design.plan, model, rows), tuple(notes), chosen)


def predict_rows(design: Design, trained: Trained, rows: np.ndarray, fold: int = 0) -> Predictions:
    return Predictions(
        rows,
        np.full(len(rows), fold, np.int16),
        design.data.y[rows],
        design.weights[rows],
        trained.predict(design.data.X.iloc[rows]),
        trained.gives_probabilities,
        trained.notes,
        (trained.chosen,) if trained.chosen else (),
    )
