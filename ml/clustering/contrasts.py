"""What sets a group of rows apart, in the table's own units."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, Kind, feature_matrix
from ..data.columns import as_numbers
from ..wording import amount, count_digits


@dataclass(frozen=True)
class Contrasts:
    columns: list[str]
    kinds: list[Kind]  # a category's column is one of its labels, whose mean is the share of rows that have it
    sizes: np.ndarray
    means: np.ndarray  # group by column, from the cells that are filled; NaN if none is
    overall: np.ndarray
    gaps: np.ndarray  # (mean - overall) / the column's standard deviation

    def spell(self, mean: float, column: int) -> str:
        """The mean of a number, of a date counted in days, or of a label's 0/1 column."""
        if np.isnan(mean) or self.kinds[column] is Kind.NUMBER:
            return amount(mean, count_digits([*self.means[:, column], self.overall[column]], 3))
        return f"{mean:.0%}" if self.kinds[column] is Kind.CATEGORY else str(np.datetime64(round(mean), "D"))

    def telling(self, most: int) -> np.ndarray:
        """The columns with most of their variance between the groups, the highest first."""
        return np.argsort(-self.sizes @ self.gaps**2, kind="stable")[:most]

    def marking(self, group: int, most: int) -> np.ndarray:
        """The columns in which this group is furthest from the whole table, the furthest first."""
        return np.argsort(-abs(self.gaps[group]), kind="stable")[:most]


def contrasts(data: Dataset, groups: np.ndarray) -> Contrasts:
    """`groups` has a number from 0 for each row."""
    matrix = feature_matrix(data, "none")
    X = matrix.values
    kinds = [data.kinds.get(name, Kind.CATEGORY) for name in matrix.columns]
    for position in np.flatnonzero(data.frame.isna().any().reindex(matrix.columns, fill_value=False)):
        X[:, position] = as_numbers(data.frame[matrix.columns[position]])  # as it was before the gaps were filled
    filled = ~np.isnan(X)
    overall, spread, varies = np.nanmean(X, axis=0), np.nanstd(X, axis=0), np.nanmax(X, axis=0) > np.nanmin(X, axis=0)
    members = [groups == group for group in range(groups.max() + 1)]
    sums, counts = (np.array([np.nansum(values[rows], axis=0) for rows in members]) for values in (X, filled))
    means = sums / np.where(counts, counts, np.nan)
    gaps = np.nan_to_num((means - overall) / np.where(varies, spread, np.inf))
    return Contrasts(matrix.columns, kinds, np.bincount(groups), means, overall, gaps)


def lassoed(data: Dataset, shown: np.ndarray, chosen: np.ndarray) -> Contrasts:
    """The chosen rows as group 1, against the others that were shown as group 0."""
    return contrasts(data.take(shown), np.isin(shown, chosen).astype(int))
