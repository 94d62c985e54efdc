"""The functions that bend a unit's weighted sum, and their slopes."""

import numpy as np

from .arrays import Array, library

NAMES = {"linear": "Linear", "sigmoid": "Sigmoid", "tanh": "tanh", "relu": "ReLU", "prelu": "PReLU"}
FIRST_SLOPE = 0.25  # PReLU's slope below zero, before it has learnt one


def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(-z)), in a form that cannot overflow."""
    return 0.5 + 0.5 * library(z).tanh(z / 2)


def softplus(z: Array) -> Array:
    """log(1 + exp(z))."""
    return library(z).logaddexp(0.0, z)


def activate(name: str, z: Array, below: Array = FIRST_SLOPE) -> Array:
    """`below` is PReLU's slope for negative sums."""
    match name:
        case "linear":
            return z
        case "sigmoid":
            return sigmoid(z)
        case "tanh":
            return library(z).tanh(z)
        case "relu":
            return z * (z > 0)
        case "prelu":
            return library(z).where(z > 0, z, below * z)
    raise ValueError(f"There is no activation {name!r}. Choose from {', '.join(NAMES)}.")


def slope(name: str, z: np.ndarray, below: Array = FIRST_SLOPE) -> np.ndarray:
    h = activate(name, z, below)
    match name:
        case "sigmoid":
            return h * (1 - h)
        case "tanh":
            return 1 - h**2
    return np.where(z > 0, 1.0, {"linear": 1.0, "relu": 0.0, "prelu": below}[name])
