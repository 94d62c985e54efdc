"""Rescalings, the distances between two rows, unit balls, and the heat map of all distances."""

from typing import Any

import numpy as np

from components.figures import style
from components.figures.clusters import bare_axes, dots, true_to_scale
from components.figures.panels import Grid
from components.figures.point_clouds import rounded
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Figure,
    axis,
    colour,
    figure,
    line,
    line_through,
    literal,
    points,
)
from components.text import score
from ml.clustering import DISTANCES
from ml.clustering.nearness import AllPairs, Pair, Rescaled, Spreads, distance_field, unit_ball
from ml.clustering.quality import aligned
from ml.plane import Plane

POWERS = (0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 6, 10, 20, np.inf)
_NAMED_POWERS = {1: "Manhattan", 2: "Euclidean", np.inf: "Maximum"}
FIELD = Plane("x1", "x2", (-3, 3), (-3, 3))
_SIDE = 60
_NAMED_UP_TO = 35


def boxes(panels: dict[str, Spreads]) -> Figure:
    """A panel of box plots for each title. Whiskers reach the least and the greatest value."""
    grid = Grid(len(panels), 1, (0.05, 0))
    names = max((spreads.columns for spreads in panels.values()), key=len)
    for cell, (title, spreads) in enumerate(panels.items()):
        rows = [n for n, name in enumerate(spreads.columns) if name in names]
        parts = dict(zip(["lowerfence", "q1", "median", "q3", "upperfence"], spreads.quartiles[rows].T, strict=True))
        places = [names.index(spreads.columns[n]) for n in rows]
        box = {"type": "box", "orientation": "h", "y": places, "marker": {"color": colour(7)}, "showlegend": False}
        up = style.label_axis(names, most=18, range=[len(names) - 0.5, -0.5], showticklabels=not cell)
        grid.add(cell, [box | parts | {"hoverinfo": "x"}], axis("Value", nticks=5), up, title)
    return figure(grid.traces, f"Box plots of {len(names)} columns on one axis: {', '.join(panels)}.", **grid.layout)


def rescaled_maps(panels: dict[str, Rescaled]) -> Figure:
    grid, model = Grid(1, len(panels), (0, 0.1)), next(iter(panels.values())).labels
    for cell, (title, found) in enumerate(panels.items()):
        verdict = "" if np.isnan(found.agreement) else f": ARI {score(found.agreement, 2)}"
        colours = aligned(found.labels, model)
        grid.add(cell, [dots(found.map, colours, 0.85)], *bare_axes(found.map.plane), title + verdict)
    margin = {"l": 4, "r": 4, "t": 32, "b": 4}
    return figure(grid.traces, "The clusters of k-means before and after rescaling.", margin=margin, **grid.layout)


def two_rows(found: Pair, names: list[str], unit: str) -> Figure:
    places = np.arange(len(found.columns))
    gaps = np.vstack([found.values, np.full(len(places), np.nan)]).T.ravel()
    traces = [
        line(gaps, places.repeat(3), MUTED, width=4, hoverinfo="skip"),
        *(points(found.values[n], places, style.marker(n, 15), name, hoverinfo="x") for n, name in enumerate(names)),
    ]
    up = style.label_axis(found.columns, most=16, range=[len(places) - 0.5, -0.5])
    return figure(traces, f"The values of {names[0]} and {names[1]}, column by column.", xaxis=axis(unit), yaxis=up)


def unit_balls() -> Figure:
    fixed = [
        line_through(unit_ball(power).round(3), colour(n), name, width=3, dash=dash, hoverinfo="skip")
        for n, ((power, name), dash) in enumerate(zip(_NAMED_POWERS.items(), ["dash", "solid", "dot"], strict=True))
    ]
    moving = line([], [], INK, width=2, fill="toself", fillcolor=style.FAINT, hoverinfo="skip")
    frames = [
        style.frame(_power_caption(power), {0: dict(zip("xy", unit_ball(power).round(3).T, strict=True))})
        for power in POWERS
    ]
    x_axis, y_axis = true_to_scale(Plane("x1 − y1", "x2 − y2", (-1.15, 1.15), (-1.15, 1.15)))
    traces = [moving, *fixed, points([0], [0], {"color": INK, "size": 10}, hoverinfo="skip")]
    return figure(traces, "The points at distance 1 from the centre.", frames=frames, xaxis=x_axis, yaxis=y_axis)


def fields(centre: tuple[float, float]) -> Figure:
    """Two distances whose balls change with their centre."""
    grid, mesh = Grid(1, 2, (0, 0.17)), FIELD.mesh(_SIDE)
    for cell, key in enumerate(["canberra", "pearson"]):
        bands = {
            "type": "contour",
            "x": mesh[:_SIDE, 0],
            "y": mesh[::_SIDE, 1],
            "z": distance_field(centre, key, FIELD, _SIDE).round(3),
            "contours": {"start": 0.1, "end": 1.9, "size": 0.2},
            "colorscale": "Viridis",
            "reversescale": True,
            "line": {"width": 0},
            "showscale": not cell,
            "colorbar": {"title": {"text": "Distance from the dot", "side": "right"}, "thickness": 12},
            "hovertemplate": "%{z:.2f}<extra></extra>",
        }
        dot = points([centre[0]], [centre[1]], {"color": INK, "size": 13, "line": {"color": PAPER, "width": 2}})
        x_axis, y_axis = style.axes_of(FIELD, constrain="domain", dtick=2)
        x_axis["title"]["text"] *= cell
        grid.add(cell, [bands, dot], x_axis, y_axis | {"scaleanchor": ["x", "x2"][cell]}, DISTANCES[key].name)
    return figure(grid.traces, "Canberra and Pearson distances from one point of the plane.", **grid.layout)


def heat_map(found: AllPairs, distance: str, k: int) -> Figure:
    """The rows in the order of their tree, with a square round each of its k clusters."""
    order, labels = found.tree.order, found.tree.cut(k)
    cells = {
        "type": "heatmap",
        "z": rounded(found.distances[order][:, order], 3),
        "colorscale": "Viridis",
        "reversescale": True,
        "zmin": 0,
        "colorbar": {"title": {"text": f"{DISTANCES[distance].name} distance", "side": "right"}, "thickness": 12},
        "hovertemplate": "%{z}<extra></extra>",
    }
    squares = []
    for cluster in range(k):
        places = np.flatnonzero(labels[order] == cluster + 1)
        a, b = places[0] - 0.5, places[-1] + 0.5
        squares.append(line([a, b, b, a, a], [a, a, b, b, a], colour(cluster), width=5, hoverinfo="skip"))
    names = [found.map.names[row] for row in order] if len(order) <= _NAMED_UP_TO else []
    title = "" if names else f"{len(order)} rows, in the order of their tree"
    common: dict[str, Any] = {"most": 14, "showline": False, "tickfont": {"size": 15 if len(order) <= 15 else 10}}
    ends = [-0.5, len(order) - 0.5]
    return figure(
        [cells, *squares],
        f"The {literal(DISTANCES[distance].name)} distance between each two of {len(order)} rows.",
        xaxis=style.label_axis(names, title, range=ends, **common),
        yaxis=style.label_axis(names, title, range=ends[::-1], **common),
    )


def _power_caption(power: float) -> str:
    if power in _NAMED_POWERS:
        return f"p = {f'{power:g}'.replace('inf', '∞')}: the {_NAMED_POWERS[power]} distance."
    return f"p = {power:g}" + (": not a distance, since a detour can be shorter." if power < 1 else ".")
