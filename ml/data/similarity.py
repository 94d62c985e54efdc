"""Measure how alike the rows that share a value are, which tells a subject's identifier from a category."""

import numpy as np
import pandas as pd

_MIN_VON_NEUMANN_RATIO = 0.7


def compute_intraclass_correlation(codes: np.ndarray, X: np.ndarray, is_numeric: bool) -> float:
    """Return the median, over the columns of X, of 1 - (variance within a code) / (total variance).

    Returns NaN unless two columns vary. If `is_numeric`, also returns NaN when adjacent codes are alike, as the values
    of a measurement are and those of an identifier are not.
    """
    frame = pd.DataFrame(X)
    frame = frame.loc[:, frame.var() > 0]
    if frame.shape[1] < 2:
        return np.nan
    groups = frame.groupby(codes)
    counts, means = groups.count(), groups.mean()
    von_neumann_ratios = (means.diff() ** 2).mean() / (
        2 * means.var()
    )  # about 1 if the order of the codes is arbitrary
    if is_numeric and von_neumann_ratios.median() < _MIN_VON_NEUMANN_RATIO:
        return np.nan
    within_variances = (groups.var(ddof=0) * counts).sum() / (counts - 1).clip(0).sum()
    return float((1 - within_variances / frame.var()).median())
