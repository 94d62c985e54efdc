"""What an expert does by hand: look at one feature at a time, and make a better one from what they know."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data import Dataset, Role
from ..data.dataset import with_columns
from ..exploration.distributions import Bars, Spread, distribution
from ..models.preprocessing import preprocess
from ..wording import amount
from .criteria import auc, bins_of


@dataclass(frozen=True)
class Discriminant:
    counts: Spread | Bars
    auc: float  # for a category, of its best label
    is_clipped: bool  # far outliers were moved in, or they would squeeze the rest into one bin


def discriminants(data: Dataset, features: list[str]) -> list[Discriminant]:
    """Each feature by class. A numeric target is cut in two at its median."""
    target = str(data.target)
    X, columns = preprocess(data.with_features(features))
    strengths = pd.Series(auc(X, data.y)).groupby([column.feature for column in columns]).max()
    if not data.classes:
        halves = pd.Categorical.from_codes(bins_of(data.y, 2), [f"lower {target}", f"higher {target}"])
        data = data.derive("halves", frame=with_columns(data.frame, {target: halves}))
    bins, found = int(np.clip(np.sqrt(len(data)), 8, 40)), []
    for name in features:
        column = data.frame[name]
        clipped = _without_far_outliers(column) if name in data.numeric_features else column
        shown = data.derive(("clipped", name), frame=with_columns(data.frame, {name: clipped}))
        found.append(Discriminant(distribution(shown, name, target, bins), strengths[name], not clipped.equals(column)))
    return found


def with_distance(data: Dataset, feature: str, centre: float) -> tuple[Dataset, str]:
    """The table with a new feature, and its name. A class that sits in a narrow peak is near its centre."""
    name = f"|{feature} {'+' if centre < 0 else '−'} {amount(abs(centre), 6)}|"
    return with_new_features(data, {name: abs(data.X[feature].to_numpy(float) - centre)}), name


def with_new_features(data: Dataset, columns: dict[str, np.ndarray]) -> Dataset:
    new = pd.DataFrame(columns, data.frame.index)
    frame = pd.concat([data.frame.drop(columns=list(columns), errors="ignore"), new], axis=1)
    roles = {**data.roles, **dict.fromkeys(columns, Role.FEATURE)}
    return data.derive(("new features", new), frame=frame, roles=roles)


def measurements(data: Dataset) -> list[str]:
    """The numeric features that vary."""
    numbers = data.frame[data.numeric_features]
    return list(numbers.columns[numbers.min() < numbers.max()])


def _without_far_outliers(column: pd.Series) -> pd.Series:
    """Clipped to Tukey's outer fences."""
    low, high = column.quantile([0.25, 0.75])
    return column.clip(low - 3 * (high - low), high + 3 * (high - low)) if high > low else column
