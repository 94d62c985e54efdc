"""The marks that recur in figures, and the changes by which a frame moves them."""

from typing import Any

import numpy as np

from components.figures.style import INK, MUTED, PAPER, Trace, colour, line, marker, on, points
from ml.plane import Range

BLUE, ORANGE, GREEN, RED = (colour(index) for index in (0, 1, 2, 4))


def within(values: np.ndarray, limits: Range) -> np.ndarray:
    """As a frame sends them: no finer than a screen can show, and no further off it than a browser can draw."""
    low, high = limits
    span = high - low
    return np.clip(values, low - 30 * span, high + 30 * span).round(3 - int(np.floor(np.log10(span))))


def strands(rows: np.ndarray) -> np.ndarray:
    """Several lines' values for one trace, with a break after each."""
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()


def xy(x: Any, y: Any) -> Trace:
    return {"x": x, "y": y}


def upright(x: float) -> Trace:
    """Moves a `cursor`."""
    return {"x": [x, x]}


def cursor(limits: Range, x: float = 0, shade: str = INK, dash: str = "solid", name: str | None = None) -> Trace:
    return line([x, x], list(limits), shade, name, 2, dash, hoverinfo="skip")


def playhead(x: float, plot: int = 1) -> dict[str, Any]:
    """The same as a shape, as tall as its plot. It is the cheaper to move when no trace changes."""
    place = {"x0": x, "x1": x, "y0": 0, "y1": 1, "xref": on(plot)["xref"], "yref": f"{on(plot)['yref']} domain"}
    return {"type": "line", **place, "line": {"color": INK, "width": 1.5, "dash": "dot"}}


def spot(shade: str = INK, name: str | None = None, x: Any = (), y: Any = (), symbol: str = "circle") -> Trace:
    """The one point to watch."""
    style = {"color": shade, "size": 15, "symbol": symbol, "line": {"color": PAPER, "width": 1.5}}
    return points(x, y, style, name, hoverinfo="skip")


def dotted_line(x: Any, y: Any, index: int, name: str | None = None) -> Trace:
    """A line with a marker on each value, so that it is not told from others by colour alone."""
    return line(x, y, colour(index), name, 3, mode="lines+markers", marker=marker(index))


def area(x: Any, y: Any, shade: str, name: str | None = None, **more: Any) -> Trace:
    return line(x, y, shade, name, 0, fill="tozeroy", fillcolor=shade, hoverinfo="skip") | more


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, shade: str, name: str | None = None) -> Trace:
    return area(np.append(x, x[::-1]), np.append(low, high[::-1]), shade, name, fill="toself")


def words(x: Any, y: Any, text: list[str], size: int = 15, **more: Any) -> Trace:
    """Our own text, or text that has been through `literal`."""
    style = {"mode": "text", "text": text, "textfont": {"size": size}, "hoverinfo": "skip", "cliponaxis": False}
    return points(x, y, {}) | style | more


def diagonal(limits: Range, name: str | None = None) -> Trace:
    return line(list(limits), list(limits), MUTED, name, 1.5, "dash", hoverinfo="skip")
