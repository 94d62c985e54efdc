"""A threshold dragged over two distributions of scores, and all that moves with it."""

import numpy as np

from components.figures.foundations.matrix import CELL_COLOURS, add_matrix, cells
from components.figures.marks import BLUE, GREEN, ORANGE, area, cursor, diagonal, dotted_line, spot, upright, words, xy
from components.figures.panels import LEFT, RIGHT, Box, Panels
from components.figures.style import (
    INK,
    MUTED,
    Axis,
    Figure,
    Trace,
    axis,
    colour,
    first,
    frame,
    label_axis,
    line,
    log_axis,
    tint,
)
from components.text import score
from ml.evaluation import METRIC_NAMES
from ml.evaluation.metrics import ratio
from ml.thresholds import Sweep
from ml.wording import amount

PREVALENCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
LOG_PREVALENCES = np.log10(PREVALENCES)
_UNIT = {"range": [-0.04, 1.04], "dtick": 0.5, "fixedrange": True}
_MISSED, _ACCEPTED = CELL_COLOURS["FN"], CELL_COLOURS["FP"]


def threshold_player(sweep: Sweep) -> Figure:
    panels, metrics, counts, labels = Panels(), sweep.metrics, sweep.counts, sweep.cut_labels
    shading = _add_scores(panels, (0, 0.62, 0.53, 1), sweep, sweep.priors, "Rows", ("FN", "FP"))
    add_matrix(panels, (0.73, 1, 0.53, 1), sweep.classes)
    bars = {
        "type": "bar",
        "orientation": "h",
        "marker": {"color": tint(2, 0.55)},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    names = [METRIC_NAMES[key] for key in metrics]
    panels.add(
        (0.04, 0.34, 0, 0.37),
        axis(range=[0, 1], dtick=0.5, fixedrange=True),
        label_axis(names, range=[4.5, -0.5], fixedrange=True),
        bars=bars | {"y": list(range(5))},
        values=words([0.02] * 5, list(range(5)), [""] * 5, 16, textposition="middle right"),
    )
    _add_roc(panels, (0.43, 0.64, 0, 0.37), sweep)
    curve = sweep.curve
    panels.add(
        (0.73, 1, 0, 0.37),
        axis("Sensitivity (recall)", **_UNIT),
        axis("Precision", **_UNIT),
        chance=line([0, 1], [curve.prevalence] * 2, MUTED, width=1.5, dash="dash"),
        precision=_curve(curve.sensitivity, curve.precision),
        recall=spot(),
    )
    frames = []
    for n in range(len(labels)):
        values = np.array([metric[n] for metric in metrics.values()]).round(4)
        (_, missed), (false_alarms, _) = counts[n]
        changes = panels.changes(
            bars={"x": values},
            values={"text": [f"<b>{score(metric[n])}</b>" for metric in metrics.values()]},
            operating=xy([1 - values[2]], [values[1]]),
            recall=xy([values[1]], [values[3]]),
            **shading[n],
            **cells(counts[n]),
        )
        frames.append(
            frame(f"Threshold {labels[n]}: {missed:,} missed (FN), and {false_alarms:,} false alarms (FP).", changes)
        )
    return panels.figure(f"A threshold over two distributions of scores, whose AUC is {score(curve.auc)}.", frames)


def prevalence_player(sweep: Sweep) -> Figure:
    """`sweep` has one cut."""
    panels, x = Panels(), LOG_PREVALENCES
    populations = [sweep.with_prevalence(prevalence) for prevalence in PREVALENCES]
    metrics = {key: np.array([each.metrics[key][0] for each in populations]) for key in sweep.metrics}
    ticks = {"tickvals": [-3, -2, -1, np.log10(0.5)], "ticktext": ["0.1%", "1%", "10%", "50%"]}
    panels.add(
        (0, 0.62, 0, 1),
        axis("Prevalence: the share of positives", range=[x[0] - 0.05, 0], **ticks),
        axis("Metric", **_UNIT),
        lines=[dotted_line(x, values, n, METRIC_NAMES[key]) for n, (key, values) in enumerate(metrics.items())],
        lazy=line(x, 1 - np.array(PREVALENCES), INK, "Accuracy of always “no”", 2, "dash"),
        cursor=cursor((-0.04, 1.04)),
    )
    add_matrix(panels, (0.73, 1, 0.2, 0.85), sweep.classes)
    frames = [
        frame(
            f"{100 * prevalence:g}% positive: accuracy {score(metrics['accuracy'][n])}, precision "
            f"{score(metrics['precision'][n])}. Always saying no scores {score(1 - prevalence)}, and finds nothing.",
            panels.changes(cursor=upright(x[n]), **cells(populations[n].counts[0])),
        )
        for n, prevalence in enumerate(PREVALENCES)
    ]
    return panels.figure("Five metrics of one test, as the positive class grows rare.", frames)


def errors_player(sweep: Sweep) -> Figure:
    panels, alpha, beta, labels = Panels(), sweep.alpha, sweep.beta, sweep.cut_labels
    shading = _add_scores(panels, LEFT, sweep, np.ones(2), "Density", ("β", "α"))
    panels.add(
        RIGHT,
        _score_axis(sweep, "Cut"),
        axis("Share of the class", range=[0, 1.04]),
        alpha=line(sweep.cuts, alpha, colour(_ACCEPTED), width=3),
        beta=line(sweep.cuts, beta, colour(_MISSED), width=3, dash="dash"),
        total=line(sweep.cuts, alpha + beta, INK, "α + β", 4),
        here=spot(),
    )
    frames = [
        frame(
            f"Cut at {labels[n]}: α = {score(alpha[n])}, β = {score(beta[n])}, α + β = {score(alpha[n] + beta[n])}.",
            panels.changes(here=xy([cut], [alpha[n] + beta[n]]), **shading[n]),
        )
        for n, cut in enumerate(sweep.cuts)
    ]
    return panels.figure("The two densities, with both kinds of error shaded, and their sum at each cut.", frames)


def costs_player(sweep: Sweep, costs: tuple[float, float]) -> Figure:
    panels, loss, alpha, found = Panels(), sweep.loss(*costs), sweep.alpha, 1 - sweep.beta
    best, slope, labels = sweep.nearest(sweep.best_cut(*costs)), sweep.tangent_slope(*costs), sweep.cut_labels
    shading = _add_scores(
        panels, LEFT, sweep, sweep.priors * costs, "Cost × prior × density", ("signal lost", "background let in")
    )
    losses = 0, min(1.05 * loss.max(), 3 * min(loss[0], loss[-1]))
    panels.add(
        (0.62, 1, 0.6, 1),
        _score_axis(sweep, "Cut"),
        axis("Loss L", range=losses, nticks=4),
        loss=line(sweep.cuts, loss, INK, width=3),
        least=cursor(losses, sweep.cuts[best], GREEN, "dash", "best cut"),
        here=spot(),
    )
    ends = np.array([-0.1, 1.1])
    tangent = line(np.clip(alpha[best] + (ends - found[best]) / slope, -30, 30), [], GREEN, width=2, dash="dash")
    tangent["y"] = found[best] + slope * (tangent["x"] - alpha[best])
    _add_roc(panels, (0.62, 1, 0, 0.43), sweep, [tangent])
    frames = [
        frame(
            f"Accept from {labels[n]} up: the loss is {amount(loss[n], 3)} a row"
            + (", the least possible." if n == best else f"; at {labels[best]} it is {amount(loss[best], 3)}."),
            panels.changes(here=xy([cut], [loss[n]]), operating=xy([alpha[n]], [found[n]]), **shading[n]),
        )
        for n, cut in enumerate(sweep.cuts)
    ]
    return panels.figure(f"The expected loss at each cut. It is least at {labels[best]}.", frames)


def rejection_player(sweep: Sweep) -> Figure:
    panels, curve, alpha, efficiency = Panels(), sweep.curve, sweep.alpha, 1 - sweep.beta
    shading = _add_scores(panels, (0, 0.36, 0, 1), sweep, np.ones(2), "Density", ("signal lost", "background let in"))
    across, factor, labels = axis("Signal efficiency", **_UNIT), ratio(1, alpha), sweep.cut_labels
    rejected = _curve(curve.sensitivity, 1 - curve.false_positive_rate)
    panels.add(
        (0.44, 0.68, 0, 1), across, axis("Background rejection, 1 − α", **_UNIT), rejected=rejected, share=spot()
    )
    factors = _curve(curve.sensitivity, ratio(1, curve.false_positive_rate))
    up = log_axis("Rejection factor, 1 / α", 0.8, max(10, 2 * sweep.rows * sweep.priors[1]))
    panels.add((0.77, 1, 0, 1), across, up, factors=factors, factor=spot())
    frames = [
        frame(
            f"Cut at {labels[n]}: keeps {efficiency[n]:.1%} of the signal, and rejects {1 - alpha[n]:.1%} of the "
            + (f"background; 1 in {amount(factor[n], 3)} gets through." if alpha[n] else "background."),
            panels.changes(
                share=xy([efficiency[n]], [1 - alpha[n]]), factor=xy([efficiency[n]], [factor[n]]), **shading[n]
            ),
        )
        for n in range(len(labels))
    ]
    return panels.figure("Background rejection against signal efficiency.", frames)


def _score_axis(sweep: Sweep, title: str) -> Axis:
    return axis(title, range=[sweep.cuts[0], sweep.cuts[-1]], showgrid=False)


def _add_scores(
    panels: Panels, box: Box, sweep: Sweep, weights: np.ndarray, title: str, errors: tuple[str, str]
) -> list[dict[str, Trace]]:
    """The two weighted distributions, and each cut's changes to them. An error's area is cut short, not sent again."""
    x = np.sort(np.append(sweep.outline, np.setdiff1d(sweep.cuts, sweep.outline)))
    is_added = ~np.isin(x, sweep.outline)
    positive, negative = (np.interp(x, sweep.outline, density) for density in sweep.densities)
    positive[~is_added], negative[~is_added] = sweep.densities
    positive, negative = (
        (weight * y).astype(np.float32) for weight, y in zip(weights, (positive, negative), strict=True)
    )
    heights = 0, 1.1 * float(max(positive.max(), negative.max()))
    panels.add(
        box,
        _score_axis(sweep, sweep.score_name),
        axis(title, range=heights, showticklabels=False, showgrid=False),
        negative=area(x, negative, tint(0, 0.15), sweep.classes[1], line={"color": BLUE, "width": 2.5}),
        positive=area(x, positive, tint(1, 0.15), sweep.classes[0], line={"color": ORANGE, "width": 2.5}),
        missed=area(x, positive, tint(_MISSED, 0.65), errors[0]),
        accepted=area(x[::-1], negative[::-1], tint(_ACCEPTED, 0.65), errors[1]),
        cut=cursor(heights) | {"line": {"color": INK, "width": 3}},
        side=words([0], [0.95 * heights[1]], ["\u2002accept →"], 14, textposition="middle right", cliponaxis=True),
    )
    below, above = np.searchsorted(x, sweep.cuts, "right"), len(x) - np.searchsorted(x, sweep.cuts)
    return [
        {"cut": upright(cut), "side": {"x": [cut]}, "missed": first(left), "accepted": first(right)}
        for cut, left, right in zip(sweep.cuts, below, above, strict=True)
    ]


def _add_roc(panels: Panels, box: Box, sweep: Sweep, more: list[Trace] | None = None) -> None:
    panels.add(
        box,
        axis("1 − specificity", **_UNIT),
        axis("Sensitivity", **_UNIT),
        guess=diagonal((0, 1)),
        roc=_curve(sweep.curve.false_positive_rate, sweep.curve.sensitivity),
        more=more or [],
        auc=words([1], [0.1], [f"AUC {score(sweep.curve.auc)}"], textposition="middle left"),
        operating=spot(),
    )


def _curve(x: np.ndarray, y: np.ndarray) -> Trace:
    kept = slice(None, None, 1 + len(x) // 400)
    x, y = np.append(x[kept], x[-1]), np.append(y[kept], y[-1])
    return line(x.astype(np.float32), y.astype(np.float32), ORANGE, width=3, hoverinfo="skip")
