"""The training examples (x, y) that a table offers to a curve."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, Kind, Role
from ..data.columns import as_category, as_numbers
from ..data.dataset import sample_rows
from ..errors import DataError
from ..exploration.separation import unit_columns
from ..plane import Plane
from ..wording import count, listing

MOST_ROWS = 200_000
POINTS_DRAWN = 400
_ROWS_RANKED = 5000


@dataclass(frozen=True)
class Examples:
    data: Dataset  # the rows used, with a note on any that were not
    X: np.ndarray
    y: np.ndarray
    x_names: tuple[str, ...]
    y_name: str
    classes: tuple[str, ...] = ()  # what y = 0 and y = 1 stand for, if y is not a measurement

    @property
    def x(self) -> np.ndarray:
        return self.X[:, 0]

    @property
    def plane(self) -> Plane:
        return Plane.around(np.column_stack([self.x, self.y]), self.x_names[0], self.y_name)

    @property
    def grid(self) -> np.ndarray:
        """Where a fitted curve is drawn."""
        return np.linspace(self.x.min(), self.x.max(), 121)

    @property
    def drawn(self) -> np.ndarray:
        return sample_rows(len(self.y), POINTS_DRAWN)

    @property
    def notes(self) -> list[str]:
        is_sample = len(self.y) > POINTS_DRAWN
        return [f"The picture shows a random {POINTS_DRAWN} rows; the numbers count all {len(self.y):,}."] * is_sample


def require_numeric_feature(data: Dataset) -> None:
    data.require_outcome()
    if all(data.kinds[name] is Kind.CATEGORY for name in data.features):
        raise DataError(f"A curve needs a numeric feature, and “{data.name}” has none. Choose other data.")


def require_numbers(data: Dataset) -> None:
    require_numeric_feature(data)
    if data.classes:
        raise DataError(
            f"The target “{data.target}” holds classes, and this view predicts a number. "
            "Choose a numeric target, under “Target and features”."
        )


def outcomes(data: Dataset) -> dict[str, str]:
    """The columns that can be a yes-or-no outcome, the likeliest first, each with what its yes would be."""
    target = str(data.target)
    if data.classes:
        return {target: f"{target} = {data.positive}"}
    two_valued = [name for name in data.features[:200] if data.frame[name].nunique() == 2]
    labels = {name: f"{name} = {as_category(data.frame[name]).cat.categories[-1]}" for name in reversed(two_valued)}
    return labels | {target: f"{target} above its median"}


def ranked_features(data: Dataset, outcome: str = "") -> list[str]:
    """The numeric features, led by the one that fits y best and the one that adds most to it."""
    names = [name for name in data.features if data.kinds[name] is not Kind.CATEGORY and name != outcome]
    if not names:
        raise DataError(f"No numeric feature is left to predict “{outcome}” from. Choose another outcome.")
    rows = sample_rows(len(data), _ROWS_RANKED)
    X = unit_columns(data.X[names].iloc[rows].to_numpy(float))
    y = unit_columns(_response(data, outcome)[0][rows, None])[:, 0]
    # A column with only a few values piles the points up, and carries no curve.
    appeal = np.where(np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0) >= 10, 1, 0.01)
    first = int((appeal * abs(y @ X) + X.any(axis=0)).argmax())
    added = appeal * abs(y @ unit_columns((X - np.outer(X[:, first], X[:, first] @ X)).round(9)))
    return list(dict.fromkeys([names[first], names[added.argmax()], *names]))


def examples(data: Dataset, features: tuple[str, ...], outcome: str = "", most: int = MOST_ROWS) -> Examples:
    """The complete rows of these features and the target; or, in the target's place, one of `outcomes` as 0 or 1."""
    y, y_name, classes = _response(data, outcome)
    X = np.column_stack([as_numbers(data.frame[name]) for name in features])
    columns = [*features, outcome or str(data.target)]
    complete = np.flatnonzero(np.isfinite(X).all(axis=1) & np.isfinite(y))
    if len(complete) < 3:
        raise DataError(f"A fit needs at least three rows that have {listing(columns)}. Choose other columns.")
    rows = complete[sample_rows(len(complete), most)]
    for name, values in zip(columns, [*X[rows].T, y[rows]], strict=True):
        if values.min() == values.max():
            raise DataError(f"“{name}” is the same in every row used, so the fit is singular. Choose another column.")

    notes = [f"“{name}” is counted in days since 1970." for name in columns if data.kinds[name] is Kind.DATE]
    if gaps := len(data) - len(complete):
        notes.append(f"Left out {count(gaps, 'row')} with a gap in {listing(columns).replace('” and “', '” or “')}.")
    if len(rows) < len(complete):
        notes.append(f"Uses a random {len(rows):,} of the {len(complete):,} rows.")
    special = [name for name, role in data.roles.items() if role not in (Role.FEATURE, Role.IGNORED)]
    used = data.only([*columns, *special]).take(rows, " ".join(notes))
    return Examples(used, X[rows], y[rows], features, y_name, classes)


def _response(data: Dataset, outcome: str) -> tuple[np.ndarray, str, tuple[str, ...]]:
    """y (NaN where it is missing), its name, and the names of 0 and 1 if it is an outcome."""
    if not outcome:
        return data.y, str(data.target), ()
    column = data.frame[outcome]
    if outcome == data.target and not data.classes:
        is_yes, classes = data.y > np.nanmedian(data.y), ("low", "high")
    else:
        labels = as_category(column)
        yes = data.positive if outcome == data.target else labels.cat.categories[-1]
        others = [label for label in labels.cat.categories if label != yes]
        is_yes, classes = (labels == yes).to_numpy(), (others[0] if len(others) == 1 else "the rest", yes)
    return np.where(column.isna(), np.nan, is_yes), outcomes(data)[outcome], classes
