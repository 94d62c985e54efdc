"""What a model relies on, measured on held-out rows: permutation importance, and partial dependence."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data import Dataset, Kind
from ..data.columns import as_numbers
from ..data.dataset import sample_rows
from ..progress import Work
from .design import Design
from .scoring import METRICS, mean_of_known, scores_of
from .training import predict_rows, train

SHUFFLES = 5
MOST_FEATURES = 40
_ROWS_SHUFFLED, _ROWS_AVERAGED, _POINTS = 1000, 100, 15


@dataclass(frozen=True)
class Reliance:
    """In one fold, by feature."""

    losses: dict[str, dict[str, float]]  # how much worse each metric gets when the feature is shuffled
    dependence: dict[str, np.ndarray]  # the mean prediction at each of `values_tried`


def fold_reliance(design: Design, model: str, positive: int, fold: int, trained_on: int = 0) -> Work[Reliance]:
    """`trained_on` is the most rows to fit, if not all the fold's."""
    data, split = design.data, design.folds().splits[fold]
    rng = np.random.default_rng([design.plan.seed, 3, fold])
    trained = train(design, model, split.train[sample_rows(len(split.train), trained_on or len(data))])
    rows = split.test[sample_rows(len(split.test), _most_rows(data), design.plan.seed)]
    intact, X = predict_rows(design, trained, rows), data.X.iloc[rows]
    before, averaged = scores_of(intact, positive), sample_rows(len(rows), _ROWS_AVERAGED, design.plan.seed)

    features, losses, dependence = _worth_testing(data, split.train, MOST_FEATURES), {}, {}
    for name in features:
        # One call predicts every shuffled copy of the rows, and then a copy at each value tried.
        tried, own = values_tried(data, name), X[name].to_numpy()
        copies = X.iloc[np.concatenate([np.tile(np.arange(len(rows)), SHUFFLES), np.tile(averaged, len(tried))])]
        changed = np.concatenate([*(rng.permutation(own) for _ in range(SHUFFLES)), tried.repeat(len(averaged))])
        copies[name] = pd.array(changed, dtype=X[name].dtype)
        shuffled, swept = np.split(trained.predict(copies), [SHUFFLES * len(rows)])

        after = pd.DataFrame(scores_of(replace(intact, values=part), positive) for part in np.split(shuffled, SHUFFLES))
        losses[name] = {key: METRICS[key].sign * (before[key] - mean) for key, mean in after.mean().items()}
        swept = (swept[:, positive] if data.classes else swept).reshape(len(tried), len(averaged))
        dependence[name] = np.average(swept, axis=1, weights=intact.weights[averaged])
        yield len(losses) / len(features)
    return Reliance(losses, dependence)


def narrowed(design: Design, features: int) -> Design:
    """A quick, plain study for the first fold alone: the features that its training rows relate most to the target."""
    data = design.data.with_features(_worth_testing(design.data, design.folds().splits[0].train, features))
    return replace(design, data=data, plan=replace(design.plan, tuned=False, selection=None, keep_best=None))


def importances(folds: list[Reliance], metric: str) -> pd.DataFrame:
    """Feature by fold, then their mean; the most important first. A feature counts 0 where it was not tested."""
    names = list(dict.fromkeys(name for fold in folds for name in fold.losses))
    losses = np.array([[fold.losses.get(name, {metric: 0.0})[metric] for name in names] for fold in folds])
    table = pd.DataFrame(losses.T, pd.Index(names, name="Feature"), [f"Fold {n + 1}" for n in range(len(folds))])
    return table.assign(Mean=mean_of_known(losses)).sort_values("Mean", ascending=False, kind="stable")


def partial_dependence(folds: list[Reliance], name: str) -> np.ndarray:
    """Fold by value tried."""
    return np.array([fold.dependence[name] for fold in folds if name in fold.dependence])


def values_tried(data: Dataset, name: str) -> np.ndarray:
    """The commonest labels, or numbers from the 5th percentile to the 95th."""
    column = data.frame[name].dropna()
    if data.kinds[name] is Kind.CATEGORY:
        return column.value_counts().head(_POINTS).sort_index().index.to_numpy(object)
    if column.nunique() <= _POINTS:
        return np.unique(column)
    return np.unique(np.quantile(column, np.linspace(0.05, 0.95, _POINTS)))


def reliance_notes(design: Design) -> list[str]:
    data, notes = design.data, []
    if len(data.features) > MOST_FEATURES:
        notes.append(
            f"Each fold tests only the {MOST_FEATURES} of {len(data.features):,} features that are most related to the "
            "target in its training rows; the others count 0 there."
        )
    if (tested := len(data) / design.plan.folds) > _most_rows(data):
        notes.append(f"Importance is measured on a random {_most_rows(data):,} held-out rows of each fold.")
    if tested > _ROWS_AVERAGED:
        notes.append(f"Partial dependence averages over at most {_ROWS_AVERAGED} held-out rows of each fold.")
    return notes


def _most_rows(data: Dataset) -> int:
    return int(np.clip(200_000 // len(data.features), 40, _ROWS_SHUFFLED))


def _worth_testing(data: Dataset, rows: np.ndarray, most: int) -> list[str]:
    """All the features, or those of a wide table that correlate most with the target or with one of its classes."""
    if len(data.features) <= most:
        return data.features
    rows = rows[sample_rows(len(rows), 10 * _most_rows(data))]
    X = np.column_stack([as_numbers(column) for _, column in data.X.iloc[rows].items()])
    X = np.nan_to_num(X - mean_of_known(X))
    targets = np.eye(len(data.classes))[data.y[rows]] if data.classes else data.y[rows, None]
    X, targets = (A / np.linalg.norm(A, axis=0).clip(1e-300) for A in (X, targets - targets.mean(axis=0)))
    relation = abs(X.T @ targets).max(axis=1)
    return [data.features[column] for column in np.argsort(-relation, kind="stable")[:most]]
