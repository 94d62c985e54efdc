"""A majority beats its members only if they err on different cases.

Each case has an ease: the chance that a voter gets it right. If all cases have the same ease, errors are independent.
If every ease is 0 or 1, the voters are copies. In between, a beta distribution gives any wanted correlation.
"""

import numpy as np
from scipy.stats import betabinom, binom


def majority_accuracy(voters: np.ndarray, accuracy: float, correlation: float) -> np.ndarray:
    """The exact chance that over half of an odd number of voters are right."""
    if correlation == 0:
        return binom.sf(voters // 2, voters, accuracy)
    if correlation == 1:
        return np.full(len(voters), accuracy)
    right = np.arange(voters.max() + 1)[:, None]
    return (betabinom.pmf(right, voters, *_beta(accuracy, correlation)) * (right > voters // 2)).sum(axis=0)


def sample_votes(voters: int, cases: int, accuracy: float, correlation: float, seed: int) -> np.ndarray:
    """Whether each voter (a row) is right on each case (a column)."""
    rng = np.random.default_rng(seed)
    if correlation in (0, 1):
        ease = rng.uniform(size=cases) < accuracy if correlation else np.full(cases, accuracy)
    else:
        ease = rng.beta(*_beta(accuracy, correlation), cases)
    return rng.uniform(size=(voters, cases)) < ease


def _beta(mean: float, correlation: float) -> tuple[float, float]:
    total = 1 / correlation - 1
    return mean * total, (1 - mean) * total
