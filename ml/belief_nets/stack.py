"""A deep belief network: machines stacked without labels, then every layer fine-tuned with a few."""

from dataclasses import dataclass

import numpy as np

from ..glimpse import Glimpse, watched
from ..networks.arrays import Weights
from ..networks.dense import Dense
from ..networks.digits import load_digits
from ..networks.losses import accuracy, cross_entropy
from ..networks.training import Examples, Recipe, epochs_for, last, train
from ..progress import Work
from .boltzmann import Machine, contrast, up

LABELS, SEEDS, STEPS, TILES = (20, 50, 200, 1000, 4000), 3, 400, 18
_EPOCHS = 15


@dataclass(frozen=True)
class Trial:
    """With one number of labels. The first axis of each array is the random start, then the pretrained one."""

    labels: int
    accuracies: np.ndarray  # for each seed, on the test digits
    tiles: np.ndarray  # some first-layer weights, after fine-tuning with the last seed
    moved: float  # how far that moved the pretrained first layer, as a share of its size


def network_of(layers: int) -> Dense:
    return Dense((784, *(128, 64, 64)[:layers], 10), "sigmoid")


def pretrain(network: Dense, v: np.ndarray, seed: int) -> Work[Weights]:
    """Each machine learns from the hidden units of the one below."""
    weights: Weights = {}
    for n, hidden in enumerate(network.hidden, start=1):
        for snapshot in contrast(Machine(v.shape[1], hidden), v, _EPOCHS, seed, _EPOCHS):
            yield (n - 1 + snapshot.share) / len(network.hidden)
        weights |= {f"W{n}": snapshot.weights["W"], f"b{n}": snapshot.weights["b"]}
        v = up(snapshot.weights, v)
    return weights


def compare_starts(layers: int, seed: int) -> Work[list[Trial]]:
    """Both starts get the same labelled digits, the same top layer and the same steps."""
    (training, test), network, trials = load_digits(), network_of(layers), list[Trial]()
    pretrained = yield from watched(pretrain(network, training.flat, seed), trials, 0, 0.3)
    for labels in LABELS:
        scores = np.empty((2, SEEDS))
        for repeat in range(SEEDS):
            yield Glimpse(0.3 + 0.7 * (len(trials) + repeat / SEEDS) / len(LABELS), trials)
            rows = (np.arange(labels) + (seed + repeat) * labels) % len(training.labels)
            examples, random = (
                Examples(training.flat[rows], training.labels[rows]),
                network.init(np.random.default_rng(seed + repeat)),
            )
            recipe = Recipe(epochs_for(STEPS, labels, 32), 0.01, 32, anneal=True, seed=seed + repeat)
            ends = [
                last(train(network, cross_entropy, examples, recipe, start=start)).weights
                for start in (random, random | pretrained)
            ]
            scores[:, repeat] = [accuracy(network.apply(weights, test.flat), test.labels) for weights in ends]
        moved = np.linalg.norm(ends[1]["W1"] - pretrained["W1"]) / np.linalg.norm(pretrained["W1"])
        trials = [*trials, Trial(labels, scores, np.array([end["W1"].T[:TILES] for end in ends]), float(moved))]
    return trials
