"""The principal components of a whole table, however long or wide, in a result small enough to keep."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data import Dataset, feature_matrix
from ..data.dataset import sample_rows
from ..errors import DataError
from ..wording import listing
from .principal_components import component_names, pca

ROWS_DRAWN = 2000
MOST_KEPT = 100  # components whose loadings and scores are kept
_ROUNDING = 1e-24  # a share of the variance below this is rounding error


@dataclass(frozen=True)
class TableComponents:
    columns: list[str]
    variances: np.ndarray  # of every component that has any
    loadings: np.ndarray  # column by kept component
    spreads: np.ndarray  # each column's standard deviation, after rescaling
    rows: np.ndarray  # those drawn
    scores: np.ndarray  # drawn row by kept component
    notes: tuple[str, ...]

    @property
    def kept(self) -> int:
        return self.loadings.shape[1]

    @property
    def shares(self) -> np.ndarray:
        return self.variances / self.variances.sum()

    @property
    def names(self) -> list[str]:
        return component_names(self.shares[: self.kept])

    @property
    def correlations(self) -> np.ndarray:
        """Of each column with each component's scores. A constant column has 0."""
        return (
            self.loadings * np.sqrt(self.variances[: self.kept]) / np.where(self.spreads, self.spreads, np.inf)[:, None]
        )

    @property
    def contributions(self) -> np.ndarray:
        """Each column's share of each component."""
        return self.loadings**2

    def needed_for(self, share: float) -> int:
        """The fewest components that keep this share of the variance."""
        return int(self.shares.cumsum().searchsorted(share - 1e-12)) + 1

    def leading_columns(self, components: list[int], most: int) -> np.ndarray:
        """The columns that give these components most of their variance, in the table's order."""
        weights = self.contributions[:, components] @ self.variances[components]
        return np.sort(np.argsort(-weights, kind="stable")[:most])


def table_components(data: Dataset, rescaling: str = "z", seed: int = 0) -> TableComponents:
    """With z-scores this is R's prcomp(scale. = TRUE), and with no rescaling it is prcomp()."""
    matrix = feature_matrix(data, rescaling)
    components, notes = pca(matrix.values, scale=False), list(matrix.notes)
    varies = np.ptp(matrix.values, axis=0) > 0
    rank = min(int((components.shares > _ROUNDING).sum()), len(data) - 1, int(varies.sum()))
    if rank < 2:
        raise DataError(
            "The rows lie along one line, so there is no second component to draw. "
            "PCA needs at least three rows, and two features that vary and are of comparable size."
        )
    if not varies.all():
        notes.append(f"Constant, and so part of no component: {listing(np.array(matrix.columns)[~varies])}.")
    rows, kept = sample_rows(len(data), ROWS_DRAWN, seed), min(rank, MOST_KEPT)
    if len(rows) < len(data):
        notes.append(f"The components are of all {len(data):,} rows, of which a random {len(rows):,} are drawn.")
    spreads = matrix.values.std(axis=0, ddof=1) * varies
    loadings, scores = components.loadings[:, :kept].copy(), components.scores[rows, :kept]
    return TableComponents(matrix.columns, components.variances[:rank], loadings, spreads, rows, scores, tuple(notes))


def all_scores(data: Dataset, rescaling: str, loadings: np.ndarray) -> pd.DataFrame:
    """Every row's scores on these components."""
    X = feature_matrix(data, rescaling).values
    return pd.DataFrame((X - X.mean(axis=0)) @ loadings, data.frame.index, _headers(loadings.shape[1]))


def loadings_table(result: TableComponents) -> pd.DataFrame:
    """For each column: its loadings, then its correlations with the components, then its contributions to them."""
    parts = {"loading": result.loadings, "correlation": result.correlations, "contribution": result.contributions}
    headers = [f"{name} {part}" for part in parts for name in _headers(result.kept)]
    return pd.DataFrame(np.hstack(list(parts.values())), result.columns, headers).reset_index(names="column")


def variance_table(result: TableComponents) -> pd.DataFrame:
    columns = {"variance": result.variances, "share": result.shares, "cumulative share": result.shares.cumsum()}
    return pd.DataFrame({"component": _headers(len(result.variances))} | columns)


def _headers(components: int) -> list[str]:
    return [f"PC{number}" for number in range(1, components + 1)]
