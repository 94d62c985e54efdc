"""Tell copies of a row from rows that are equal only because their columns have few levels."""

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from .columns import Kind, kind_of

_MAX_RARE_EXPECTATION = 0.2  # a row is rare if chance would give it fewer equal rows than this
_MIN_EXCESS = 5  # times as many rare rows with an equal as chance would give
_MAX_P_VALUE = 0.01
_MAX_DISCRETE_LEVELS = 20


def find_duplicate_sets(frame: pd.DataFrame) -> np.ndarray | None:
    """Return, for each row, the position of the first copy of it; or None if chance explains the equal rows.

    The evidence for copying is an excess of equal rows among those whose combination of values is rare.
    """
    first_copies = find_first_equal_rows(frame)
    sizes = np.bincount(first_copies)[first_copies]
    # A pattern that fills a tenth of the table is a default, such as all zeros, and not one case.
    is_default = sizes > max(5, len(frame) / 10)
    if not ((sizes > 1) & ~is_default).any():
        return None
    expectations = _estimate_equal_row_counts(frame, sizes)
    is_rare = (expectations < _MAX_RARE_EXPECTATION) & ~is_default
    observed, expected = (sizes[is_rare] > 1).sum() / 2, expectations[is_rare].sum() / 2  # in pairs
    if observed <= _MIN_EXCESS * expected or pdtrc(observed - 1, expected) > _MAX_P_VALUE:
        return None
    return np.where(is_default, np.arange(len(frame)), first_copies)


def find_first_equal_rows(frame: pd.DataFrame) -> np.ndarray:
    """Return the position of the first row that equals each row. One measurement usually ends the search."""
    rows, keys = np.arange(len(frame)), np.zeros(len(frame), int)
    for _, column in frame.items():
        if not len(rows):
            break
        keys = pd.factorize(keys * len(frame) + _encode(column.iloc[rows]))[0]
        is_shared = np.bincount(keys)[keys] > 1
        rows, keys = rows[is_shared], keys[is_shared]
    first_copies = np.arange(len(frame))
    _, first_indices, set_indices = np.unique(keys, return_index=True, return_inverse=True)
    first_copies[rows] = rows[first_indices][set_indices]
    return first_copies


def _estimate_equal_row_counts(frame: pd.DataFrame, sizes: np.ndarray) -> np.ndarray:
    """Estimate how many other rows would equal each row by chance, given the `sizes` of the sets of equal rows.

    If the columns are independent, it follows from the frequencies of the row's values. If they are not, it follows
    from the rows that differ from it in one column only, which chance produces and copying does not.
    """
    rng, frequencies, hashes = np.random.default_rng(0), [], []
    for _, column in frame.items():
        codes = _encode(column)
        frequency = _count_equals(codes) / len(frame)
        if kind_of(column.dtype) is Kind.NUMBER and codes.max() >= _MAX_DISCRETE_LEVELS:
            # A row's copies may be all that share its measurement, so go by the other rows and by the rounding.
            values = np.unique(column[np.isfinite(column)])
            frequency = np.maximum(frequency - sizes / len(frame), 2 * np.diff(values).min() / np.ptp(values))
        frequencies.append(frequency)
        hashes.append(rng.integers(2**64, size=codes.max() + 1, dtype=np.uint64)[codes])
    estimates, row_hashes = len(frame) * np.prod(frequencies, axis=0), sum(hashes)
    for column_hashes, frequency in zip(hashes, frequencies, strict=True):
        near_counts = _count_equals(row_hashes - column_hashes) - sizes
        estimates = np.maximum(estimates, near_counts * frequency / np.maximum(1 - frequency, 1 / len(frame)))
    return estimates


def _encode(values: pd.Series | np.ndarray) -> np.ndarray:
    return pd.factorize(values, use_na_sentinel=False)[0]


def _count_equals(values: np.ndarray) -> np.ndarray:
    codes = _encode(values)
    return np.bincount(codes)[codes]
