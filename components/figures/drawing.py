"""The canvas on which points are painted."""

from components.figures.style import PAPER, Figure, axis, figure, marker, points, points_at, tint
from ml.data import Dataset
from ml.data.drawing import CANVAS


def canvas(data: Dataset, brush: int) -> Figure:
    """`brush` is the position that the class being painted has, or will have, among the drawing's classes."""
    traces = [
        points_at(
            data.X[data.y == n].to_numpy(), marker(n, 9, line={"color": PAPER, "width": 0.5}), name, hoverinfo="skip"
        )
        for n, name in enumerate(data.classes)
    ]
    edges = {"range": CANVAS, "fixedrange": True, "mirror": True}
    return figure(
        [*traces, points([None], [None], {})],
        f"A canvas with {len(data)} painted points.",
        xaxis=axis("x1", **edges),
        yaxis=axis("x2", **edges),
        newshape={"line": {"color": tint(brush, 0.5), "width": 14}},
    )
