"""The one pipeline. Filling gaps, encoding, scaling and PCA are its steps, so they learn from training rows only."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from ..data import Dataset, Kind
from ..data.columns import kind_of
from ..errors import DataError
from .catalogue import DUMMY, MODELS, Task
from .preprocessing import build_preprocessing_steps
from .units import UnitNormaliser, has_extreme_units

type Rows = pd.DataFrame | np.ndarray


def task_of(data: Dataset) -> Task:
    return "classification" if data.classes else "regression"


def build_pipeline(
    data: Dataset, model: str, values: Mapping[str, Any] | None = None, seed: int = 0, components: int | None = None
) -> Pipeline:
    """An unfitted pipeline for this table. With `components`, the model sees only that many principal components."""
    entry = MODELS[model]
    steps = build_preprocessing_steps(data, entry.scaled or components is not None)
    if components is not None:
        steps.append(("pca", PCA(components, random_state=seed)))
    return Pipeline([*steps, ("model", entry.estimator(task_of(data), values, seed))])


def sound_pipeline(data: Dataset, model: str, seed: int = 0, selector: BaseEstimator | None = None) -> Pipeline:
    """The pipeline for a real analysis. `selector` is any transformer that keeps some of the prepared columns."""
    entry = MODELS[model]
    estimator = entry.estimator(task_of(data), seed=seed).set_params(**entry.sound)
    if model == DUMMY:
        return Pipeline([("model", estimator)])
    estimator = scale_target(data, estimator, entry.scaled_target)
    selection = [] if selector is None else [("select", selector)]
    return Pipeline([*build_preprocessing_steps(data, entry.scaled), *selection, ("model", estimator)])


def scale_target(data: Dataset, estimator: BaseEstimator, standardise: bool = False) -> BaseEstimator:
    """Wrap a regressor so that it sees a standardised target, if `standardise` is set or its unit is extreme."""
    if data.classes:
        return estimator
    if has_extreme_units(data.y):
        transformer = Pipeline([("units", UnitNormaliser()), ("scale", StandardScaler())])
        return TransformedTargetRegressor(estimator, transformer=transformer, check_inverse=False)
    return TransformedTargetRegressor(estimator, transformer=StandardScaler()) if standardise else estimator


def as_input(X: pd.DataFrame) -> Rows:
    """A pipeline needs names only to find the labels, and scikit-learn checks an array far sooner than a table."""
    return X if Kind.CATEGORY in map(kind_of, X.dtypes) else X.to_numpy(float)


def fit(learner: BaseEstimator, model: str, X: Rows, y: np.ndarray, **options: Any) -> BaseEstimator:
    """Fit a pipeline, or a search over one, or say in plain words why this model cannot learn from these rows."""
    entry, pipeline = MODELS[model], getattr(learner, "estimator", learner)
    if entry.most_columns and X.shape[1] > entry.most_columns and not {"pca", "select"} & pipeline.named_steps.keys():
        raise DataError(f"{entry.name} takes at most {entry.most_columns:,} features. Use fewer, or another model.")
    if not _varies(X):
        raise DataError("Every feature is constant or empty in the training rows. Choose other features.")
    try:
        if getattr(pipeline[-1], "n_neighbors", 0) > len(X):  # scikit-learn would only find out when predicting
            raise ValueError("too few neighbours")
        # The catalogue's ranges are valid, and checking them again for every tree is a quarter of a forest's fit.
        with config_context(skip_parameter_validation=True):
            return learner.fit(X, y, **options)
    except (ValueError, IndexError) as error:
        raise DataError(f"{entry.name} cannot be fitted to these {len(X):,} rows. {entry.fails_when}") from error


def stopped_early(estimator: BaseEstimator) -> bool:
    """Whether an optimiser used all its iterations. (Boosting counts rounds by the same name, and means to.)"""
    estimator = getattr(estimator, "regressor_", estimator)
    if not hasattr(estimator, "n_iter_") or hasattr(estimator, "n_trees_per_iteration_"):
        return False
    return bool(np.max(estimator.n_iter_) >= estimator.max_iter)


def _varies(X: Rows) -> bool:
    """Column by column, since the first nearly always settles it."""
    columns = X.T if isinstance(X, np.ndarray) else (column for _, column in X.items())
    return any(len(pd.unique(column[pd.notna(column)])) > 1 for column in columns)
