"""A change of unit and origin for columns whose values floating-point code would mistake for constants.

scikit-learn's trees round to 32 bits and ignore differences under 1e-7, and its scaler ignores a spread that is tiny
beside the mean. Columns of ordinary magnitude are left exactly as they are.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import validate_data

_MIN_SPREAD, _MAX_SPREAD = 1e-4, 1e12
_MAX_RELATIVE_OFFSET = 1e4
_MAX_SAMPLE_ROWS = 200


class UnitNormaliser(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Compute (x - offset_) / unit_, where the offset is a round number and the unit a power of ten."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self.offset_, self.unit_ = find_units(validate_data(self, X, dtype=float))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        return (np.asarray(X, float) - self.offset_) / self.unit_

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        return np.asarray(X, float) * self.unit_ + self.offset_


def find_units(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the offset and the unit of each column of X, which are 0 and 1 for an ordinary one. X may hold NaN."""
    sample = X[:: 1 + len(X) // _MAX_SAMPLE_ROWS]
    centres = _compute_medians(sample)
    deviations = abs(sample - centres)
    spreads = _compute_medians(np.where(deviations > 0, deviations, np.nan))
    is_sparse = np.isnan(spreads)
    spreads[is_sparse] = np.fmax.reduce(X[:, is_sparse]) - np.fmin.reduce(X[:, is_sparse])
    spreads = np.where(np.isfinite(spreads) & (spreads > 0), spreads, np.fmax(np.nan_to_num(abs(centres)), 1))
    magnitudes = 10.0 ** np.floor(np.log10(spreads))
    offsets = np.where(
        abs(centres) > _MAX_RELATIVE_OFFSET * spreads, np.round(centres / magnitudes, -2) * magnitudes, 0
    )
    return offsets, np.where((spreads < _MIN_SPREAD) | (spreads > _MAX_SPREAD), magnitudes, 1)


def has_extreme_units(X: np.ndarray) -> bool:
    offsets, units = find_units(X.reshape(len(X), -1))
    return bool(offsets.any() or (units != 1).any())


def find_target_unit(y: np.ndarray) -> tuple[float, float]:
    """Return the offset and the unit of a numeric target; for classes, which are integers, 0 and 1."""
    if y.dtype.kind != "f":
        return 0, 1
    [offset], [unit] = find_units(y[:, None])
    return float(offset), float(unit)


def normalise_target(y: np.ndarray) -> np.ndarray:
    offset, unit = find_target_unit(y)
    return y if (offset, unit) == (0, 1) else (y - offset) / unit


def _compute_medians(X: np.ndarray) -> np.ndarray:
    """Return the lower median of each column, ignoring NaN. This is far faster than np.nanmedian on a wide array."""
    return np.sort(X, axis=0)[((~np.isnan(X)).sum(axis=0) - 1) // 2, np.arange(X.shape[1])]
