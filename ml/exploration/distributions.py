"""One column's distribution in each class: bins, boxes and densities."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..data import Dataset, Kind
from ..data.columns import as_numbers
from .groups import groups_of

MOST_BARS = 12
MOST_OUTLIERS = 40
_DENSITY_STEPS = 256


@dataclass(frozen=True)
class Box:
    """Tukey's box: whiskers reach the last values within 1.5 boxes of it. Quartiles are those of the summary."""

    quartiles: np.ndarray
    whiskers: tuple[float, float]
    outliers: np.ndarray  # at most MOST_OUTLIERS, evenly picked, the extremes among them
    mean: float
    sd: float
    grid: np.ndarray
    density: np.ndarray


@dataclass(frozen=True)
class Spread:
    """A column of numbers, or of dates counted in days."""

    name: str
    is_date: bool
    groups: list[str]
    edges: np.ndarray
    counts: np.ndarray  # class by bin
    boxes: dict[int, Box]  # for each class that has a value
    missing: int


@dataclass(frozen=True)
class Bars:
    """A column of labels."""

    name: str
    groups: list[str]
    labels: list[str]
    counts: np.ndarray  # class by label
    missing: int


def distribution(data: Dataset, name: str, by: str = "", bins: int = 20) -> Spread | Bars:
    groups, values = groups_of(data, by), as_numbers(data.frame[name])
    filled = ~np.isnan(values)
    values, codes, missing = values[filled], groups.codes[filled], int((~filled).sum())

    def counted(cells: np.ndarray, size: int) -> np.ndarray:
        return np.bincount(codes * size + cells, minlength=len(groups.names) * size).reshape(len(groups.names), size)

    if data.kinds[name] is Kind.CATEGORY:
        labels, cells = _commonest(data.frame[name].cat.categories.to_numpy(), values.astype(int))
        return Bars(name, groups.names, labels, counted(cells, len(labels)), missing)
    edges = bin_edges(values, bins)
    cells = np.clip(np.searchsorted(edges, values, "right") - 1, 0, len(edges) - 2)
    boxes = {int(code): _box(np.sort(values[codes == code])) for code in np.flatnonzero(np.bincount(codes))}
    return Spread(
        name, data.kinds[name] is Kind.DATE, groups.names, edges, counted(cells, len(edges) - 1), boxes, missing
    )


def bin_edges(values: np.ndarray, bins: int) -> np.ndarray:
    """About `bins` equal bins. Rounded data gets a whole number of its steps in each, or the bars would form a comb."""
    distinct = np.unique(values) if len(values) else np.zeros(1)
    low, span = distinct[0], np.ptp(distinct)
    step = np.diff(distinct).min() if span else max(1.0, abs(low) / 10)
    if span / step > 20 * bins or not np.allclose(
        (distinct - low) / step, np.round((distinct - low) / step), atol=1e-3
    ):
        return np.linspace(low, distinct[-1], bins + 1)
    width = step * np.ceil((span / step + 1) / bins - 1e-6)
    return low - step / 2 + width * np.arange(int((span + step / 2) / width) + 2)


def _commonest(labels: np.ndarray, cells: np.ndarray) -> tuple[list[str], np.ndarray]:
    if len(labels) <= MOST_BARS:
        return list(labels), cells
    kept = np.argsort(-np.bincount(cells, minlength=len(labels)), kind="stable")[: MOST_BARS - 1]
    bar = np.full(len(labels), len(kept))
    bar[kept] = np.arange(len(kept))
    return [*labels[kept], f"({len(labels) - len(kept):,} others)"], bar[cells]


def _box(ordered: np.ndarray) -> Box:
    q1, _, q3 = quartiles = np.quantile(ordered, [0.25, 0.5, 0.75])
    inside = (ordered >= q1 - 1.5 * (q3 - q1)) & (ordered <= q3 + 1.5 * (q3 - q1))
    outliers = ordered[~inside]
    outliers = outliers[np.linspace(0, len(outliers) - 1, min(len(outliers), MOST_OUTLIERS)).round().astype(int)]
    sd = float(ordered.std(ddof=1)) if len(ordered) > 1 else 0.0
    whiskers = float(ordered[inside][0]), float(ordered[inside][-1])
    return Box(
        quartiles, whiskers, outliers, float(ordered.mean()), sd, *_density(ordered, min(sd, (q3 - q1) / 1.34) or sd)
    )


def _density(ordered: np.ndarray, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """A Gaussian kernel estimate with Silverman's bandwidth (R's default), made by blurring a fine histogram."""
    bandwidth = 0.9 * spread * len(ordered) ** -0.2
    edges = np.linspace(ordered[0] - 3 * bandwidth, ordered[-1] + 3 * bandwidth, _DENSITY_STEPS + 1)
    if not (np.diff(edges) > 0).all():
        return ordered[:1], np.ones(1)
    width = edges[1] - edges[0]
    heights = np.diff(np.searchsorted(ordered, edges)) / len(ordered) / width
    return (edges[:-1] + width / 2)[::2], gaussian_filter1d(heights, bandwidth / width, mode="constant")[::2]
