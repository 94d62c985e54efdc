"""Summary statistics and missing cells. Quartiles and standard deviations are R's."""

import numpy as np
import pandas as pd

from ..data import Dataset, Kind
from .groups import groups_of

STATISTICS = ["mean", "sd", "min", "q1", "median", "q3", "max"]


def summarise(data: Dataset, columns: list[str], by: str = "") -> tuple[pd.DataFrame, pd.DataFrame]:
    """A line for each column and class: one table for the numbers, and one for labels and dates."""
    groups = groups_of(data, by)
    numeric = [name for name in columns if data.kinds[name] is Kind.NUMBER]
    others = [name for name in columns if data.kinds[name] is not Kind.NUMBER and name != by]
    values = data.frame[numeric].to_numpy(float)
    numbers, labels = [], []
    for code, group in enumerate(groups.names):
        rows = groups.codes == code
        numbers.append(_numbers(values[rows]).assign(column=numeric, group=group))
        labels.append(
            pd.DataFrame([_labels(data.frame[name][rows]) for name in others]).assign(column=others, group=group)
        )
    return _stacked(numbers, by), _stacked(labels, by)


def missing_cells(data: Dataset, by: str = "", most: int = 30) -> pd.DataFrame:
    """The count of missing cells, class by column, for the columns that have the most."""
    groups = groups_of(data, by)
    gaps = data.frame.isna()
    totals = gaps.sum()
    counts = gaps[totals[totals > 0].nlargest(most).index].groupby(groups.codes).sum()
    return counts.reindex(range(len(groups.names)), fill_value=0).set_axis(groups.names)


def quantiles(ordered: np.ndarray, filled: np.ndarray, share: float) -> np.ndarray:
    """R's type 7 quantile of each sorted column, of which the first `filled` cells are not missing."""
    position = share * np.maximum(filled - 1, 0)
    below, above = (ordered[ends(position).astype(int), np.arange(len(filled))] for ends in (np.floor, np.ceil))
    return below + (position % 1) * (above - below)


def _numbers(values: np.ndarray) -> pd.DataFrame:
    filled = (~np.isnan(values)).sum(axis=0)
    ordered = np.sort(np.vstack([values, np.full(values.shape[1], np.nan)]), axis=0)  # never empty; NaN sorts last
    frame = pd.DataFrame(values)
    five = [quantiles(ordered, filled, share) for share in (0, 0.25, 0.5, 0.75, 1)]
    statistics = dict(zip(STATISTICS, [frame.mean().to_numpy(), frame.std().to_numpy(), *five], strict=True))
    return pd.DataFrame({"filled": filled, "missing": len(values) - filled, **statistics})


def _labels(column: pd.Series) -> dict[str, object]:
    counts = column.value_counts()
    counts = counts[counts > 0]
    commonest = f"{counts.index[0]} ({counts.iloc[0]:,})" if len(counts) else ""
    return {
        "filled": counts.sum(),
        "missing": len(column) - counts.sum(),
        "distinct": len(counts),
        "commonest": commonest,
    }


def _stacked(tables: list[pd.DataFrame], by: str) -> pd.DataFrame:
    table = pd.concat(tables).sort_index(kind="stable").rename(columns={"group": "class"})
    return table.set_index(["column", "class"]).reset_index().drop(columns=[] if by else "class")
