"""Cross-validated accuracy, from the training rows alone, with gaps filled and columns scaled afresh in each fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn import config_context

from ..boundaries import Scene
from ..data import Dataset
from ..evaluation import make_folds
from ..models.preprocessing import preprocess
from ..progress import Work
from .kernels import GAMMAS, STRENGTHS, Machine

_MOST_ROWS = 600  # for a hundred machines in each fold


@dataclass(frozen=True)
class ValidationMap:
    accuracy: np.ndarray  # a row for each of STRENGTHS, a column for each of GAMMAS
    notes: tuple[str, ...]

    @property
    def best(self) -> tuple[int, int]:
        """Of equals, the smallest C and then the smallest gamma: the smoothest machine."""
        return divmod(int(self.accuracy.argmax()), len(GAMMAS))


def validation_map(data: Dataset, scene: Scene, seed: int) -> Work[ValidationMap]:
    machines = [Machine("rbf", c, gamma) for gamma in GAMMAS for c in STRENGTHS]
    accuracy, notes = yield from cross_validated(data, scene, machines, seed)
    return ValidationMap(accuracy.reshape(len(GAMMAS), -1).T, notes)


def cross_validated(
    data: Dataset, scene: Scene, machines: Sequence[Machine], seed: int
) -> Work[tuple[np.ndarray, tuple[str, ...]]]:
    """Each machine's accuracy over the held-out rows of all the folds. `scene` was set from `data`."""
    scene = scene.at_most(_MOST_ROWS, "Cross-validation fits each machine several times")
    features = list(dict.fromkeys(column.feature for column in scene.columns))
    data = data.take(data.frame.index.get_indexer(scene.rows[scene.train])).with_features(features)
    folds, y = make_folds(data, seed=seed), scene.y[scene.train]

    right = np.zeros(len(machines))
    for done, fold in enumerate(folds.splits):
        Z, _ = preprocess(data, fold.train)
        products, known = Z @ Z[fold.train].T, y[fold.train]
        lengths, shape = (Z**2).sum(axis=1), None
        for position, machine in enumerate(machines):
            yield (done + position / len(machines)) / len(folds.splits)
            if shape != (shape := (machine.kernel, machine.gamma)):  # C does not change the kernel
                gram = machine.from_products(products, lengths[:, None], lengths[fold.train], Z.shape[1])
                among_known, to_known = gram[fold.train], gram[fold.test]
            with config_context(skip_parameter_validation=True, assume_finite=True):
                guess = machine.solve(among_known, known).predict(to_known) if np.ptp(known) else known[0]
            right[position] += (guess == y[fold.test]).sum()
    return right / sum(len(fold.test) for fold in folds.splits), (*scene.notes, *folds.notes)
