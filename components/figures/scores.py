"""ROC and precision-recall curves, and the confusion matrix."""

from typing import Any

import numpy as np

from components.figures.style import INK, MUTED, Figure, Trace, axis, colour, figure, label_axis, line
from components.text import score
from ml.evaluation import Curve, Report

_MOST_CORNERS = 400
_UNIT = {"range": [-0.03, 1.03], "dtick": 0.5, "fixedrange": True, "automargin": False}


def roc(report: Report, classes: list[str], positive: int, legend: bool = False) -> Figure:
    title = f"ROC: AUC {score(report.curves[positive].auc)}"
    traces = [line([0, 1], [0, 1], MUTED, width=1, dash="dash", hoverinfo="skip")] + [
        _curve(curve.false_positive_rate, curve.sensitivity, label, positive, classes[label] if legend else None)
        for label, curve in _drawn(report, positive)
    ]
    description = f"{title} for {classes[positive]} against the rest."
    return figure(
        traces,
        description,
        title,
        xaxis=axis("1 − specificity", **_UNIT),
        yaxis=axis("Sensitivity", **_UNIT),
        **_legend(legend),
    )


def precision_recall(report: Report, classes: list[str], positive: int, legend: bool = False) -> Figure:
    title = f"Precision–recall: AP {score(report.curves[positive].average_precision)}"
    traces = [line([0, 1], [report.curves[positive].prevalence] * 2, MUTED, width=1, dash="dash", hoverinfo="skip")]
    for label, curve in _drawn(report, positive):
        precision = np.append(curve.precision[1], curve.precision[1:])  # undefined while nothing is called positive
        traces.append(_curve(curve.sensitivity, precision, label, positive, classes[label] if legend else None))
        traces[-1]["line"]["shape"] = "vh"  # the steps whose area is the average precision
    description = f"{title} for {classes[positive]} against the rest."
    return figure(
        traces,
        description,
        title,
        xaxis=axis("Sensitivity (recall)", **_UNIT),
        yaxis=axis("Precision", **_UNIT),
        **_legend(legend),
    )


def confusion_matrix(counts: np.ndarray, classes: list[str], positive: int, title: str = "Confusion matrix") -> Figure:
    """As on the lecture's slide: actual classes in rows and, of two, the positive first, so that TP is top left."""
    order = [positive, 1 - positive] if len(classes) == 2 else list(range(len(classes)))
    counts, names = counts[np.ix_(order, order)], [classes[label] for label in order]
    text = [[f"{cell:,.0f}" if cell or len(names) <= 4 else "" for cell in row] for row in counts]
    if len(names) == 2:
        text = [[f"TP {text[0][0]}", f"FN {text[0][1]}"], [f"FP {text[1][0]}", f"TN {text[1][1]}"]]
    cells = {
        "type": "heatmap",
        "z": counts,
        "text": text,
        "texttemplate": "%{text}" if len(names) <= 12 else "",
        "textfont": {"color": INK, "size": 18 if len(names) <= 4 else 11},
        "colorscale": [[0, "rgba(138,145,156,0.08)"], [1, "rgba(138,145,156,0.6)"]],
        "hovertemplate": "actual %{y}<br>predicted %{x}<br>%{z}<extra></extra>",
        "zmin": 0,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    small = {"tickfont": {"size": 10}} if len(names) > 6 else {}
    return figure(
        [cells],
        f"{title}: {counts.trace():,.0f} of {counts.sum():,.0f} rows are classified rightly.",
        title,
        xaxis=label_axis(names, "Predicted", 12, showline=False, fixedrange=True, **small),
        yaxis=label_axis(names, "Actual", 12, showline=False, fixedrange=True, range=[len(names) - 0.5, -0.5], **small),
    )


def _drawn(report: Report, positive: int) -> list[tuple[int, Curve]]:
    """With two classes, the positive one. With more, each against the rest, the positive one last and so on top."""
    others = [label for label in range(len(report.curves)) if label != positive] if len(report.curves) > 2 else []
    return [(label, report.curves[label]) for label in [*others, positive] if not np.isnan(report.curves[label].auc)]


def _curve(x: np.ndarray, y: np.ndarray, label: int, positive: int, name: str | None) -> Trace:
    kept = np.unique(np.linspace(0, len(x) - 1, _MOST_CORNERS).round().astype(int))
    return line(x[kept], y[kept], colour(label), name, 3.5 if label == positive else 1.5, legendrank=label)


def _legend(shown: bool) -> dict[str, Any]:
    return {"legend": {"x": 1, "xanchor": "right", "y": 0.04, "maxheight": 0.7}} if shown else {}
