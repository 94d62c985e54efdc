"""A network that copies a digit through a few numbers, beside PCA, the best linear way to do that."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.decomposition import PCA

from ..glimpse import Glimpse
from ..networks.activations import sigmoid
from ..networks.arrays import Array, Weights
from ..networks.dense import Dense
from ..networks.digits import load_digits
from ..networks.training import Examples, Recipe, train
from ..progress import Work

EPOCHS, COPIES, CODES = 30, 10, 500


@dataclass(frozen=True)
class Autoencoder:
    code: int

    @property
    def halves(self) -> dict[str, Dense]:
        return {"in": Dense((784, 128, 32, self.code), "relu"), "out": Dense((self.code, 32, 128, 784), "relu")}

    def init(self, rng: np.random.Generator) -> Weights:
        weights = {
            f"{side} {name}": array for side, half in self.halves.items() for name, array in half.init(rng).items()
        }
        return weights | {"out b3": np.full(784, -2.0)}  # most of a page is blank

    def apply(self, weights: Weights, x: Array) -> Array:
        return sigmoid(self.through("out", weights, self.through("in", weights, x)))

    def through(self, side: str, weights: Weights, x: Array) -> Array:
        return self.halves[side].apply({name.removeprefix(f"{side} "): array for name, array in weights.items()}, x)


@dataclass(frozen=True)
class Copying:
    """Of the test digits."""

    error: float  # the mean squared error of a pixel
    copies: np.ndarray  # of the first COPIES
    codes: np.ndarray  # the first two numbers, of the first CODES


@dataclass(frozen=True)
class Comparison:
    pca: Copying
    epochs: list[float]
    network: list[Copying]


def compare_with_pca(code: int, seed: int) -> Work[Comparison]:
    training, test = (digits.flat for digits in load_digits())

    def judge(copies: np.ndarray, codes: np.ndarray) -> Copying:
        return Copying(float(np.mean((copies - test) ** 2)), copies[:COPIES].copy(), codes[:CODES, :2].copy())

    pca, network = PCA(code, random_state=seed).fit(training), Autoencoder(code)
    found = Comparison(judge(pca.inverse_transform(pca.transform(test)), pca.transform(test)), [], [])
    recipe = Recipe(EPOCHS, 0.004, 50, anneal=True, seed=seed)
    for snapshot in train(network, _squared_distance, Examples(training, training), recipe, 20):
        now = judge(network.apply(snapshot.weights, test), network.through("in", snapshot.weights, test))
        found = replace(found, epochs=[*found.epochs, snapshot.epoch], network=[*found.network, now])
        yield Glimpse(snapshot.share, found)
    return found


def _squared_distance(copies: Array, originals: Array) -> Array:
    return ((copies - originals) ** 2).sum(axis=1)
