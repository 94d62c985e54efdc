"""What lets one formula run on NumPy's arrays and on jax's."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any  # NumPy's, or jax's while training
type Weights = dict[str, Array]


def library(x: Array) -> Any:
    """`numpy` or `jax.numpy`, whichever the array belongs to."""
    return x.__array_namespace__()


def random_matrix(rng: np.random.Generator, inputs: int, outputs: int, gain: float = 1.0) -> np.ndarray:
    """Each sum then has about `gain` times the spread of one of its inputs."""
    return rng.normal(0, gain / np.sqrt(inputs), (inputs, outputs))


def size_of(weights: Weights) -> int:
    return sum(array.size for array in weights.values())


def scan(step: Callable[[Any, Array], tuple[Any, Array]], state: Any, inputs: Array) -> Array:
    """`state, output = step(state, x)` for each x along the inputs' second axis, which is time. Returns the outputs."""
    if not isinstance(inputs, np.ndarray):
        from jax import lax  # whoever holds such an array has loaded jax, which would compile a plain loop unrolled

        return lax.scan(step, state, inputs.swapaxes(0, 1))[1].swapaxes(0, 1)
    outputs = []
    for x in inputs.swapaxes(0, 1):
        state, output = step(state, x)
        outputs.append(output)
    return np.stack(outputs, axis=1)
