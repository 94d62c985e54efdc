"""Rules as a list to click on, and the box that one of them lights."""

from collections.abc import Sequence

import numpy as np

from components.figures.scenes import outline, picture, row_traces
from components.figures.style import INK, Figure, Trace, axis, figure, literal, marker_size, plane_axes
from ml.boundaries import Scene
from ml.rules import Rule

RULES_IN_VIEW = 10


def lit_rule(scene: Scene, cells: np.ndarray, rule: Rule | None) -> Figure:
    """The rule's box, with the rows that do not meet it faded."""
    rows = scene.drawn
    meets = np.ones(len(rows), bool) if rule is None else rule.holds(scene.X[rows])
    size = marker_size(len(rows))
    traces = [*row_traces(scene, rows[~meets], size, False, opacity=0.25), *row_traces(scene, rows[meets], size + 1)]
    return figure(
        traces,
        f"The model's regions. {meets.sum()} of the {len(rows)} rows drawn meet the chosen rule.",
        images=[picture(scene, cells)],
        shapes=[] if rule is None else [outline(scene.box(rule))],
        margin={"l": 56, "r": 12, "t": 36, "b": 46},
        **plane_axes(scene.plane),
    )


def shorten_rule(text: str, max_length: int) -> str:
    """Drop whole conditions from the end of a long rule, since a truncated threshold would read as another number."""
    end = text.rfind(" and ", 0, max_length) if len(text) > max_length else -1
    return text if end < 0 else f"{text[:end]} and …"


def rule_bars(lines: Sequence[tuple[str, str, float, str]], chosen: int, title: str) -> Figure:
    """A list to click on. A line is a condition, its consequence, and its bar's length and colour."""
    start = chosen // RULES_IN_VIEW * RULES_IN_VIEW
    shown, longest = lines[start : start + RULES_IN_VIEW], max(length for _, _, length, _ in lines)
    places = list(range(start, start + len(shown)))
    bars = {"type": "bar", "orientation": "h", "y": places, "customdata": places, "hoverinfo": "none", "width": 0.92}
    edges = {"color": INK, "width": [2.5 * (place == chosen) for place in places]}
    words = [
        f" {literal(shorten_rule(condition, 78), None)}<br> <b>{literal(then, 70)}</b>"
        for condition, then, _, _ in shown
    ]
    traces: list[Trace] = [
        bars | {"x": [length for _, _, length, _ in shown], "marker": {"color": [paint for *_, paint in shown]}},
        bars | {"x": [longest] * len(shown), "marker": {"color": "rgba(138,145,156,0.07)", "line": edges}},
        {"type": "scatter", "mode": "text", "x": [0] * len(shown), "y": places, "text": words, "hoverinfo": "skip"}
        | {"textposition": "middle right", "textfont": {"size": 15}},
    ]
    return figure(
        traces,
        f"Rules {start + 1} to {start + len(shown)} of {len(lines)}. The chosen one: {' '.join(lines[chosen][:2])}.",
        barmode="overlay",
        showlegend=False,
        margin={"l": 34, "r": 4, "t": 4, "b": 46},
        xaxis=axis(title, range=[-0.004 * longest, 1.004 * longest], showgrid=False, fixedrange=True),
        yaxis=axis(
            range=[start + max(len(shown), 6) - 0.5, start - 0.5],
            tickvals=places,
            ticktext=[str(place + 1) for place in places],
            showgrid=False,
            showline=False,
            ticklabelstandoff=4,
            fixedrange=True,
        ),
    )
