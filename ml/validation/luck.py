"""The part that luck plays in a held-out score: which rows were held out, and which candidate they happened to suit."""

from dataclasses import dataclass

import numpy as np

from ..data import Role
from ..errors import DataError
from ..evaluation import Split, holdout
from ..progress import Work
from .contest import Contest

SHARES = (0.1, 0.2, 0.3, 0.5)
_ROUNDS, _ROUNDS_IF_SLOW = 100, 40


@dataclass(frozen=True)
class Reshuffles:
    share: float
    splits: list[Split]
    scores: np.ndarray
    notes: tuple[str, ...]

    @property
    def middle(self) -> np.ndarray:
        """The 10th, 50th and 90th percentiles of the scores."""
        return np.quantile(self.scores, [0.1, 0.5, 0.9])


def reshuffles(contest: Contest, share: float, seed: int = 0) -> Work[Reshuffles]:
    """The first candidate's score on each of many random splits."""
    splits, notes = _random_splits(contest, share, seed)
    scores = []
    for position, split in enumerate(splits):
        yield position / len(splits)
        scores.append(contest.score(contest.losses(split.train, split.test))[0])
    return Reshuffles(share, splits, np.array(scores), (*contest.notes, *notes))


@dataclass(frozen=True)
class Optimism:
    """The winner's scores, in each round (columns), when the first 1, 2, 3… candidates compete (rows)."""

    validation: np.ndarray
    test: np.ndarray
    notes: tuple[str, ...]

    @property
    def typical(self) -> np.ndarray:
        """Both scores' means, less a tenth at each end: one wild polynomial would swamp a plain mean."""
        cut = self.test.shape[1] // 10
        return np.sort([self.validation, self.test])[..., cut:-cut].mean(axis=-1)

    @property
    def flattered(self) -> np.ndarray:
        """The share of rounds in which the winner does worse on the test rows, a tie counting half."""
        return (1 + np.sign(self.test - self.validation).mean(axis=1)) / 2


def optimism(contest: Contest, shuffle: bool = False, seed: int = 0) -> Work[Optimism]:
    """Train on half the rows, choose on a quarter, and test on the other quarter; then let the quarters swap jobs.

    The swap makes the two scores alike in every way but one: the first was used to choose.
    """
    (splits, notes), rng, rounds = _random_splits(contest, 0.5, seed), np.random.default_rng(seed), []
    if min(len(split.test) for split in splits) < 2:
        raise DataError("There are too few rows to keep some for validation and others for testing.")
    for position, split in enumerate(splits):
        yield position / len(splits)
        losses = (contest.shuffled(rng) if shuffle else contest).losses(split.train, rng.permutation(split.test))
        one, other = (contest.score(half) for half in np.array_split(losses, 2, axis=1))
        rounds += [(one, other), (other, one)]
    validation, test = np.transpose(rounds, (1, 2, 0))
    winners = np.array([validation[:tried].argmin(axis=0) for tried in range(1, len(validation) + 1)])
    validation, test = (np.take_along_axis(scores, winners, axis=0) for scores in (validation, test))
    return Optimism(validation, test, (*contest.notes, *notes))


def _random_splits(contest: Contest, share: float, seed: int) -> tuple[list[Split], list[str]]:
    data, rounds, notes = contest.data, _ROUNDS if contest.examples else _ROUNDS_IF_SLOW, []
    if time := data.column_for(Role.TIME):
        data = data.without(Role.TIME)
        notes.append(f"Reshuffling ignores the order of “{time}”, so these models may learn from the future.")
    splits = [holdout(data, share, seed * rounds + number) for number in range(rounds)]
    return splits, [*notes, *splits[0].notes]
