"""Fit one classifier, and look at it on a plane. The picture and the scores always come from the same fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from .. import models
from ..data import Dataset, Kind
from ..data.columns import kind_of
from ..data.dataset import sample_rows
from ..errors import DataError
from ..evaluation import Report, Split, classification_report, holdout
from ..exploration.separation import between_class_share, unit_columns
from ..plane import Plane
from ..projection import component_names
from ..wording import count

MOST_ROWS = 20_000
_MOST_ROWS_IF_SLOW = 3000  # for models that limit their rows anywhere: this page refits on every change
MOST_CELLS = 20_000_000
POINTS_DRAWN = 700
SPREAD = "(spread at random, to be seen)"
_MESH_CELLS = 4_000_000  # mesh points times columns


@dataclass(frozen=True)
class Study:
    subject: str  # which model this is, in words
    classes: list[str]
    positive: int
    plane: Plane
    surface: np.ndarray  # side × side × classes: each class's score over the plane, from the bottom row up
    points: np.ndarray  # the rows drawn, and for each of them:
    labels: np.ndarray
    predicted: np.ndarray
    is_test: np.ndarray
    train: Report
    test: Report
    notes: tuple[str, ...]


def views_for(data: Dataset) -> dict[str, str]:
    """The ways in which a model of these features can be drawn on a plane."""
    numeric, features = len(data.numeric_features), len(data.features)
    views = {}
    if numeric and features > min(numeric, 2):
        views["slice"] = "Slice through the full model"
    if numeric >= 2 or numeric == features:
        # It comes first, as the default, unless that would leave text columns out of the model.
        pair = {"pair": "Model of two columns"}
        views = pair | views if numeric == features else views | pair
    if features > 2 or not views:
        views["pca"] = "Model of the PCA plane"
    return views


def best_pair(data: Dataset, share: float, seed: int) -> list[str]:
    """Two numeric features that tell most about the target, in the training rows, or the test scores would flatter."""
    if len(data.numeric_features) <= 2:
        return data.numeric_features
    return sorted(_telling_features(data, share, seed), key=data.numeric_features.index)


def best_column(data: Dataset, share: float, seed: int) -> list[str]:
    """The same for one feature."""
    if len(data.numeric_features) <= 1:
        return data.numeric_features
    return _telling_features(data, share, seed)[:1]


def _telling_features(data: Dataset, share: float, seed: int) -> list[str]:
    data, split = split_rows(data, share, seed)
    X = data.frame[data.numeric_features].to_numpy(float)[split.train]
    return [data.numeric_features[column] for column in telling_pair(X, data.y[split.train], data.classes)]


def telling_pair(X: np.ndarray, y: np.ndarray, classes: list[str]) -> tuple[int, int]:
    """The column that best parts the classes (or the quarters of a numeric target), and the one that adds most."""
    X, groups = unit_columns(X), y if classes else np.searchsorted(np.quantile(y, [0.25, 0.5, 0.75]), y)
    # A column with only a few values piles the points up, so it must be far better to be chosen.
    appeal = np.where(np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0) >= 10, 1, 0.1)
    first = int((appeal * between_class_share(X, groups)).argmax())
    unsaid = X - np.outer(X[:, first], X[:, first] @ X)  # what the first column does not already say
    added = appeal * between_class_share(unsaid.round(9), groups)
    added[first] = -1
    return first, int(added.argmax())


def study(
    data: Dataset,
    model: str,
    values: Mapping[str, Any] | None = None,
    view: str = "pair",
    axes: tuple[str, ...] = (),
    share: float = 0.25,
    seed: int = 0,
    side: int = 100,
) -> Study:
    """`view` is a key of `views_for`; `axes` are the numeric features drawn, for a pair or a slice."""
    data.require_classes()
    axes = () if view == "pca" else tuple(dict.fromkeys(axes or data.numeric_features[:2]))
    data, split = study_rows(data, model, view, axes, share, seed)
    entry, notes = models.MODELS[model], [*data.notes, *split.notes, *models.describe_preprocessing(data)]
    data = data.take(np.append(split.train, split.test))
    train, test = np.split(np.arange(len(data)), [len(split.train)])

    X, y, classes = data.X, data.y, len(data.classes)
    if view == "pca" and len(train) < 3:
        raise DataError("The PCA plane needs at least three training rows.")
    pipeline = models.build_pipeline(data, model, values, seed, components=2 if view == "pca" else None)
    classifier = models.fit(pipeline, model, models.as_input(X.iloc[: len(train)]), y[train])[-1]
    if models.stopped_early(classifier):
        notes.append(f"{entry.name} reached its limit of iterations before it settled.")

    if view == "pca":
        prepared = points = pipeline[:-1].transform(models.as_input(X))
        x_name, y_name = component_names(pipeline["pca"].explained_variance_ratio_)
        plane = Plane.around(points, x_name, y_name)
        mesh = plane.mesh(side)
    else:
        prepared, points, plane, mesh = _slice(pipeline, data, X, len(train), axes, side)
    scores, surface = np.split(models.class_scores(classifier, np.vstack([prepared, mesh]), classes), [len(X)])
    if not np.isfinite(scores).all():
        raise DataError(f"{entry.name} gives no finite score on these rows. {entry.fails_when}")

    drawn = sample_rows(len(data), POINTS_DRAWN, seed)
    if len(drawn) < len(data):
        notes.append(f"The picture shows a random {len(drawn):,} rows; the scores count all {len(data):,}.")
    positive, side = data.classes.index(data.positive), round(len(mesh) ** 0.5)
    return Study(
        subject_of(data, view, axes),
        data.classes,
        positive,
        plane,
        surface.reshape(side, side, classes).astype(np.float32),
        points[drawn],
        y[drawn],
        scores[drawn].argmax(axis=1),
        drawn >= len(train),
        classification_report(y[train], scores[train], positive),
        classification_report(y[test], scores[test], positive),
        tuple(notes),
    )


def study_rows(
    data: Dataset, model: str, view: str, axes: tuple[str, ...], share: float, seed: int
) -> tuple[Dataset, Split]:
    """The columns and rows that `study` trains and tests this model on."""
    data, split = split_rows(data, share, seed)
    if view == "pair":
        data = data.with_features(tuple(dict.fromkeys(axes or data.numeric_features[:2])))
    entry, rows = models.MODELS[model], len(split.train)
    if not entry.most_rows or rows <= (most := min(entry.most_rows, _MOST_ROWS_IF_SLOW)):
        return data, split
    note = f"{entry.name} is trained on a random {most:,} of the {rows:,} training rows."
    return data, Split(split.train[sample_rows(rows, most, seed)], split.test, (*split.notes, note))


def split_rows(data: Dataset, share: float, seed: int, most: int = MOST_ROWS) -> tuple[Dataset, Split]:
    """The same rows and split for every model and view, so that their scores can be compared."""
    data = data.labelled().sample(min(most, MOST_CELLS // len(data.features)), seed)
    return data, holdout(data, share, seed)


def _slice(
    pipeline: Pipeline, data: Dataset, X: pd.DataFrame, training: int, axes: tuple[str, ...], side: int
) -> tuple[np.ndarray, np.ndarray, Plane, np.ndarray]:
    """The prepared rows, their places on the plane of `axes`, that plane, and a prepared mesh through a typical row."""
    typical, drawn = typical_row(X.iloc[:training]), X.columns.get_indexer(axes)
    points = np.column_stack([X[name].to_numpy(float) for name in axes])
    points = np.where(np.isnan(points), [typical.iat[0, column] for column in drawn], points)
    if len(axes) == 1:
        points = np.column_stack([points, np.random.default_rng(0).uniform(size=len(X))])
    plane = Plane.around(points, axes[0], axes[1] if axes[1:] else SPREAD, data.ranges)

    # Preparing is linear in each numeric column, so three corners give the whole mesh, however wide the table is.
    corners = typical.iloc[[0, 0, 0]]
    for name, (low, high), moves in zip(axes, (plane.x_range, plane.y_range), np.eye(3)[1:], strict=False):
        corners[name] = low + (high - low) * moves
    prepared = pipeline[:-1].transform(models.as_input(pd.concat([X, corners])))
    origin, ends = prepared[-3], prepared[-2:]
    side = min(side, max(20, int((_MESH_CELLS / prepared.shape[1]) ** 0.5)))
    return prepared[:-3], points, plane, origin + Plane("", "", (0, 1), (0, 1)).mesh(side) @ (ends - origin)


def typical_row(X: pd.DataFrame) -> pd.DataFrame:
    """Each number at its median, and each category at its commonest label."""
    labels = [name for name, dtype in X.dtypes.items() if kind_of(dtype) is Kind.CATEGORY]
    numbers = X.drop(columns=labels) if labels else X
    ordered = np.sort(numbers.to_numpy(float), axis=0)  # with the gaps last
    known, columns = (~np.isnan(ordered)).sum(axis=0), np.arange(ordered.shape[1])
    medians = np.nan_to_num((ordered[(known - 1) // 2, columns] + ordered[known // 2, columns]) / 2)
    row = pd.DataFrame(medians[None], columns=numbers.columns)
    commonest = [pd.Series([X[name].value_counts().idxmax()], name=name, dtype=X[name].dtype) for name in labels]
    return pd.concat([row, *commonest], axis=1)[X.columns] if labels else row


def subject_of(data: Dataset, view: str, axes: tuple[str, ...]) -> str:
    features = count(len(data.features), "feature")
    if view == "pair":
        return f"trained on {' and '.join(f'“{name}”' for name in axes)}"
    if view == "pca":
        cause = "" if data.numeric_features else " (there is no numeric column to draw)"
        return f"trained on the first two principal components of {features}{cause}"
    return f"trained on all {features}"
