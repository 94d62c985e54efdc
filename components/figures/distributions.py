"""Histograms, boxes, violins and bars, drawn from summaries rather than from rows."""

from typing import Any

import numpy as np
import pandas as pd

from components.figures.panels import Grid
from components.figures.style import (
    Figure,
    Trace,
    axis,
    colour,
    figure,
    label_axis,
    line,
    literal,
    marker,
    points,
    tint,
)
from ml.exploration import Bars, Spread

type Panel = tuple[list[Trace], dict[str, Any], dict[str, Any]]  # its traces, and its two axes
PLOTS = {"histogram": "Histogram", "box": "Box plot", "violin": "Violin plot", "bar": "Bars of means"}
_MILLISECONDS_A_DAY = 86_400_000


def distributions(columns: list[Spread | Bars], plot: str) -> Figure:
    """A panel for each column. Labels are always counted in bars, and dates always binned."""
    across = 1 if len(columns) == 1 else 2 if len(columns) <= 4 else 3
    grid = Grid(across, -(-len(columns) // across), (0.09, 0.2))
    for cell, column in enumerate(columns):
        if isinstance(column, Bars):
            grid.add(cell, *_counts(column.counts, column.labels, column.name))
        else:
            grid.add(
                cell, *(_histogram(column) if plot == "histogram" or column.is_date else _side_by_side(column, plot))
            )
    description = f"{PLOTS[plot]} of {', '.join(column.name for column in columns)}, by class."
    return figure(grid.traces + key(columns[0].groups), description, barmode="group", **grid.layout)


def missing(counts: pd.DataFrame) -> Figure:
    traces, x_axis, y_axis = _counts(counts.to_numpy(), list(counts.columns), "")
    description = f"Missing cells in {counts.shape[1]} columns, by class."
    y_axis["title"]["text"] = "Missing cells"
    return figure(traces + key(list(counts.index)), description, barmode="stack", xaxis=x_axis, yaxis=y_axis)


def key(groups: list[str]) -> list[Trace]:
    """The legend, apart from the panels. One group needs none."""
    return [
        points([None], [None], marker(n), name, legendgroup=str(n)) for n, name in enumerate(groups) if len(groups) > 1
    ]


def _histogram(column: Spread) -> Panel:
    edges = column.edges * (_MILLISECONDS_A_DAY if column.is_date else 1)
    traces = [
        line(np.repeat(edges, 2), np.pad(np.repeat(counts, 2), 1), colour(n), width=2, **_filled(n, 0.35))
        for n, counts in enumerate(column.counts)
    ]
    return (
        traces,
        axis(column.name, showgrid=False, type="date" if column.is_date else "linear"),
        axis("Rows", rangemode="tozero"),
    )


def _side_by_side(column: Spread, plot: str) -> Panel:
    traces: list[Trace] = []
    for n, box in column.boxes.items():
        common = {"x": [n], "showlegend": False, "legendgroup": str(n), "name": literal(column.groups[n])}
        if plot == "bar":
            error = {"type": "data", "array": [box.sd], "color": colour(n), "width": 8}
            traces.append(
                {
                    "type": "bar",
                    "y": [box.mean],
                    "width": 0.6,
                    "marker": {"color": tint(n, 0.6)},
                    "error_y": error,
                    **common,
                }
            )
            continue
        if plot == "violin":
            half = 0.45 * box.density / box.density.max()
            outline = np.concatenate([n - half, n + half[::-1]]), np.concatenate([box.grid, box.grid[::-1]])
            traces.append(line(*outline, colour(n), width=1.5, **_filled(n, 0.3)))
        else:
            traces.append(
                points([n] * len(box.outliers), box.outliers, marker(n, 6), legendgroup=str(n), hoverinfo="y")
            )
        # Given outright, since plotly.js would work out quartiles by another rule than R's.
        five = zip(["q1", "median", "q3", "lowerfence", "upperfence"], [*box.quartiles, *box.whiskers], strict=True)
        look = {"width": 0.6 if plot == "box" else 0.12, "line": {"color": colour(n)}, "fillcolor": tint(n, 0.35)}
        traces.append({"type": "box", **{name: [value] for name, value in five}, **look, **common})
    return traces, label_axis(column.groups, most=12), axis(column.name)


def _counts(counts: np.ndarray, labels: list[str], title: str) -> Panel:
    traces = [
        {
            "type": "bar",
            "y": row,
            "marker": {"color": colour(n)},
            "legendgroup": str(n),
            "showlegend": False,
            "hoverinfo": "x+y",
        }
        for n, row in enumerate(counts)
    ]
    return traces, label_axis(labels, title, 14), axis("Rows")


def _filled(group: int, opacity: float) -> Trace:
    return {
        "fill": "toself",
        "fillcolor": tint(group, opacity),
        "legendgroup": str(group),
        "hoveron": "points",
        "hoverinfo": "x+y",
    }
