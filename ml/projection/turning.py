"""The first principal component of two columns, found by trying every direction."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, feature_matrix
from ..data.dataset import sample_rows
from ..errors import DataError
from .principal_components import pca

POINTS_DRAWN = 150
_ANGLES = 60


@dataclass(frozen=True)
class Turning:
    points: np.ndarray  # those drawn, about the mean of all
    angles: np.ndarray  # in degrees, over half a turn; one of them is exactly the first component's
    variances: np.ndarray
    total: float
    notes: tuple[str, ...]

    @property
    def best(self) -> int:
        return int(self.variances.argmax())

    def direction(self, step: int) -> np.ndarray:
        return _directions(self.angles[[step]])[0]

    def feet(self, step: int) -> np.ndarray:
        """Each point, rebuilt from its one coordinate along the axis."""
        return np.outer(self.points @ self.direction(step), self.direction(step))


def turn_axis(data: Dataset, rescaling: str, seed: int = 0) -> Turning:
    """For a table of two numeric features."""
    matrix, (x, y) = feature_matrix(data, rescaling), data.features
    if len(matrix.columns) < 2 or not np.ptp(matrix.values, axis=0).all():
        raise DataError(f"“{x}” or “{y}” is constant or empty, so there is no axis to turn. Choose other columns.")
    X, rows, notes = matrix.values, sample_rows(len(data), POINTS_DRAWN, seed), list(matrix.notes)
    if len(rows) < len(X):
        notes.append(f"The variance is of all {len(X):,} rows, of which a random {len(rows)} are drawn.")
    across, up = pca(X, scale=False).loadings[:, 0]
    spacing, covariance = 180 / _ANGLES, np.cov(X.T)
    angles = np.degrees(np.arctan2(up, across)) % spacing + spacing * np.arange(_ANGLES)
    variances = np.einsum("ai,ij,aj->a", _directions(angles), covariance, _directions(angles))
    return Turning(X[rows] - X.mean(axis=0), angles, variances, float(np.trace(covariance)), tuple(notes))


def related_pair(data: Dataset) -> tuple[str, str]:
    """The first numeric feature, and the one among the next few that goes most closely with it."""
    first, *others = data.numeric_features[:30]
    rows = data.frame[[first, *others]].iloc[:2000]
    return first, str(rows.corr()[first].abs().fillna(0)[others].idxmax())


def require_two_numbers(data: Dataset) -> None:
    if len(data.numeric_features) < 2:
        raise DataError(f"“{data.name}” has fewer than two numeric features, so there is no plane to turn an axis in.")


def _directions(degrees: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
