"""The parts from which pictures of a `Scene` are put together."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from components.figures.regions import NUMBER_SCALE, shaded
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Axis,
    Trace,
    axes_of,
    axis,
    line,
    literal,
    marker,
    marker_size,
    on,
    points_at,
)
from components.text import score
from ml.boundaries import Scene
from ml.data.dataset import sample_rows
from ml.wording import amount

ACCENT = "#8062d6"
OUTLINE = {"color": PAPER, "width": 0.6}
ABOVE_TITLES: dict[str, Any] = {
    "margin": {"l": 56, "r": 12, "t": 56, "b": 46},
    "legend": {
        "orientation": "h",
        "x": 0,
        "y": 1,
        "yref": "container",
        "yanchor": "top",
        "itemsizing": "constant",
        "maxheight": 36,
    },
}


def groups(scene: Scene, rows: np.ndarray) -> list[np.ndarray]:
    """For each trace that `row_traces` makes, a mask of these rows."""
    return [scene.y[rows] == label for label in range(len(scene.classes))] or [np.ones(len(rows), bool)]


def row_traces(
    scene: Scene, rows: np.ndarray, size: float = 0, named: bool = True, places: np.ndarray | None = None, **more: Any
) -> list[Trace]:
    """Markers by class, or coloured by the target's value. `places` stands in for the scene's points."""
    size, places = size or marker_size(len(rows)), scene.points if places is None else places
    more = {"hoverinfo": "skip"} | more
    if scene.classes:
        return [
            points_at(places[rows[mask]], marker(label, size, line=OUTLINE), name if named else None, **more)
            for label, (name, mask) in enumerate(zip(scene.classes, groups(scene, rows), strict=True))
        ]
    bar = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yref": "container", "yanchor": "top", "len": 0.3}
    bar |= {"thickness": 8, "ypad": 2, "outlinewidth": 0, "tickfont": {"size": 11}, "nticks": 5}
    look = {
        "color": scene.y[rows],
        "colorscale": NUMBER_SCALE,
        "cmin": scene.y.min(),
        "cmax": scene.y.max(),
        "showscale": named,
        "colorbar": bar | {"title": {"text": literal(scene.target, 14), "side": "right", "font": {"size": 13}}},
        "size": size,
        "line": {"color": INK, "width": 0.6},
    }
    return [points_at(places[rows], look, **more)]


def by_weight(scene: Scene, rows: np.ndarray, weights: np.ndarray, size: float) -> list[Trace]:
    """Changes to `row_traces` that make each marker's area its weight. A weight of 1 has this size."""
    sizes = np.where(weights > 0, np.clip(size * np.sqrt(weights, dtype=float), 1.5, 6 * size), 0).round(1)
    return [{"marker": {"size": sizes[mask], "opacity": 0.9}} for mask in groups(scene, rows)]


def picture(scene: Scene, cells: np.ndarray, plot: int = 1) -> dict[str, Any]:
    """Regions under the plot with this number."""
    return shaded(cells, len(scene.classes), scene.plane) | on(plot)


def frame_axes(scene: Scene) -> tuple[Axis, Axis]:
    return axes_of(scene.plane, automargin=False)


def outline(box: np.ndarray, plot: int = 1) -> dict[str, Any]:
    (left, right), (bottom, top) = box
    ends = {"x0": left, "x1": right, "y0": bottom, "y1": top}
    return {"type": "rect", **ends, "line": {"color": INK, "width": 4}, **on(plot)}


def error_lines(x: Any, train: np.ndarray, test: np.ndarray, train_name: str = "training") -> list[Trace]:
    mode = "lines+markers" if len(train) <= 15 else "lines"
    return [line(x, train, MUTED, train_name, 3, mode=mode), line(x, test, ACCENT, "test", 3, mode=mode)]


def error_axis(scene: Scene, **more: Any) -> dict[str, Any]:
    title, form = ("Error", {"tickformat": ".1~%"}) if scene.classes else ("RMSE", {})
    return axis(title, rangemode="tozero", automargin=False, fixedrange=True, **form, **more)


def error_text(scene: Scene, error: float) -> str:
    return score(error) if np.isnan(error) else f"{error:.1%}" if scene.classes else amount(error)


def errors_text(scene: Scene, train: float, test: float) -> str:
    return f"Training {scene.error_name} {error_text(scene, train)}, test {error_text(scene, test)}."


class Tiles:
    """Many small planes on one pair of axes, which a browser redraws far faster than as many subplots."""

    def __init__(self, scene: Scene, across: int, down: int, gap: tuple[float, float]) -> None:
        self.scene, self.across, self.down = scene, across, down
        self.size = 1 - np.array(gap)

    def corner(self, cell: int) -> np.ndarray:
        """Its bottom left."""
        return np.array([cell % self.across, self.down - 1 - cell // self.across])

    def places(self, cell: int) -> np.ndarray:
        low, high = np.transpose([self.scene.plane.x_range, self.scene.plane.y_range])
        return (self.corner(cell) + self.size * (self.scene.points - low) / (high - low)).round(3)

    def rows(self, cell: int, most: int, size: float, named: bool = False) -> list[Trace]:
        return row_traces(self.scene, sample_rows(self.scene.training, most), size, named, self.places(cell))

    def picture(self, cell: int, cells: np.ndarray) -> dict[str, Any]:
        (x, y), (width, height) = self.corner(cell), self.size
        return picture(self.scene, cells) | {"x": x, "y": y + height, "sizex": width, "sizey": height}

    def titles(self, texts: Sequence[str], size: int = 15) -> Trace:
        """One above each cell, in order. The texts are Plotly's markup."""
        x, y = np.transpose([self.corner(cell) + self.size * [0.5, 1] for cell in range(len(texts))])
        look = {"textposition": "top center", "textfont": {"size": size}, "hoverinfo": "skip", "showlegend": False}
        return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": list(texts), **look}

    def axes(self) -> dict[str, Any]:
        bare = {"showticklabels": False, "showgrid": False, "showline": False, "fixedrange": True, "automargin": False}
        plane = self.scene.plane
        return {
            "xaxis": axis(plane.x_name, range=[0, self.across - 1 + self.size[0]], **bare),
            "yaxis": axis(plane.y_name, range=[0, self.down], **bare),
            "margin": {"l": 30, "r": 4, "t": 34, "b": 28},
        }
