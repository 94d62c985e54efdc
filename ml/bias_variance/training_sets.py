"""Many training sets from one source: a simulation whose truth is known, or resamples of a table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..plane import Plane
from ..regression import Examples

TRUTHS: dict[str, tuple[str, Callable[[np.ndarray], np.ndarray]]] = {
    "sine": ("sin 2πx", lambda x: np.sin(2 * np.pi * x)),
    "step": ("A step", lambda x: np.where(x > 0.5, 0.7, -0.7)),
    "peak": ("A narrow peak", lambda x: 1.8 * np.exp(-(((x - 0.5) / 0.1) ** 2)) - 0.6),
    "line": ("A straight line", lambda x: 2 * x - 1),
}
_GRID = 91


@dataclass(frozen=True)
class TrainingSets:
    x: np.ndarray  # set × row, each set sorted by x
    y: np.ndarray
    plane: Plane
    grid: np.ndarray  # where the fits are drawn
    test_x: np.ndarray
    test_y: np.ndarray  # set × test point
    unseen: np.ndarray  # set × test point: whether the set is without that point
    truth: np.ndarray | None = None  # at the test points, if it is known
    noise: float | None = None  # the variance of y about the truth


def simulate(
    truth: str = "sine", n: int = 20, sigma: float = 0.3, refits: int = 200, random_x: bool = False, seed: int = 0
) -> TrainingSets:
    """y = f(x) + Gaussian noise, for x from 0 to 1. Tests stop short of the ends, where any fit nearly extrapolates."""
    f, rng = TRUTHS[truth][1], np.random.default_rng(seed)
    grid = np.linspace(0.05, 0.95, _GRID)
    test_y = f(grid) + sigma * rng.standard_normal((refits, _GRID))
    x = np.sort(rng.uniform(size=(refits, n))) if random_x else np.tile(np.linspace(0, 1, n), (refits, 1))
    y = f(x) + sigma * rng.standard_normal(x.shape)
    plane = Plane("x", "y", (-0.02, 1.02), (-2, 2))
    return TrainingSets(x, y, plane, grid, grid, test_y, np.ones(test_y.shape, bool), f(grid), sigma**2)


def bootstrap(examples: Examples, refits: int = 200, seed: int = 0) -> TrainingSets:
    """Each set draws as many rows as there are, with replacement, and is tested on the rows that it missed."""
    x, y, n = examples.x, examples.y, len(examples.y)
    rows = np.random.default_rng(seed).integers(n, size=(refits, n))
    rows = np.take_along_axis(rows, np.argsort(x[rows], kind="stable"), axis=1)
    unseen = np.ones((refits, n), bool)
    np.put_along_axis(unseen, rows, False, axis=1)
    tested = np.flatnonzero(unseen.any(axis=0))
    grid = np.linspace(x.min(), x.max(), _GRID)
    test_y = np.tile(y[tested], (refits, 1))
    return TrainingSets(x[rows], y[rows], examples.plane, grid, x[tested], test_y, unseen[:, tested])
