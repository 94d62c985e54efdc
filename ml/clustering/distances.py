"""The lecture's eight distances, as R's dist and amap::Dist define them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist, pdist
from scipy.stats import rankdata

from ..errors import DataError
from ..settings import Choice
from ..wording import listing


@dataclass(frozen=True)
class Distance:
    name: str
    formula: str
    metric: str  # SciPy's name for it, once the rows have been through `prepare`
    prepare: Callable[[np.ndarray], np.ndarray] = np.asarray


DISTANCES = {
    "euclidean": Distance("Euclidean", r"\sqrt{\textstyle\sum_j (x_j - y_j)^2}", "euclidean"),
    "maximum": Distance("Maximum", r"\max_j \lvert x_j - y_j \rvert", "chebyshev"),
    "manhattan": Distance("Manhattan", r"\textstyle\sum_j \lvert x_j - y_j \rvert", "cityblock"),
    "canberra": Distance(
        "Canberra", r"\sum_j \frac{\lvert x_j - y_j \rvert}{\lvert x_j \rvert + \lvert y_j \rvert}", "canberra"
    ),
    "binary": Distance(
        "Binary",
        r"\frac{\#\{\text{just one is non-zero}\}}{\#\{\text{either is non-zero}\}}",
        "jaccard",
        lambda X: X != 0,
    ),
    "pearson": Distance("Pearson (uncentred)", r"1 - \frac{x \cdot y}{\lVert x \rVert \, \lVert y \rVert}", "cosine"),
    "correlation": Distance("Correlation", r"1 - \operatorname{cor}(x, y)", "correlation"),
    "spearman": Distance(
        "Spearman",
        r"\textstyle\sum_j (\operatorname{rank} x_j - \operatorname{rank} y_j)^2",
        "sqeuclidean",
        lambda X: rankdata(X, axis=1),
    ),
}
DISTANCE = Choice("distance", "Distance", "euclidean", {key: entry.name for key, entry in DISTANCES.items()})


def pairwise(X: np.ndarray, distance: str) -> np.ndarray:
    """The distance between every two rows, condensed as SciPy's pdist does it."""
    require_defined(X, distance)
    if distance == "canberra" and (X == 0).any():
        return np.concatenate([distances_between(X[[row]], X[row + 1 :], distance)[0] for row in range(len(X) - 1)])
    return pdist(DISTANCES[distance].prepare(X), DISTANCES[distance].metric)


def distances_between(A: np.ndarray, B: np.ndarray, distance: str) -> np.ndarray:
    """From each row of A to each row of B."""
    entry = DISTANCES[distance]
    result = cdist(entry.prepare(A), entry.prepare(B), entry.metric)
    if distance == "canberra":  # R leaves out the 0/0 terms, and scales the sum up to make good the loss
        kept = A.shape[1] - (A == 0).astype(float) @ (B == 0).T
        result *= A.shape[1] / np.maximum(kept, 1)
    return result


def require_defined(X: np.ndarray, distance: str, names: Callable[[np.ndarray], list[str]] | None = None) -> None:
    """Refuse rows to which this distance does not apply. `names` turns their positions into names."""
    if distance not in DISTANCES:
        raise DataError(f"There is no distance “{distance}”. Choose from {listing(DISTANCES, 8)}.")
    if distance not in ("correlation", "pearson"):
        return
    flat, value = (np.ptp(X, axis=1) == 0, "the same value") if distance == "correlation" else (~X.any(axis=1), "zero")
    if len(rows := np.flatnonzero(flat)):
        culprits = listing(names(rows) if names else (f"row {row + 1}" for row in rows))
        raise DataError(
            f"The {DISTANCES[distance].name} distance is undefined for a row with {value} in every column: {culprits}. "
            "Choose another distance or rescaling."
        )
