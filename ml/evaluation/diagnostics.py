"""Where a model goes wrong: curves, results by class, and rows one by one."""

import numpy as np
import pandas as pd

from ..data.export import with_identifiers
from ..models import MODELS
from .design import Design
from .metrics import confusion, curve, ratio
from .scoring import METRICS, Predictions, score_of

_GRID = np.linspace(0, 1, 401)
_PER_CLASS = ("sensitivity", "specificity", "precision", "f1", "auc")
type Line = tuple[np.ndarray, np.ndarray]


def mean_curves(predictions: Predictions, positive: int) -> tuple[Line, Line] | None:
    """The ROC and precision-recall curves, averaged over the folds as their areas are. None if there are none."""
    p, sensitivities, precisions = predictions, [], []
    if not np.ptp(1 * (p.y == positive)):
        return None
    for indices, scores in p.get_rankings(positive):
        one = curve(p.y[indices] == positive, scores, p.weights[indices])
        sensitivities.append(np.interp(_GRID, one.false_positive_rate, one.sensitivity))
        precisions.append(one.precision[one.sensitivity.searchsorted(_GRID.clip(1e-9, 1 - 1e-9))])
    return (np.append(0, _GRID), np.append(0, np.mean(sensitivities, axis=0))), (_GRID, np.mean(precisions, axis=0))


def calibration(predictions: Predictions, positive: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each fifth or tenth of the scale that has rows: their mean probability, share of positives and number."""
    said, weights = predictions.values[:, positive], predictions.weights
    bins = 10 if len(said) >= 2000 else 5
    place = np.minimum((said * bins).astype(int), bins - 1)
    total, used = np.bincount(place, weights), np.unique(place)
    means = (ratio(np.bincount(place, weights * values), total)[used] for values in (said, predictions.y == positive))
    return next(means), next(means), np.bincount(place)[used]


def confusion_of(design: Design, predictions: Predictions) -> np.ndarray:
    """In rows of one repeat. Weights are scaled to a mean of 1."""
    weights = predictions.weights / predictions.weights.mean() / design.plan.repeats
    return confusion(predictions.y, predictions.predicted, len(design.data.classes), weights)


def per_class(design: Design, predictions: Predictions) -> pd.DataFrame:
    """Each class against the rest."""
    classes = design.data.classes
    sizes = np.bincount(predictions.y, minlength=len(classes)) // design.plan.repeats
    columns = {METRICS[key].name: [score_of(predictions, key, n) for n in range(len(classes))] for key in _PER_CLASS}
    return pd.DataFrame({"Class": classes, "Rows": sizes} | columns)


def worst_rows(design: Design, predictions: Predictions, most: int = 25, features: int = 20) -> pd.DataFrame:
    """The rows whose own class scored least, or whose error is largest, on average over the repeats."""
    data, p = design.data, predictions
    means = pd.DataFrame(p.values).groupby(p.rows).mean()
    rows, values = means.index.to_numpy(), means.to_numpy()
    y = data.y[rows]
    if data.classes:
        own, names = values[np.arange(len(y)), y], np.array(data.classes)
        what = "Probability" if p.are_probabilities else "Score"
        columns = {"Actual": names[y], "Predicted": names[values.argmax(axis=1)], f"{what} of actual": own}
        worst = np.argsort(own, kind="stable")[:most]
    else:
        columns = {"Actual": y, "Predicted": values[:, 0], "Error": y - values[:, 0]}
        worst = np.argsort(-abs(columns["Error"]), kind="stable")[:most]
    table = pd.DataFrame({"Row": data.row_names(rows[worst])} | {name: cells[worst] for name, cells in columns.items()})
    shown = data.frame[data.features[:features]].iloc[rows[worst]].reset_index(drop=True)
    return pd.concat([table, shown.rename(columns=lambda name: f"{name} (feature)" if name in table else name)], axis=1)


def out_of_fold(design: Design, predictions: dict[str, Predictions]) -> pd.DataFrame:
    """Each model's prediction of each tested row, with its fold, in the file's order; one repeat after another."""
    data, k, first = design.data, design.plan.folds, next(iter(predictions.values()))
    named = np.array(data.classes).take if data.classes else np.asarray
    columns = {"repeat": first.fold // k + 1, "fold": first.fold % k + 1, "actual": named(first.y)}
    for model, p in predictions.items():
        name = MODELS[model].name
        columns[f"{name}: predicted"] = named(p.predicted)
        what = "probability" if p.are_probabilities else "score"
        columns |= {f"{name}: {what} of {label}": p.values[:, n] for n, label in enumerate(data.classes)}
    table = pd.DataFrame(columns, data.frame.index[first.rows])
    in_order = data.take(np.argsort(data.frame.index))
    return pd.concat([with_identifiers(in_order, part) for _, part in table.groupby("repeat")], ignore_index=True)
