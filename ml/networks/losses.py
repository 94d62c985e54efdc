"""How wrong a network's outputs are: one number for each example."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from .activations import sigmoid, softplus
from .arrays import Array, library

type Loss = Callable[[Array, Array], Array]


def squared_error(outputs: Array, y: Array) -> Array:
    """Halved, so that its slope is just the error."""
    return (outputs[..., 0] - y) ** 2 / 2


def cross_entropy(outputs: Array, y: Array) -> Array:
    """-log p(the true class). A single output is the log odds of class 1; several go through a softmax."""
    xp, classes = library(outputs), outputs.shape[-1]
    if classes == 1:
        return softplus(outputs[..., 0]) - y * outputs[..., 0]
    outputs = outputs - outputs.max(axis=-1, keepdims=True)
    return xp.log(xp.exp(outputs).sum(axis=-1)) - (outputs * (y[..., None] == xp.arange(classes))).sum(axis=-1)


def probabilities(outputs: np.ndarray) -> np.ndarray:
    """A column for each class."""
    return sigmoid(outputs * [-1, 1]) if outputs.shape[-1] == 1 else softmax(outputs, axis=-1)


def outputs_for(classes: int) -> int:
    """One output does for two classes, and for a number (no classes)."""
    return classes if classes > 2 else 1


def accuracy(outputs: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean(probabilities(outputs).argmax(axis=-1) == y))
