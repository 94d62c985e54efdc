"""A search played back, and wrapper importance as its random version converges."""

import numpy as np

from components.figures.marks import BLUE, ORANGE, spot, strands, xy
from components.figures.panels import Panels
from components.figures.selection.marks import MOST_ROWS, NAME_MARGIN, bars, rows_axis, score_axis
from components.figures.style import (
    FAINT,
    INK,
    MUTED,
    Figure,
    axis,
    colour,
    first,
    frame,
    line,
    literal,
    points,
    points_at,
)
from components.text import score
from ml.data.dataset import sample_rows
from ml.selection.base import ranked
from ml.selection.wrappers import SearchSelector, Step
from ml.wording import count, listing

MOST_DOTS, _MOST_STEPS = 1500, 60


def steps_shown(selector: SearchSelector) -> list[Step]:
    """Of a long path, a sample that includes its ends and the best step."""
    path = selector.steps_
    shown = np.union1d(sample_rows(len(path), _MOST_STEPS), [0, path.index(selector.best_), len(path) - 1])
    return [path[number] for number in shown]


def search(selector: SearchSelector, names: list[str], metric: str, chance: float) -> Figure:
    steps, dots = steps_shown(selector), sample_rows(len(selector.tried_), MOST_DOTS)
    rows = sorted({row for step in steps for row in step.subset}) if len(names) > MOST_ROWS else range(len(names))
    cells = np.array([(number + 1, rows.index(row)) for number, step in enumerate(steps) for row in step.subset])
    square = {"symbol": "square", "size": min(26, 270 / len(steps), 270 / len(rows))}
    panels = Panels()
    panels.add(
        (0, 0.42, 0, 1),
        axis("Step", range=[0.4, len(steps) + 0.6], dtick=1 + len(steps) // 12, showgrid=False),
        rows_axis([names[row] for row in rows], showgrid=True),
        "The subset that it holds",
        cells=points_at(cells, square | {"color": BLUE}, hoverinfo="skip"),
        now=points([], [], square | {"color": ORANGE}, hoverinfo="skip"),
    )
    panels.add(
        (0.52, 1, 0, 1),
        axis("Subsets scored", range=[0, 1.03 * len(selector.tried_) + 1]),
        score_axis(f"Search score ({metric})", selector.tried_, chance),
        "Every subset that it tries",
        dots=points(dots + 1, selector.tried_[dots], {"color": MUTED, "size": 6}, "Tried", hoverinfo="y"),
        path=line([step.tried for step in steps], [step.score for step in steps], name="Held")
        | {"line": {"color": BLUE, "width": 3, "shape": "hv"}},
        spot=spot(ORANGE),
    )

    frames, before = [], frozenset[int]()
    for number, step in enumerate(steps, 1):
        changes = [("Adds", step.subset - before), ("Drops", before - step.subset)]
        move = " ".join(f"{verb} {listing([names[n] for n in sorted(some)], 2)}." for verb, some in changes if some)
        caption = f"{move} {count(len(step.subset), 'feature')}: {score(step.score)}."
        traces = panels.changes(
            cells=first(int((cells[:, 0] <= number).sum())),
            now=xy([number] * len(step.subset), cells[cells[:, 0] == number, 1]),
            dots=first(len(dots) if number == len(steps) else int((dots < step.tried).sum())),
            path=first(number),
            spot=xy([step.tried], [step.score]),
        )
        frames.append(frame(caption + " This is the one kept." * (step is selector.best_), traces))
        before = step.subset
    description = f"A search that scores {count(len(selector.tried_), 'subset')} of {count(len(names), 'feature')}."
    return panels.figure(description, frames, margin=NAME_MARGIN)


def importance(names: list[str], estimates: np.ndarray, exact: np.ndarray | None) -> Figure:
    order = ranked(estimates[-1] if exact is None else exact)
    estimates, exact = estimates[:, order], None if exact is None else exact[order]
    draws, rows = np.arange(1, len(estimates) + 1), np.arange(len(names))
    settled = np.concatenate([estimates[len(draws) // 10 :].ravel(), [0], [] if exact is None else exact])
    limits = settled.min() - 0.1 * (np.ptp(settled) or 1), settled.max() + 0.1 * (np.ptp(settled) or 1)
    panels, shades = Panels(), [colour(row) for row in range(len(names))]
    truth = {"symbol": "line-ns", "size": min(30, 330 / len(names)), "line": {"color": INK, "width": 3}}
    panels.add(
        (0, 0.42, 0, 1),
        axis("Importance, FI", range=limits, zeroline=True, zerolinecolor=FAINT),
        rows_axis([names[position] for position in order]),
        "From random subsets",
        bars=bars(estimates[-1].copy(), shades),
        exact=[] if exact is None else [points(exact, rows, truth, "Exact, from all subsets", hoverinfo="x")],
    )
    levels = [] if exact is None else [np.tile([1, len(draws), np.nan], len(exact)), strands(np.c_[exact, exact])]
    panels.add(
        (0.52, 1, 0, 1),
        axis("Random subsets drawn", range=[1, len(draws)]),
        axis("Importance, FI", range=limits, showgrid=False),
        "The estimates settle",
        levels=[line(levels[0], levels[1], MUTED, None, 1, "dash", hoverinfo="skip")] if levels else [],
        lines=[
            line(draws, estimates[:, row].copy(), shades[row], hovertext=literal(names[order[row]])) for row in rows
        ],
    )
    frames = []
    for drawn in np.unique(np.linspace(1, len(draws), 50).round().astype(int)).tolist():
        caption = f"After {count(drawn, 'random subset')}"
        if exact is None:
            caption += f", “{names[order[estimates[drawn - 1].argmax()]]}” leads."
        else:
            caption += f", the largest error is {score(abs(estimates[drawn - 1] - exact).max(), 2)}."
        frames.append(
            frame(caption, panels.changes(bars={"x": estimates[drawn - 1]}, lines=[first(drawn)] * len(rows)))
        )
    return panels.figure(f"Wrapper importance, led by {names[order[0]]}.", frames, margin=NAME_MARGIN)
