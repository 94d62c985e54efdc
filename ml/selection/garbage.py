"""Garbage in: spoil a table with noise, copies and a leak, and map each column's relevance and redundancy."""

from dataclasses import dataclass, replace

import numpy as np

from ..data import Dataset
from ..data.leakage import find_near_copies
from ..evaluation.design import Design
from ..exploration.separation import unit_columns
from ..models.preprocessing import preprocess
from .base import ranked, standardised
from .criteria import correlation
from .expert import with_new_features

MOST_MAPPED = 500
KINDS = ("In the table", "Added noise", "Added copy", "Added leak")
_BLUR = 0.15  # of a copy, in standard deviations


@dataclass(frozen=True)
class Map:
    """The table's columns from the most relevant down, and then the added ones."""

    design: Design  # with the garbage in it
    names: list[str]
    kinds: np.ndarray  # positions in KINDS
    relevance: np.ndarray  # correlation with the target
    redundancy: np.ndarray  # the largest correlation with an earlier column
    suspects: list[str]  # features that give the target away
    columns: int  # in all, mapped or not


def garbage_map(design: Design, noise: int, copies: int, leak: bool) -> Map:
    added = _garbage(design.data, noise, copies, leak, np.random.default_rng([design.plan.seed, 2]))
    data = with_new_features(design.data, {name: column for group in added for name, column in group.items()})
    kind_of = {name: kind for kind, group in enumerate(added, 1) for name in group}

    X, columns = preprocess(data)
    kinds, relevance = np.array([kind_of.get(column.feature, 0) for column in columns]), correlation(X, data.y)
    order = ranked(relevance)
    # What was added comes last, or a copy that is better by luck would make its original look redundant.
    order = np.append(order[kinds[order] == 0][:MOST_MAPPED], order[kinds[order] > 0])
    U = unit_columns(X[:, order])
    redundancy = np.tril(abs(U.T @ U), -1).max(axis=1)
    names = [str(columns[position]) for position in order]
    spoilt = replace(design, data=data)
    return Map(spoilt, names, kinds[order], relevance[order], redundancy, find_near_copies(data), len(columns))


def _garbage(
    data: Dataset, noise: int, copies: int, leak: bool, rng: np.random.Generator
) -> list[dict[str, np.ndarray]]:
    """New columns of each kind. The copies are of the table's first columns, and the leak is the target itself."""
    X, columns = preprocess(data)
    Z, rows = standardised(X), len(data)
    target = standardised(data.y[:, None].astype(float))[:, 0]
    return [
        {f"added noise {n + 1}": rng.normal(size=rows) for n in range(noise)},
        {f"added copy of {column}": Z[:, n] + rng.normal(0, _BLUR, rows) for n, column in enumerate(columns[:copies])},
        {"added leak": target + rng.normal(0, 0.005, rows)} if leak else {},
    ]
