"""A network as a diagram: units in columns, and weights as the edges between them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from components.figures.style import INK, MUTED, PAPER, Trace, on, points_at

type Shape = dict[str, Any]
type Note = dict[str, Any]
NEGATIVE, POSITIVE = "#2b7fc9", "#d5502f"
_WIDTHS = (0.5, 1.1, 2.1, 3.6)


def columns(sizes: Sequence[int]) -> list[np.ndarray]:
    """Each unit's place: x is its layer's number, and y runs down from 1 to 0."""
    return [np.column_stack([np.full(size, n), 1 - (np.arange(size) + 0.5) / size]) for n, size in enumerate(sizes)]


def path(strokes: Any, plot: int, colour: str = INK, width: float = 2, **more: Any) -> Shape:
    """Lines through rows of (x, y). A browser moves shapes far faster than it redraws traces."""
    text = "".join("M" + "L".join(f"{x:.6g},{y:.6g}" for x, y in stroke) for stroke in np.asarray(strokes).tolist())
    look = {"line": {"color": colour, "width": width}, "layer": "between"}
    # An empty one stays, as a point: Plotly does not erase a shape that is merely made invisible.
    return {"type": "path", "path": text or "M0,0", **look, **on(plot), **more}


def pairs(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Every edge between two columns, in the order of a weight matrix's entries: edges x ends x (x, y)."""
    return np.stack(np.broadcast_arrays(left[:, None], right[None]), axis=2).reshape(-1, 2, 2)


def edges(places: Sequence[np.ndarray], matrices: Sequence[np.ndarray], plot: int, inset: float = 0) -> list[Shape]:
    """Red for positive and blue for negative; thicker past 0.5, 1.5 and 3; and absent at exactly zero."""
    ends = np.vstack([pairs(*pair) for pair in pairwise(places)]) + np.array([[inset, 0], [-inset, 0]])
    shown = (
        matrix[: len(left), : len(right)] for matrix, (left, right) in zip(matrices, pairwise(places), strict=True)
    )
    weights = np.concatenate([matrix.ravel() for matrix in shown])
    grade = np.digitize(abs(weights), [0.5, 1.5, 3])
    return [
        path(ends[(grade == n) & (sign * weights > 0)], plot, colour, width, opacity=0.75)
        for n, width in enumerate(_WIDTHS)
        for sign, colour in ((-1, NEGATIVE), (1, POSITIVE))
    ]


def units(places: np.ndarray, texts: Sequence[str] = (), size: float = 46, font: int = 15) -> Trace:
    """The texts are Plotly's markup."""
    look = {"size": size, "color": PAPER, "opacity": 1, "line": {"color": INK, "width": 2}}
    words = {"mode": "markers+text", "text": list(texts), "textfont": {"size": font}}
    return points_at(places, look, hoverinfo="skip", cliponaxis=False) | words


def note(place: Any, text: str, plot: int = 1, colour: str = INK, size: int = 15, **more: Any) -> Note:
    """Markup on a patch of paper, so that it can be read across a line."""
    look = {"showarrow": False, "font": {"size": size, "color": colour}, "bgcolor": PAPER}
    return {"x": float(place[0]), "y": float(place[1]), "text": text, **on(plot), **look, **more}


def arrow(start: Any, end: Any, plot: int = 1, colour: str = MUTED, gap: float = 0) -> Note:
    tail = {"ax": float(start[0]), "ay": float(start[1]), **{f"a{key}": axis for key, axis in on(plot).items()}}
    look = {"arrowcolor": colour, "arrowwidth": 2, "arrowhead": 2, "standoff": gap, "startstandoff": gap}
    return {"x": float(end[0]), "y": float(end[1]), "text": "", **on(plot), **tail, **look}


def along(edge: np.ndarray, share: float) -> np.ndarray:
    return edge[0] + share * (edge[1] - edge[0])


def box(left: float, top: float, width: float, height: float, plot: int, colour: str = INK) -> Shape:
    ends = {"x0": left, "x1": left + width, "y0": top, "y1": top + height}
    return {"type": "rect", **ends, "line": {"color": colour, "width": 3}, **on(plot)}
