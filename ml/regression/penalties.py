"""Ridge and lasso: minimise the risk R = mean squared error + C(w). The intercept is never penalised."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import lars_path

from .examples import Examples

PENALTIES = {"none": "No penalty", "ridge": "Ridge", "lasso": "Lasso"}


def powers(x: np.ndarray, at: np.ndarray, degree: int) -> tuple[np.ndarray, np.ndarray]:
    """The powers of x and of `at`, centred on x. Each has a spread of 1 over `at`, so one penalty suits them all."""
    scaled = ((2 * values - at.min() - at.max()) / np.ptp(at) for values in (x, at))
    trained, asked = (np.polynomial.polynomial.polyvander(z, degree)[..., 1:] for z in scaled)
    centre, spread = trained.mean(axis=-2, keepdims=True), asked.std(axis=0)
    return (trained - centre) / spread, (asked - centre) / spread


def ridge(Z: np.ndarray, y: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """The weights for C = λ Σ w², a row for each λ. At λ = 0, the smallest weights among the best fits."""
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    s = s[..., None, :]
    gain = s / np.where(s > 1e-12 * s[..., :1], s**2 + Z.shape[-2] * strengths[:, None], np.inf)
    return (y[..., None, :] @ U * gain) @ Vt


def lasso(Z: np.ndarray, y: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """The weights for C = λ Σ |w|, a row for each λ. The path is straight between the corners that LARS finds."""
    unit = strengths.min() / 2  # scikit-learn halves the squared error, and its tolerances are absolute
    corners, _, weights = lars_path(Z, y / unit, method="lasso", alpha_min=1)
    return unit * np.column_stack([np.interp(strengths / 2 / unit, corners[::-1], path[::-1]) for path in weights])


@dataclass(frozen=True)
class PenaltyPath:
    strengths: np.ndarray  # rising, and for each:
    weights: np.ndarray
    curves: np.ndarray
    error: np.ndarray
    penalty: np.ndarray

    @property
    def risk(self) -> np.ndarray:
        return self.error + self.penalty


def penalty_path(examples: Examples, kind: str, degree: int) -> PenaltyPath:
    Z, asked = powers(examples.x, examples.grid, degree)
    y = examples.y - examples.y.mean()
    if kind == "ridge":
        strengths = np.logspace(-8, 2, 51)
        weights = ridge(Z, y, strengths)
        size = np.sum(weights**2, axis=1)
    else:
        emptying = max(2 * abs(y @ Z).max() / len(y), 1e-6 * y.std())  # the least λ that leaves no weight
        strengths = emptying * np.logspace(-4.9, 0.1, 51)
        weights = lasso(Z, y, strengths)
        size = np.sum(abs(weights), axis=1)
    error = np.array([np.mean((y - Z @ w) ** 2) for w in weights])
    return PenaltyPath(strengths, weights, examples.y.mean() + weights @ asked.T, error, strengths * size)
