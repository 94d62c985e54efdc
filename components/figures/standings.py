"""Scores with their intervals, differences between models, and the test against chance."""

from collections.abc import Mapping, Sequence

import numpy as np

from components.figures.marks import area, cursor, words
from components.figures.panels import Panels
from components.figures.style import INK, MUTED, Axis, Figure, Trace, axis, colour, figure, label_axis, literal, points
from ml.evaluation.permutation import PermutationTest
from ml.evaluation.scoring import METRICS
from ml.evaluation.standings import Standings
from ml.evaluation.training import main_metric
from ml.evaluation.uncertainty import Difference, Estimate
from ml.exploration.distributions import bin_edges
from ml.export.tables import figures
from ml.models import DUMMY, MODELS
from ml.plane import padded_range

_MARGIN = {"l": 185, "r": 14, "t": 28, "b": 46}


def colours_of(models: Sequence[str]) -> dict[str, str]:
    """By their order in the comparison, which no metric changes."""
    return {DUMMY: MUTED} | {key: colour(n) for n, key in enumerate(key for key in models if key != DUMMY)}


def intervals(standings: Standings) -> Figure:
    panels, order, metric = Panels(), standings.order, METRICS[standings.metric]
    inks, names = colours_of(list(standings.predictions)), _names(order)
    unnamed, better = names | {"showticklabels": False}, "higher" if metric.sign > 0 else "lower"
    panels.add(
        (0, 0.38, 0, 1),
        axis(f"{metric.name}: {better} is better"),
        names,
        "Score, 95% interval",
        scores=[_estimate(standings.estimates[key], place, inks[key]) for place, key in enumerate(order)],
    )
    _add_gaps(
        panels, (0.42, 0.7, 0, 1), standings, standings.against(order[0]), unnamed, "Against the best", "Advantage"
    )
    verdicts = [
        literal(standings.verdicts[key].removesuffix(" from the best").removesuffix(" for a verdict")) for key in order
    ]
    panels.add(
        (0.72, 1, 0, 1),
        {"visible": False, "range": [0, 1], "fixedrange": True},
        unnamed | {"showline": False, "showgrid": False},
        verdicts=words([0] * len(order), list(range(len(order))), verdicts, 16, textposition="middle right"),
    )
    return panels.figure(standings.summary, margin=_MARGIN)


def folds_so_far(scores: Mapping[str, list[float]], metric: str) -> Figure:
    inks, title = colours_of(list(scores)), f"{METRICS[metric].name} in each fold finished so far"
    dots = [
        points(found, [place] * len(found), {"color": inks[model], "size": 13, "opacity": 0.7}, hoverinfo="x")
        for place, (model, found) in enumerate(scores.items())
    ]
    return figure(dots, f"{title}.", xaxis=axis(title), yaxis=_names(list(scores)), margin=_MARGIN)


def over_chance(standings: Standings) -> Figure:
    panels, classes = Panels(), standings.design.data.classes
    title = f"Advantage in {METRICS[main_metric(classes)].name} over {'guessing' if classes else 'the dummy'}"
    _add_gaps(panels, (0, 1, 0, 1), standings, standings.over_chance, _names(standings.ranked), "", title)
    return panels.figure(standings.summary_of_chance, margin=_MARGIN)


def tested(validated: Estimate, locked: Estimate, metric: str) -> Figure:
    name = METRICS[metric].name
    return figure(
        [_estimate(validated, 0, MUTED), _estimate(locked, 1, colour(0))],
        f"{name} is {figures(validated.value)} in cross-validation, and {figures(locked.value)} on the test set.",
        xaxis=axis(f"{name}, with its 95% interval"),
        yaxis=label_axis(["Cross-validation", "Locked test set"], range=[1.5, -0.5]),
    )


def shuffles(test: PermutationTest, metric: str) -> Figure:
    counts, edges = np.histogram(test.shuffled, bin_edges(test.shuffled, 15))
    heights = 0, 1.15 * max(int(counts.max()), 1)
    real = cursor(heights, test.observed, colour(4), name="the real target")
    real["line"]["width"] = 5
    return figure(
        [area(edges.repeat(2)[1:-1], counts.repeat(2), MUTED, "shuffled targets"), real],
        f"The real score, {figures(test.observed)}, beside those of {len(test.shuffled)} shuffled targets.",
        xaxis=axis(METRICS[metric].name, range=padded_range(np.append(edges, test.observed)), showgrid=False),
        yaxis=axis("Shuffles", range=heights),
    )


def _names(models: Sequence[str]) -> Axis:
    return label_axis(
        [MODELS[key].name for key in models], range=[len(models) - 0.5, -0.5], showgrid=True, fixedrange=True
    )


def _add_gaps(
    panels: Panels,
    box: tuple[float, float, float, float],
    standings: Standings,
    gaps: Mapping[str, Difference],
    names: Axis,
    title: str,
    unit: str,
) -> None:
    inks, order = colours_of(list(standings.predictions)), standings.order
    bars = [_bar(each.gap, each.margin, each.margin, order.index(key), inks[key]) for key, each in gaps.items()]
    zero = cursor((-0.5, len(order) - 0.5), 0, INK, "dash")
    panels.add(box, axis(unit, nticks=5), names, title, zero=zero, gaps=bars)


def _estimate(found: Estimate, place: int, ink: str) -> Trace:
    return _bar(found.value, found.value - found.low, found.high - found.value, place, ink)


def _bar(value: float, below: float, above: float, place: int, ink: str) -> Trace:
    errors = {"array": [above], "arrayminus": [below], "thickness": 3, "width": 6, "color": ink}
    return points([value], [place], {"color": ink, "size": 13}, error_x=errors, hoverinfo="x")
