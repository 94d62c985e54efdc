"""A support vector machine: its margin, its kernels, its validation map, and the lift."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from components.figures import style
from components.figures.panels import Grid
from components.figures.regions import regions
from components.figures.scenes import ABOVE_TITLES, ACCENT, groups, row_traces
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    Trace,
    colour,
    figure,
    label_axis,
    line,
    literal,
    marker_size,
    plane_axes,
    points_at,
)
from ml.boundaries import Scene
from ml.margins import KERNELS, Effect, Lift, Margin, ValidationMap
from ml.margins.kernels import GAMMAS, STRENGTHS

_LIFT_STEPS = 20


def margin(scene: Scene, fit: Margin, effect: Effect | None = None) -> Figure:
    """With an effect, rows can be dragged and clicked, and the boundary before the last edit is shown too."""
    rows = np.union1d(scene.drawn, fit.support)  # a sample must not hide a support vector
    rows, places = (np.intersect1d(rows, effect.kept), effect.points) if effect else (rows, scene.points)
    size, traces = marker_size(len(rows)), _lines(scene, fit)
    if effect and effect.before and effect.mattered:
        traces += [_level(scene, effect.before, 0, ACCENT, 3), line([None], [None], ACCENT, "before", 3)]
    for trace, mask in zip(row_traces(scene, rows, size, places=places), groups(scene, rows), strict=True):
        traces.append(trace | ({"customdata": rows[mask]} if effect else {}))
    traces.append(_rings(places[fit.support], 2 * size + 2, "support vector"))
    if effect and effect.edit:
        mark = {"symbol": "square-open" if effect.edit.to else "x-thin-open", "size": 24, "color": ACCENT}
        label = "moved" if effect.edit.to else "deleted"
        traces.append(points_at(places[[effect.edit.row]], mark | {"line": {"width": 3}}, label, hoverinfo="skip"))
    description = f"The boundary and margin of a support vector machine, with {len(fit.support)} support vectors."
    return figure(traces, description, images=[_regions(scene, fit)], **plane_axes(scene.plane, fixedrange=True))


def kernels(scene: Scene, fits: Mapping[str, Margin]) -> Figure:
    grid, images, rows = Grid(2, 2, (0.04, 0.11)), [], scene.drawn[:: 1 + len(scene.drawn) // 301]
    for cell, (key, fit) in enumerate(fits.items()):
        x_axis, y_axis = style.axes_of(scene.plane, showticklabels=False, fixedrange=True)
        traces = [*_lines(scene, fit), *row_traces(scene, rows, 5.5, named=not cell)]
        title = f"{KERNELS[key].name}: test {fit.test_accuracy:.0%}, {len(fit.support):,} support vectors"
        unnamed = {"title": {"text": ""}}
        grid.add(cell, traces, x_axis | (unnamed if cell < 2 else {}), y_axis | (unnamed if cell % 2 else {}), title)
        images.append(_regions(scene, fit, 160) | {f"{n}ref": grid.traces[-1][f"{n}axis"] for n in "xy"})
    description = "The same rows under four kernels: " + ", ".join(KERNELS[key].name for key in fits) + "."
    layout: dict[str, Any] = ABOVE_TITLES | {"margin": {"l": 30, "r": 4, "t": 52, "b": 30}}
    return figure(grid.traces, description, images=images, **grid.layout, **layout)


def validation(scores: ValidationMap, c: float, gamma: float) -> Figure:
    cells = {
        "type": "heatmap",
        "z": 100 * scores.accuracy,
        "texttemplate": "%{z:.0f}",
        "textfont": {"color": INK, "size": 14},
        "colorscale": [[0, "rgba(128,98,214,0)"], [0.7, "rgba(128,98,214,0.2)"], [1, "rgba(128,98,214,0.75)"]],
        "showscale": False,
        "hoverinfo": "none",
        "xgap": 1,
        "ygap": 1,
    }

    def ring(row: int, column: int, dash: str) -> dict[str, Any]:
        ends = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
        return {"type": "rect", **ends, "line": {"color": INK, "width": 3 if dash == "solid" else 2, "dash": dash}}

    return figure(
        [cells],
        f"Cross-validated accuracy by C and gamma. The best is {scores.accuracy.max():.1%}.",
        "Cross-validated accuracy, % (best dotted)",
        shapes=[ring(*scores.best, "dot"), ring(STRENGTHS.index(c), GAMMAS.index(gamma), "solid")],
        xaxis=label_axis([f"{value:g}" for value in GAMMAS], "Gamma × features", fixedrange=True),
        yaxis=label_axis([f"{value:g}" for value in STRENGTHS], "C", fixedrange=True),
    )


def lifting(scene: Scene, lift: Lift) -> Figure:
    rows = scene.drawn
    parts, traces = [lift.points[rows[mask]].round(3) for mask in groups(scene, rows)], []
    for label, (name, part) in enumerate(zip(scene.classes, parts, strict=True)):
        look = {"color": colour(label), "size": 3.5, "symbol": ("circle", "diamond")[label]}
        traces.append(_solid("scatter3d", part) | {"mode": "markers", "marker": look, "name": literal(name, None)})
    fan = np.arange(1, max(len(lift.sheet) - 1, 1))
    ring = {"mode": "lines", "line": {"color": INK, "width": 6}, "showlegend": False, "visible": False}
    traces += [
        _solid("mesh3d", lift.sheet) | {"i": 0 * fan, "j": fan, "k": fan + 1, "color": MUTED, "opacity": 0.45},
        _solid("scatter3d", lift.circle) | ring,
        _solid("scatter3d", lift.circle * [1, 1, 0]) | ring | {"line": {"color": ACCENT, "width": 6}},
    ]

    frames = []
    for step, share in enumerate(np.linspace(0, 1, _LIFT_STEPS + 1)):
        changes: list[Trace] = [{"z": (share * part[:, 2]).round(3)} for part in parts]
        caption = "Each point rises to the height x² + y²." if step else "Two columns: the points lie flat."
        if is_up := step == _LIFT_STEPS:
            caption = "The machine's plane cuts the bowl in the thick ring. Its purple shadow is the boundary below."
        changes += [{"visible": is_up}] * 3
        frames.append(style.frame(caption, dict(enumerate(changes))))
    low, high = lift.points[scene.train].min(axis=0) * [1, 1, 0], lift.points[scene.train].max(axis=0)
    names = style.escape_webgl_labels([f"x: {scene.plane.x_name}", f"y: {scene.plane.y_name}", "x² + y²"], 22)
    space: dict[str, Any] = {
        f"{letter}axis": {"title": {"text": name}, "range": [start - 0.1, end + 0.1], "nticks": 5}
        | {"gridcolor": MUTED, "tickfont": {"size": 11}, "showspikes": False, "zeroline": False}
        for letter, name, start, end in zip("xyz", names, low, high, strict=True)
    }
    camera = {"eye": {"x": 1.35, "y": -1.25, "z": 0.45}, "center": {"x": 0, "y": 0, "z": -0.15}}
    return figure(
        traces,
        "The points lifted to the height x² + y², and the plane that a linear machine puts between the classes.",
        frames=frames,
        scene=space | {"aspectmode": "cube", "camera": camera},
        uirevision="the camera stays where it is turned to",
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        legend={"x": 0, "y": 1, "itemsizing": "constant"},
    )


def _solid(kind: str, places: np.ndarray) -> Trace:
    return {"type": kind, "hoverinfo": "skip"} | dict(zip("xyz", places.T, strict=True))


def _regions(scene: Scene, fit: Margin, pixels: int = 300) -> dict[str, Any]:
    return regions(np.stack([0 * fit.surface, np.tanh(fit.surface / 3)], axis=2), scene.plane, pixels)


def _lines(scene: Scene, fit: Margin) -> list[Trace]:
    """The boundary, and the margin's two edges."""
    edges = _level(scene, fit, -1, INK, 1.5)
    edges["contours"] |= {"end": 1, "size": 2}
    edges["line"]["dash"] = "dash"
    return [edges, _level(scene, fit, 0, INK, 3)]


def _level(scene: Scene, fit: Margin, level: float, ink: str, width: float) -> Trace:
    x, y = scene.ticks(len(fit.surface))
    return {
        "type": "contour",
        "x": x,
        "y": y,
        "z": fit.surface.round(2),
        "contours": {"coloring": "none", "start": level, "end": level, "size": 1},
        "autocontour": False,
        "line": {"color": ink, "width": width},
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _rings(places: np.ndarray, size: float, name: str) -> Trace:
    ring = {"symbol": "circle-open", "color": INK, "size": size, "line": {"width": 1.5}}
    return points_at(places, ring, name, hoverinfo="skip")
