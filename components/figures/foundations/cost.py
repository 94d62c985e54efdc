"""The cost as contours and as a bowl, and a descent played over both.

Three dimensions are projected here and drawn as lines, which play at full speed and save as SVG; WebGL does neither.
"""

from dataclasses import dataclass

import numpy as np

from components.figures.foundations.examples import dots, equation
from components.figures.marks import GREEN, ORANGE, RED, spot, strands, within, words, xy
from components.figures.panels import Panels
from components.figures.style import (
    MUTED,
    Figure,
    Trace,
    axes_of,
    axis,
    escape_labels,
    first,
    frame,
    hidden,
    line,
    marker,
    points,
    tint,
)
from ml.plane import Range, padded_range
from ml.regression import Descent, Landscape
from ml.wording import amount

_TILT = np.radians(24)
_HYPOTHESIS, _COST, _BOWL, _UPDATE = (0, 0.27, 0, 1), (0.355, 0.66, 0, 1), (0.7, 1, 0.46, 1), (0.755, 1, 0, 0.36)


@dataclass(frozen=True)
class Perspective:
    """A box with these three ranges, turned about its upright axis and seen from a little above."""

    ranges: tuple[Range, Range, Range]
    turn: float

    def __call__(self, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> Trace:
        u, v, w = (
            (values - low) / (high - low) - 0.5 for values, (low, high) in zip((x, y, z), self.ranges, strict=True)
        )
        cos, sin = np.cos(np.radians(self.turn)), np.sin(np.radians(self.turn))
        across, up = u * cos - v * sin, (u * sin + v * cos) * np.sin(_TILT) + w * np.cos(_TILT)
        return xy(within(across, (-0.4, 0.4)), within(up, (-0.4, 0.4)))

    def box(self, names: tuple[str, str, str]) -> list[Trace]:
        """The floor and one upright edge, with the axes' names."""
        unit = Perspective(((0, 1),) * 3, self.turn)
        edges = np.array([[0, 1, 1], [0, 1, 0], [0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
        labels = np.array([[0.55, -0.2, 0], [-0.2, 0.45, 0], [0, 1, 1.07]])
        return [
            line([], [], MUTED, width=1.5, hoverinfo="skip") | unit(*edges.T),
            words([], [], escape_labels(names, 14), 14) | unit(*labels.T),
        ]


def contours(land: Landscape) -> list[Trace]:
    rings = land.rings.astype(np.float32) if land.scaled else land.rings
    return [
        line(strands(rings[..., 0]), strands(rings[..., 1]), tint(0, 0.6), width=1.5, hoverinfo="skip"),
        spot(GREEN, None, land.best[-2:-1], land.best[-1:], "star") | {"cliponaxis": False},
    ]


def descent_player(land: Landscape, run: Descent, turn: float) -> Figure:
    panels, plane, steps = Panels(), land.plane, np.arange(len(run.costs))
    a, b = within(run.thetas[:, -2], plane.x_range), within(run.thetas[:, -1], plane.y_range)
    trail = line(a, b, ORANGE, width=2, mode="lines+markers", marker={"size": 5}, hoverinfo="skip")
    formula = "cross-entropy" if land.problem.logistic else "Σ (h − y)² / 2n"
    panels.add(_COST, *axes_of(plane), f"2. Cost: J = {formula}", contours=contours(land), trail=trail, here=spot(RED))

    view = Perspective((plane.x_range, plane.y_range, (land.lowest, land.levels[-1])), turn)
    lifted = view(a, b, run.costs)
    names = plane.x_name[:2], plane.y_name[:2], "J"
    panels.add(
        _BOWL,
        hidden(-0.8, 0.8),
        hidden(-0.75, 0.75),
        "The cost as a bowl",
        box=view.box(names),
        bowl=_bowl(land, view),
        climb=trail | lifted,
        ball=spot(RED),
    )

    costs = 0, 1.1 * max(run.costs[0], min(run.costs.max(), 3 * land.levels[-1]))
    panels.add(
        _UPDATE,
        axis("Step", range=[0, max(steps[-1], 5)], showgrid=False),
        axis("Cost J", range=costs, nticks=4),
        "3. Update: θ ← θ − α∇J",
        floor=line([0, max(steps[-1], 5)], [land.lowest] * 2, GREEN, width=1.5, dash="dash"),
        loss=line(steps, within(run.costs, costs), ORANGE, width=3),
    )
    title = "1. Hypothesis: h = " + ("σ(θ·x)" if land.problem.logistic else "θ·x")
    fits = _add_line(panels, land, run, title) if len(land.best) == 2 else _add_plane(panels, land, run, title, turn)

    frames = []
    for step, theta in enumerate(land.unscaled(run.thetas)):
        fit = equation(theta, land.examples)
        changes = panels.changes(
            **dict.fromkeys(["trail", "climb", "loss"], first(step + 1)),
            here=xy([a[step]], [b[step]]),
            ball=xy([lifted["x"][step]], [lifted["y"][step]]),
            fit=fits[step],
        )
        fit = f"σ({fit})" if land.problem.logistic else fit
        position = ", ".join(map(amount, run.thetas[step]))
        caption = (
            f"Step {step}: θ = ({position}){' on z-scores' * land.scaled}, so h = {fit}; J = {amount(run.costs[step])}."
        )
        frames.append(frame(caption, changes))
    return panels.figure(f"Gradient descent over {steps[-1]} steps: {run.verdict}.", frames)


def _bowl(land: Landscape, view: Perspective) -> Trace:
    """The contours, each lifted to its cost, and ribs that join them to the bottom."""
    rings = np.concatenate([np.broadcast_to(land.best[-2:], land.rings[:1].shape), land.rings])
    heights = np.broadcast_to(np.append(land.lowest, land.levels)[:, None], rings.shape[:2])
    wires = (np.append(strands(part[1:]), strands(part.T[::4])) for part in (rings[..., 0], rings[..., 1], heights))
    return line([], [], tint(0, 0.45), width=1, hoverinfo="skip") | view(*wires)


def _add_line(panels: Panels, land: Landscape, run: Descent, title: str) -> list[Trace]:
    examples = land.examples
    x = examples.grid[:: 3 if land.problem.logistic else 120]
    panels.add(_HYPOTHESIS, *axes_of(examples.plane), title, rows=dots(examples, 9), fit=line(x, [], RED, width=4))
    return [{"y": y} for y in within(land.predict(run.thetas, x[:, None]), examples.plane.y_range)]


def _add_plane(panels: Panels, land: Landscape, run: Descent, title: str, turn: float) -> list[Trace]:
    examples = land.examples
    (x1, x2), y = examples.X[examples.drawn].T, examples.y[examples.drawn]
    view = Perspective((padded_range(x1), padded_range(x2), padded_range(y)), turn)
    along, between = np.meshgrid(np.linspace(0, 1, 10 if land.problem.logistic else 2), np.linspace(0, 1, 5))
    u, v = strands(np.vstack([along, between])), strands(np.vstack([between, along]))
    mesh = np.column_stack([x1.min() + u * np.ptp(x1), x2.min() + v * np.ptp(x2)])
    groups = [y == label for label in (0, 1)] if examples.classes else [np.ones(len(y), bool)]
    rows = [
        points([], [], marker(n, 7), hoverinfo="skip") | view(x1[own], x2[own], y[own]) for n, own in enumerate(groups)
    ]
    wires = [view(mesh[:, 0], mesh[:, 1], heights) for heights in land.predict(run.thetas, mesh)]
    names = examples.x_names[0], examples.x_names[1], examples.y_name
    fit = line([], [], RED, width=1.5, hoverinfo="skip") | wires[0]
    panels.add(
        (0, 0.29, 0, 1), hidden(-0.75, 0.75), hidden(-0.85, 0.85), title, edges=view.box(names), rows=rows, fit=fit
    )
    return [{"y": wire["y"]} for wire in wires]
