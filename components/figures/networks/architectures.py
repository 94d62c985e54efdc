"""The architectures at a glance: how each is wired, and what it costs."""

from itertools import product

import numpy as np

from components.figures.marks import strands
from components.figures.panels import Grid
from components.figures.style import (
    MUTED,
    PAPER,
    Figure,
    Trace,
    axis,
    colour,
    figure,
    hidden,
    label_axis,
    line,
    points_at,
)
from ml.networks.costs import Cost

type Place = tuple[float, float]
type Edges = list[tuple[Place, Place]]
_PARENTS: list[Place] = [(0, 2), (-1, 1), (1, 1)]


def sketches() -> Figure:
    """Inputs are at the bottom. Coloured edges of one colour share their weights."""
    wirings: dict[str, list[Edges]] = {
        "Feed-forward": [[*product(_row(3, 0), _row(4, 1)), *product(_row(4, 1), _row(2, 2))]],
        "Convolutional": [
            list(product(_row(3, 1), _row(1, 2))),
            *(list(zip(_row(5, 0)[offset:], _row(3, 1), strict=False)) for offset in range(3)),
        ],
        "Deep belief": [[*product(_row(5, 0), _row(4, 1)), *product(_row(4, 1), _row(3, 2))]],
        "Recurrent": [
            [],
            list(zip(_row(4, 0), _row(4, 1), strict=True)),
            list(zip(_row(4, 1), _row(4, 1)[1:], strict=False)),
            list(zip(_row(4, 1), _row(4, 2), strict=True)),
        ],
        "Recursive": [[], *([((x + side * y / 2, y - 1), (x, y)) for x, y in _PARENTS] for side in (-1, 1))],
    }
    grid = Grid(len(wirings), 1, (0.03, 0))
    for cell, (name, groups) in enumerate(wirings.items()):
        units = np.unique([place for edges in groups for edge in edges for place in edge], axis=0)
        traces = [
            _lines(np.array(edges), colour(n - 1) if n else MUTED, 3 if n else 1.2)
            for n, edges in enumerate(groups)
            if edges
        ]
        ring = {"size": 16, "color": PAPER, "line": {"color": MUTED, "width": 2.5}}
        traces.append(points_at(units, ring, hoverinfo="skip"))
        grid.add(cell, traces, hidden(-2.5, 2.5), hidden(-0.2, 2.3), name)
    description = "How five kinds of network are wired, with inputs at the bottom. Edges of one colour share weights."
    return figure(grid.traces, description, margin={"l": 0, "r": 0, "t": 28, "b": 4}, **grid.layout)


def costs(found: dict[str, Cost]) -> Figure:
    measures = {
        "Parameters": [cost.parameters for cost in found.values()],
        "Multiplications for one example": [cost.products for cost in found.values()],
    }
    bars = [
        {"type": "bar", "orientation": "h", "name": name, "x": counts, "marker": {"color": colour(n)}}
        | {"text": [f"{each:,}" for each in counts], "textposition": "outside", "hoverinfo": "skip"}
        for n, (name, counts) in enumerate(measures.items())
    ]
    labels = [f"<b>{name}</b><br>{cost.shape}" for name, cost in found.items()]
    return figure(
        bars,
        " ".join(f"{name}: {c.parameters:,} parameters, {c.products:,} multiplications." for name, c in found.items()),
        xaxis=axis("Count, on a log scale", type="log", range=[2, 9], dtick=1),
        yaxis=label_axis(labels, ticktext=labels, range=[len(labels) - 0.5, -0.5]),
    )


def _row(units: int, height: float) -> list[Place]:
    return [(n - (units - 1) / 2, height) for n in range(units)]


def _lines(ends: np.ndarray, shade: str, width: float) -> Trace:
    return line(strands(ends[..., 0]), strands(ends[..., 1]), shade, width=width, hoverinfo="skip")
