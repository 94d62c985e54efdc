"""Ways to search among subsets. Each yields the subset that it holds after every move; a tie goes to the first."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np

from .subsets import Subset, SubsetScores

_PATIENCE = 25  # failed moves in a row, after which the climber starts again somewhere else


def exhaustive(F: SubsetScores, k: int) -> Iterator[Subset]:
    """Every subset of up to k columns. With k = p there are 2^p - 1."""
    best = Subset({0})
    for size in range(1, k + 1):
        for columns in combinations(range(F.size), size):
            best = max(best, Subset(columns), key=F)
            yield best


def forward(F: SubsetScores, k: int) -> Iterator[Subset]:
    """Add whichever column helps most."""
    kept = Subset()
    while len(kept) < k:
        kept = max((kept | {column} for column in range(F.size) if column not in kept), key=F)
        yield kept


def backward(F: SubsetScores, k: int) -> Iterator[Subset]:
    """Drop whichever column is missed least."""
    kept = Subset(range(F.size))
    yield kept
    while len(kept) > k:
        kept = max((kept - {column} for column in sorted(kept)), key=F)
        yield kept


def elimination(F: SubsetScores, k: int) -> Iterator[Subset]:
    """Recursive elimination: fit once, drop the column that the fit leans on least, and fit again."""
    kept = Subset(range(F.size))
    yield kept
    while len(kept) > k:
        kept -= {sorted(kept)[F.reliance(kept).argmin()]}
        yield kept


def hill_climbing(F: SubsetScores, k: int, moves: int, rng: np.random.Generator) -> Iterator[Subset]:
    """From a random subset, try adding, dropping or swapping a random column, and stay there if that is better."""
    kept, failures = Subset(), _PATIENCE
    for _ in range(moves):
        if failures == _PATIENCE:
            kept, failures = Subset(rng.permutation(F.size)[: min(k, (F.size + 1) // 2)].tolist()), 0
        else:
            tried = kept ^ {int(rng.integers(F.size))}
            if len(tried) > k or (len(tried) > len(kept) and rng.random() < 0.5):
                tried -= {int(rng.choice(sorted(kept)))}
            kept, failures = (tried, 0) if tried and F(tried) > F(kept) else (kept, failures + 1)
        yield kept


def subsets_needed(search: str, p: int, k: int | None, moves: int) -> int:
    """The most that a search scores, among p columns. Without k it goes through every size."""
    most, fewest = min(k or p, p), min(k or 1, p)
    return {
        "exhaustive": sum(comb(p, size) for size in range(1, most + 1)),
        "forward": sum(range(p - most + 1, p + 1)),
        "backward": 1 + sum(range(fewest + 1, p + 1)),
        "elimination": p - fewest + 1,
        "climbing": min(moves, 2**p - 1),
    }[search]
