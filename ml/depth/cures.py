"""A network far too large for its rows, and four cures: L1, L2, dropout and augmentation."""

from dataclasses import dataclass, replace

import numpy as np

from ..boundaries import Scene, set_scene
from ..data import load
from ..networks.dense import Dense
from ..networks.digits import load_digits, random_shifts
from ..networks.losses import accuracy, cross_entropy
from ..networks.playground import Design
from ..networks.training import Examples, Recipe, train
from ..plane import Plane
from ..progress import Work

HIDDEN, EPOCHS, DIGIT_EPOCHS = (32, 32), 400, 100


@dataclass(frozen=True)
class Augmented:
    epochs: np.ndarray
    accuracies: np.ndarray  # without and with augmentation x snapshots x training and test, all on unmoved digits
    examples: np.ndarray  # digits x versions; the first version is the original


def few_noisy_rows(seed: int) -> Scene:
    scene = set_scene(load("moons", {"size": 800, "noise": 0.35, "seed": seed}), share=0.9, seed=seed)
    return replace(scene, plane=Plane.around(scene.points[scene.train], "x1", "x2"))


def large_network(seed: int, l1: float = 0.0, l2: float = 0.0, dropout: float = 0.0) -> Design:
    return Design(HIDDEN, "relu", Recipe(EPOCHS, 0.005, 20, l1=l1, l2=l2, seed=seed), dropout)


def matrix_entries(weights: dict[str, np.ndarray]) -> np.ndarray:
    """The weights that the penalties act on."""
    return np.concatenate([array.ravel() for array in weights.values() if array.ndim > 1])


def augment(rows: int, most: int, seed: int) -> Work[Augmented]:
    """The same dense network on the same few digits: as they are, and moved by up to `most` pixels."""
    training, test = load_digits()
    training, network = training.first(rows), Dense((784, 64, 10), "relu")
    recipe, shifts = Recipe(DIGIT_EPOCHS, 0.005, 50, anneal=True, seed=seed), random_shifts(most)
    plain, moved = Examples(training.flat, training.labels), Examples(training.flat, training.labels, disturb=shifts)
    epochs, scores = [], []
    for pair in zip(*(train(network, cross_entropy, each, recipe, 25) for each in (plain, moved)), strict=True):
        epochs.append(pair[0].epoch)
        scores.append([[accuracy(network.apply(s.weights, d.flat), d.labels) for d in (training, test)] for s in pair])
        yield pair[0].share
    rng, originals = np.random.default_rng(seed), training.images[2:7]
    examples = np.stack([originals, *(shifts(originals, rng)[0] for _ in range(4))], axis=1)
    return Augmented(np.array(epochs), np.swapaxes(scores, 0, 1), examples)
