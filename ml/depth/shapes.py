"""Deep against wide, with the same number of parameters."""

from dataclasses import dataclass

import numpy as np

from ..boundaries.shading import class_shades
from ..networks.arrays import Weights
from ..networks.dense import Dense
from ..networks.losses import accuracy, cross_entropy, probabilities
from ..networks.training import Examples, Recipe, epochs_for, last, train
from ..plane import Plane
from ..progress import Work

PATTERNS = {"spiral": "Spiral", "rings": "Rings", "chessboard": "Chessboard"}
SIZES, SEEDS, TEST_ROWS, STEPS = (30, 100, 300, 1000, 3000), 5, 2000, 4000
PLANE = Plane("x₁", "x₂", (-2, 2), (-2, 2))
_SIDE = 100


@dataclass(frozen=True)
class Contest:
    networks: tuple[Dense, Dense]  # the wide one, then the deep one
    accuracies: np.ndarray  # networks x SIZES x SEEDS, on new points
    pictures: np.ndarray  # networks x SIZES: the regions, for the first seed
    x: np.ndarray  # the first seed's training rows
    y: np.ndarray


def label(pattern: str, x: np.ndarray) -> np.ndarray:
    radius, angle = np.hypot(*x.T), np.arctan2(*x.T)
    bands = {"spiral": (5 * radius + angle) // np.pi, "rings": radius // 0.5, "chessboard": np.floor(x).sum(axis=1)}
    return bands[pattern].astype(int) % 2


def rivals(depth: int, width: int) -> tuple[Dense, Dense]:
    """One hidden layer of H units has 4 H + 1 parameters, so it can match the deep network to within 2."""
    deep = Dense((2, *[width] * depth, 1), "relu")
    return Dense((2, round((deep.parameters - 1) / 4), 1), "relu"), deep


def contest(pattern: str, depth: int, width: int, seed: int) -> Work[Contest]:
    """Both get the same rows, the same recipe and the same number of steps."""
    networks, rng = rivals(depth, width), np.random.default_rng(seed)
    samples, test = rng.uniform(-2, 2, (SEEDS, max(SIZES), 2)), rng.uniform(-2, 2, (TEST_ROWS, 2))
    accuracies, pictures = np.empty((2, len(SIZES), SEEDS)), np.empty((2, len(SIZES), _SIDE, _SIDE), np.uint8)
    for done, (rival, size, repeat) in enumerate(np.ndindex(accuracies.shape)):
        yield done / accuracies.size
        network, x = networks[rival], samples[repeat, : SIZES[size]]
        recipe = Recipe(epochs_for(STEPS, len(x), 32), 0.01, 32, anneal=True, seed=seed + repeat)
        start = _spread_out(network, np.random.default_rng(recipe.seed))
        weights = last(train(network, cross_entropy, Examples(x, label(pattern, x)), recipe, start=start)).weights
        accuracies[rival, size, repeat] = accuracy(network.apply(weights, test), label(pattern, test))
        if not repeat:
            scores = probabilities(network.apply(weights, PLANE.mesh(_SIDE)))
            pictures[rival, size] = class_shades(scores.T).reshape(_SIDE, _SIDE)
    return Contest(networks, accuracies, pictures, samples[0], label(pattern, samples[0]))


def _spread_out(network: Dense, rng: np.random.Generator) -> Weights:
    """With zero biases every first-layer edge would start through the origin, which handicaps the wide network."""
    weights = network.init(rng)
    return weights | {"b1": -(rng.uniform(-2, 2, weights["W1"].shape) * weights["W1"]).sum(axis=0)}
