"""Selection against extraction: a model of the best k columns beside a model of the first k components."""

import time
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import r2_score

from ..data import Dataset
from ..errors import DataError
from ..evaluation import make_folds
from ..exploration.separation import between_class_share, unit_columns
from ..models import MODELS, describe_preprocessing, scale_target, task_of
from ..progress import Work
from ..selection.refitting import preprocess_and_select
from .principal_components import pca

ROWS_USED = 3000
_COUNTS = (1, 2, 3, 5, 8, 12, 20, 30, 50)


@dataclass(frozen=True)
class Kept:
    counts: list[int]
    width: int  # how many columns there are in all
    metric: str
    scores: dict[str, np.ndarray]  # for "columns", "components" and "all": fold by count
    seconds: dict[str, np.ndarray]  # of processor time to fit and test the model, likewise
    notes: tuple[str, ...]

    @property
    def widest_gap(self) -> int:
        """The position in `counts` at which the two ways differ most."""
        return int(abs(self.scores["columns"] - self.scores["components"]).mean(axis=0).argmax())


def keep_k(data: Dataset, model: str, seed: int = 0) -> Work[Kept]:
    """Scaling, the ranking of columns and the components are all learnt from each fold's training rows alone."""
    data = data.labelled().sample(ROWS_USED, seed)
    folds, y = make_folds(data, seed=seed), data.y
    if (fewest := min(len(split.train) for split in folds.splits)) < 10 or min(len(s.test) for s in folds.splits) < 2:
        raise DataError(f"With {len(data)} rows, a fold has too few to train and test on. Use at least 15 rows.")
    results: dict[str, list[list[tuple[float, float]]]] = {"columns": [], "components": [], "all": []}
    widths = []
    for done, split in enumerate(folds.splits):
        X = preprocess_and_select(data, split.train)
        train, test = X[split.train], X[split.test]
        train, test, known = train - train.mean(axis=0), test - train.mean(axis=0), y[split.train]
        widths.append(train.shape[1])
        counts = [k for k in _COUNTS if k <= min(train.shape[1], fewest - 1)]
        ranked, loadings = rank_columns(train, known, bool(data.classes)), pca(train, scale=False).loadings
        inputs = {
            "columns": [(train[:, ranked[:k]], test[:, ranked[:k]]) for k in counts],
            "components": [(train @ loadings[:, :k], test @ loadings[:, :k]) for k in counts],
            "all": [(train, test)],
        }
        for way, pairs in inputs.items():
            results[way].append([_trial(data, model, a, known, b, y[split.test], seed) for a, b in pairs])
        yield (done + 1) / len(folds.splits)

    shared = min(map(len, results["columns"]))  # a rare label's column is missing from some folds
    arrays = {way: np.array([fold[:shared] for fold in trials]) for way, trials in results.items()}
    scores, seconds = ({way: array[..., part] for way, array in arrays.items()} for part in (0, 1))
    notes = (*data.notes, *describe_preprocessing(data), *folds.notes, f"Means over {folds.k} folds.")
    return Kept(list(_COUNTS[:shared]), max(widths), "Accuracy" if data.classes else "R²", scores, seconds, notes)


def rank_columns(X: np.ndarray, y: np.ndarray, has_classes: bool) -> np.ndarray:
    """The best first, in the order of their F statistics."""
    merit = between_class_share(X, y) if has_classes else abs((y - y.mean()) @ unit_columns(X))
    return np.argsort(-merit, kind="stable")


def _trial(
    data: Dataset, model: str, train: np.ndarray, known: np.ndarray, test: np.ndarray, truth: np.ndarray, seed: int
) -> tuple[float, float]:
    estimator, start = scale_target(data, MODELS[model].estimator(task_of(data), seed=seed)), time.process_time()
    try:
        predicted = estimator.fit(train, known).predict(test)
    except ValueError as error:
        raise DataError(f"{MODELS[model].name} cannot be fitted to {len(train)} rows. Try another model.") from error
    seconds = time.process_time() - start
    return float((predicted == truth).mean() if data.classes else r2_score(truth, predicted)), seconds
