"""The curse of dimensionality: the ball in the cube, its volume, distances bunching, and neighbours going astray."""

from itertools import combinations, product
from typing import Any

import numpy as np

from components.figures import style
from components.figures.clusters import RING, true_to_scale
from components.figures.panels import Grid
from components.figures.point_clouds import at, scene
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    colour,
    figure,
    line,
    line_through,
    points,
    points_at,
)
from ml.clustering.nearness import unit_ball
from ml.dimensions import Bunching, Decay, Volumes, ball_volume
from ml.dimensions.bunching import DIMENSIONS, EDGES
from ml.dimensions.noise import NOISE_COLUMNS
from ml.plane import Plane
from ml.wording import amount, count

_SIDES = (-0.52, 0.52)


def ball_in_cube(places: np.ndarray, inside: np.ndarray) -> Figure:
    d, size = places.shape[1], style.marker_size(len(places))
    ball, cube = ("circle", "square") if d == 2 else ("ball", "cube")
    traces = [
        at(places[rows].round(3), style.marker(n, size), name) | {"hoverinfo": "skip"}
        for n, (rows, name) in enumerate([(inside, f"in the {ball}"), (~inside, "in a corner")])
    ]
    title = f"d = {d}: {inside.mean():.1%} inside; by the formula, {ball_volume(np.array(d)):.1%}"
    description, circle = f"{len(places):,} random points in a {cube}, with the {ball} that fits it.", unit_ball(2) / 2
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yref": "container", "yanchor": "bottom"}
    legend["itemsizing"] = "constant"
    if d == 2:
        outlines = [line_through(shape, INK, hoverinfo="skip") for shape in (circle, unit_ball(np.inf, 8) / 2)]
        x_axis, y_axis = true_to_scale(Plane("x1", "x2", _SIDES, _SIDES))
        return figure(traces + outlines, description, title, xaxis=x_axis, yaxis=y_axis, legend=legend)
    corners = [np.array(corner) for corner in product([-0.5, 0.5], repeat=3)]
    edges = [np.array([a, b]) for a, b in combinations(corners, 2) if abs(a - b).sum() == 1]
    hoops = [np.insert(circle, flat, 0, axis=1) for flat in range(3)]
    x, y, z = np.vstack([np.vstack([path, [np.nan] * 3]) for path in edges + hoops]).round(3).T
    wire = line(x, y, INK, width=3, hoverinfo="skip") | {"type": "scatter3d", "z": z}
    axes, margin = scene(["x1", "x2", "x3"], [_SIDES] * 3, ticks=False), {"l": 0, "r": 0, "t": 32, "b": 0}
    return figure([*traces, wire], description, title, scene=axes, legend=legend, margin=margin)


def volumes(found: Volumes, logarithmic: bool) -> Figure:
    d, seen, share = found.dimensions, found.hits > 0, found.hits / found.points
    errors = {"array": (found.high - share)[seen], "arrayminus": (share - found.low)[seen], "thickness": 2}
    traces = [
        line(d, found.exact, INK, "Formula", hoverinfo="y"),
        points(d[seen], share[seen], style.marker(0, 11), "Monte Carlo, 95% interval", error_y=errors, hoverinfo="y"),
        points(d[~seen], found.high[~seen], style.marker(4, 10), "No hit: 95% upper limit", hoverinfo="y"),
        points([], [], RING, hoverinfo="skip"),
    ]
    frames = []
    for dimension, exact, hits, high in zip(d, found.exact, found.hits, found.high, strict=True):
        thrown = f"{hits:,} of {found.points:,} points hit it"
        thrown += "." if hits else f", which shows only that it is below {amount(high, 2)}."
        caption = f"d = {dimension}: the ball is {amount(exact, 3)} of the cube. {thrown}"
        frames.append(style.frame(caption, {3: {"x": [dimension], "y": [exact]}}))
    scale = (
        {"type": "log", "range": [np.log10(found.exact[-1]) - 0.5, 0.5]} if logarithmic else {"range": [-0.04, 1.05]}
    )
    return figure(
        traces,
        f"The ball's share of the cube falls from 1 to {found.exact[-1]:.2g} in {d[-1]} dimensions.",
        frames=frames,
        xaxis=axis("Dimensions, d", range=[0.4, d[-1] + 0.6]),
        yaxis=axis("Volume of the ball / volume of the cube", **scale),
    )


def bunching(found: Bunching) -> Figure:
    grid, middles = Grid(2, 1, (0.1, 0)), (EDGES[1:] + EDGES[:-1]) / 2
    heights = (found.shares / found.shares.max(axis=1, keepdims=True)).round(3)
    step: dict[str, Any] = {"line": {"shape": "hvh", "color": colour(0)}, "hoverinfo": "skip"}
    plane = line(middles, heights[1], MUTED, "In 2 dimensions", width=1.5, dash="dot", hoverinfo="skip")
    now = line(middles, [], fill="tozeroy", fillcolor=style.tint(0, 0.5)) | step
    pairs = axis("Pairs of points (peak = 1)", range=[0, 1.04], showgrid=False)
    grid.add(0, [now, plane], axis("Distance / mean distance", range=[0, EDGES[-1]]), pairs)
    curve = line(DIMENSIONS, found.ratios, colour(1), mode="lines+markers", hoverinfo="y")
    ring = points([], [], RING, hoverinfo="skip", cliponaxis=False)
    grid.add(1, [curve, ring], axis("Dimensions, d", type="log", dtick=1), axis("Nearest / farthest", range=[0, 1]))
    grid.layout["xaxis2"]["range"] = [-0.1, 3.1]
    grid.split(3, 2)
    frames = [
        style.frame(
            f"d = {d:,}: a point's nearest neighbour is {amount(near, 3)} away and its farthest {amount(far, 3)}. "
            f"Nearest / farthest is {ratio:.2f}.",
            {0: {"y": height}, 3: {"x": [d], "y": [ratio]}},
        )
        for d, height, near, far, ratio in zip(
            DIMENSIONS, heights, found.nearest, found.farthest, found.ratios, strict=True
        )
    ]
    return figure(
        grid.traces, "The histogram of distances narrows as dimensions are added.", frames=frames, **grid.layout
    )


def decay(found: Decay, asked: int) -> Figure:
    """The neighbours of one test point, drawn on the two real columns, beside the accuracy on all test points."""
    grid, (x, y), k = Grid(2, 1, (0.1, 0)), found.test[asked], found.neighbours.shape[2]
    size = style.marker_size(len(found.train))
    classes = [
        points_at(found.train[found.classes == n].round(3), style.marker(n, size), f"class {name}", hoverinfo="skip")
        for n, name in enumerate("AB")
    ]
    star = {"symbol": "star", "size": 26, "color": colour(found.truth[asked]), "line": {"color": INK, "width": 2}}
    ties = line([], [], INK, width=1.5, hoverinfo="skip")
    plane = Plane.around(np.vstack([found.train, found.test]), "x1", "x2")
    grid.add(0, [*classes, ties, points([x], [y], star, hoverinfo="skip")], *true_to_scale(plane))
    places = np.arange(len(NOISE_COLUMNS))
    curves = [
        line([-0.5, places[-1] + 0.5], [0.5] * 2, MUTED, "guessing", width=1.5, dash="dash", hoverinfo="skip"),
        line(places, found.accuracies, colour(2), mode="lines+markers", hoverinfo="y"),
        points([], [], RING, hoverinfo="skip", cliponaxis=False),
    ]
    across = axis("Columns of noise", tickvals=places[::2], ticktext=NOISE_COLUMNS[::2], range=[-0.5, places[-1] + 0.5])
    grid.add(1, curves, across, axis("Accuracy on test points", range=[0.4, 1.02], tickformat=".0%"))
    frames = []
    for place, (added, nearest) in enumerate(zip(NOISE_COLUMNS, found.neighbours[:, asked], strict=True)):
        rays = np.stack([np.tile([x, y], (k, 1)), found.train[nearest], np.full((k, 2), np.nan)], axis=1).reshape(-1, 2)
        changes: dict[int, Trace] = {
            2: {"x": rays[:, 0], "y": rays[:, 1]},
            6: {"x": [place], "y": [found.accuracies[place]]},
        }
        alike = (found.classes[nearest] == found.truth[asked]).sum()
        caption = f"{count(added, 'column')} of noise: the star shares its class with {alike} of its {k} nearest."
        frames.append(style.frame(f"{caption} Accuracy {found.accuracies[place]:.0%}.", changes))
    return figure(grid.traces, "A point's nearest neighbours scatter as noise is added.", frames=frames, **grid.layout)
