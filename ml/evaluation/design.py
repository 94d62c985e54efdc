"""Everything that is settled before a model is fitted: the rows, their weights, and how they are divided."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data import Dataset, Kind, Role
from ..data.dataset import digest_of
from ..errors import DataError
from ..models import describe_preprocessing
from ..wording import count
from .folds import Folds, default_scheme, make_folds
from .splits import Split, describe_missing_times, get_split_metadata, get_timestamps, group_codes, has_groups, holdout

if TYPE_CHECKING:  # selectors use this package to score their subsets
    from ..selection import Recipe

LOCKED_SHARE = 0.2


@dataclass(frozen=True)
class Plan:
    scheme: str | None = None  # a key of SCHEMES; None honours the columns' roles
    folds: int = 5
    repeats: int = 1
    seed: int = 0
    keep_best: int | None = None
    tuned: bool = False
    balanced: bool = False  # every class gets the same total weight in the fit
    locked: bool = False  # a test set is kept out of the cross-validation
    shuffled: bool = False  # a check: the target is dealt out at random, so nothing can be learnt
    selection: Recipe | None = None  # any method of selection, in place of `keep_best`


@dataclass(frozen=True)
class Design:
    """A plan as it can be carried out on these rows. It does not depend on the positive class, so no fit does."""

    data: Dataset
    plan: Plan
    notes: tuple[str, ...]

    @property
    def fits(self) -> int:
        return self.plan.folds * self.plan.repeats

    @property
    def weights(self) -> np.ndarray:
        column = self.data.column_for(Role.WEIGHT)
        return self.data.frame[column].to_numpy(float) if column else np.ones(len(self.data))

    def lock(self) -> Split:
        """The rows that cross-validation may use, and those that are locked away."""
        if not self.plan.locked:
            return Split(np.arange(len(self.data)), np.empty(0, int))
        data = self.data
        if self.plan.scheme == "time":  # the latest rows, even if it is only their order that says so
            times = get_timestamps(data)
            is_locked = times > times[round((1 - LOCKED_SHARE) * len(data)) - 1]
            return Split(np.flatnonzero(~is_locked), np.flatnonzero(is_locked))
        split = holdout(data, LOCKED_SHARE, self.plan.seed)
        return replace(split, train=np.setdiff1d(np.arange(len(data)), split.test))  # these folds need no times

    def folds(self) -> Folds:
        """Their rows are positions in `data`."""
        rows, plan = self.lock().train, self.plan
        data = self.data.take(rows) if plan.locked else self.data
        folds = make_folds(data, plan.scheme, plan.folds, plan.repeats, plan.seed)
        return replace(folds, splits=[Split(rows[split.train], rows[split.test]) for split in folds.splits])

    def ties(self) -> dict[str, np.ndarray]:
        """What the folds inside a fold must honour too: each row's group, or its place in time."""
        return get_split_metadata(self.data, self.plan.scheme)

    def units(self) -> tuple[np.ndarray, str]:
        """What may count as independent cases: each row's unit, and the units' name."""
        if self.data.column_for(Role.GROUP) or (has_groups(self.data) and self.plan.scheme != "time"):
            return group_codes(self.data), "groups"
        if self.plan.scheme == "time":
            length = round(len(self.data) ** (1 / 3))
            return np.arange(len(self.data)) // length, f"blocks of {length} consecutive rows"
        return np.arange(len(self.data)), "rows"

    def with_target_of(self, rows: np.ndarray) -> Design:
        """The same design, with each row given the target of another."""
        return replace(self, data=self.data.with_target_of(rows))


def make_design(data: Dataset, plan: Plan) -> Design:
    data.require_outcome()
    plan = replace(plan, scheme=plan.scheme or default_scheme(data), selection=plan.selection or data.selector)
    data = _weighable(_plain(data).labelled())
    if plan.scheme == "time":
        times = get_timestamps(data)
        order = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]  # NaN sorts last
        plan, data = replace(plan, repeats=1), data.take(order, *describe_missing_times(data))
    design = Design(data, replace(plan, balanced=plan.balanced and bool(data.classes)), ())
    if plan.shuffled:
        design = design.with_target_of(np.random.default_rng([plan.seed, 1]).permutation(len(data)))
    lock, folds = design.lock(), design.folds()
    if plan.locked and not len(lock.test):
        raise DataError("There are too few distinct times to lock the latest rows away. Do without a test set.")
    notes = (*data.notes, *lock.notes, *folds.notes, *_role_notes(data, plan), *describe_preprocessing(data))
    if plan.selection:
        notes = (plan.selection.describe(len(data.features)), *notes)
    return Design(design.data, replace(design.plan, folds=folds.k), tuple(dict.fromkeys(notes)))


def _plain(data: Dataset) -> Dataset:
    """Only the columns in use, with every numeric or date feature as finite doubles."""
    X, notes = data.X, data.notes
    numeric = [name for name in data.features if data.kinds[name] is not Kind.CATEGORY]
    numeric_target = [] if data.classes else [str(data.target)]
    values = np.column_stack([X[numeric].to_numpy(float), *[data.y] * len(numeric_target)])
    if infinite := int(np.isinf(values).sum()):
        notes = (*notes, f"{count(infinite, 'infinite value')} counted as missing.")
        values[np.isinf(values)] = np.nan
    roles = {name: role for name, role in data.roles.items() if role is not Role.IGNORED}
    numbers = pd.DataFrame(values, X.index, pd.Index(numeric + numeric_target, object))
    others = data.frame[[name for name in roles if name not in numbers]]
    frame = pd.concat([numbers, others], axis=1)[list(roles)]
    digest = digest_of(data.name, roles, frame, data.classes, data.duplicate_sets)
    return Dataset(data.name, frame, roles, data.origin, digest, notes=notes, duplicate_sets=data.duplicate_sets)


def _weighable(data: Dataset) -> Dataset:
    if (column := data.column_for(Role.WEIGHT)) is None:
        return data
    remedy = "Mend them, or change that column's role on the Data page."
    if data.kinds[column] is not Kind.NUMBER:
        raise DataError(f"The weights in “{column}” are not numbers. {remedy}")
    weights = data.frame[column].to_numpy(float)
    if bad := int((~np.isfinite(weights) | (weights < 0)).sum()):
        raise DataError(f"“{column}” has {count(bad, 'missing or negative weight')}. {remedy}")
    if not weights.any():
        raise DataError(f"The weights in “{column}” are all zero. {remedy}")
    zeros = int((weights == 0).sum())
    return data.take(weights > 0, f"Left out {count(zeros, 'row')} of weight zero.") if zeros else data


def _role_notes(data: Dataset, plan: Plan) -> list[str]:
    notes = ["The target was shuffled at random, as a check."] * plan.shuffled
    for role, scheme, kept in [
        (Role.GROUP, "grouped", "Rows with the same “{}” stay in one fold."),
        (Role.TIME, "time", "Each period of “{}” is predicted from those before it, so the first is never tested."),
    ]:
        if column := data.column_for(role):
            ignored = f"These folds ignore “{column}”, which has the {role} role, so the scores may be too good."
            notes.append(kept.format(column) if plan.scheme == scheme else ignored)
    if plan.scheme == "time" and not data.column_for(Role.TIME):
        notes.append("No column has the time role, so the order of the rows stands for time.")
    if weight := data.column_for(Role.WEIGHT):
        notes.append(f"Rows are weighted by “{weight}”, in the fit and in the scores.")
    return notes
