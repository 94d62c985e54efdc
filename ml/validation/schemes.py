"""Every way of holding rows out that the page compares, built on the app's own folds."""

import numpy as np
import pandas as pd

from .. import evaluation
from ..data import Dataset, Role
from ..data.dataset import with_columns
from ..evaluation import Folds, holdout, make_folds
from ..evaluation.splits import get_timestamps, group_codes

SCHEMES = {"hold-out": "Hold-out"} | evaluation.SCHEMES | {"repeated": "Repeated k-fold"}


def group_columns(data: Dataset) -> list[str]:
    """The column with the group role; then any feature whose values repeat, those with the most groups first."""
    sizes = {name: data.frame[name].nunique() for name in data.features[:200]}
    repeating = sorted((name for name, size in sizes.items() if 2 <= size <= len(data) / 4), key=lambda n: -sizes[n])
    return [name for name in [data.column_for(Role.GROUP), *repeating] if name]


def with_groups(data: Dataset, column: str) -> Dataset:
    """This column names the groups, and so is no longer a feature."""
    return data.derive(("groups", column), roles={**data.without(Role.GROUP).roles, column: Role.GROUP})


def in_strata(data: Dataset) -> Dataset:
    """Classes are their own strata. A numeric target is cut into its lowest, middle and highest third."""
    if data.classes:
        return data
    thirds = pd.qcut(pd.Series(data.y).rank(method="first"), 3, ["low", "middle", "high"]).array
    return data.derive("strata", frame=with_columns(data.frame, {str(data.target): thirds}))


def row_order(data: Dataset, scheme: str) -> tuple[np.ndarray, str]:
    """What this scheme heeds in each row, to sort a picture of it by, and the name of that."""
    if scheme == "grouped":
        return group_codes(data), str(data.column_for(Role.GROUP))
    if scheme == "stratified" or (data.classes and scheme != "time"):
        return in_strata(data).y, str(data.target) + " (low, middle, high)" * (not data.classes)
    return get_timestamps(data), data.column_for(Role.TIME) or "their order in the table"


def divide(data: Dataset, scheme: str | None = None, k: int = 5, repeats: int = 1, seed: int = 0) -> Folds:
    """`scheme` is a key of SCHEMES; without one, the table's roles decide. A hold-out keeps one row in k."""
    match scheme:
        case "hold-out":
            split = holdout(data, 1 / k, seed)
            return Folds([split], 1, scheme, split.notes)
        case "repeated":
            return make_folds(data, "stratified" if data.classes else "k-fold", k, repeats, seed)
        case "stratified":
            return make_folds(in_strata(data), scheme, k, repeats, seed)
    return make_folds(data, scheme, k, repeats, seed)
