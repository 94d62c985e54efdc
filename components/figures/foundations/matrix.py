"""A confusion matrix that is light enough to play: squares whose colours and words change with each frame."""

import numpy as np

from components.figures.marks import area, words
from components.figures.panels import Box, Panels
from components.figures.style import PAPER, Trace, label_axis, tint

_COLUMNS, _ROWS = [0, 1, 0, 1], [0, 0, 1, 1]
CELL_COLOURS = {"TP": 1, "FN": 7, "FP": 4, "TN": 0}


def add_matrix(panels: Panels, box: Box, classes: tuple[str, str]) -> None:
    """As on the lecture's slide: actual classes in rows, and the positive one first."""
    across, up = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) * 0.49
    squares = [area(x + across, y + up, PAPER, fill="toself") for x, y in zip(_COLUMNS, _ROWS, strict=True)]
    still = {"showline": False, "fixedrange": True, "tickfont": {"size": 13}}
    panels.add(
        box,
        label_axis(classes, "Predicted", 12, tickangle=0, **still),
        label_axis(classes, "Actual", 10, range=[1.5, -0.5], tickangle=-90, **still),
        squares=squares,
        counts=words(_COLUMNS, _ROWS, [""] * 4, 18),
    )


def cells(counts: np.ndarray) -> dict[str, Trace | list[Trace]]:
    """A frame's changes. Each cell is as deep as its share of the actual class."""
    shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel()
    shades = [
        tint(index, round(0.1 + 0.5 * share, 2)) for index, share in zip(CELL_COLOURS.values(), shares, strict=True)
    ]
    text = [f"{name}<br><b>{count:,.0f}</b>" for name, count in zip(CELL_COLOURS, counts.ravel(), strict=True)]
    return {"squares": [{"fillcolor": shade} for shade in shades], "counts": {"text": text}}
