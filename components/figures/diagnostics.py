"""Held-out predictions looked into: curves, residuals, importance and partial dependence."""

import numpy as np
import pandas as pd

from components.figures.marks import diagonal
from components.figures.panels import Grid, Panels
from components.figures.standings import colours_of
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    axis,
    colour,
    figure,
    label_axis,
    line,
    marker,
    marker_size,
    points,
    tint,
)
from ml.data import Dataset, Kind
from ml.data.dataset import sample_rows
from ml.evaluation.diagnostics import calibration, mean_curves
from ml.evaluation.reliance import values_tried
from ml.evaluation.scoring import METRICS, Predictions
from ml.evaluation.standings import Standings
from ml.exploration.distributions import bin_edges
from ml.models import DUMMY, MODELS
from ml.plane import padded_range

_POINTS_DRAWN = 500
_BARS = 15
_UNIT = {"range": [-0.03, 1.03], "dtick": 0.5, "fixedrange": True}


def sample_notes(standings: Standings) -> list[str]:
    return [f"A random {_POINTS_DRAWN} predictions are drawn."] * (len(standings.predictions[DUMMY].y) > _POINTS_DRAWN)


def curves(predictions: dict[str, Predictions], positive: int) -> Figure:
    panels, inks = Panels(), colours_of(list(predictions))
    rocs, precisions, calibrations = [diagonal((0, 1))], [], [diagonal((0, 1))]
    for model, found in predictions.items():
        ink, group = inks[model], {"legendgroup": model, "hoverinfo": "skip"}
        if both := mean_curves(found, positive):
            (x, y), (recall, precision) = both
            rocs.append(line(x, y.round(4), ink, MODELS[model].name) | group)
            precisions.append(line(recall, precision.round(4), ink) | group)
        if found.are_probabilities and model != DUMMY:
            said, seen, rows = calibration(found, positive)
            dots = {"size": 4 + 16 * np.sqrt(rows / rows.max()), "opacity": 0.8, "line": {"width": 0}}
            calibrations.append(line(said, seen, ink, width=1.5, mode="lines+markers", marker=dots) | group)
    for left, across, up, title, traces in [
        (0, "1 − specificity", "Sensitivity", "ROC", rocs),
        (0.36, "Sensitivity (recall)", "Precision", "Precision–recall", precisions),
        (0.72, "Probability given", "Share positive", "Calibration", calibrations),
    ]:
        panels.add((left, left + 0.28, 0, 1), axis(across, **_UNIT), axis(up, **_UNIT), title, traces=traces)
    margin = {"l": 62, "r": 14, "t": 84, "b": 48}
    return panels.figure("Each model's ROC, precision–recall and calibration curves.", margin=margin)


def predicted_against_actual(standings: Standings) -> Figure:
    models, inks, target = standings.order, colours_of(list(standings.predictions)), standings.design.data.target
    across = 3 if len(models) <= 6 else 4
    grid, y = Grid(across, -(-len(models) // across), (0.06, 0.2)), standings.predictions[DUMMY].y
    rows, limits = sample_rows(len(y), _POINTS_DRAWN), padded_range(y)
    for cell, model in enumerate(models):
        dots = {"color": inks[model], "size": 0.7 * marker_size(len(rows)), "opacity": 0.7}
        grid.add(
            cell,
            [diagonal(limits), points(standings.predictions[model].values[rows], y[rows], dots, hoverinfo="skip")],
            axis("Predicted" * (cell >= len(models) - across), range=limits, showgrid=False),
            axis(f"Actual {target}" * (cell % across == 0), range=limits, showgrid=False),
            MODELS[model].name,
        )
    return figure(grid.traces, f"Each model's held-out predictions against the actual {target}.", **grid.layout)


def residuals(found: Predictions, target: str) -> Figure:
    panels, errors, rows = Panels(), found.y - found.values, sample_rows(len(found.y), _POINTS_DRAWN)
    up = axis("Actual − predicted", range=padded_range(errors), zeroline=True, zerolinecolor=INK)
    dots = points(found.values[rows], errors[rows], marker(0, marker_size(len(rows)), opacity=0.7), hoverinfo="skip")
    panels.add((0, 0.76, 0, 1), axis(f"Predicted {target}", showgrid=False), up, dots=dots)
    counts, edges = np.histogram(errors, bin_edges(errors, 25))
    bars = line(counts.repeat(2), edges.repeat(2)[1:-1], colour(0), fill="tozerox", hoverinfo="skip")
    panels.add(
        (0.79, 1, 0, 1),
        axis("Rows", rangemode="tozero"),
        up | {"title": {"text": ""}, "showticklabels": False},
        bars=bars,
    )
    return panels.figure("The held-out errors against the predictions, and their histogram.")


def importance(table: pd.DataFrame, metric: str, chosen: str) -> Figure:
    shown, folds = table.head(_BARS), table.shape[1] - 1
    places = np.arange(len(shown))
    bars = {"type": "bar", "orientation": "h", "x": shown["Mean"].to_numpy(), "y": places, "customdata": places}
    bars |= {"marker": {"color": [tint(int(name == chosen), 0.7) for name in shown.index]}, "hoverinfo": "x"}
    dots = points(
        shown.iloc[:, :folds].to_numpy().ravel(), places.repeat(folds), {"color": INK, "size": 4}, hoverinfo="skip"
    )
    return figure(
        [bars | {"showlegend": False}, dots],
        f"Permutation importance. {table.index[0]} matters most.",
        f"Importance (top {_BARS} of {len(table):,})" if len(table) > _BARS else "Importance",
        xaxis=axis(f"Loss of {METRICS[metric].name} when shuffled", zeroline=True, zerolinecolor=MUTED, nticks=5),
        yaxis=label_axis(list(shown.index), range=[len(shown) - 0.5, -0.5], fixedrange=True),
    )


def dependence(data: Dataset, feature: str, folds: np.ndarray, found: Predictions, positive: int) -> Figure:
    tried, is_category = values_tried(data, feature), data.kinds[feature] is Kind.CATEGORY
    x, mode = (np.arange(len(tried)), "markers") if is_category else (tried, "lines+markers")
    thin = {"mode": "markers" if is_category else "lines", "marker": {"size": 6, "color": MUTED}, "hoverinfo": "skip"}
    traces = [line(x, each, MUTED, width=1) | thin for each in folds]
    traces.append(line(x, folds.mean(axis=0), colour(1), width=4, mode=mode, marker=marker(1, 9), hoverinfo="y"))
    what = "probability" if found.are_probabilities else "score"
    title = f"Mean {what} of {data.classes[positive]}" if data.classes else f"Mean predicted {data.target}"
    return figure(
        traces,
        f"{title} as {feature} is varied.",
        "Partial dependence",
        xaxis=label_axis(list(tried), feature) if is_category else axis(feature, showgrid=False),
        yaxis=axis(title),
    )
