"""What the colour of each point stands for."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, Kind
from ..data.columns import as_numbers
from ..exploration import groups_of


@dataclass(frozen=True)
class Colouring:
    name: str
    labels: list[str]  # none, if the values are amounts
    values: np.ndarray  # each point's position in `labels`, or its amount, which may be NaN


def by_column(data: Dataset, column: str, rows: np.ndarray) -> Colouring:
    """With no column, all the rows are one group. Dates count in years."""
    if column and data.kinds[column] is not Kind.CATEGORY:
        amounts = as_numbers(data.frame[column])[rows]
        return Colouring(column, [], 1970 + amounts / 365.2425 if data.kinds[column] is Kind.DATE else amounts)
    groups = groups_of(data, column)
    return Colouring(column, groups.names, groups.codes[rows])


def by_cluster(labels: np.ndarray, rows: np.ndarray) -> Colouring:
    """`labels` count from 1."""
    return Colouring("cluster", [f"cluster {number}" for number in range(1, labels.max() + 1)], labels[rows] - 1)
