"""The dense network as scikit-learn estimators. Fitting needs jax; a fitted one is NumPy arrays and nothing else."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .dense import Dense
from .losses import Loss, cross_entropy, outputs_for, probabilities, squared_error
from .training import Examples, Recipe, epochs_for, last, train

_FEWEST_EPOCHS, _MOST_EPOCHS = 20, 400  # when `epochs` is left to us
_STEPS = 2000


class _Network(BaseEstimator):
    """Minimises (the sum of the rows' losses + penalty/2 x sum W²) / rows by Adam, with a rate that falls to zero.

    hidden: the units in each hidden layer.
    dropout: the share of hidden units that each training row does not see.
    epochs: by default, enough for 2,000 steps, but from 20 to 400.
    """

    def __init__(
        self,
        hidden: tuple[int, ...] = (8,),
        activation: str = "tanh",
        penalty: float = 0.1,
        dropout: float = 0.0,
        rate: float = 0.05,
        batch: int = 32,
        epochs: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.penalty = penalty
        self.dropout = dropout
        self.rate = rate
        self.batch = batch
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, sample_weight: ArrayLike | None, outputs: int, loss: Loss) -> Self:
        importance = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, float)
        if importance.shape != y.shape or not np.isfinite(importance).all() or importance.min() < 0:
            raise ValueError("sample_weight needs a finite weight for each row, and none negative.")
        if not (kept := importance > 0).any():
            raise ValueError("Every sample weight is zero.")
        if not 0 <= self.dropout < 1:
            raise ValueError("dropout must be at least 0, and below 1.")
        X, y, importance = X[kept], y[kept], importance[kept] / importance[kept].mean()

        self.network_ = Dense((X.shape[1], *self.hidden, outputs), self.activation)
        epochs = self.epochs or int(np.clip(epochs_for(_STEPS, len(X), self.batch), _FEWEST_EPOCHS, _MOST_EPOCHS))
        recipe = Recipe(epochs, self.rate, self.batch, l2=self.penalty / len(X), anneal=True, seed=self.random_state)
        examples = Examples(X.astype(np.float32), y, importance, self.network_.dropout(self.dropout))
        if (end := last(train(self.network_, loss, examples, recipe))).ending:
            raise ValueError(end.ending)
        self.weights_ = end.weights
        return self

    def _outputs(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.network_.apply(self.weights_, validate_data(self, X, dtype=float, reset=False))


class NetworkClassifier(ClassifierMixin, _Network):
    """Its loss is the cross-entropy."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The rows hold only one class, so there is nothing to tell apart.")
        return self._fit(rows, codes, sample_weight, outputs_for(len(self.classes_)), cross_entropy)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return probabilities(self._outputs(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class NetworkRegressor(RegressorMixin, _Network):
    """Its loss is half the squared error of the standardised target."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, target = validate_data(self, X, y, dtype=float, y_numeric=True)
        self.centre_, self.spread_ = target.mean(), target.std() or 1.0
        return self._fit(rows, (target - self.centre_) / self.spread_, sample_weight, 1, squared_error)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._outputs(X)[:, 0] * self.spread_ + self.centre_
