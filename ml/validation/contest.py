"""Models of one family, from stiff to flexible, that compete on the same rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn import config_context

from .. import models
from ..data import Dataset, Kind
from ..data.dataset import sample_rows
from ..errors import DataError
from ..evaluation import Split
from ..regression import Examples, examples
from ..regression.polynomials import highest_degree, polynomial_fits
from ..selection.refitting import preprocess_and_select

MOST_ROWS, MOST_FEATURES = 2000, 100
# A family -> the name of its parameter, and the values to try.
CANDIDATES: dict[str, tuple[str, tuple[int, ...]]] = {
    "polynomial": ("degree", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)),
    "tree": ("depth", (1, 2, 3, 4, 5, 6, 8, 10, 15, 20)),
    "knn": ("k", (50, 30, 20, 15, 10, 7, 5, 3, 2, 1)),
}


@dataclass(frozen=True)
class Contest:
    data: Dataset
    y: np.ndarray
    family: str
    values: tuple[int, ...]
    examples: Examples | None  # the one feature of a polynomial; the other families take every feature
    notes: tuple[str, ...]

    @property
    def parameter(self) -> str:
        return CANDIDATES[self.family][0]

    @property
    def metric(self) -> str:
        return "Error rate" if self.data.classes else "RMSE"

    @property
    def metric_in_a_sentence(self) -> str:
        return "error rate" if self.data.classes else "RMSE"

    def name(self, candidate: int) -> str:
        return f"{self.parameter} {self.values[candidate]}"

    def only(self, value: int) -> Self:
        return replace(self, values=(value,))

    def shuffled(self, rng: np.random.Generator) -> Self:
        """With the target dealt out at random, so that there is nothing to learn."""
        order = rng.permutation(len(self.y))
        return replace(self, data=self.data.with_target_of(order), y=self.y[order])

    def losses(self, train: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Fit each candidate to `train`. For each of `rows`, its squared error, or whether it is misclassified."""
        predicted = self._polynomials(train, self.examples.x[rows]) if self.examples else self._models(train, rows)
        return (predicted != self.y[rows]).astype(float) if self.data.classes else (predicted - self.y[rows]) ** 2

    def both_losses(self, split: Split) -> list[np.ndarray]:
        """On the training rows, and on the held-out ones."""
        return np.split(self.losses(split.train, np.append(split.train, split.test)), [len(split.train)], axis=1)

    def score(self, losses: np.ndarray) -> np.ndarray:
        """Each candidate's error over these rows. Lower is better."""
        return losses.mean(axis=-1) if self.data.classes else np.sqrt(losses.mean(axis=-1))

    def curves(self, train: np.ndarray) -> np.ndarray | None:
        """Each candidate's fit over the examples' grid, if there is one feature to draw it on."""
        return self._polynomials(train, self.examples.grid) if self.examples else None

    def _polynomials(self, train: np.ndarray, at: np.ndarray) -> np.ndarray:
        assert self.examples
        return polynomial_fits(self.examples.x[train], self.y[train], at, max(self.values))[np.array(self.values) - 1]

    def _models(self, train: np.ndarray, rows: np.ndarray) -> np.ndarray:
        entry, predictions = models.MODELS[self.family], []
        with config_context(skip_parameter_validation=True):
            X = preprocess_and_select(self.data, train, entry.scaled)
            for value in self.values:
                # With fewer than k training rows, the k nearest are all of them.
                setting = {self.parameter: min(value, len(train))}
                model = models.scale_target(self.data, entry.estimator(models.task_of(self.data), setting))
                predictions.append(model.fit(X[train], self.y[train]).predict(X[rows]))
        return np.array(predictions)


def families_for(data: Dataset) -> dict[str, str]:
    has_curve = not data.classes and any(data.kinds[name] is not Kind.CATEGORY for name in data.features)
    names = {key: models.MODELS[key].name for key in ("tree", "knn")}
    return {"polynomial": "Polynomial"} | names if has_curve else names


def affordable(data: Dataset, seed: int = 0, rows: int = MOST_ROWS) -> Dataset:
    """Few enough labelled rows, and features, to be refitted hundreds of times. Its notes say what was left out."""
    data.require_outcome()
    data = data.labelled().sample(rows, seed)
    if len(data) < 4:
        raise DataError(f"There are too few rows to hold any out: {len(data)} have a target, and four are needed.")
    if (features := len(data.features)) <= MOST_FEATURES or data.selector:
        return data
    data = data.with_features([data.features[column] for column in sample_rows(features, MOST_FEATURES, seed)])
    return data.take(np.arange(len(data)), f"Uses a random {MOST_FEATURES} of the {features:,} features.")


def contest(data: Dataset, family: str, feature: str = "", candidates: int = 10, rows: int = MOST_ROWS) -> Contest:
    """The first few candidates that the rows allow. A polynomial is of the one `feature`."""
    values = CANDIDATES[family][1]
    if family == "polynomial":
        pairs = examples(data, (feature,), most=rows)
        values = values[: highest_degree(pairs.x, candidates)]
        return Contest(affordable(pairs.data), pairs.y, family, values, pairs, pairs.data.notes)
    data = affordable(data, rows=rows)
    values = tuple(value for value in values if value <= len(data) / 2)[:candidates]
    return Contest(data, data.y, family, values, None, (*data.notes, *models.describe_preprocessing(data)))
