"""How much of the unit cube its inscribed ball fills."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gamma
from scipy.stats import beta

MOST_DIMENSIONS = 25


@dataclass(frozen=True)
class Volumes:
    dimensions: np.ndarray
    exact: np.ndarray
    points: int
    hits: np.ndarray
    low: np.ndarray  # a 95% interval for the volume; with no hit, `high` is a 95% upper limit
    high: np.ndarray


def ball_volume(d: np.ndarray, radius: float = 0.5) -> np.ndarray:
    return np.pi ** (d / 2) * radius**d / gamma(d / 2 + 1)


def darts(d: int, points: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Random points in the cube about the origin, and whether each is in the ball."""
    places = np.random.default_rng([seed, d]).uniform(-0.5, 0.5, (points, d))
    return places, np.linalg.norm(places, axis=1) <= 0.5


def volumes(points: int, seed: int = 0) -> Volumes:
    """Monte Carlo in each dimension, with Clopper and Pearson's exact intervals."""
    dimensions = np.arange(1, MOST_DIMENSIONS + 1)
    hits = np.array([_hits(d, points, np.random.default_rng([seed, d])) for d in dimensions.tolist()])
    low = np.where(hits > 0, beta.ppf(0.025, np.maximum(hits, 1), points - hits + 1), 0)
    high = np.where(hits < points, beta.ppf(np.where(hits, 0.975, 0.95), hits + 1, np.maximum(points - hits, 1)), 1)
    return Volumes(dimensions, ball_volume(dimensions), points, hits, low, high)


def _hits(d: int, points: int, rng: np.random.Generator) -> int:
    """One coordinate at a time: a point that has left the ball cannot come back, so it needs no more."""
    squares = np.zeros(points)
    for _ in range(d):
        squares += rng.uniform(-0.5, 0.5, len(squares)) ** 2
        squares = squares[squares <= 0.25]
    return len(squares)
