"""Activations, gradients by layer, dead units, and deep against wide."""

from collections.abc import Sequence

import numpy as np

from components.figures.marks import GREEN, RED, dotted_line, playhead, spot, xy
from components.figures.networks.tiles import Board
from components.figures.panels import Grid, Panels
from components.figures.regions import shaded
from components.figures.style import (
    MUTED,
    Figure,
    axes_of,
    axis,
    colour,
    figure,
    frame,
    hidden,
    line,
    log_axis,
    marker,
    on,
    points,
    points_at,
)
from ml.depth import shapes
from ml.depth.gradients import EPOCHS, GAINS, WIDTH, Course
from ml.networks.activations import NAMES, activate, slope
from ml.wording import amount

POINTS_DRAWN = 300
_SMALLEST = 1e-16  # a gradient of exactly zero has no place on a logarithmic axis
_LOOK = {"sigmoid": 0, "relu": 1, "tanh": 2, "prelu": 3, "linear": 9}


def activations(z: float, below: float) -> Figure:
    grid, sums = Grid(len(NAMES), 2, (0.025, 0.1)), np.linspace(-4, 4, 321)
    for n, (name, label) in enumerate(NAMES.items()):
        for row, (function, title, limits) in enumerate([(activate, "Output", [-2, 3]), (slope, "Slope", [-0.1, 1.2])]):
            here = function(name, np.array([z]), below)
            traces = [line(sums, function(name, sums, below), colour(_LOOK[name]), width=4), spot(x=[z], y=here)]
            across = axis(
                "Weighted sum" * row,
                range=[-4, 4],
                dtick=2,
                showticklabels=bool(row),
                zeroline=True,
                zerolinecolor=MUTED,
            )
            up = axis(title * (not n), range=limits, showticklabels=not n, zeroline=True, zerolinecolor=MUTED)
            grid.add(n + row * len(NAMES), traces, across, up, f"slope {here[0]:.2f}" if row else label)
    return figure(grid.traces, f"Five activations and their slopes, marked at {z:g}.", **grid.layout)


def gradients(courses: Sequence[Course]) -> Figure:
    panels, sizes = Panels(), np.maximum(np.vstack([course.gradients for course in courses]), _SMALLEST)
    layers = np.arange(1, sizes.shape[1] + 1)
    panels.add(
        (0.02, 0.58, 0, 1),
        axis("Layer of weights, from the inputs to the output", range=[0.6, len(layers) + 0.4], dtick=1),
        log_axis("Size of the gradient", min(sizes.min(), 1e-3) / 2, 2 * max(sizes.max(), 1)),
        sizes=[dotted_line(layers, [], _LOOK[course.activation], NAMES[course.activation]) for course in courses],
    )
    curves = [line(course.epochs, course.accuracies, colour(_LOOK[course.activation]), width=3) for course in courses]
    up = axis("Training accuracy", range=[0.3, 1.02], tickformat=".0%")
    panels.add((0.69, 1, 0, 1), axis("Epoch", range=[0, EPOCHS]), up, curves=curves)
    frames = []
    for n, epoch in enumerate(_shortest(courses).epochs):
        now = [np.maximum(course.gradients[n], _SMALLEST) for course in courses]
        told = (f"{NAMES[c.activation]} {amount(g[0] / g[-1], 2)}" for c, g in zip(courses, now, strict=True))
        text = f"Epoch {epoch:.0f}. The first layer's gradient over the last's: {', '.join(told)}."
        frames.append(frame(text, panels.changes(sizes=[xy(layers, g) for g in now]), shapes=[playhead(epoch, 2)]))
    return panels.figure(f"The gradient's size in each layer. {frames[0]['name']}", frames)


def dead_units(courses: Sequence[Course]) -> Figure:
    panels, depth = Panels(), courses[0].awake.shape[1]
    layer, unit = (part.ravel() for part in np.indices((depth, WIDTH)))
    look = {"size": 18, "cmin": 0, "cmax": 1, "colorscale": [[0, "rgba(0,165,124,0.1)"], [1, GREEN]]}
    for course, left in zip(courses, (0, 0.28), strict=True):
        name, across = course.activation, axis("Hidden layer", range=[0.4, depth + 0.6], dtick=1, showgrid=False)
        awake = points(layer + 1, unit, look | {"line": {"color": MUTED, "width": 1}}, hoverinfo="skip")
        off = points([], [], {"symbol": "x", "size": 15, "color": RED if name == "relu" else MUTED})
        panels.add((left, left + 0.23, 0, 1), across, hidden(-0.7, WIDTH - 0.3), NAMES[name], **{name: [awake, off]})
    curves = [line(c.epochs, c.off, colour(_LOOK[c.activation]), NAMES[c.activation], 3) for c in courses]
    up = axis("Units positive for no row", range=[0, 1], tickformat=".0%")
    panels.add((0.63, 1, 0, 1), axis("Epoch", range=[0, EPOCHS]), up, curves=curves)
    frames, (relu, prelu) = [], courses
    for n, epoch in enumerate(_shortest(courses).epochs):
        changes = {}
        for course in courses:
            awake_now = course.awake[n].ravel()
            crosses = xy(layer[awake_now == 0] + 1, unit[awake_now == 0])
            changes[course.activation] = [{"marker": {"color": awake_now.round(2)}}, crosses]
        slopes = ", ".join(amount(value, 2) for value in prelu.slopes[n])
        text = f"Epoch {epoch:.0f}: {relu.off[n]:.0%} of the ReLUs are dead. PReLU's slopes below zero: {slopes}."
        frames.append(frame(text, panels.changes(**changes), shapes=[playhead(epoch, 3)]))
    margin = {"l": 10, "r": 14, "t": 56, "b": 48}
    return panels.figure(f"Each hidden unit of two networks. {frames[-1]['name']}", frames, margin=margin)


def spreads(found: np.ndarray) -> Figure:
    panels, layers = Panels(), np.arange(1, found.shape[2] + 1)
    parts = [((0.01, 0.45, 0, 1), "Signals going up", "sums"), ((0.56, 1, 0, 1), "Gradients coming down", "gradient")]
    for n, (box, title, name) in enumerate(parts):
        traces = {
            f"level{n}": line(layers[[0, -1]], [1, 1], MUTED, dash="dash"),
            name: dotted_line(layers, [], 2 * n + 2),
        }
        panels.add(box, axis("Layer"), log_axis(f"Size of the {name}", 1e-8, 1e8), title, **traces)
    frames = []
    for gain, (sums, blames) in zip(GAINS, found, strict=True):
        name = {1.0: " (Glorot's)", 2.0: " (He's)"}.get(round(gain**2, 6), "")
        text = (
            f"Weights of spread {gain:.2f} / √inputs{name}. The top layer's sums have size {amount(sums[-1], 2)}, "
            f"and the first layer's gradient {amount(blames[0], 2)}."
        )
        frames.append(frame(text, panels.changes(sums=xy(layers, sums), gradient=xy(layers, blames))))
    return panels.figure("The size of signals and gradients in each layer of an untrained network.", frames)


def deep_against_wide(found: shapes.Contest) -> Figure:
    board, sizes = Board(), np.array(shapes.SIZES)
    names = [f"{len(network.hidden)} × {network.hidden[0]} units" for network in found.networks]
    traces = []
    for n, (name, scores) in enumerate(zip(("wide", "deep"), found.accuracies, strict=True)):
        seeds = points(sizes.repeat(shapes.SEEDS) * (0.94, 1.06)[n], scores.ravel(), marker(n + 2, 7, opacity=0.5))
        traces += [seeds, line(sizes, scores.mean(axis=1), colour(n + 2), f"{name}: {names[n]}", 4)]
    across = log_axis("Training rows", 22, 4000) | {"tickvals": sizes}
    board.add((0, 0.36, 0, 1), across, axis("Test accuracy", range=[0.45, 1.01], tickformat=".0%"), scores=traces)
    for name, left in (("Wide", 0.41), ("Deep", 0.715)):
        rows = [points_at(found.x[:0], marker(label, 6), hoverinfo="skip") for label in (0, 1)]
        axes = axes_of(shapes.PLANE, visible=False, constrain="domain")
        square = {"scaleanchor": "x2" if name == "Wide" else "x3"}
        board.add((left, left + 0.285, 0, 1), axes[0], axes[1] | square, name, **{name: rows})
    frames = []
    for n, size in enumerate(sizes):
        x, y = found.x[: min(size, POINTS_DRAWN)].round(2), found.y[: min(size, POINTS_DRAWN)]
        rows = [xy(*x[y == label].T) for label in (0, 1)]
        told = (f"{scores.mean():.1%} ({scores.min():.1%} to {scores.max():.1%})" for scores in found.accuracies[:, n])
        frames.append(
            frame(
                "{:,} rows: wide {}, deep {}.".format(size, *told),
                board.changes(Wide=rows, Deep=rows),
                images=[shaded(found.pictures[rival, n], 2, shapes.PLANE) | on(rival + 2) for rival in (0, 1)],
                shapes=[playhead(int(size))],
            )
        )
    return board.figure(f"Test accuracy against training rows. {frames[-1]['name']}", frames)


def _shortest(courses: Sequence[Course]) -> Course:
    """One that diverged ends early."""
    return min(courses, key=lambda course: len(course.epochs))
