"""Nearest neighbours, as columns of noise are added to two that matter."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from ..data import generators
from ..settings import Choice

NOISE_COLUMNS = (0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
TEST_POINTS = 500
SHAPE = Choice("shape", "The two real columns", "circles", {"circles": "Circles", "moons": "Moons", "xor": "XOR"})
_SHAPES = {"circles": generators.circles, "moons": generators.moons, "xor": generators.xor}


@dataclass(frozen=True)
class Decay:
    train: np.ndarray  # the two real columns
    classes: np.ndarray
    test: np.ndarray
    truth: np.ndarray
    neighbours: np.ndarray  # number of noise columns by test point by k
    accuracies: np.ndarray


def with_noise(shape: str, points: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Two standardised columns that tell the classes apart, then standard Gaussian ones that do not."""
    frame = generators.generate(_SHAPES[shape], points, 0.15, seed)
    real, noise = (
        frame[["x1", "x2"]].to_numpy(),
        np.random.default_rng([seed, 1]).standard_normal((points, NOISE_COLUMNS[-1])),
    )
    return np.hstack([(real - real.mean(axis=0)) / real.std(axis=0), noise]), frame["class"].cat.codes.to_numpy()


def decay(shape: str, points: int, k: int, seed: int = 0) -> Decay:
    """A vote of the k nearest of `points` training points; k is odd, so that there is no tie."""
    X, y = with_noise(shape, points + TEST_POINTS, seed)
    squares, found = np.zeros((TEST_POINTS, points)), []
    for added in np.split(X, np.add(NOISE_COLUMNS[:-1], 2), axis=1):
        squares += euclidean_distances(added[points:], added[:points], squared=True)
        found.append(np.argpartition(squares, k - 1)[:, :k].astype(np.int16))
    neighbours = np.array(found)
    accuracies = ((y[neighbours].mean(axis=2) > 0.5) == y[points:]).mean(axis=1)
    return Decay(X[:points, :2].copy(), y[:points], X[points:, :2].copy(), y[points:], neighbours, accuracies)
