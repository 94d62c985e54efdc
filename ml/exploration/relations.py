"""How numeric columns go together."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from ..data import Dataset
from ..data.columns import as_numbers
from ..data.dataset import sample_rows
from ..errors import DataError
from ..plane import Plane
from ..wording import count, listing
from .groups import groups_of

_DENSITY_SIDE = 80


@dataclass(frozen=True)
class Cloud:
    """Rows to draw one by one, and the range of each column over all rows."""

    columns: list[str]
    values: np.ndarray
    groups: list[str]
    codes: np.ndarray
    names: list[str]
    ranges: np.ndarray  # column by (lowest, highest)
    plane: Plane  # of the first two columns
    density: np.ndarray | None  # all rows counted on that plane, if only some are drawn
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Correlations:
    columns: list[str]
    values: np.ndarray
    notes: tuple[str, ...]

    @property
    def strongest(self) -> tuple[str, str, float] | None:
        strength = np.triu(np.nan_to_num(abs(self.values)), 1)
        first, second = np.unravel_index(strength.argmax(), strength.shape)
        return (
            (self.columns[first], self.columns[second], float(self.values[first, second])) if strength.any() else None
        )


def cloud(data: Dataset, columns: list[str], by: str = "", most: int = 1000) -> Cloud:
    groups, notes = groups_of(data, by), []
    values = np.column_stack([as_numbers(data.frame[name]) for name in columns])
    rows = np.flatnonzero(~np.isnan(values).any(axis=1))
    if not len(rows):
        raise DataError(f"No row has a value in all of {listing(columns)}. Choose other columns.")
    if len(rows) < len(data):
        notes.append(f"Left out {count(len(data) - len(rows), 'row')} with a gap in these columns.")
    complete = values[rows]
    plane, density = Plane.around(complete, columns[0], columns[1], data.ranges), None
    drawn = rows[sample_rows(len(rows), most)]
    if len(drawn) < len(rows):
        notes.append(f"Draws a random {len(drawn):,} of the {len(rows):,} rows.")
        density = _density(complete, plane)
    ranges = np.column_stack([complete.min(axis=0), complete.max(axis=0)])
    names = data.row_names(drawn)
    return Cloud(columns, values[drawn], groups.names, groups.codes[drawn], names, ranges, plane, density, tuple(notes))


def correlations(
    data: Dataset, columns: list[str], method: str = "pearson", by: str = "", within: str = ""
) -> Correlations:
    """Each pair uses the rows that have both values. `within` keeps to the rows of one class of the column `by`."""
    frame = data.frame[columns][data.frame[by] == within] if within else data.frame[columns]
    values = frame.to_numpy(float)
    has_gaps, varies = (
        np.isnan(values).any(),
        np.fmin.reduce(values, initial=np.inf) < np.fmax.reduce(values, initial=-np.inf),
    )
    matrix = np.full((len(columns), len(columns)), np.nan)
    if has_gaps:
        matrix = _spearman_with_gaps(values) if method == "spearman" else frame.corr(method).to_numpy()
    elif varies.any():  # one matrix product, many times quicker than pandas' loop over pairs
        ranked = pd.DataFrame(values).rank().to_numpy() if method == "spearman" else values
        matrix[np.ix_(varies, varies)] = np.corrcoef(ranked[:, varies], rowvar=False)
    notes = ["Each pair uses the rows that have both values."] if has_gaps else []
    if not varies.all():
        notes.append(
            f"A column that does not vary has no correlation, so it is blank: {listing(np.array(columns)[~varies])}."
        )
    return Correlations(columns, np.where(np.outer(varies, varies), matrix, np.nan), tuple(notes))


def _spearman_with_gaps(values: np.ndarray) -> np.ndarray:
    """Each pair ranks its own complete rows. Counting gives those ranks, so a column is sorted only once."""
    is_known, matrix = ~np.isnan(values.T), np.full((values.shape[1],) * 2, np.nan)
    levels = [np.unique(column, return_inverse=True)[1] for column in values.T]

    def ranks(column: int, rows: np.ndarray) -> np.ndarray:
        ties = np.bincount(kept := levels[column][rows])
        return (ties.cumsum() - ties / 2 - len(kept) / 2)[kept]  # about their mean

    for i, j in combinations_with_replacement(range(len(levels)), 2):
        a, b = ranks(i, both := is_known[i] & is_known[j]), ranks(j, both)
        if spread := np.sqrt((a @ a) * (b @ b)):
            matrix[i, j] = matrix[j, i] = a @ b / spread
    return matrix


def _density(points: np.ndarray, plane: Plane) -> np.ndarray:
    low, high = np.array([plane.x_range, plane.y_range]).T
    x, y = np.minimum((points[:, :2] - low) / (high - low) * _DENSITY_SIDE, _DENSITY_SIDE - 1).astype(int).T
    return np.bincount(y * _DENSITY_SIDE + x, minlength=_DENSITY_SIDE**2).reshape(_DENSITY_SIDE, _DENSITY_SIDE)
