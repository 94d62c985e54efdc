"""Learning curves: would more rows help?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.dataset import sample_rows
from ..errors import DataError
from ..models import MODELS
from ..progress import Work
from ..wording import listing
from .design import Design
from .scoring import scores_of
from .training import predict_rows, train

_SIZES = 7
_ROWS_SCORED = 5000  # on each side of a fold
type BySize = dict[int, list[dict[str, float]] | DataError]  # the scores on the training rows and on the held-out ones


@dataclass(frozen=True)
class LearningCurve:
    sizes: np.ndarray
    training: dict[str, np.ndarray]  # by metric: fold × size
    held_out: dict[str, np.ndarray]
    notes: tuple[str, ...]


def sizes_for(design: Design, model: str) -> tuple[int, ...]:
    """From a handful of rows to as many as every fold of the first repeat has."""
    splits = design.folds().splits[: design.plan.folds]
    most = min(*(len(split.train) for split in splits), MODELS[model].most_rows or len(design.data))
    sizes = np.unique(np.geomspace(min(most, max(8, 2 * len(design.data.classes))), most, _SIZES).round().astype(int))
    return tuple(sizes.tolist())


def learn_in_fold(design: Design, model: str, positive: int, fold: int, sizes: tuple[int, ...]) -> Work[BySize]:
    """Train on ever more of the fold's training rows, and score the same held-out ones."""
    split = design.folds().splits[fold]
    order = _in_order_of_use(design, split.train)
    found: BySize = {}
    for size in sizes:
        yield size / sum(sizes)
        try:
            trained = train(design, model, np.sort(order[:size]))
            sides = (
                rows[sample_rows(len(rows), _ROWS_SCORED, design.plan.seed)] for rows in (order[:size], split.test)
            )
            found[size] = [scores_of(predict_rows(design, trained, rows), positive) for rows in sides]
        except DataError as error:
            found[size] = error
    return found


def learning_curve(design: Design, folds: list[BySize]) -> LearningCurve:
    """Of the sizes at which every fold could be fitted."""
    sizes, found, failure = list(folds[0]), {}, None
    for size in sizes:
        scored = [scores for fold in folds if isinstance(scores := fold[size], list)]
        if len(scored) == len(folds):
            found[size] = scored
        else:
            failure = next(error for fold in folds if isinstance(error := fold[size], DataError))
    if len(found) < 2:
        raise failure or DataError(f"A learning curve needs more rows: a fold has only {sizes[-1]} to train on.")

    notes = [f"Each fold is scored on at most {_ROWS_SCORED:,} rows a side."] * (len(design.data) > _ROWS_SCORED)
    if failure:
        notes.append(f"Left out the sizes {listing(size for size in sizes if size not in found)}. {failure}")
    training, held_out = (
        {
            metric: np.array([[fold[side][metric] for fold in folds] for folds in found.values()]).T
            for metric in found[max(found)][0][0]
        }
        for side in (0, 1)
    )
    return LearningCurve(np.array(list(found)), training, held_out, tuple(notes))


def _in_order_of_use(design: Design, rows: np.ndarray) -> np.ndarray:
    """So that any first part is a smaller study of the same kind: the latest rows, whole groups, or every class."""
    data, rng = design.data, np.random.default_rng(design.plan.seed)
    if design.plan.scheme == "time":
        return rows[::-1]
    if (groups := design.ties().get("groups")) is not None:
        return rows[np.argsort(rng.permutation(groups.max() + 1)[groups[rows]], kind="stable")]
    rows = rng.permutation(rows)
    if not data.classes:
        return rows
    y = data.y[rows]
    place_in_class = pd.Series(y).groupby(y).cumcount().to_numpy() / np.bincount(y)[y]
    return rows[np.argsort(place_in_class, kind="stable")]
