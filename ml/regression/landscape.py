"""Hypothesis and cost. Every choice of the parameters θ is a point, and the cost is the height of a bowl over it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..errors import DataError
from ..plane import Plane
from .examples import Examples
from .least_squares import in_original_units, least_squares, standardised, with_ones
from .logistic import SEPARATED, maximum_likelihood

_RINGS, _RAYS = 8, 48


@dataclass(frozen=True)
class Problem:
    design: np.ndarray
    y: np.ndarray
    logistic: bool

    def hypothesis(self, z: np.ndarray) -> np.ndarray:
        """h, from the weighted sum z = θ · x."""
        return expit(z) if self.logistic else z

    def cost(self, theta: np.ndarray) -> np.ndarray:
        """Half the mean squared error, or the mean cross-entropy. Leading axes of θ hold separate models."""
        z = theta @ self.design.T
        return np.mean(np.logaddexp(0, z) - self.y * z if self.logistic else (z - self.y) ** 2 / 2, axis=-1)

    def gradient(self, theta: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The mean of (h - y) x over these rows: one formula serves both costs."""
        X = self.design[rows]
        return (self.hypothesis(X @ theta) - self.y[rows]) @ X / len(X)

    def curvature_root(self, theta: np.ndarray) -> np.ndarray:
        """A matrix A such that AᵀA is the Hessian, which itself would lose half the digits."""
        h = self.hypothesis(self.design @ theta)
        return self.design * np.sqrt((h * (1 - h) if self.logistic else np.ones(len(h))) / len(h))[:, None]


@dataclass(frozen=True)
class Landscape:
    """The cost over the last two parameters. With two features, that is a slice at the best intercept."""

    examples: Examples
    problem: Problem
    scaled: bool
    best: np.ndarray
    lowest: float
    steepest: float  # the Hessian's largest eigenvalue at the bottom
    plane: Plane
    levels: np.ndarray  # rising costs
    rings: np.ndarray  # level × point × 2: the contour of each

    def at(self, across: float, up: float) -> np.ndarray:
        """The parameters at a place on the plane, given as shares of its width and height."""
        low, high = np.transpose([self.plane.x_range, self.plane.y_range])
        return np.append(self.best[:-2], low + (high - low) * [across, up])

    def unscaled(self, theta: np.ndarray) -> np.ndarray:
        return in_original_units(theta, self.examples.X) if self.scaled else theta

    def predict(self, theta: np.ndarray, X: np.ndarray) -> np.ndarray:
        return self.problem.hypothesis(self.unscaled(theta) @ with_ones(X).T)


def landscape(examples: Examples, logistic: bool = False, scaled: bool = False) -> Landscape:
    X, y = standardised(examples.X) if scaled else examples.X, examples.y
    best, settled = maximum_likelihood(X, y) if logistic else (least_squares(X, y), True)
    if not settled:
        raise DataError(f"{SEPARATED} The cost has no bottom to descend to. Choose other features, or “How much”.")
    problem = Problem(with_ones(X), y, logistic)
    lowest, root = float(problem.cost(best)), problem.curvature_root(best)
    heights = np.linspace(0, np.sqrt(0.7 if logistic else y.var()), _RINGS + 1)[1:]
    rings = _contours(problem, best, root, heights)
    low, high = rings.min(axis=(0, 1)), rings.max(axis=(0, 1))
    x_names = [f"standardised {name}" if scaled else name for name in examples.x_names]
    names = [
        "θ₀, intercept at the mean" if scaled else "θ₀, intercept",
        *(f"θ{digit}, weight of {name}" for digit, name in zip("₁₂", x_names, strict=False)),
    ]
    if scaled:  # one unit on both axes, so that the bowl shows its true shape
        low, high = (low + high) / 2 + np.multiply.outer([-0.5, 0.5], [max(high - low)] * 2)
    plane = Plane.around(np.array([low, high]), names[-2], names[-1])
    steepest = float(np.linalg.norm(root, 2) ** 2)
    return Landscape(examples, problem, scaled, best, lowest, steepest, plane, lowest + heights**2, rings)


def _contours(problem: Problem, best: np.ndarray, root: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The cost is convex, so each ray from the bottom meets each contour once: where √(cost - lowest) is its height."""
    angles = np.linspace(0, 2 * np.pi, _RAYS + 1)
    # Along these rays a squared error rises as the square of the distance, so interpolating its root is exact.
    rays = np.linalg.solve(np.linalg.qr(root[:, -2:], "r"), np.sqrt(2) * np.array([np.cos(angles), np.sin(angles)])).T
    distances = heights[-1] * (np.append(0, np.geomspace(0.1, 30, 40)) if problem.logistic else np.array([0, 1.0]))
    lowest, rings = problem.cost(best), []
    for ray in rays:
        costs = problem.cost(best + np.outer(distances, np.append(np.zeros(len(best) - 2), ray)))
        rings.append(best[-2:] + np.outer(np.interp(heights, np.sqrt(abs(costs - lowest)), distances), ray))
    return np.stack(rings, axis=1)
