"""What selection is worth: engineered terms, the bias of choosing too early, and the methods side by side."""

from collections import Counter
from typing import Any

import numpy as np

from components.figures.marks import BLUE, RED, cursor, dotted_line, words
from components.figures.panels import WHOLE, Panels
from components.figures.selection.marks import bars, rows_axis, score_axis
from components.figures.style import (
    FAINT,
    INK,
    MUTED,
    Figure,
    axis,
    escape_labels,
    hidden,
    label_axis,
    line,
    marker,
    points,
    points_at,
    tint,
)
from components.text import score
from ml.selection.bias import Bias
from ml.selection.engineering import STAGES, Growth
from ml.selection.trials import Outcome
from ml.wording import amount, count, listing

MOST_COMPARED = 16
# Each family's steps from the top down, and whether it repeats the middle two.
_FLOWS = {
    "Filter": (["All features", "Score each one alone", "Keep the best", "Fit the model"], False),
    "Wrapper": (["All features", "Propose a subset", "Fit a model, and score it", "Keep the best subset"], True),
    "Embedded": (["All features", "Fit once, with a penalty", "Keep what the fit uses", "Fit the model"], False),
}


def growth(found: Growth, k: int, metric: str, chance: float) -> Figure:
    panels, stages, across = Panels(), np.arange(len(STAGES)), label_axis(STAGES, tickangle=0, tickfont={"size": 13})
    counts = {"type": "bar", "x": stages, "y": found.counts, "marker": {"color": MUTED}, "showlegend": False}
    labels = {"text": [f"{number:,}" for number in found.counts], "textposition": "outside", "hoverinfo": "skip"}
    up = axis("Features", range=[0, 1.12 * found.counts[-1]])
    panels.add((0, 0.44, 0, 1), across, up, "The count", counts=counts | labels)
    up = score_axis(f"Score ({metric})", [*found.training, *found.held_out, *found.filtered], chance)
    floor = up["range"][0]
    below = np.flatnonzero(np.array(found.held_out) < floor)
    panels.add(
        (0.53, 1, 0, 1),
        across,
        up,
        "The gain",
        training=dotted_line(stages, found.training, 9, "Training rows, all terms"),
        held_out=dotted_line(stages, np.maximum(found.held_out, floor), 1, "Held out, all terms"),
        filtered=dotted_line(stages, found.filtered, 0, f"Held out, the best {k} terms"),
        below=words(below, [floor] * len(below), ["off the<br>scale"] * len(below), 13) | {"textposition": "top right"},
    )
    return panels.figure(
        f"Engineering makes {found.counts[-1]:,} terms of {found.counts[0]}. Their {metric}, by stage."
    )


def bias(found: Bias, metric: str, is_chance_the_truth: bool) -> Figure:
    panels, spread = Panels(), np.linspace(-0.2, 0.2, len(found.before))
    both = np.array([found.before, found.inside])
    low = min(0, max(both.min(), -2) - 0.08)
    means = both.mean(axis=1)
    panels.add(
        WHOLE,
        label_axis(["Chosen before the folds", "Chosen inside each fold"], most=60) | {"tickfont": {"size": 19}},
        axis(f"Cross-validated {metric}", range=[low, 1.18]),
        means={"type": "bar", "x": [0, 1], "y": means, "width": 0.55, "showlegend": False, "hoverinfo": "skip"}
        | {"marker": {"color": [tint(4, 0.3), tint(0, 0.3)]}},
        chance=line(
            [-0.5, 1.5], [found.chance] * 2, INK, "The truth: chance" if is_chance_the_truth else "Chance", 2, "dash"
        ),
        before=points(spread, found.before, marker(4, 11), "One repeat, with the leak", hoverinfo="y"),
        inside=points(spread + 1, found.inside, marker(0, 12), "One repeat, done properly", hoverinfo="y"),
        numbers=words([0, 1], [1.1, 1.1], [f"<b>{score(mean, 2)}</b>" for mean in means])
        | {"textfont": {"size": 32, "color": [RED, BLUE]}},
    )
    return panels.figure(
        f"{metric} is {score(means[0], 2)} with features chosen first, and {score(means[1], 2)} without."
    )


def compared_columns(outcomes: dict[str, Outcome]) -> list[str]:
    """In the table's order: all of them, or else those that are kept most often."""
    names = list(map(str, next(iter(outcomes.values())).final.columns))
    votes: Counter[str] = Counter()
    for outcome in outcomes.values():
        votes.update(outcome.shares)
    favourites = set(sorted(names, key=lambda name: -votes[name])[:MOST_COMPARED])
    return [name for name in names if name in favourites]


def agreement(outcomes: dict[str, Outcome], metric: str, chance: float) -> Figure:
    """The first outcome keeps every feature."""
    names, each, panels = compared_columns(outcomes), list(outcomes.values()), Panels()
    rows, places = rows_axis(list(outcomes)), np.arange(len(each))
    grid = {
        "type": "heatmap",
        "z": [[shares.get(name, 0) for name in names] for shares in (outcome.shares for outcome in each)],
        "colorscale": [[0, tint(0, 0.05)], [1, tint(0, 0.9)]],
        "hovertemplate": "Kept in %{z:.0%} of the folds<extra></extra>",
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
    }
    dots = np.array([(x, y) for y, kept in enumerate(each) for x, name in enumerate(names) if name in kept.kept])
    panels.add(
        (0, 0.54, 0, 1),
        label_axis(names, most=14, tickangle=-40, tickfont={"size": 13}),
        rows,
        "Bluer: kept in more folds",
        grid=grid,
        dots=points_at(dots, {"color": INK, "size": 9}, "Kept on all rows", hoverinfo="skip"),
    )
    scores, bare = np.array([outcome.score for outcome in each]), rows | {"showticklabels": False}
    panels.add(
        (0.57, 0.76, 0, 1),
        axis(metric, range=[chance, 1 + 0.44 * (1 - chance)], tickvals=[chance, 1], tickformat=".2~f", showgrid=False),
        bare,
        "Held-out score",
        scores=bars(np.maximum(scores, chance), tint(1, 0.75)),
        numbers=words(np.full(len(each), 1 + 0.22 * (1 - chance)), places, list(map(score, scores))),
        everything=cursor((-0.5, len(each)), scores[0], MUTED, "dash"),
    )
    table = {
        "Size": [f"{len(outcome.kept):,}" for outcome in each],
        "Stability": [score(outcome.stability, 2) for outcome in each],
        "Time": [_duration(outcome.final.seconds) if outcome.final.selector else "–" for outcome in each],
    }
    for (title, cells), left, right in zip(table.items(), (0.77, 0.83, 0.92), (0.83, 0.92, 1), strict=True):
        panels.add(
            (left, right, 0, 1), hidden(-1, 1), rows | {"visible": False}, title, cells=words(0 * places, places, cells)
        )
    description = f"What {len(each) - 1} methods keep, with their {metric}, stability and time."
    return panels.figure(description, margin={"l": 165, "r": 6, "t": 56, "b": 78})


def families(outcomes: dict[str, Outcome], metric: str) -> Figure:
    """A filter, a wrapper and an embedded method, in that order: how each works, and what it found."""
    notes: list[dict[str, Any]] = []

    def arrow(x: float, y: float, from_x: float, from_y: float) -> dict[str, Any]:
        ends = {"x": x, "y": y, "ax": from_x, "ay": from_y, "axref": "x", "ayref": "y"}
        return ends | {"text": "", "arrowhead": 2, "arrowwidth": 2, "arrowcolor": MUTED}

    for x, ((family, (steps, loops)), (method, outcome)) in enumerate(
        zip(_FLOWS.items(), outcomes.items(), strict=True)
    ):
        box = {"x": x, "showarrow": False, "width": 205, "borderpad": 7, "bgcolor": tint(x, 0.25), "font": {"size": 17}}
        notes.append({"x": x, "y": 0.9, "text": f"<b>{family}</b>", "showarrow": False, "font": {"size": 21}})
        notes += [box | {"y": -y, "text": step} | ({} if y else {"bgcolor": FAINT}) for y, step in enumerate(steps)]
        notes += [arrow(x, -y - 0.7, x, -y - 0.3) for y in range(len(steps) - 1) if not (loops and y == 1)]
        if loops:
            notes += [arrow(x - 0.1, -1.7, x - 0.1, -1.3), arrow(x + 0.1, -1.3, x + 0.1, -1.7)]
            notes.append({"x": x + 0.13, "y": -1.5, "text": "<i>again</i>", "showarrow": False, "xanchor": "left"})
        names = escape_labels(outcome.kept[:4], 30)
        result = [
            f"<b>{metric} {score(outcome.score)}</b> in <b>{_duration(outcome.final.seconds)}</b>",
            f"{method} keeps {count(len(outcome.kept), 'feature')}:",
            *names[:3],
            names[3] if len(outcome.kept) == 4 else "…" * (len(outcome.kept) > 4),
        ]
        notes.append({"x": x, "y": -3.5, "text": "<br>".join(result), "showarrow": False, "yanchor": "top"})
    panels = Panels()
    panels.add(WHOLE, hidden(-0.5, 2.5), hidden(-5.8, 1.3), nothing=words([], [], []))
    description = f"How filters, wrappers and embedded methods work, with the results of {listing(outcomes)}."
    return panels.figure(description, annotations=notes, margin=dict.fromkeys("lrtb", 4))


def _duration(seconds: float) -> str:
    return f"{amount(seconds, 2)} s" if seconds >= 1 else f"{max(round(1000 * seconds), 1)} ms"
