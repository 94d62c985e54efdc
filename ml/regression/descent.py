"""Gradient descent, with its whole history."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from .landscape import Landscape

METHODS = {"batch": "Batch", "stochastic": "Stochastic", "mini-batch": "Mini-batch", "momentum": "Momentum"}
type Verdict = Literal["converged", "crawling", "jittering", "overshooting", "diverged"]
_BLOWN_UP = 1e6  # times the height of the drawn bowl
_ARRIVED = 1e-5  # of that height


@dataclass(frozen=True)
class Descent:
    thetas: np.ndarray  # the start, and the parameters after each step
    costs: np.ndarray  # on all rows
    limit: float  # the rate above which steps on all the rows lead away from the bottom
    safe_rate: float  # the rate below which no batch of this run leads away from its own bottom
    arrival: int | None  # the step from which it stays at the bottom
    verdict: Verdict


def descend(
    land: Landscape,
    start: np.ndarray,
    rate: float,
    method: str = "batch",
    steps: int = 100,
    batch: int = 8,
    momentum: float = 0.8,
    seed: int = 0,
) -> Descent:
    """θ ← θ + v, where v ← βv - α∇J. β is 0 except with momentum. If it blows up, it ends at its last sane step."""
    problem, height = land.problem, land.levels[-1] - land.lowest
    size = {"stochastic": 1, "mini-batch": batch}.get(method, len(problem.y))
    beta = momentum if method == "momentum" else 0.0

    theta, velocity = start, np.zeros_like(start)
    thetas, costs = [theta], [problem.cost(theta)]
    batches = list(islice(_batches(len(problem.y), size, seed), steps))
    for rows in batches:
        velocity = beta * velocity - rate * problem.gradient(theta, rows)
        theta = theta + velocity
        with np.errstate(over="ignore"):
            cost = problem.cost(theta)
        if not cost - land.lowest < _BLOWN_UP * max(height, costs[0]):
            break
        thetas.append(theta)
        costs.append(cost)

    excess, limit = np.array(costs) - land.lowest, 2 * (1 + beta) / land.steepest
    safe_rate = limit if size >= len(problem.y) else 2 / _compute_max_curvature(land, batches)
    is_unstable = rate > limit or (rate > safe_rate and excess[-1] > height)
    away = np.flatnonzero(excess > _ARRIVED * height)
    arrival = int(away.max(initial=-1)) + 1
    is_gaining = excess[-1] <= excess[: -(steps // 10 + 1)].min(initial=np.inf)
    verdict: Verdict
    if len(costs) <= steps or (is_unstable and excess[-1] > excess[0] and not problem.logistic):
        verdict = "diverged"
    elif size < len(problem.y):
        verdict = "crawling" if is_gaining and excess[-1] > 0.02 * height else "jittering"
    elif arrival <= steps:
        verdict = "converged"
    else:  # steps that overshoot keep turning back
        moves = np.diff(thetas[steps // 2 :], axis=0)
        turns_back = (np.sum(moves[1:] * moves[:-1], axis=1) < 0).mean() > 0.5
        verdict = "overshooting" if turns_back or not is_gaining else "crawling"
    return Descent(
        np.array(thetas), np.array(costs), limit, safe_rate, arrival if verdict == "converged" else None, verdict
    )


def _compute_max_curvature(land: Landscape, batches: list[np.ndarray | slice]) -> float:
    """Return the largest Hessian eigenvalue of any of `batches`. A few rows can be far steeper than all of them."""
    root = land.problem.curvature_root(land.best)
    return float(max(np.linalg.norm(root[rows], 2) ** 2 * len(root) / len(root[rows]) for rows in batches))


def _batches(rows: int, size: int, seed: int) -> Iterator[np.ndarray | slice]:
    """Epoch after epoch, each a new shuffle that uses every row once."""
    rng = np.random.default_rng(seed)
    while True:
        yield from [slice(None)] if size >= rows else np.split(rng.permutation(rows), range(size, rows, size))
