"""A kernel is a dot product in some larger space, computed without going there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC

from ..settings import scale

STRENGTHS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
GAMMAS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
C = scale("c", "C (cost of a mistake)", 1.0, STRENGTHS, help="A large C narrows the margin to fit more rows.")
GAMMA = scale(
    "gamma",
    "Gamma × features",
    1.0,
    GAMMAS,
    help="A large gamma gives each row a short reach. It is divided by the number of features, so 1 suits any table.",
)
MOST_ITERATIONS = 1_000_000  # ends a hopeless fit with a large C


@dataclass(frozen=True)
class Kernel:
    name: str
    formula: str
    of: Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray]  # a·b, a·a, b·b and gamma


KERNELS = {
    "linear": Kernel("Linear", r"a \cdot b", lambda ab, aa, bb, gamma: ab),
    "lift": Kernel("Lifted", r"a \cdot b + \lVert a \rVert^2 \lVert b \rVert^2", lambda ab, aa, bb, _: ab + aa * bb),
    "poly": Kernel("Cubic", r"(1 + \gamma\, a \cdot b)^3", lambda ab, aa, bb, gamma: (t := 1 + gamma * ab) * t * t),
    "rbf": Kernel(
        "Radial (RBF)",
        r"e^{-\gamma \lVert a - b \rVert^2}",
        lambda ab, aa, bb, gamma: np.exp(-gamma * np.maximum(aa + bb - 2 * ab, 0)),
    ),
}


@dataclass(frozen=True)
class Machine:
    kernel: str = "rbf"
    c: float = C.default
    gamma: float = GAMMA.default  # times the number of columns

    def gram(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """The kernel between each row of A and each row of B."""
        return self.from_products(A @ B.T, (A**2).sum(axis=1)[:, None], (B**2).sum(axis=1), A.shape[1])

    def from_products(self, ab: np.ndarray, aa: np.ndarray, bb: np.ndarray, columns: int) -> np.ndarray:
        return KERNELS[self.kernel].of(ab, aa, bb, self.gamma / columns)

    def solve(self, gram: np.ndarray, y: np.ndarray, tolerance: float = 1e-3) -> SVC:
        return SVC(C=self.c, kernel="precomputed", tol=tolerance, max_iter=MOST_ITERATIONS).fit(gram, y)
