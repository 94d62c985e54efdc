"""A test of memory: the first input is +1 or -1, noise follows, and at the end the network must say which it was."""

from dataclasses import dataclass

import numpy as np

from ..glimpse import Glimpse
from ..networks.arrays import Array, Weights
from ..networks.losses import accuracy, cross_entropy
from ..networks.training import Examples, Recipe, train
from ..progress import Work
from .recurrent import Recurrent

ROWS, TEST_ROWS, EPOCHS, UNITS, KEEP = 2000, 500, 12, 16, 4.0
PROBED = 8  # test sequences whose gradients are measured


@dataclass(frozen=True)
class Recall:
    """Each array's first axis is the plain network, then the gated one."""

    epoch: float
    accuracies: np.ndarray  # on new sequences
    gradients: np.ndarray  # for each time: the typical size of the last output's slope in that input


def sequences(rows: int, length: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x, y = rng.normal(0, 1, (rows, length, 1)), np.arange(rows) % 2
    x[:, 0, 0] = 2 * y - 1
    return x, y


def input_gradients(network: Recurrent, weights: Weights, x: np.ndarray) -> np.ndarray:
    """Rows x time: the slope of the last output in each input.

    A nudge of i h moves a smooth function by i h times its slope. Unlike a finite difference this subtracts nothing,
    so it stays exact however small the slope is.
    """
    rows, length, _ = x.shape
    nudged = (x[:, None] + 1e-20j * np.eye(length)[:, :, None]).reshape(-1, length, 1)
    return network.apply(weights, nudged)[:, -1, 0].imag.reshape(rows, length) * 1e20


def remember(length: int, gated: str, seed: int) -> Work[list[Recall]]:
    rng, networks = np.random.default_rng(seed), [Recurrent(1, UNITS, 1, cell, KEEP) for cell in ("plain", gated)]
    examples, (x, y) = Examples(*sequences(ROWS, length, rng)), sequences(TEST_ROWS, length, rng)
    recipe, found = Recipe(EPOCHS, 0.01, anneal=True, seed=seed), list[Recall]()
    for snapshots in zip(*(train(each, _at_the_end, examples, recipe, EPOCHS) for each in networks), strict=True):
        now = [(network, snapshot.weights) for network, snapshot in zip(networks, snapshots, strict=True)]
        accuracies = [accuracy(network.apply(weights, x)[:, -1], y) for network, weights in now]
        gradients = [np.median(abs(input_gradients(network, weights, x[:PROBED])), axis=0) for network, weights in now]
        found = [*found, Recall(snapshots[0].epoch, np.array(accuracies), np.array(gradients))]
        yield Glimpse(snapshots[0].share, found)
    return found


def _at_the_end(outputs: Array, y: Array) -> Array:
    return cross_entropy(outputs[:, -1], y)
