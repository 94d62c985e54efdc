"""What these figures share: a row for each feature, and one colour for those that are kept."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from components.figures.marks import BLUE
from components.figures.style import MUTED, Axis, Trace, axis, label_axis, literal

MOST_ROWS = 20
NAME_MARGIN = {"l": 150, "r": 14, "t": 56, "b": 48}


def rows_axis(names: Sequence[object], **more: Any) -> Axis:
    """The first name at the top."""
    size = {"size": 15 if len(names) <= 14 else 12 if len(names) <= 22 else 10}
    return label_axis(names, most=20, range=[len(names) - 0.5, -0.5], tickfont=size, **more)


def score_axis(title: str, scores: Sequence[float] | np.ndarray, chance: float, **more: Any) -> Axis:
    """Room for all the scores, unless one is far below chance."""
    low, high = max(np.nanmin([*scores, np.inf]), chance - 0.5), np.nanmax([*scores, chance])
    low = min(low, high - 0.02)
    return axis(title, range=[low - 0.07 * (high - low), high + 0.07 * (high - low)], **more)


def bars(values: Any, shade: Any, name: str | None = None, rows: Any = None, **more: Any) -> Trace:
    """Lying down, one in each of `rows`; by default from the top."""
    places = {"x": values, "y": np.arange(len(values)) if rows is None else rows, "orientation": "h", "width": 0.7}
    legend = {"name": literal(name or ""), "showlegend": name is not None}
    return {"type": "bar", "marker": {"color": shade}, "hoverinfo": "x", **places, **legend, **more}


def kept_bars(names: Sequence[str], values: np.ndarray, kept: Collection[str]) -> list[Trace]:
    is_kept = np.array([name in kept for name in names])
    return [
        bars(values[rows], shade, name, np.flatnonzero(rows))
        for rows, shade, name in [(is_kept, BLUE, "Kept"), (~is_kept, MUTED, "Dropped")]
    ]
