"""K-means: Lloyd's algorithm step by step, the same made quick, and the best of many starts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..data.matrix import as_matrix
from ..errors import DataError
from ..progress import Work, finish
from ..wording import count

MOST_ROUNDS = 300
_CLOSE_ENOUGH = 1e-4  # of a column's mean variance: a start is judged once its centres move less, as in scikit-learn


@dataclass(frozen=True)
class Step:
    centres: np.ndarray
    labels: np.ndarray  # each row's position in `centres`
    inertia: float  # the sum of squared distances from the rows to their centres


@dataclass(frozen=True)
class Partition:
    labels: np.ndarray  # from 1, in order of appearance, as in R
    centres: np.ndarray
    inertia: float
    inertias: np.ndarray  # where each start ended

    @property
    def reached(self) -> int:
        """How many starts ended within a thousandth of the best."""
        return int((self.inertias <= 1.001 * self.inertias.min()).sum())


def kmeans(X: ArrayLike, k: int, starts: int = 100, seed: int = 0) -> Partition:
    """The best of `starts` runs from k-means++ centres, on X as given."""
    X = as_matrix(X)
    if not 1 <= k <= (distinct := distinct_rows(X, k)):
        raise DataError(f"{count(distinct, 'distinct row')} cannot make {k} clusters. Choose a smaller k.")
    return finish(best_of(X, [X[rows] for rows in seedings(X, k, starts, seed)]))


def lloyd(X: np.ndarray, centres: np.ndarray, rounds: int = MOST_ROUNDS) -> Iterator[Step]:
    """Assign each row to its nearest centre, move each centre to the mean of its rows, and repeat. Yields each half."""
    labels = np.full(len(X), -1)
    for _ in range(rounds):
        before, labels = labels, cdist(X, centres).argmin(axis=1)
        yield Step(centres, labels, inertia(X, centres, labels))
        if np.array_equal(before, labels):
            return
        centres = np.array([X[labels == j].mean(axis=0) if j in labels else old for j, old in enumerate(centres)])
        yield Step(centres, labels, inertia(X, centres, labels))


def inertia(X: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> float:
    gaps = X - centres.take(labels, axis=0)
    return float(np.vdot(gaps, gaps))


def random_rows(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Any k rows that differ from each other, or as many as there are."""
    drawn: dict[bytes, int] = {}
    for row in rng.permutation(len(X)):
        drawn.setdefault((X[row] + 0.0).tobytes(), row)  # adding zero turns -0.0 into 0.0
        if len(drawn) == k:
            break
    return np.array(list(drawn.values()))


def plus_plus(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """k-means++: each row is drawn with a chance in proportion to its squared distance from those drawn so far."""
    rows, nearest = [int(rng.integers(len(X)))], np.full(len(X), np.inf)
    for _ in range(k - 1):
        nearest = np.minimum(nearest, cdist(X[rows[-1:]], X, "sqeuclidean")[0])
        chances = nearest.cumsum()
        rows.append(int(chances.searchsorted(rng.random() * chances[-1])))
    return np.array(rows)


def seedings(X: np.ndarray, k: int, starts: int, seed: int) -> np.ndarray:
    """Start by k: rows drawn by k-means++. The first j of each are what it would draw for j clusters."""
    return np.array([plus_plus(X, k, np.random.default_rng([seed, start])) for start in range(starts)])


def best_of(X: np.ndarray, starts: list[np.ndarray], sample: np.ndarray | None = None) -> Work[Partition]:
    """Run from each set of centres, on `sample` if one is given. The run of least inertia is finished on all of X."""
    sample = X if sample is None else sample
    mean, unit = sample.mean(axis=0), float(np.sqrt(sample.var(axis=0).mean())) or 1.0
    rough = ((sample - mean) / unit).astype(np.float32)  # single precision is enough to tell which start is best
    lengths, ends = np.einsum("ij,ij->i", rough, rough), []
    for start in starts:
        centres, labels = _settle(rough, lengths, (start - mean) / unit, _CLOSE_ENOUGH)
        ends.append((inertia(rough, centres.astype(np.float32), labels) * unit**2, centres * unit))
        yield len(ends) / len(starts)
    best = settled(X - mean, min(ends, key=lambda end: end[0])[1])
    numbers, order = pd.factorize(best.labels)
    inertias = np.array([end[0] for end in ends])
    return Partition(numbers.astype(np.int16) + 1, best.centres[order] + mean, best.inertia, inertias)


def settled(X: np.ndarray, centres: np.ndarray) -> Step:
    """The last step of `lloyd`, for centred rows, found sooner."""
    centres, labels = _settle(X, np.einsum("ij,ij->i", X, X), centres)
    return Step(centres, labels, inertia(X, centres, labels))


def _settle(
    X: np.ndarray, lengths: np.ndarray, centres: np.ndarray, tolerance: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The final centres and labels, for centred rows that have these squared lengths.

    A row's lead is how much nearer its own centre is than the next. A move of the centres can shorten it by no more
    than they moved, so only the rows whose lead may have run out are measured again (after Hamerly, 2010).
    """
    member = np.eye(len(centres), dtype=X.dtype)
    labels, leads = _nearest(X, lengths, centres)
    sums, sizes = (member.take(labels, axis=0).T @ X).astype(float), np.bincount(labels, minlength=len(centres))
    for _ in range(MOST_ROUNDS):
        before, centres = centres, np.divide(sums, sizes[:, None], centres.copy(), where=sizes[:, None] > 0)
        moves = np.sqrt(np.square(centres - before).sum(axis=1))
        if moves @ moves <= tolerance:
            break
        leads -= (moves + moves.max()).astype(X.dtype).take(labels)
        (unsure,) = (leads <= 0).nonzero()
        nearest, leads[unsure] = _nearest(X.take(unsure, axis=0), lengths[unsure], centres)
        changed = nearest != labels[unsure]
        rows, nearest = unsure[changed], nearest[changed]
        if not len(rows):
            break
        transfers = member[nearest] - member[labels[rows]]
        sums, sizes = sums + transfers.T @ X[rows], sizes + transfers.sum(axis=0)
        labels[rows] = nearest
    return centres, labels


def _nearest(X: np.ndarray, lengths: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest centre, and its lead over the next. It expands |x - c|² to use a matrix product."""
    centres = centres.astype(X.dtype)
    squares = (-2 * centres) @ X.T
    squares += np.square(centres).sum(axis=1)[:, None]
    least = squares.min(axis=0)
    # The first centre that reaches the minimum. This is several times quicker than argmin down so short an axis.
    countdown = np.arange(len(centres), 0, -1, dtype=np.uint8)[:, None]
    labels = len(centres) - ((squares == least) * countdown).max(axis=0).astype(int)
    squares.put(labels * len(X) + np.arange(len(X)), np.inf)
    return labels, np.sqrt(abs(squares.min(axis=0) + lengths)) - np.sqrt(abs(least + lengths))


def distinct_rows(X: np.ndarray, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    return len(random_rows(X, enough, np.random.default_rng(0)))
