"""The lecture's twelve lines: what they compute, and the order in which they run."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..evaluation import Folds
from ..progress import Work
from .contest import Contest
from .schemes import divide

# After N. Amoroso's slide "Cross-validation": each line's depth of nesting, and its words.
RECIPE = (
    (0, "List the settings to try"),
    (0, "for each setting"),
    (1, "for each split"),
    (2, "Hold some rows out"),
    (2, "Pre-process, by the rest"),
    (2, "Fit the model to the rest"),
    (2, "Predict the held-out rows"),
    (1, "end"),
    (1, "Average the performance"),
    (0, "end"),
    (0, "Pick the best setting"),
    (0, "Refit it to all the rows"),
)
_SPLITS_IN_FULL = 5


@dataclass(frozen=True)
class Search:
    contest: Contest
    folds: Folds
    by_split: np.ndarray  # split × candidate: the error on the held-out rows
    validation: np.ndarray  # by candidate, pooled over all held-out rows
    training: np.ndarray
    curves: list[np.ndarray | None]  # the candidates' fits in each split, and lastly to all the rows

    @property
    def best(self) -> int:
        """Of candidates that tie, the simplest."""
        return int(self.validation.argmin())

    @property
    def training_pick(self) -> int:
        return int(self.training.argmin())

    @property
    def notes(self) -> tuple[str, ...]:
        return *self.contest.notes, *self.folds.notes


def search(contest: Contest, scheme: str | None = None, k: int = 5, repeats: int = 1, seed: int = 0) -> Work[Search]:
    """Errors are pooled before they are scored: the mean of one-row RMSEs would be the MAE."""
    folds = divide(contest.data, scheme, k, repeats, seed)
    trained, held_out = [], []
    for position, split in enumerate(folds.splits):
        yield position / len(folds.splits)
        inside, outside = contest.both_losses(split)
        trained.append(inside)
        held_out.append(outside)
    by_split = np.array([contest.score(losses) for losses in held_out])
    curves = [contest.curves(rows) for rows in [*(split.train for split in folds.splits), np.arange(len(contest.y))]]
    return Search(
        contest, folds, by_split, contest.score(np.hstack(held_out)), contest.score(np.hstack(trained)), curves
    )


@dataclass(frozen=True)
class Step:
    line: int  # from 1
    candidate: int | None = None
    split: int | None = None


def steps(result: Search) -> Iterator[Step]:
    """The first few passes through the inner loop take a step for each line; later ones, a step each."""
    yield Step(1)
    for candidate in range(len(result.validation)):
        yield Step(2, candidate)
        for split in range(len(result.folds.splits)):
            in_full = candidate == 0 and split < _SPLITS_IN_FULL
            yield from (Step(line, candidate, split) for line in (range(3, 8) if in_full else [7]))
        yield from (Step(line, candidate) for line in ([8, 9] if candidate == 0 else [9]))
    yield from (Step(10), Step(11, result.best), Step(12, result.best))
