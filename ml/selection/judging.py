"""Fitting a model to some columns of a matrix, and the one score by which this package judges it."""

import warnings

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from .. import models
from ..data import Dataset, Role
from ..evaluation import Split, make_folds
from ..evaluation.scoring import Predictions
from ..evaluation.training import Trained, main_metric
from .base import Ties, has_classes


def metric_of(data: Dataset) -> str:
    """AUC, balanced accuracy or R²: higher is better, and ignoring the features cannot flatter it."""
    return main_metric(data.classes) if data.classes else "r2"


def chance_of(data: Dataset) -> float:
    return 1 / len(data.classes) if data.classes else 0.0


def target_table(y: np.ndarray, ties: Ties | None = None) -> Dataset:
    """A data set of the target alone, and of any groups or times, which is all that folds and models need to know."""
    columns = {Role.TARGET: pd.Categorical(y) if has_classes(y) else y, **(ties or {})}
    return Dataset.of(pd.DataFrame(columns).rename(columns=str), roles={str(role): role for role in columns})


def inner_splits(y: np.ndarray, ties: Ties, k: int, seed: int) -> list[Split]:
    """Folds of a selector's own rows. A single group or time is ignored, and two times count as two groups."""
    level_counts = {role: len(pd.unique(values)) for role, values in ties.items()}
    several = {Role.GROUP if n == 2 else role: ties[role] for role, n in level_counts.items() if n > 1}
    return make_folds(target_table(y, several), k=k, seed=seed).splits


def fit_model(data: Dataset, model: str, X: np.ndarray, y: np.ndarray, seed: int) -> Trained:
    """The model as the Compare page sets it up, on columns that are already prepared."""
    pipeline = Pipeline(models.sound_pipeline(data, model, seed).steps[-1:])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of constant columns and rare classes
        warnings.simplefilter("ignore", RuntimeWarning)
        models.fit(pipeline, model, X, y)
    return Trained(model, pipeline, data.classes, digest="")  # it is used at once, and never cached


def predictions_of(y: np.ndarray, rows: np.ndarray, values: np.ndarray, fold: int = 0) -> Predictions:
    return Predictions(rows, np.full(len(rows), fold), y[rows], np.ones(len(rows)), values)


def held_out(data: Dataset, model: str, X: np.ndarray, split: Split, fold: int, seed: int) -> Predictions:
    """Fit on the split's training rows of X, and predict its test rows."""
    y = data.y
    trained = fit_model(data, model, X[split.train], y[split.train], seed)
    return predictions_of(y, split.test, trained.predict(X[split.test]), fold)
