"""The ways of dividing rows for cross-validation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data import Dataset, Role
from ..errors import DataError
from ..wording import listing
from .splits import (
    Split,
    describe_duplicates,
    describe_missing_times,
    find_majority_classes,
    get_duplicate_codes,
    get_timestamps,
    group_codes,
)

SCHEMES = {
    "stratified": "Stratified k-fold",
    "k-fold": "k-fold",
    "leave-one-out": "Leave one out",
    "grouped": "Grouped k-fold",
    "time": "Time-ordered",
}


@dataclass(frozen=True)
class Folds:
    splits: list[Split]  # one repeat after another
    k: int
    scheme: str
    notes: tuple[str, ...]


def default_scheme(data: Dataset) -> str:
    """A column with the group or time role is honoured; otherwise classes keep their shares in every fold."""
    if data.column_for(Role.GROUP):
        return "grouped"
    return "time" if data.column_for(Role.TIME) else "stratified" if data.classes else "k-fold"


def make_folds(data: Dataset, scheme: str | None = None, k: int = 5, repeats: int = 1, seed: int = 0) -> Folds:
    """Shuffled folds of rows that all have a target. If the rows cannot fill k folds there are fewer, and a note."""
    scheme, notes = scheme or default_scheme(data), describe_duplicates(data)
    units = group_codes(data) if scheme == "grouped" else get_duplicate_codes(data)  # each stays in one fold
    if scheme == "leave-one-out":
        k = int(units.max()) + 1
    most, limit = _most_folds(data, scheme, units)
    if most < 2:
        raise DataError(f"There are too few rows for cross-validation: {limit}.")
    if most < k:
        notes.append(f"Uses {most} folds rather than {k}, because {limit}.")
        k = most
    if data.classes and len(lone := np.array(data.classes)[np.bincount(data.y, minlength=len(data.classes)) == 1]):
        notes.append(f"Only one row is {listing(lone)}: when it is tested, the model has never seen that class.")

    if scheme == "time":
        return Folds(_forward_in_time(data, k), k, scheme, (*notes, *describe_missing_times(data)))
    rng = np.random.default_rng(seed)
    assignments = [_assign(data, scheme, units, k, rng) for _ in range(1 if scheme == "leave-one-out" else repeats)]
    splits = [Split(np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for fold in assignments for n in range(k)]
    return Folds(splits, k, scheme, tuple(notes))


def _most_folds(data: Dataset, scheme: str, units: np.ndarray) -> tuple[int, str]:
    """The most folds that leave none empty (or without one of the classes), and what sets that limit."""
    unit_count, rows = int(units.max()) + 1, "rows" if data.duplicate_sets is None else "distinct rows"
    if scheme == "grouped":
        return unit_count, f"the number of groups is {unit_count}" + (
            "" if data.duplicate_sets is None else ", after joining those that hold copies of one row"
        )
    if scheme == "time":
        time_count = pd.Series(get_timestamps(data)).nunique()
        return time_count - 1, f"the number of distinct times is {time_count}"
    if scheme == "stratified" and data.classes:
        sizes = np.bincount(find_majority_classes(data, units))
        if not (sizes > 1).any():
            return 1, f"no class has two {rows}"
        rarest = np.where(sizes > 1, sizes, np.inf).argmin()
        return int(sizes[rarest]), f"only {sizes[rarest]} {rows} are “{data.classes[rarest]}”"
    return unit_count, f"the number of {rows} is {unit_count}"


def _assign(data: Dataset, scheme: str, units: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Return the fold in which each row is tested. The rows of one unit share a fold."""
    if scheme == "leave-one-out":
        return units
    # Shuffle, sort by class, and assign the units to the folds in turn: each fold then gets its share of each class.
    order = rng.permutation(units.max() + 1)
    if scheme in ("stratified", "grouped"):
        order = order[np.argsort(find_majority_classes(data, units)[order], kind="stable")]
    return (np.argsort(order) % k)[units]


def _forward_in_time(data: Dataset, k: int) -> list[Split]:
    """k + 1 periods. Each but the first is tested, by a model of all before it. Rows of one time are never parted."""
    ranks, times = pd.factorize(get_timestamps(data), sort=True)
    periods = np.where(ranks < 0, np.nan, ranks * (k + 1) // len(times))  # a row with no time is in no period
    return [Split(np.flatnonzero(periods < n), np.flatnonzero(periods == n)) for n in range(1, k + 1)]
