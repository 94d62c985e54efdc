"""The multilayer perceptron: h = activation(h W + b), layer after layer."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .activations import FIRST_SLOPE, activate
from .arrays import Array, Weights
from .training import Disturbance, undisturbed


@dataclass(frozen=True)
class Dense:
    sizes: tuple[int, ...]  # the inputs, each hidden layer, and the outputs
    activation: str = "tanh"

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.sizes[1:-1]

    @property
    def parameters(self) -> int:
        slopes = len(self.hidden) * (self.activation == "prelu")
        return sum((inputs + 1) * units for inputs, units in pairwise(self.sizes)) + slopes

    def init(self, rng: np.random.Generator) -> Weights:
        """Glorot's variance, or He's for the rectifiers, which silence half of what reaches them."""
        weights = {}
        for n, (inputs, units) in enumerate(pairwise(self.sizes), start=1):
            is_rectified = self.activation in ("relu", "prelu") and n <= len(self.hidden)
            variance = 2 / inputs if is_rectified else 2 / (inputs + units)
            weights[f"W{n}"], weights[f"b{n}"] = rng.normal(0, variance**0.5, (inputs, units)), np.zeros(units)
            if is_rectified and self.activation == "prelu":
                weights[f"a{n}"] = np.array([FIRST_SLOPE])
        return weights

    def apply(self, weights: Weights, x: Array, masks: Array | None = None) -> Array:
        return self.layers(weights, x, masks)[-1]

    def layers(self, weights: Weights, x: Array, masks: Array | None = None) -> list[Array]:
        """The values of every layer, from the inputs to the outputs. `masks` come from `dropout_masks`."""
        values, last = [x], len(self.sizes) - 1
        for n, (start, end) in enumerate(pairwise(np.cumsum([0, *self.hidden])), start=1):
            h = activate(self.activation, values[-1] @ weights[f"W{n}"] + weights[f"b{n}"], weights.get(f"a{n}"))
            values.append(h if masks is None else h * masks[:, start:end])
        return [*values, values[-1] @ weights[f"W{last}"] + weights[f"b{last}"]]

    def dropout_masks(self, rate: float, rows: int, rng: np.random.Generator) -> np.ndarray:
        """For each row and hidden unit, 0 or 1 / (1 - rate). They average 1, so predicting needs no correction."""
        return (rng.random((rows, sum(self.hidden)), np.float32) >= rate) / np.float32(1 - rate)

    def dropout(self, rate: float) -> Disturbance:
        """Gives each training row a thinned network of its own."""
        return (lambda x, rng: (x, self.dropout_masks(rate, len(x), rng))) if rate and self.hidden else undisturbed
