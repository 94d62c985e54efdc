"""Principal components, as R's prcomp gives them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..data.matrix import as_matrix, rescale
from ..errors import DataError
from ..wording import listing


@dataclass(frozen=True)
class PrincipalComponents:
    variances: np.ndarray
    loadings: np.ndarray  # variable by component
    scores: np.ndarray  # row by component

    @property
    def shares(self) -> np.ndarray:
        return self.variances / (self.variances.sum() or 1)


def pca(X: ArrayLike, scale: bool = True) -> PrincipalComponents:
    """The directions of greatest variance. Variances divide by n - 1; each component's largest loading is positive."""
    X = as_matrix(X)
    if scale and (constant := np.ptp(X, axis=0) == 0).any():
        columns = listing(np.flatnonzero(constant) + 1)
        raise DataError(f"Column {columns} is constant, so it cannot be scaled. Leave it out, or do not scale.")
    centred = rescale(X, "z", []) if scale else X - X.mean(axis=0)
    # A tall table has the same singular values and directions as the small R of its QR factors.
    tall = len(X) > 2 * X.shape[1]
    _, singular, directions = np.linalg.svd(np.linalg.qr(centred, "r") if tall else centred, full_matrices=False)
    loadings = directions.T
    loadings *= np.sign(loadings[abs(loadings).argmax(axis=0), np.arange(len(singular))])
    return PrincipalComponents(singular**2 / (len(X) - 1), loadings, centred @ loadings)


def component_names(shares: np.ndarray) -> list[str]:
    return [f"PC{number} ({share:.0%} of the variance)" for number, share in enumerate(shares, 1)]
