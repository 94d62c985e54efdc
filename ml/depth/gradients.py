"""What happens to signals on the way up a deep network, and to gradients on the way down."""

from dataclasses import dataclass

import numpy as np

from ..data import generators
from ..networks.activations import activate, slope
from ..networks.arrays import Weights, random_matrix
from ..networks.backpropagation import backpropagate
from ..networks.dense import Dense
from ..networks.losses import accuracy, cross_entropy
from ..networks.training import Examples, Recipe, train
from ..progress import Work

ROWS, WIDTH, EPOCHS, _SNAPSHOTS = 300, 16, 100, 40
GAINS = 2 ** (np.arange(-8, 9) / 4)


@dataclass(frozen=True)
class Course:
    """Each array has a row for each snapshot."""

    activation: str
    epochs: np.ndarray
    losses: np.ndarray
    accuracies: np.ndarray
    gradients: np.ndarray  # for each matrix: the root mean square of its gradient
    awake: np.ndarray  # hidden layers x units: the share of the rows for which the unit's sum is positive
    slopes: np.ndarray  # PReLU's, for each hidden layer
    ending: str

    @property
    def off(self) -> np.ndarray:
        """The share of units whose sum is positive for no row. Under ReLU they are dead."""
        return (self.awake == 0).mean(axis=(1, 2))


def circles(seed: int) -> tuple[np.ndarray, np.ndarray]:
    labels, points = generators.circles(np.arange(ROWS), rng := np.random.default_rng(seed))
    return points + rng.normal(0, 0.2, points.shape), labels


def follow(activation: str, depth: int, recipe: Recipe) -> Work[Course]:
    """Train on two rings, and look inside every layer on the way."""
    network, (x, y) = Dense((2, *[WIDTH] * depth, 1), activation), circles(recipe.seed)
    layers, rows = range(1, depth + 1), []

    def look(weights: Weights) -> tuple[object, ...]:
        found = backpropagate(network, weights, x, y)
        return (
            cross_entropy(found.values[-1], y).mean(),
            accuracy(found.values[-1], y),
            [np.sqrt(np.mean(found.gradients[f"W{n}"] ** 2)) for n in range(1, depth + 2)],
            [(found.values[n - 1] @ weights[f"W{n}"] + weights[f"b{n}"] > 0).mean(axis=0) for n in layers],
            [weights[f"a{n}"][0] for n in layers if activation == "prelu"],
        )

    for snapshot in train(network, cross_entropy, Examples(x, y), recipe, _SNAPSHOTS):
        rows.append((snapshot.epoch, *look(snapshot.weights)))
        yield snapshot.share
    epochs, losses, accuracies, gradients, awake, slopes = map(np.array, zip(*rows, strict=True))
    return Course(activation, epochs, losses, accuracies, gradients, awake, slopes, snapshot.ending)


def spreads(activation: str, depth: int, seed: int, width: int = 128, rows: int = 64) -> np.ndarray:
    """GAINS x 2 x layers, before any training, with weights of spread gain / sqrt(width).

    First the root mean square of each layer's sums, for inputs of size 1. Then that of the gradient that reaches them,
    for a gradient of size 1 at the top.
    """
    rng = np.random.default_rng(seed)
    matrices, found = [random_matrix(rng, width, width) for _ in range(depth)], []
    x, top = rng.normal(size=(2, rows, width))
    for gain in GAINS:
        sums, blames = [gain * x @ matrices[0]], [top]
        for matrix in matrices[1:]:
            sums.append(gain * activate(activation, sums[-1]) @ matrix)
        for matrix, z in zip(matrices[:0:-1], sums[-2::-1], strict=True):
            blames.append(gain * blames[-1] @ matrix.T * slope(activation, z))
        found.append(np.sqrt(np.mean(np.square([sums, blames[::-1]]), axis=(2, 3))))
    return np.array(found)
