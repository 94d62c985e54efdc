"""New features from old: squares, products, ratios and cubic terms. Their number grows much faster than their use."""

from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np
from sklearn.preprocessing import StandardScaler

from ..evaluation.design import Design
from ..evaluation.scoring import Predictions, pooled, score_of
from ..models.preprocessing import preprocess
from ..progress import Work
from .criteria import shortlist
from .judging import fit_model, held_out, metric_of, predictions_of

STAGES = ("As given", "+ squares", "+ products", "+ ratios", "+ cubic")
type Terms = dict[str, np.ndarray]


@dataclass(frozen=True)
class Growth:
    """For each of STAGES, which includes those before it."""

    counts: list[int]
    training: list[float]
    held_out: list[float]
    filtered: list[float]  # held out, with only the k terms of highest F
    best: list[str]  # those k, of the last stage and on all rows


def terms_up_to(columns: int, degree: int) -> int:
    """Products of at least one and at most `degree` of the columns, repeats allowed."""
    return comb(columns + degree, degree) - 1


def engineer(X: np.ndarray, names: list[str], train: np.ndarray) -> list[Terms]:
    """The terms that each stage adds. Powers and products are of standardised columns, and ratios of the given ones."""
    Z, each = _scaled(X, train), range(len(names))

    def products(factors: list[tuple[int, ...]]) -> Terms:
        return {" × ".join(names[i] for i in term): Z[:, term].prod(axis=1) for term in factors}

    # Only a positive column divides, and by no less than training saw, so that no ratio is infinite.
    floors = X[train].min(axis=0)
    ratios = {
        f"{names[i]} / {names[j]}": X[:, i] / np.maximum(X[:, j], floors[j])
        for j in np.flatnonzero(floors > 0)
        for i in each
        if i != j
    }
    return [
        products([(i,) for i in each]),
        products([(i, i) for i in each]),
        products(list(combinations(each, 2))),
        ratios,
        products(list(combinations_with_replacement(each, 3))),
    ]


def growth(design: Design, model: str, base: int, k: int) -> Work[Growth]:
    """Terms are made of the `base` columns of highest F. Each fold picks those, and the best k terms, for itself."""
    data, y, seed = design.data, design.data.y, design.plan.seed
    found: list[list[tuple[Predictions, ...]]] = [[] for _ in STAGES]
    for fold, split in enumerate(design.folds().splits):
        T, _, counts = _expanded(design, base, split.train)
        for stage, size in enumerate(counts):
            X = T[:, :size]
            trained = fit_model(data, model, X[split.train], y[split.train], seed)
            seen, unseen = (
                predictions_of(y, rows, trained.predict(X[rows]), fold) for rows in (split.train, split.test)
            )
            best = shortlist(X[split.train], y[split.train], k)
            found[stage].append((seen, unseen, held_out(data, model, X[:, best], split, fold, seed)))
            yield (fold + stage / len(STAGES)) / design.fits
    training, tested, filtered = (
        [score_of(pooled([fold[kind] for fold in stage]), metric_of(data)) for stage in found] for kind in range(3)
    )
    T, names, counts = _expanded(design, base, np.arange(len(data)))
    return Growth(counts, training, tested, filtered, [names[position] for position in shortlist(T, y, k)])


def _expanded(design: Design, base: int, train: np.ndarray) -> tuple[np.ndarray, list[str], list[int]]:
    """All the terms, their names, and how many there are by the end of each stage."""
    X, columns = preprocess(design.data, train, scaled=False)
    chosen = shortlist(X[train], design.data.y[train], base)
    stages = engineer(X[:, chosen], [str(columns[position]) for position in chosen], train)
    T = np.column_stack([term for stage in stages for term in stage.values()])
    return _scaled(T, train), [name for stage in stages for name in stage], np.cumsum(list(map(len, stages))).tolist()


def _scaled(X: np.ndarray, train: np.ndarray) -> np.ndarray:
    return StandardScaler().fit(X[train]).transform(X)
