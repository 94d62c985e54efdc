"""Expected squared error = bias² + variance + noise."""

from dataclasses import dataclass

import numpy as np

from .families import Family, distinct_values
from .training_sets import TrainingSets

CURVES_DRAWN = 20
_STRETCHES = 12


@dataclass(frozen=True)
class Decomposition:
    """Without a known truth, `bias` is measured from the observed y, and so includes the noise."""

    sets: TrainingSets
    family: Family
    complexities: np.ndarray  # and for each of them:
    curves: np.ndarray  # the first few fits over the grid
    average: np.ndarray  # of all the fits
    bias: np.ndarray  # squared, at each test point
    variance: np.ndarray  # at each test point
    measured: np.ndarray  # the mean squared error on unseen y, found without the formula

    def terms(self) -> dict[str, np.ndarray]:
        """The parts of the error at each complexity, averaged over x."""
        return {name: term.mean(axis=1) for name, term in self._parts().items()}

    def along_x(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Places, and the parts there (complexity × place). A table's rows are pooled in stretches of x."""
        x = self.sets.test_x
        if self.sets.truth is not None:
            return x, self._parts()
        stretch = np.searchsorted(np.quantile(x, np.linspace(0, 1, _STRETCHES + 1)[1:-1]), x)
        members = stretch[:, None] == np.unique(stretch)
        pool = members / members.sum(axis=0)
        return x @ pool, {name: term @ pool for name, term in self._parts().items()}

    @property
    def total(self) -> np.ndarray:
        return np.sum(list(self.terms().values()), axis=0)

    @property
    def best(self) -> int:
        return int(self.total.argmin())

    @property
    def threshold(self) -> int:
        """The number of parameters at which a fit can pass through every training point."""
        return distinct_values(self.sets.x)

    def _parts(self) -> dict[str, np.ndarray]:
        if self.sets.noise is None:
            return {"bias² + noise": self.bias, "variance": self.variance}
        return {"noise": np.full_like(self.bias, self.sets.noise), "bias²": self.bias, "variance": self.variance}


def decompose(sets: TrainingSets, family: Family, *options: float) -> Decomposition:
    """At each test point, only the fits that have not seen it count."""
    places = sets.grid if sets.truth is not None else np.append(sets.grid, sets.test_x)
    complexities, fits = family.fit(sets.x, sets.y, places, *options)
    drawn, tested = fits[..., : len(sets.grid)], fits[..., -len(sets.test_x) :]
    weights = sets.unseen / sets.unseen.sum(axis=0)

    def expected(values: np.ndarray) -> np.ndarray:
        return np.einsum("sp,scp->cp", weights, values)

    centre = expected(tested)
    bias = (centre - (sets.test_y[0] if sets.truth is None else sets.truth)) ** 2
    variance = expected((tested - centre) ** 2)
    measured = expected((tested - sets.test_y[:, None]) ** 2).mean(axis=1)
    curves = drawn[:CURVES_DRAWN].swapaxes(0, 1).copy()
    return Decomposition(sets, family, complexities, curves, drawn.mean(axis=0), bias, variance, measured)
