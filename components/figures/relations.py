"""Scatter plots, the scatter matrix, parallel coordinates and correlations. None needs WebGL."""

from typing import Any

import numpy as np

from components.figures import style
from components.figures.distributions import key
from components.figures.panels import Grid
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Figure,
    Trace,
    axis,
    escape_labels,
    figure,
    label_axis,
    line,
    literal,
    points_at,
)
from components.text import score
from ml.exploration import Cloud, Correlations
from ml.plane import padded_range
from ml.wording import format_distinct


def scatter(cloud: Cloud) -> Figure:
    names = np.array([literal(name) for name in cloud.names], object)
    hover = "%{hovertext}<br>%{x:.7~g}, %{y:.7~g}<extra></extra>"
    traces = [
        trace | {"hovertext": names[cloud.codes == n], "hovertemplate": hover}
        for n, trace in enumerate(_dots(cloud, 0, 1, style.marker_size(len(names))))
    ]
    if cloud.density is not None:
        centres = cloud.plane.mesh(len(cloud.density)).reshape(*cloud.density.shape, 2)
        shades = [[0, "rgba(138,145,156,0)"], [0.01, "rgba(138,145,156,0.2)"], [1, "rgba(138,145,156,0.8)"]]
        place = {"x": centres[0, :, 0], "y": centres[:, 0, 1], "z": np.log1p(cloud.density).round(1)}
        traces.append({"type": "heatmap", "colorscale": shades, "showscale": False, "hoverinfo": "skip", **place})
    description = f"Scatter plot of {cloud.columns[1]} against {cloud.columns[0]}, by class."
    return figure(traces + key(cloud.groups), description, **style.plane_axes(cloud.plane))


def scatter_matrix(cloud: Cloud) -> Figure:
    """Every pair once: the lower triangle."""
    side = len(cloud.columns) - 1
    grid = Grid(side, side, (0.015, 0.03))

    def along(column: int, labelled: bool, most: int) -> dict[str, Any]:
        title = {
            "text": escape_labels(cloud.columns, most)[column] if labelled else "",
            "font": {"size": 15 if side < 4 else 12},
        }
        return axis(range=padded_range(cloud.ranges[column]), showticklabels=labelled, nticks=4) | {"title": title}

    for up in range(1, side + 1):
        for across in range(up):
            traces = _dots(cloud, across, up, 0.7 * style.marker_size(len(cloud.codes)))
            grid.add(
                (up - 1) * side + across,
                traces,
                along(across, up == side, 100 // side),
                along(up, across == 0, 60 // side),
            )
    return figure(
        grid.traces + key(cloud.groups), f"Scatter plots of each pair of {', '.join(cloud.columns)}.", **grid.layout
    )


def parallel(cloud: Cloud) -> Figure:
    low, high = cloud.ranges.T
    heights = np.where(high > low, (cloud.values - low) / np.where(high > low, high - low, 1), 0.5).round(3)
    heights = np.column_stack([heights, np.full(len(heights), np.nan)])
    opacity, places = min(0.8, 6 / len(heights) ** 0.5), range(len(cloud.columns))
    traces = [
        line(
            [*places, None] * len(rows),
            rows.ravel(),
            style.tint(n, opacity),
            width=1.5,
            legendgroup=str(n),
            hoverinfo="skip",
        )
        for n in range(len(cloud.groups))
        for rows in [heights[cloud.codes == n]]
    ]
    for place in places:
        ends: dict[str, Any] = {
            "text": format_distinct([low[place], high[place]]),
            "textposition": ["bottom center", "top center"],
        }
        traces.append(line([place] * 2, [0, 1], MUTED, width=1.5, mode="lines+text", hoverinfo="skip", **ends))
    axes: dict[str, Any] = {
        "xaxis": label_axis(cloud.columns, showline=False),
        "yaxis": {"visible": False, "range": [-0.08, 1.08]},
    }
    return figure(traces + key(cloud.groups), f"A line for each row across {', '.join(cloud.columns)}.", **axes)


def correlation_matrix(result: Correlations) -> Figure:
    size = len(result.columns)
    cells = {
        "type": "heatmap",
        "z": result.values,
        "text": [[score(value, 2) if not np.isnan(value) else "" for value in row] for row in result.values],
        "texttemplate": "%{text}" if size <= 14 else "",
        "textfont": {"size": 20 if size <= 6 else 13},
        "hovertemplate": "%{x}<br>%{y}<br>%{z:.3f}<extra></extra>",
        "colorbar": {"title": {"text": "Correlation", "side": "right"}, "thickness": 14},
        "colorscale": style.DIVERGING,
        "zmin": -1,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
        "hoverongaps": False,
    }
    common: dict[str, Any] = {"showline": False, "tickfont": {"size": 15 if size <= 14 else 10, "color": INK}}
    axes: dict[str, Any] = {
        "xaxis": label_axis(result.columns, **common),
        "yaxis": label_axis(result.columns, range=[size - 0.5, -0.5], **common),
    }
    return figure([cells], f"Correlations between {size} columns.", **axes)


def _dots(cloud: Cloud, x: int, y: int, size: float) -> list[Trace]:
    return [
        points_at(
            cloud.values[cloud.codes == n][:, [x, y]],
            style.marker(n, size, line={"color": PAPER, "width": 0.5}),
            legendgroup=str(n),
        )
        for n in range(len(cloud.groups))
    ]
