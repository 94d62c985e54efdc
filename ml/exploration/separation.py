"""How well single columns part the classes."""

import numpy as np

from ..data import Dataset, Kind
from ..data.columns import as_numbers
from .groups import groups_of

_ROWS_RANKED = 20_000


def between_class_share(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The share of each column's variance that lies between the classes (eta squared). Gaps count as the mean."""
    X = unit_columns(X)
    members = np.eye(codes.max() + 1)[codes]
    return (1 / np.maximum(members.sum(axis=0), 1)) @ (members.T @ X) ** 2


def unit_columns(X: np.ndarray) -> np.ndarray:
    """Each column centred and of length 1, or all zeros if it does not vary."""
    varies = np.fmin.reduce(X) < np.fmax.reduce(X)
    X = np.nan_to_num(X - np.nansum(X, axis=0) / np.maximum((~np.isnan(X)).sum(axis=0), 1)) * varies
    return X / np.where(varies, np.linalg.norm(X, axis=0), 1)


def compute_cramers_v_squared(labels: np.ndarray, codes: np.ndarray) -> float:
    """Compute Cramér's V² of two arrays of codes, with Bergsma's correction for the association that chance gives.

    It is on the scale of eta squared: for a 0/1 column and two classes, both estimate the squared correlation.
    """
    rows, columns = (np.unique(values, return_inverse=True)[1] for values in (labels, codes))
    counts = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(counts, (rows, columns), 1)
    phi_squared = (counts**2 / np.outer(counts.sum(axis=1), counts.sum(axis=0))).sum() - 1
    degrees, sample_degrees = np.array(counts.shape) - 1, max(len(codes) - 1, 1)
    max_phi_squared = (degrees - degrees**2 / sample_degrees).min()
    return max(phi_squared - degrees.prod() / sample_degrees, 0) / max_phi_squared if max_phi_squared > 0 else 0.0


def telling_columns(data: Dataset, columns: list[str], by: str) -> dict[str, float]:
    """Rank `columns` by association with the classes of `by`: eta squared, or for a category Cramér's V².

    With no classes, they keep the table's order.
    """
    data = data.sample(_ROWS_RANKED)
    codes, scores = groups_of(data, by).codes, dict.fromkeys(columns, 0.0)
    numeric = [name for name in columns if data.kinds[name] is Kind.NUMBER]
    scores |= zip(numeric, between_class_share(data.frame[numeric].to_numpy(float), codes), strict=True)
    for name in columns:
        if data.kinds[name] is Kind.CATEGORY:
            scores[name] = compute_cramers_v_squared(data.frame[name].cat.codes.to_numpy(), codes)
        elif data.kinds[name] is Kind.DATE:
            [scores[name]] = between_class_share(as_numbers(data.frame[name])[:, None], codes)
    return dict(sorted(((name, round(float(score), 9)) for name, score in scores.items()), key=lambda item: -item[1]))
