"""The network of lecture 2, term by term: f(x) = a + sum_j b_j tanh(c_j + d_j x), and n(x) = sigmoid(f(x))."""

from dataclasses import dataclass

import numpy as np

from .arrays import Weights
from .dense import Dense
from .losses import cross_entropy, squared_error
from .training import Examples, Recipe, last, train

LIMIT, ROWS = 3.0, 160


@dataclass(frozen=True)
class Formula:
    a: float
    b: np.ndarray
    c: np.ndarray
    d: np.ndarray  # units x inputs

    @classmethod
    def of(cls, weights: Weights) -> Formula:
        return cls(float(weights["b2"][0]), weights["W2"][:, 0], weights["b1"], weights["W1"].T)

    @property
    def parameters(self) -> int:
        return 1 + self.b.size + self.c.size + self.d.size

    def terms(self, x: np.ndarray) -> np.ndarray:
        """A column for each hidden unit."""
        return self.b * np.tanh(self.c + x @ self.d.T)

    def f(self, x: np.ndarray, units: int | None = None) -> np.ndarray:
        """With only the first so many terms."""
        return self.a + self.terms(x)[:, :units].sum(axis=1)


def simulate(is_classes: bool, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A noisy wave; or classes, of which 1 is likelier where that wave is high."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-LIMIT, LIMIT, (ROWS, 1))
    wave = np.sin(1.9 * x[:, 0]) + 0.15 * x[:, 0]
    return x, (4 * wave + rng.logistic(size=ROWS) > 0).astype(int) if is_classes else wave + rng.normal(0, 0.12, ROWS)


def fit(units: int, is_classes: bool, seed: int) -> Formula:
    """The terms are put in the order in which they step, from left to right."""
    network, loss = Dense((1, units, 1)), cross_entropy if is_classes else squared_error
    start = network.init(np.random.default_rng(seed)) | {"W1": np.ones((1, units))}
    start["b1"] = LIMIT * ((2 * np.arange(units) + 1) / units - 1)  # so that no two units begin on the same job
    recipe = Recipe(600, 0.05, l2=3e-4, anneal=True, seed=seed)
    found = Formula.of(last(train(network, loss, Examples(*simulate(is_classes, seed)), recipe, start=start)).weights)
    order = np.argsort(-found.c * found.d[:, 0] / (found.d[:, 0] ** 2 + 1e-9))
    return Formula(found.a, found.b[order], found.c[order], found.d[order])
