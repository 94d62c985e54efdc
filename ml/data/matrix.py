"""The features as one matrix of numbers, for methods that work on distances and have no test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import DataError
from ..settings import Choice
from ..wording import count, listing
from .columns import Kind
from .dataset import Dataset

RESCALING = Choice(
    "rescaling",
    "Rescaling",
    "z",
    {"none": "None", "z": "z-score", "zero-one": "0 to 1", "median-mad": "Median and MAD", "log": "Logarithm"},
    help="Without rescaling, the column with the largest numbers decides the distances.",
)
MOST_LABELS = 20  # 0/1 columns made from one category column; the rarer labels share one
MAD_TO_SD = 1.4826  # R's constant, which makes the MAD estimate a Gaussian's standard deviation


@dataclass(frozen=True)
class Matrix:
    values: np.ndarray
    columns: list[str]
    notes: tuple[str, ...]


def feature_matrix(data: Dataset, rescaling: str = "z") -> Matrix:
    """Gaps take the column's median, numbers are rescaled, and each category becomes a 0/1 column."""
    data.require_features()
    X, notes = data.X, list(data.notes)
    if data.target and not data.classes:
        notes.append(f"The target, “{data.target}”, is left out.")
    labels = [name for name in data.features if data.kinds[name] is Kind.CATEGORY]
    numbers = X.drop(columns=labels)
    values = numbers.to_numpy(float, copy=True)

    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    # Unscaled, a constant still counts in the distances that compare a row's values with each other.
    usable = ~np.isnan(low) if rescaling in ("none", "log") else high > low
    if not usable.all():
        notes.append(f"Left out as constant or empty: {listing(numbers.columns[~usable])}.")
        values = values[:, usable]
    columns = list(numbers.columns[usable])

    missing = np.isnan(values)
    for column in np.flatnonzero(missing.any(axis=0)):
        values[missing[:, column], column] = np.nanmedian(values[:, column])
    if missing.any():
        notes.append(f"Filled {count(missing.sum(), 'missing number')} with the column's median.")

    blocks = [rescale(values, rescaling, columns)]
    for name in labels:
        indicators = _indicators(X[name])
        blocks.append(indicators.to_numpy(float))
        columns += [f"{name} = {label}" for label in indicators.columns]
    if labels:
        cause = "" if numbers.shape[1] else "There is no numeric column. "
        notes.append(f"{cause}Each label of {listing(labels)} counts as a 0/1 column.")
        if truncated := [name for name in labels if X[name].nunique() > MOST_LABELS]:
            notes[-1] = (
                notes[-1][:-1] + f", except that in {listing(truncated)} all but the {MOST_LABELS} commonest share one."
            )
    matrix = np.hstack(blocks)
    if not columns:
        raise DataError("Every feature is constant or empty, so no row differs from another. Choose other features.")
    return Matrix(matrix, columns, tuple(notes))


def as_matrix(X: ArrayLike) -> np.ndarray:
    """Rows of finite numbers, or a message that says what is wrong with them."""
    try:
        X = np.asarray(X, float)
    except TypeError, ValueError:
        raise DataError("The table holds text. Pass only its numeric columns.") from None
    if X.ndim != 2 or len(X) < 2 or not X.size:
        raise DataError("At least two rows of numbers are needed.")
    if not (finite := np.isfinite(X).all(axis=1)).all():
        raise DataError(f"Row {finite.argmin() + 1} has a missing or infinite value. Fill it, or leave the row out.")
    return X


def rescale(X: np.ndarray, method: str, columns: list[str]) -> np.ndarray:
    """Column by column, as R does it: the standard deviation divides by n - 1."""

    def require(holds: np.ndarray | np.bool, problem: str) -> None:
        if not holds.all():
            names = listing(np.array(columns)[~holds])
            raise DataError(f"{problem.format(names)} Choose another rescaling, or other features.")

    match method:
        case "none":
            return X
        case "log":
            require(
                (X > 0).all(axis=0), "The logarithm needs positive numbers, but there are zeros or negatives in {}."
            )
            return np.log(X)
        case "z":
            centre, spread = X.mean(axis=0), X.std(axis=0, ddof=1)
        case "zero-one":
            centre, spread = X.min(axis=0), np.ptp(X, axis=0)
        case "median-mad":
            centre = np.median(X, axis=0)
            spread = MAD_TO_SD * np.median(abs(X - centre), axis=0)
        case _:
            raise DataError(f"There is no rescaling “{method}”. Choose from {listing(RESCALING.options, 5)}.")
    require(spread > 0, "Over half the values are the same in {}, so the spread to divide by is zero.")
    return (X - centre) / spread


def _indicators(column: pd.Series) -> pd.DataFrame:
    common = column.value_counts().index[:MOST_LABELS]
    indicators = pd.get_dummies(
        column.cat.set_categories([label for label in column.cat.categories if label in common])
    )
    indicators.columns = list(indicators.columns)
    if (rest := ~indicators.any(axis=1)).any():
        indicators["(other or missing)"] = rest
    return indicators
