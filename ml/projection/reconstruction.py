"""Rebuilding rows from their first few components."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from ..data import Dataset, feature_matrix
from ..data.dataset import sample_rows
from .table import TableComponents

ROWS_REBUILT = 10
COLUMNS_REBUILT = 30
_COUNTS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100])


@dataclass(frozen=True)
class Reconstruction:
    names: list[str]
    columns: list[str]
    original: np.ndarray  # row by column
    counts: np.ndarray  # of components
    rebuilt: np.ndarray  # count by row by column
    kept: np.ndarray  # the share of the whole table's variance, for each count
    notes: tuple[str, ...]


def image_side(data: Dataset) -> int:
    """The side of the square picture that each row is, if its features are pixel_0_0, pixel_0_1 and so on; else 0."""
    side = isqrt(len(data.features))
    pixels = [f"pixel_{row}_{column}" for row in range(side) for column in range(side)]
    return side if side > 1 and data.numeric_features == pixels and data.frame[pixels].notna().any().all() else 0


def ladder(most: int) -> np.ndarray:
    """Numbers of components or columns from 0 to `most`, further apart as they grow."""
    return np.append(_COUNTS[most > _COUNTS], most)


def reconstruct(data: Dataset, rescaling: str, found: TableComponents, seed: int = 0) -> Reconstruction:
    """x ≈ mean + Σ score · loading, for a few rows: one from each class, if there are about as many classes."""
    X, notes = feature_matrix(data, rescaling).values, []
    rows = sample_rows(len(X), ROWS_REBUILT, seed)
    if len(data.classes) == ROWS_REBUILT:
        shuffled = np.random.default_rng(seed).permutation(len(X))
        rows = shuffled[np.unique(data.y[shuffled], return_index=True)[1][-ROWS_REBUILT:]]
    if len(rows) < len(X):
        notes.append(f"Shows {len(rows)} of the {len(X):,} rows; another seed shows others.")
    columns = np.arange(X.shape[1]) if image_side(data) else found.leading_columns([0, 1], COLUMNS_REBUILT)
    if len(columns) < X.shape[1]:
        notes.append(f"Shows the {len(columns)} of {X.shape[1]:,} columns that weigh most in the first two components.")
    if found.kept < len(found.variances):
        notes.append(f"Goes up to {found.kept} of the {len(found.variances):,} components.")

    mean, counts = X.mean(axis=0), ladder(found.kept)
    scores = (X[rows] - mean) @ found.loadings
    rebuilt = np.array([mean[columns] + scores[:, :k] @ found.loadings[columns, :k].T for k in counts])
    kept, names = np.append(0, found.shares.cumsum())[counts], [found.columns[n] for n in columns]
    return Reconstruction(data.row_names(rows), names, X[rows][:, columns], counts, rebuilt, kept, tuple(notes))
