"""Three structures that describe the same examples: a tree's steps, a network's curve and a line."""

from dataclasses import dataclass

import numpy as np

from ..errors import DataError
from ..evaluation import Split, holdout
from ..models import MODELS
from .examples import Examples
from .least_squares import rmse


@dataclass(frozen=True)
class Structure:
    name: str
    curve: np.ndarray  # over the examples' grid
    training: float  # RMSE
    test: float


def three_structures(
    examples: Examples, depth: int, units: int, share: float, seed: int
) -> tuple[Split, list[Structure]]:
    split = holdout(examples.data, share, seed)
    x, y = examples.x[split.train], examples.y[split.train]
    if not (np.ptp(x) and np.ptp(y)):
        raise DataError("The training rows do not vary, so the fit is singular. Keep a smaller share for testing.")
    # A network learns only from numbers of about 1. The other two do not mind.
    z = ((np.append(examples.x, examples.grid) - x.mean()) / x.std())[:, None]
    structures = []
    for key, values in {"tree": {"depth": depth}, "mlp": {"units": units}, "linear": {}}.items():
        model = MODELS[key].estimator("regression", values, seed).fit(z[split.train], (y - y.mean()) / y.std())
        fitted, curve = np.split(y.mean() + y.std() * model.predict(z), [len(examples.y)])
        training, test = (float(rmse((fitted - examples.y)[rows])) for rows in (split.train, split.test))
        structures.append(Structure(MODELS[key].name, curve, training, test))
    return split, structures
