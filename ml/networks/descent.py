"""Gradient steps, compiled by jax. `training` loads this module when it first needs it."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from .arrays import Array, Weights, library
from .losses import Loss
from .training import LARGEST_WEIGHT, Architecture, Recipe

MOMENTUM, ADAM_MEMORY, MOST_COMPILED = 0.9, 0.999, 32
_DIRECTIONS = {
    "sgd": optax.identity(),
    "momentum": optax.trace(MOMENTUM),
    "adam": optax.scale_by_adam(MOMENTUM, ADAM_MEMORY),
}
_compiled: dict[tuple[Any, ...], Callable[..., Any]] = {}
type Shapes = tuple[tuple[str, tuple[int, ...]], ...]


class Descent:
    """The weights, as one long vector, and what the optimiser remembers of them."""

    def __init__(self, architecture: Architecture, loss: Loss, recipe: Recipe, weights: Weights, at_once: int) -> None:
        self.shapes: Shapes = tuple((name, weights[name].shape) for name in sorted(weights))
        self.kind, self.at_once = (architecture, loss, recipe.optimiser, self.shapes), at_once
        vector = np.concatenate([weights[name].ravel() for name, _ in self.shapes], dtype=np.float32)
        memory = jax.eval_shape(_DIRECTIONS[recipe.optimiser].init, vector)
        self.state = vector, jax.tree.map(lambda like: np.zeros(like.shape, like.dtype), memory)
        is_matrix = np.concatenate([np.full(np.prod(shape), len(shape) > 1) for _, shape in self.shapes])
        self.penalties = np.outer([recipe.l1, recipe.l2], is_matrix).astype(np.float32)

    def weights(self) -> Weights:
        return _unpack(np.array(self.state[0]), self.shapes)

    def take(self, inputs: list[np.ndarray], y: np.ndarray, shares: np.ndarray, rates: np.ndarray) -> int:
        """A step for each rate. Returns how many were taken: fewer, if the weights would have blown up."""
        batches = [self._padded(part) for part in (rates, shares, y, *inputs)]
        run = _program(self.kind, tuple(part.shape for part in batches))
        for steps in range(len(rates), 0, -1):  # only a run that diverges goes round again
            state = run(self.state, batches, steps, self.penalties)
            if abs(np.asarray(state[0])).max() < LARGEST_WEIGHT:
                self.state = state
                return steps
        return 0

    def _padded(self, part: np.ndarray) -> np.ndarray:
        padded = np.zeros((self.at_once, *part.shape[1:]), np.float32)
        padded[: len(part)] = part
        return padded


def _program(kind: tuple[Any, ...], batch_shapes: tuple[Any, ...]) -> Callable[..., Any]:
    """Rates, penalties and data are arguments, so only a new shape is compiled."""
    if (key := (kind, batch_shapes)) not in _compiled:
        if len(_compiled) >= MOST_COMPILED:  # each holds megabytes
            _compiled.clear()
            jax.clear_caches()
        _compiled[key] = jax.jit(_steps(*kind))
    return _compiled[key]


def _steps(architecture: Architecture, loss: Loss, optimiser: str, shapes: Shapes) -> Callable[..., Any]:
    def mean_loss(vector: Array, shares: Array, y: Array, *inputs: Array) -> Array:
        return (shares * loss(architecture.apply(_unpack(vector, shapes), *inputs), y)).sum()

    def run(state: Any, batches: list[Array], steps: int, penalties: Array) -> Any:
        def step(n: Array, state: Any) -> Any:
            (vector, memory), (l1, l2), (rate, *batch) = state, penalties, (part[n] for part in batches)
            gradient = jax.grad(mean_loss)(vector, *batch) + l2 * vector
            direction, memory = _DIRECTIONS[optimiser].update(gradient, memory)
            vector = vector - rate * direction
            pull = rate * l1 * _reach(optimiser, memory)  # L1 pulls a weight towards zero, and stops there
            return vector - jnp.clip(vector, -pull, pull), memory

        return jax.lax.fori_loop(0, steps, step, state)

    return run


def _reach(optimiser: str, memory: Any) -> Array:
    """How far the optimiser moves a weight under a steady slope of 1. With it, all three seek the same minimum."""
    if optimiser == "adam":
        return 1 / (jnp.sqrt(memory.nu / (1 - ADAM_MEMORY**memory.count)) + 1e-8)
    return 1 / (1 - MOMENTUM) if optimiser == "momentum" else 1.0


def _unpack(vector: Array, shapes: Shapes) -> Weights:
    ends = np.cumsum([np.prod(shape) for _, shape in shapes])
    parts = library(vector).split(vector, ends[:-1])
    return {name: part.reshape(shape) for (name, shape), part in zip(shapes, parts, strict=True)}
