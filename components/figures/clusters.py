"""Rows on a map, coloured by cluster."""

from typing import Any

import numpy as np

from components.figures import style
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Figure,
    Trace,
    figure,
    literal,
    marker,
    marker_size,
    plane_axes,
    points,
    points_at,
)
from ml.clustering.layout import Map
from ml.plane import Plane

NAMED_UP_TO = 20
_MAX_WORDED_LEGEND_ENTRIES = 6  # more clusters are listed by number, beside the plot
_PLOT_PIXELS = np.array([270, 360])  # about the smallest plot that has names
_SIDES = {
    f"{row} {column}": (x, y)
    for column, x in [("center", 0), ("right", 1), ("left", -1)]
    for row, y in [("top", 1), ("bottom", -1), ("middle", 0)]
    if x or y
}
RING = {"symbol": "circle-open", "size": 20, "color": INK, "line": {"width": 3}}  # marks where a player rests


def cluster_map(drawn: Map, labels: np.ndarray) -> Figure:
    """`labels` count from 1, and are those of the rows on the map."""
    prefix = "cluster " if labels.max() <= _MAX_WORDED_LEGEND_ENTRIES else ""
    traces = cluster_points(drawn, labels - 1, marker_size(len(labels)), prefix)
    description = f"{len(labels)} rows in {labels.max()} clusters, over {drawn.plane.x_name} and {drawn.plane.y_name}."
    legend: dict[str, Any] = (
        {} if prefix else {"legend": {"title": {"text": "cluster"}, "font": {"size": 13}, "itemsizing": "constant"}}
    )
    return figure([*traces, *row_names(drawn)], description, **plane_axes(drawn.plane), **legend)


def cluster_points(drawn: Map, colours: np.ndarray, size: float, legend_prefix: str | None = None) -> list[Trace]:
    """A trace for each colour, named if `legend_prefix` is given. Rows past the end of `colours` are left out."""
    names = np.array([literal(name) for name in drawn.names], object)
    return [
        points_at(
            drawn.points[rows],
            marker(index, size, line={"color": PAPER, "width": 0.5}),
            None if legend_prefix is None else f"{legend_prefix}{index + 1}",
            hovertext=names[rows],
            hoverinfo="text",
        )
        for index in np.unique(colours).tolist()
        for rows in [np.flatnonzero(colours == index)]
    ]


def dots(drawn: Map, colours: np.ndarray, scale: float = 1) -> Trace:
    """All the rows in one trace, so that a frame can recolour them with `shades`."""
    size = scale * marker_size(len(colours))
    names = [literal(name) for name in drawn.names]
    return points_at(drawn.points, shades(colours) | {"size": size}, hovertext=names, hoverinfo="text")


def shades(colours: np.ndarray) -> dict[str, Any]:
    """A colour and a symbol for each point; -1 is grey. Numbers on a scale are far shorter to send than names."""
    palette = [MUTED, *style.COLOURS[: max(int(colours.max(initial=0)) + 1, 1)]]
    return {
        "color": np.where(colours < 0, 0, colours % len(style.COLOURS) + 1),
        "symbol": np.array(style.MARKER_CODES)[np.maximum(colours, 0) % len(style.MARKERS)],
        "colorscale": [[n / (len(palette) - 1), shade] for n, shade in enumerate(palette)],
        "cmin": 0,
        "cmax": len(palette) - 1,
        "line": {"width": 0},
    }


def bare_axes(plane: Plane) -> tuple[dict[str, Any], dict[str, Any]]:
    """A frame with no names or ticks, for one of many small panels."""
    x_axis, y_axis = style.axes_of(plane, showticklabels=False, mirror=True, automargin=False)
    return x_axis | {"title": {"text": ""}}, y_axis | {"title": {"text": ""}}


def true_to_scale(plane: Plane) -> tuple[dict[str, Any], dict[str, Any]]:
    """Axes for a figure's first plot, on which a unit is as long across as up, so that right angles look right."""
    x_axis, y_axis = style.axes_of(plane, constrain="domain")
    return x_axis, y_axis | {"scaleanchor": "x"}


def row_names(drawn: Map) -> list[Trace]:
    """Names beside the points, when they are few."""
    if len(drawn.names) > NAMED_UP_TO:
        return []
    (x, y), places = drawn.points.T, _free_sides(drawn)
    text: dict[str, Any] = {
        "text": style.escape_labels(drawn.names, 16),
        "textposition": places,
        "textfont": {"color": INK},
    }
    return [points(x, y, {"size": 14, "opacity": 0}, mode="markers+text", hoverinfo="skip", cliponaxis=False, **text)]


def _free_sides(drawn: Map) -> list[str]:
    """For each name in turn, the side of its point on which it covers least of the edges, points and other names."""
    low, high = np.transpose([drawn.plane.x_range, drawn.plane.y_range])
    centres = (drawn.points - low) / (high - low) * _PLOT_PIXELS
    taken, sides = [(centre - 7, centre + 7) for centre in centres], []
    for centre, name in zip(centres, drawn.names, strict=True):
        half = np.array([4 * min(len(name), 16), 9])
        middles = centre + (half + 7) * list(_SIDES.values())
        starts, ends, (others_start, others_end) = middles - half, middles + half, np.swapaxes(taken, 0, 1)
        shared = (np.minimum(ends[:, None], others_end) - np.maximum(starts[:, None], others_start)).clip(0)
        outside = (-starts).clip(0) + (ends - _PLOT_PIXELS).clip(0)
        best = (shared.prod(axis=2).sum(axis=1) + 18 * outside.sum(axis=1)).round().argmin()
        taken.append((starts[best], ends[best]))
        sides.append(list(_SIDES)[best])
    return sides
