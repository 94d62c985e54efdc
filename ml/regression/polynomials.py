"""Least-squares polynomials of every degree at once.

Raw powers of x are so alike that solvers lose them. As in R's `poly`, the fits use polynomials that are orthonormal
over the training points. Each coefficient is then one dot product, and raising the degree adds a term and changes none.
"""

from dataclasses import dataclass

import numpy as np

from .examples import Examples
from .least_squares import rmse


def orthonormal_polynomials(x: np.ndarray, at: np.ndarray, degree: int) -> tuple[np.ndarray, np.ndarray]:
    """Their values at x and at `at`, a row for each degree from 0. Leading axes of x hold separate training sets.

    A degree that x has too few distinct values for gets a row of zeros, so the fit stays at the last one possible.
    """
    n = x.shape[-1]
    z = np.concatenate([x, np.broadcast_to(at, (*x.shape[:-1], len(at)))], axis=-1) - x.mean(axis=-1, keepdims=True)
    z = (z / (np.ptp(x) or 1))[..., None, :]
    basis = np.full((*x.shape[:-1], degree + 1, z.shape[-1]), n**-0.5)
    for d in range(1, degree + 1):
        lower, new = basis[..., :d, :], z * basis[..., d - 1 : d, :]
        for _ in range(2):  # Gram-Schmidt; the second pass removes the rounding error of the first
            new -= new[..., :n] @ lower[..., :n].mT @ lower
        length = np.linalg.norm(new[..., :n], axis=-1, keepdims=True)
        basis[..., d : d + 1, :] = new / np.where(length > 1e-10, length, np.inf)
    return basis[..., :n], basis[..., n:]


def polynomial_fits(x: np.ndarray, y: np.ndarray, at: np.ndarray, degree: int) -> np.ndarray:
    """The predictions at `at`, a row for each degree from 1."""
    trained, asked = orthonormal_polynomials(x, at, degree)
    return np.cumsum(trained @ y[..., None] * asked, axis=-2)[..., 1:, :]


def highest_degree(x: np.ndarray, wanted: int) -> int:
    """A polynomial of degree d needs d + 1 distinct values of x."""
    return min(wanted, len(np.unique(x)) - 1)


@dataclass(frozen=True)
class Polynomials:
    degrees: np.ndarray
    curves: np.ndarray  # over the examples' grid
    training: np.ndarray  # RMSE
    left_out: np.ndarray  # RMSE of leave-one-out; NaN where the fit without some row is singular
    notes: tuple[str, ...]


def fit_polynomials(examples: Examples, most: int = 12) -> Polynomials:
    x, y, degree = examples.x, examples.y, highest_degree(examples.x, most)
    trained, asked = orthonormal_polynomials(x, examples.grid, degree)
    coefficients = trained @ y[:, None]
    residuals = y - np.cumsum(coefficients * trained, axis=0)[1:]
    # Leaving a row out divides its residual by 1 - its leverage, so nothing need be refitted.
    freedom = 1 - np.cumsum(trained**2, axis=0)[1:]
    left_out = rmse(residuals / np.where(freedom > 1e-12, freedom, np.nan))
    limit = f"Stops at degree {degree}: with {degree + 1} distinct values of x, a higher one is singular."
    curves = np.cumsum(coefficients * asked, axis=0)[1:]
    return Polynomials(np.arange(1, degree + 1), curves, rmse(residuals), left_out, (limit,) * (degree < most))
