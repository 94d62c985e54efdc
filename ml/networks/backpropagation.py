"""The chain rule by hand. Training leaves this to jax; here it is spelt out, so that its numbers can be shown."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .activations import slope
from .arrays import Weights
from .dense import Dense
from .losses import cross_entropy, probabilities


@dataclass(frozen=True)
class Pass:
    values: list[np.ndarray]  # of each layer, from the inputs to the outputs
    blames: list[np.ndarray]  # the slope of a row's loss in each unit's sum, from the first hidden layer on
    gradients: Weights  # of the mean loss, for the matrices and the biases


def backpropagate(network: Dense, weights: Weights, x: np.ndarray, y: np.ndarray) -> Pass:
    """For the cross-entropy of classes `y`, whose slope in the outputs is just p - y."""
    values, gradients = network.layers(weights, x), {}
    p = probabilities(values[-1])
    blames = [(p - np.eye(p.shape[1])[y])[:, -network.sizes[-1] :]]
    for n in range(len(network.sizes) - 1, 0, -1):
        gradients[f"W{n}"], gradients[f"b{n}"] = values[n - 1].T @ blames[0] / len(x), blames[0].mean(axis=0)
        if n > 1:
            sums = values[n - 2] @ weights[f"W{n - 1}"] + weights[f"b{n - 1}"]
            blames.insert(0, blames[0] @ weights[f"W{n}"].T * slope(network.activation, sums, weights.get(f"a{n - 1}")))
    return Pass(values, blames, gradients)


@dataclass(frozen=True)
class Step:
    """One step of gradient descent on one row."""

    weights: Weights
    found: Pass
    updated: Weights
    outputs: tuple[float, float]  # p(class 1), before and after
    losses: tuple[float, float]
    disagreement: float  # the largest, between a gradient and its finite difference


def one_step(x: tuple[float, float], y: int, activation: str, rate: float, seed: int) -> Step:
    """For a 2-2-1 network whose weights are short enough to follow by hand."""
    network, rng, row, label = Dense((2, 2, 1), activation), np.random.default_rng(seed), np.array([x]), np.array([y])
    like = network.init(rng)
    weights = {name: rng.choice([-1, 1], w.shape) * rng.integers(2, 10, w.shape) / 10 for name, w in like.items()}
    found = backpropagate(network, weights, row, label)
    updated = {name: w - rate * found.gradients[name] for name, w in weights.items()}
    numerical = finite_differences(lambda w: cross_entropy(network.apply(w, row), label).mean(), weights)
    outputs = np.vstack([network.apply(w, row) for w in (weights, updated)])
    disagreement = max(float(abs(numerical[name] - found.gradients[name]).max()) for name in weights)
    (p, new_p), (loss, new_loss) = probabilities(outputs)[:, 1], cross_entropy(outputs, label)
    return Step(weights, found, updated, (p, new_p), (loss, new_loss), disagreement)


def finite_differences(loss: Callable[[Weights], float], weights: Weights, nudge: float = 1e-6) -> Weights:
    """Gradients the slow way: move each weight a little each way, and see what the loss does."""
    gradients = {name: np.zeros(array.shape) for name, array in weights.items()}
    for name, array in weights.items():
        for place in np.ndindex(array.shape):
            shift = np.zeros(array.shape)
            shift[place] = nudge
            above, below = (loss(weights | {name: array + sign * shift}) for sign in (1, -1))
            gradients[name][place] = (above - below) / (2 * nudge)
    return gradients
