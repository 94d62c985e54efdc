"""The classes by which a summary is broken down."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, Kind, Role
from ..data.roles import MOST_CLASSES


@dataclass(frozen=True)
class Groups:
    names: list[str]
    codes: np.ndarray  # each row's position in `names`


def groups_of(data: Dataset, by: str) -> Groups:
    """The labels of the column `by`, with a last group for rows that lack one. With no column, all rows together."""
    if not by:
        return Groups(["all rows"], np.zeros(len(data), int))
    labels = data.frame[by].cat
    names, codes = list(labels.categories), labels.codes.to_numpy(int)
    if (codes < 0).any():
        return Groups([*names, "(missing)"], np.where(codes < 0, len(names), codes))
    return Groups(names, codes)


def grouping_columns(data: Dataset) -> list[str]:
    labelled = [
        name for name, kind in data.kinds.items() if kind is Kind.CATEGORY and data.roles[name] is not Role.IDENTIFIER
    ]
    return [name for name in labelled if len(data.frame[name].cat.categories) <= MOST_CLASSES]
