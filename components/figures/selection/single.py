"""Features one at a time: their histograms, their ranking, and their relevance against their redundancy."""

from dataclasses import replace

import numpy as np

from components.figures.distributions import distributions
from components.figures.marks import ORANGE, cursor, dotted_line, spot, words
from components.figures.panels import WHOLE, Box, Panels
from components.figures.selection.marks import MOST_ROWS, NAME_MARGIN, kept_bars, rows_axis, score_axis
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    axis,
    escape_labels,
    figure,
    line,
    log_axis,
    marker,
    marker_size,
    points,
)
from components.text import score
from ml.selection.base import ranked
from ml.selection.expert import Discriminant
from ml.selection.garbage import KINDS, Map
from ml.selection.trials import Attempt, Outcome
from ml.wording import shorten_distinct

_STYLE_OF_KIND = (0, 9, 1, 4)
_MOST_NAMED = 12


def discriminants(found: list[Discriminant]) -> Figure:
    names = shorten_distinct((each.counts.name for each in found), 26)
    titled = [
        replace(each.counts, name=f"{name}: AUC {score(each.auc)}") for name, each in zip(names, found, strict=True)
    ]
    return distributions(titled, "histogram")


def ranking(
    outcome: Outcome, criterion: str, by_size: dict[int, float], everything: float, metric: str, chance: float
) -> Figure:
    panels = Panels()
    leader = _add_scores(panels, (0, 0.45, 0, 1), outcome.final, criterion)
    sizes, most = list(by_size), max(*by_size, len(outcome.kept))
    across = axis("Features kept", range=[0.5, most + 0.5], dtick=1 + most // 13)
    panels.add(
        (0.56, 1, 0, 1),
        across if most <= 30 else log_axis("Features kept", 0.8, 1.2 * most),
        score_axis(f"Held-out {metric}", [*by_size.values(), everything, outcome.score], chance),
        "The best few against all",
        everything=line([0.5, 1.2 * most], [everything] * 2, ORANGE, "All features", dash="dash"),
        curve=dotted_line(sizes, list(by_size.values()), 0),
        now=spot(INK, "This choice", [len(outcome.kept)], [outcome.score]),
    )
    description = f"Features ranked by {criterion}, led by {leader}; and the held-out {metric} of the best few."
    return panels.figure(description, margin=NAME_MARGIN, barmode="overlay")


def scores_alone(attempt: Attempt, criterion: str) -> Figure:
    panels = Panels()
    leader = _add_scores(panels, WHOLE, attempt, criterion)
    return panels.figure(f"Features ranked by {criterion}, led by {leader}.", margin=NAME_MARGIN, barmode="overlay")


def _add_scores(panels: Panels, box: Box, attempt: Attempt, criterion: str) -> str:
    """Returns the name of the best."""
    order, threshold = ranked(attempt.scores)[:MOST_ROWS], getattr(attempt.selector, "threshold", None)
    names = [str(attempt.columns[position]) for position in order]
    panels.add(
        box,
        axis(criterion, rangemode="tozero"),
        rows_axis(names),
        "Each feature's score" if len(names) == len(attempt.columns) else f"The best {len(names)}",
        bars=kept_bars(names, attempt.scores[order], list(map(str, attempt.kept))),
        threshold=[] if threshold is None else [cursor((-0.5, len(names)), threshold, dash="dash", name="Threshold")],
    )
    return names[0]


def relevance_map(found: Map) -> Figure:
    names, size = np.array(escape_labels(found.names, 30)), 1.2 * marker_size(len(found.names))
    traces = [
        points(
            found.relevance[rows], found.redundancy[rows], marker(style, size), kind, text=names[rows], hoverinfo="text"
        )
        for number, (kind, style) in enumerate(zip(KINDS, _STYLE_OF_KIND, strict=True))
        if (rows := found.kinds == number).any()
    ]
    is_named = (found.kinds > KINDS.index("Added noise")) | ((found.kinds == 0) & (np.arange(len(names)) < _MOST_NAMED))
    reach = max(found.relevance.max(), 0.2)
    shown = _with_room(found.relevance / reach, found.redundancy, np.flatnonzero(is_named))
    short_names = escape_labels(found.names, 24)
    labels = [short_names[row] + " (suspect)" * (found.names[row] in found.suspects) for row in shown]
    named = words(found.relevance[shown], found.redundancy[shown] + 0.07, labels)
    regions = [f"<i>{region}</i>" for region in ("useless", "useful", "redundant")]
    corners = words(reach * np.array([0.05, 0.9, 0.9]), [-0.075, -0.075, 1.15], regions)
    strongest = found.names[found.relevance.argmax()]
    return figure(
        [*reversed(traces), named, corners | {"textfont": {"size": 16, "color": MUTED}}],
        f"Relevance against redundancy for {len(names)} features. The most relevant is {strongest}.",
        xaxis=axis("Relevance: correlation with the target", range=[-0.05 * reach, 1.15 * reach], showgrid=False),
        yaxis=axis("Redundancy: correlation with a better feature", range=[-0.12, 1.2], showgrid=False),
    )


def _with_room(x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> list[int]:
    """Of these rows, those whose labels would lie on no point and on no earlier label."""
    shown: list[int] = []
    for row in rows.tolist():
        across, up = abs(x - x[row]), y - y[row]
        is_on_point = (across < 0.06) & (up > 0.035) & (up < 0.11)
        if not is_on_point.any() and not ((across < 0.16) & (abs(up) < 0.06))[shown].any():
            shown.append(row)
    return shown
