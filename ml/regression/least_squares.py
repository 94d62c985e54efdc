"""The least-squares line, what it predicts, and two ways of scoring its errors."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..errors import DataError


def rmse(errors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.mean(errors**2, axis=-1))


def mae(errors: np.ndarray) -> np.ndarray:
    return np.mean(abs(errors), axis=-1)


def standardised(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def with_ones(X: np.ndarray) -> np.ndarray:
    """The design matrix: a column of ones, whose weight is the intercept, and then the features."""
    return np.column_stack([np.ones(len(X)), X])


def in_original_units(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Parameters fitted to `standardised(X)`, as they apply to X. The intercept comes first."""
    weights = theta[..., 1:] / X.std(axis=0)
    return np.concatenate([theta[..., :1] - (weights @ X.mean(axis=0))[..., None], weights], axis=-1)


def require_independent(X: np.ndarray) -> None:
    if not np.ptp(X, axis=0).all() or np.linalg.matrix_rank(standardised(X), rtol=1e-7) < X.shape[1]:
        raise DataError(
            "The fit is singular: a feature is constant or follows from the others, so many sets of weights fit "
            "equally well. Choose other features."
        )


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The intercept and weights with the least squared error. Standardising first makes the units harmless."""
    require_independent(X)
    return in_original_units(np.linalg.lstsq(with_ones(standardised(X)), y)[0], X)


@dataclass(frozen=True)
class Line:
    """Any line through the examples, fitted or not."""

    x: np.ndarray
    y: np.ndarray
    intercept: float
    slope: float

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self.intercept + self.slope * x

    @property
    def residuals(self) -> np.ndarray:
        return self.y - self(self.x)

    @property
    def rmse(self) -> float:
        return float(rmse(self.residuals))

    @property
    def r_squared(self) -> float:
        return float(1 - self.rmse**2 / self.y.var())

    def margin(self, x: np.ndarray) -> np.ndarray:
        """Half the 95% prediction interval of a least-squares line, if its errors are Gaussian and of one size."""
        n = len(self.x)
        leverage = (1 + (x - self.x.mean()) ** 2 / self.x.var()) / n
        return stdtrit(n - 2, 0.975) * self.rmse * np.sqrt(n / (n - 2) * (1 + leverage))

    def extrapolates(self, x: float) -> bool:
        return not self.x.min() <= x <= self.x.max()


def fit_line(x: np.ndarray, y: np.ndarray) -> Line:
    return Line(x, y, *least_squares(x[:, None], y))


@dataclass(frozen=True)
class Outliers:
    rows: np.ndarray
    shifts: np.ndarray  # what is added to the y of those rows, and for each shift:
    rmse: np.ndarray
    mae: np.ndarray


def outlier_sweep(line: Line, steps: int = 41) -> Outliers:
    """Push one y in thirty further and further from a line that stays put. The best-predicted rows are taken."""
    residuals = line.residuals
    rows = np.argsort(abs(residuals))[: max(1, len(residuals) // 30)]
    shifts = np.linspace(0, max(12 * line.rmse, line.y.std()), steps)
    is_outlier = np.isin(np.arange(len(residuals)), rows)
    scores = [(rmse(errors), mae(errors)) for errors in (residuals + shift * is_outlier for shift in shifts)]
    return Outliers(rows, shifts, *np.transpose(scores))
