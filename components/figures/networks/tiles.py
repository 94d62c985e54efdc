"""Many small arrays as one picture, and panels that hold such pictures with square pixels."""

from typing import Any, Literal

import numpy as np
from PIL import Image

from components.figures.panels import Box, Panels
from components.figures.regions import image_on
from components.figures.style import Axis, Trace, axis, colour, hidden, on, points
from ml.plane import Plane

type Palette = Literal["signed", "ink"]
LEVELS = 15  # so that a pixel takes half a byte; the sixteenth value is clear
CLEAR = LEVELS
_STOPS = {"signed": [(25, 100, 175), (240, 240, 238), (200, 60, 35)], "ink": [(240, 240, 238), (20, 24, 32)]}


def signed(values: np.ndarray, each: bool = True) -> np.ndarray:
    """Levels with zero in the middle: for each tile on its own scale, or for all on one."""
    largest = abs(values).max(axis=(-2, -1) if each else None, keepdims=True)
    return ink((values / np.maximum(largest, 1e-9) + 1) / 2)


def ink(values: np.ndarray) -> np.ndarray:
    """Levels for values from 0 to 1."""
    return np.round(np.clip(values, 0, 1) * (LEVELS - 1)).astype(np.uint8)


def bright(values: np.ndarray) -> np.ndarray:
    """Levels from 0 to each tile's largest value."""
    return ink(values / np.maximum(values.max(axis=(-2, -1), keepdims=True), 1e-9))


def sheet(tiles: np.ndarray, across: int, gap: int | tuple[int, int] = 1, zoom: int = 1) -> np.ndarray:
    """Tiles of levels, in rows. The gap is (down, across), and comes before each tile, after zooming."""
    (above, before), tiles = np.broadcast_to(gap, 2), tiles.repeat(zoom, axis=1).repeat(zoom, axis=2)
    tiles = np.pad(tiles, [(0, -len(tiles) % across), (above, 0), (before, 0)], constant_values=CLEAR)
    return np.vstack([np.hstack(list(row)) for row in tiles.reshape(-1, across, *tiles.shape[1:])])


def image(cells: np.ndarray, palette: Palette, plot: int, zoom: int = 1, **more: Any) -> dict[str, Any]:
    """With a cell to each unit of the axes, from the top left. Zooming keeps a browser from blurring the cells."""
    stops = np.array(_STOPS[palette])
    ramp = [np.interp(np.linspace(0, len(stops) - 1, LEVELS), range(len(stops)), channel) for channel in stops.T]
    picture = Image.fromarray(cells.repeat(zoom, axis=0).repeat(zoom, axis=1))
    picture.putpalette(np.column_stack([*ramp, [255] * LEVELS]).astype(np.uint8).tobytes() + bytes(4), "RGBA")
    height, width = cells.shape
    return image_on(Plane("", "", (0, width), (-height, 0)), picture) | {"y": 0} | on(plot) | more


class Board(Panels):
    """Panels, some of which hold pictures."""

    def easel(self, box: Box, shape: tuple[int, ...], title: str = "", /, **traces: Trace | list[Trace]) -> int:
        """A panel for an `image` of cells with this shape. Returns its number."""
        plot = self.grid.plots + 1
        across = hidden(0, shape[1]) | {"constrain": "domain"}
        down = hidden(shape[0], 0) | {"constrain": "domain", "scaleanchor": on(plot)["xref"]}
        self.add(box, across, down, title, **traces or {f"blank{plot}": points([], [], {})})
        return plot

    def hang(self, box: Box, cells: np.ndarray, palette: Palette, title: str = "", zoom: int = 1) -> dict[str, Any]:
        """A panel and its image."""
        return image(cells, palette, self.easel(box, cells.shape, title), zoom)


def margin(left: int = 8, top: int = 30, bottom: int = 48) -> dict[str, int]:
    return {"l": left, "r": 12, "t": top, "b": bottom}


def probability_bars(name: str = "Digit") -> tuple[Axis, Axis, Trace]:
    """For ten classes. A frame sets the bars' `y`."""
    across = axis(name, range=[-0.6, 9.6], dtick=1, showgrid=False, fixedrange=True)
    bars = {"type": "bar", "x": list(range(10)), "y": [], "marker": {"color": colour(0)}, "showlegend": False}
    return across, axis("Probability", range=[0, 1], dtick=0.5, fixedrange=True), bars
