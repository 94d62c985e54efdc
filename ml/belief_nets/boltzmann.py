"""The restricted Boltzmann machine, trained by Hinton's contrastive divergence.

E(v, h) = -a.v - b.h - v W h. Given one layer, the units of the other are independent.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..glimpse import Glimpse
from ..networks.activations import sigmoid, softplus
from ..networks.arrays import Array, Weights
from ..networks.digits import load_digits
from ..networks.training import Examples, Recipe, Snapshot, train
from ..progress import Work

TILES = 96


@dataclass(frozen=True)
class Machine:
    visible: int
    hidden: int
    steps: int = 1  # of Gibbs sampling: the k of CD-k

    def init(self, rng: np.random.Generator) -> Weights:
        return {
            "W": rng.normal(0, 0.01, (self.visible, self.hidden)),
            "a": np.zeros(self.visible),
            "b": np.full(self.hidden, -2.0),  # mostly off, so that each unit comes to stand for one part
        }

    def apply(self, weights: Weights, v: Array, chances: Array = None) -> Array:
        """F(data) - F(what the machine dreams from it). No gradient passes through a sample, so this one's is CD's."""
        dream = v
        for step in range(self.steps):
            dream = gibbs_step(weights, dream, chances[:, step])[1]
        return free_energy(weights, v) - free_energy(weights, dream)

    def with_chances(self, v: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        return v, rng.random((len(v), self.steps, self.hidden + self.visible), np.float32)


@dataclass(frozen=True)
class Features:
    epochs: list[float]
    tiles: list[np.ndarray]  # the weights of the first hidden units, a row for each
    errors: list[float]  # of reconstructing the test digits
    weights: Weights  # the latest


def up(weights: Weights, v: Array) -> Array:
    """p(h = 1 | v)."""
    return sigmoid(v @ weights["W"] + weights["b"])


def down(weights: Weights, h: Array) -> Array:
    """p(v = 1 | h)."""
    return sigmoid(h @ weights["W"].T + weights["a"])


def free_energy(weights: Weights, v: Array) -> Array:
    """-log of the sum of exp(-E) over every h."""
    return -v @ weights["a"] - softplus(v @ weights["W"] + weights["b"]).sum(axis=1)


def gibbs_step(weights: Weights, v: Array, chances: Array) -> tuple[Array, Array]:
    """Sample h, then v, with a uniform draw for each unit. Returns v's probabilities and its sample."""
    hidden = len(weights["b"])
    p = down(weights, (chances[:, :hidden] < up(weights, v)).astype(v.dtype))
    return p, (chances[:, hidden:] < p).astype(v.dtype)


def reconstruction_error(weights: Weights, v: np.ndarray) -> float:
    """The mean squared error of a pixel, after going up and down by the probabilities."""
    return float(np.mean((down(weights, up(weights, v)) - v) ** 2))


def contrast(machine: Machine, v: np.ndarray, epochs: int, seed: int, snapshots: int = 1) -> Iterator[Snapshot]:
    """Each visible unit starts out as often on as it is in the data, so the weights are free to learn the rest."""
    share = v.mean(axis=0).clip(1e-3, 1 - 1e-3)
    start = machine.init(np.random.default_rng(seed)) | {"a": np.log(share / (1 - share))}
    examples = Examples(v, np.zeros(len(v)), disturb=machine.with_chances)
    recipe = Recipe(epochs, 0.1, 50, "momentum", l2=1e-3, anneal=True, seed=seed)
    return train(machine, _as_it_is, examples, recipe, snapshots, start)


def learn_features(hidden: int, steps: int, epochs: int, seed: int) -> Work[Features]:
    (training, test), found = load_digits(), Features([], [], [], {})
    for snapshot in contrast(Machine(784, hidden, steps), training.flat, epochs, seed, 24):
        weights = snapshot.weights
        tiles, error = weights["W"].T[:TILES].astype(np.float16), reconstruction_error(weights, test.flat)
        found = Features([*found.epochs, snapshot.epoch], [*found.tiles, tiles], [*found.errors, error], weights)
        yield Glimpse(snapshot.share, found)
    return found


def smoothness(tiles: np.ndarray) -> float:
    """The correlation between the weights of neighbouring pixels: 0 for noise, near 1 for strokes."""
    images = tiles.reshape(-1, 28, 28).astype(float)
    return float(np.corrcoef(images[:, :, 1:].ravel(), images[:, :, :-1].ravel())[0, 1])


def damaged(v: np.ndarray, share: float, seed: int) -> np.ndarray:
    """With this share of the pixels turned to their opposites."""
    return np.where(np.random.default_rng(seed).random(v.shape) < share, 1 - v, v)


def chain(weights: Weights, v: np.ndarray, steps: int, seed: int) -> np.ndarray:
    """The visible units' probabilities after each step of Gibbs sampling from `v`."""
    rng, seen = np.random.default_rng(seed), []
    for _ in range(steps):
        p, v = gibbs_step(weights, v, rng.random((len(v), sum(weights["W"].shape))))
        seen.append(p)
    return np.array(seen)


def _as_it_is(outputs: Array, _: Array) -> Array:
    return outputs
