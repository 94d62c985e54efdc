"""Logistic regression with no penalty, as R's glm fits it, and the cut that turns its probability into a class."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ..evaluation import curve
from ..thresholds import matrices_at
from .examples import Examples
from .least_squares import in_original_units, require_independent, standardised, with_ones
from .polynomials import polynomial_fits

SEPARATED = "A boundary parts the two classes without overlap, so steeper is always better and no best fit exists."


def maximum_likelihood(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, bool]:
    """The intercept and weights by Newton's method, and whether they settled. With separable classes they never do."""
    require_independent(X)
    design, theta = with_ones(standardised(X)), np.zeros(X.shape[1] + 1)
    for _ in range(25):
        p = expit(design @ theta)
        hessian = design.T * (p * (1 - p)) @ design
        step = np.linalg.lstsq(hessian, design.T @ (p - y), rcond=1e-15)[0]
        theta -= step
        if abs(step).max() < 1e-9:
            return in_original_units(theta, X), True
    return in_original_units(theta, X), False


@dataclass(frozen=True)
class LogisticCurve:
    theta: np.ndarray
    probability: np.ndarray  # over the examples' grid
    squares: np.ndarray  # the same, from a least-squares cubic through the 0s and 1s
    shares: np.ndarray  # rows of (x, share of 1s) for groups of neighbouring rows
    cuts: np.ndarray  # and for each cut:
    boundaries: np.ndarray  # the x at which the probability reaches it
    matrices: np.ndarray
    notes: tuple[str, ...]


def logistic_curve(examples: Examples) -> LogisticCurve:
    x, y, grid = examples.x, examples.y, examples.grid
    theta, settled = maximum_likelihood(examples.X, y)
    cuts = np.arange(1, 100) / 100
    edges = np.quantile(x, np.linspace(0, 1, min(12, 1 + round(len(x) ** 0.5)))[1:-1])
    group = np.unique(np.searchsorted(edges, x), return_inverse=True)[1]
    return LogisticCurve(
        theta,
        expit(theta[0] + theta[1] * grid),
        polynomial_fits(x, y, grid, 3)[-1],
        np.column_stack([np.bincount(group, values) / np.bincount(group) for values in (x, y)]),
        cuts,
        np.clip((logit(cuts) - theta[0]) / (theta[1] or 1e-100), *examples.plane.x_range),
        matrices_at(curve(y == 1, expit(theta[0] + theta[1] * x)), cuts),
        () if settled else (f"{SEPARATED} The curve is where the search stopped.",),
    )
