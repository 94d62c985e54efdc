"""A recurrent network: the same cell at every time, handing its state on. Inputs are rows x time x features."""

from dataclasses import dataclass

import numpy as np

from ..networks.activations import sigmoid
from ..networks.arrays import Array, Weights, library, random_matrix, scan

CELLS = {"plain": "Plain", "gru": "GRU", "lstm": "LSTM"}
_PARTS = {"plain": 1, "gru": 3, "lstm": 4}  # a proposed state, and the gates


@dataclass(frozen=True)
class Recurrent:
    inputs: int
    units: int
    outputs: int
    cell: str = "plain"
    keep: float = 0.0  # the starting bias of the gate that keeps the old state

    def init(self, rng: np.random.Generator) -> Weights:
        width, biases = _PARTS[self.cell] * self.units, np.zeros((_PARTS[self.cell], self.units))
        biases[1:2] = self.keep
        return {
            "U": random_matrix(rng, self.inputs, width),
            "W": random_matrix(rng, self.units, width),
            "b": biases.ravel(),
            "V": random_matrix(rng, self.units, self.outputs),
            "c": np.zeros(self.outputs),
        }

    def apply(self, weights: Weights, x: Array) -> Array:
        """An output at every time."""
        return self.states(weights, x) @ weights["V"] + weights["c"]

    def states(self, weights: Weights, x: Array) -> Array:
        xp = library(x)

        def step(state: tuple[Array, Array], heard: Array) -> tuple[tuple[Array, Array], Array]:
            h, memory = state
            recalled = h @ weights["W"]
            if self.cell == "plain":
                h = xp.tanh(heard + recalled)
            elif self.cell == "gru":
                _, keep, reset = xp.split(sigmoid(heard + recalled), 3, axis=1)
                h = keep * h + (1 - keep) * xp.tanh(heard[:, : self.units] + reset * recalled[:, : self.units])
            else:
                new, keep, write, read = xp.split(heard + recalled, 4, axis=1)
                memory = sigmoid(keep) * memory + sigmoid(write) * xp.tanh(new)
                h = sigmoid(read) * xp.tanh(memory)
            return (h, memory), h

        blank = xp.zeros((len(x), self.units), x.dtype)
        return scan(step, (blank, blank), x @ weights["U"] + weights["b"])
