"""The second lecture's wrapper importance.

    FI(i) = sum over the subsets S that hold i of F(S) W_i(S),    W_i(S) = 1 - F(S - {i}) / F(S)

Each term is F(S) - F(S - {i}), which needs no division. So FI is 2^(p - 1) times the mean loss on removing i: a scaled
Banzhaf value. It is neither Shapley's value nor permutation importance, and it can be negative.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from ..progress import Work
from .subsets import Subset

type Score = Callable[[Subset], float]


def all_subsets(p: int) -> Iterator[Subset]:
    return (Subset(columns) for size in range(1, p + 1) for columns in combinations(range(p), size))


def exact_importance(F: Score, p: int) -> Work[np.ndarray]:
    importance = np.zeros(p)
    for done, S in enumerate(all_subsets(p)):
        for i in S:
            importance[i] += F(S) - F(S - {i})
        yield done / 2**p
    return importance


def sampled_importance(F: Score, p: int, draws: int, rng: np.random.Generator) -> Work[np.ndarray]:
    """The estimate after each draw, a row each. A coin for each column makes a subset, tried with and without i."""
    losses = np.zeros((draws, p))
    for draw in range(draws):
        S = Subset(np.flatnonzero(rng.random(p) < 0.5).tolist())
        losses[draw] = [F(S | {i}) - F(S - {i}) for i in range(p)]
        yield draw / draws
    return 2.0 ** (p - 1) * losses.cumsum(axis=0) / np.arange(1, draws + 1)[:, None]


def weight(F: Score, S: Subset, i: int) -> float:
    """W_i(S): the share of the subset's score that goes when i does."""
    return 1 - F(S - {i}) / F(S) if F(S) else np.nan
