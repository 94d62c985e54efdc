"""The label-permutation test of Ojala and Garriga (2010): the whole cross-validation again, on shuffled targets."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..errors import DataError
from ..progress import Work
from .design import Design
from .scoring import METRICS, pooled, scores_of
from .validation import predict_fold


@dataclass(frozen=True)
class PermutationTest:
    observed: float
    shuffled: np.ndarray  # the score after each shuffle that has one
    as_good: int

    @property
    def p(self) -> float:
        """The real labels count as one of the arrangements, so it is never 0."""
        return (self.as_good + 1) / (len(self.shuffled) + 1)

    @property
    def beats_chance(self) -> bool:
        return self.p <= 0.05


def shuffled_scores(design: Design, model: str, positive: int, numbers: range) -> Work[list[dict[str, float]]]:
    """Compute every metric for each of these shuffles. Selection and tuning are repeated, and locked rows left out.

    A shuffle that cannot be fitted is skipped, since the real targets are an arrangement that can.
    """
    design = _unlocked(design)
    results: list[dict[str, float]] = []
    for index, number in enumerate(numbers):
        shuffled = design.with_target_of(rearrangement(design, np.random.default_rng([design.plan.seed, 2, number])))
        with suppress(DataError):
            parts, fit_count = [], len(shuffled.folds().splits)
            for fold in range(fit_count):
                parts.append(predict_fold(shuffled, model, fold))
                yield (index + len(parts) / fit_count) / len(numbers)
            results.append(scores_of(pooled(parts), positive))
    return results


def permutation_test(observed: float, shuffled: Sequence[dict[str, float]], metric: str) -> PermutationTest:
    values = np.array([scores[metric] for scores in shuffled])
    values = values[~np.isnan(values)]
    is_worse = METRICS[metric].sign * (values - observed) < -1e-12 * abs(observed)  # never, if `observed` is NaN
    return PermutationTest(observed, values, int((~is_worse).sum()))


def manner_of_shuffling(design: Design) -> str:
    """The shuffle must keep whatever ties the rows together, or chance would look worse than it is."""
    if design.units()[1] == "groups":
        return "between whole groups, with a random rotation within each"
    return "by a random rotation in time" if design.plan.scheme == "time" else "between rows"


def rearrangement(design: Design, rng: np.random.Generator) -> np.ndarray:
    """For each row, the row whose target it gets."""
    size, manner = len(design.data), manner_of_shuffling(design)
    if manner == "between rows":
        return rng.permutation(size)
    if manner == "by a random rotation in time":
        return np.roll(np.arange(size), rng.integers(size))
    return _permute_groups(design.units()[0], rng)


def _permute_groups(groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give each group the target sequence of a random donor group, rotated at random and rescaled to its size.

    The exchange removes an association between groups, and the rotation one within groups. Both preserve how much the
    targets of one group resemble each other, so a constant group stays constant and a mixed one mixed.
    """
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order, starts = np.argsort(groups, kind="stable"), sizes.cumsum() - sizes
    positions = (np.argsort(order) - starts[groups]) / sizes[groups]  # within the group, in [0, 1)
    donors, rotations = rng.permutation(len(sizes))[groups], rng.random(len(sizes))[groups]
    return order[starts[donors] + ((positions + rotations) % 1 * sizes[donors]).astype(int)]


def _unlocked(design: Design) -> Design:
    return replace(design, data=design.data.take(design.lock().train), plan=replace(design.plan, locked=False))
