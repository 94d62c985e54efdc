"""A model's answer for one case."""

import numpy as np
import pandas as pd

from components.figures.marks import area, cursor
from components.figures.style import INK, MUTED, Figure, axis, colour, figure, label_axis, tint
from ml.data import Dataset
from ml.evaluation.cases import COVERAGE
from ml.evaluation.training import Trained
from ml.exploration.distributions import bin_edges
from ml.wording import amount, format_distinct

_MOST_CLASSES = 10


def one_case(data: Dataset, trained: Trained, answer: pd.Series) -> Figure:
    """`answer` is a row of `predict_cases`."""
    values = answer.iloc[1:-1].to_numpy(float)
    return _classes(trained, values) if data.classes else _number(data, float(answer["predicted"]), values)


def _classes(trained: Trained, scores: np.ndarray) -> Figure:
    shown = np.sort(np.argsort(-scores, kind="stable")[:_MOST_CLASSES])
    title = "Probability" if trained.gives_probabilities else "Score (not a probability)"
    bars = {"type": "bar", "orientation": "h", "x": scores[shown], "y": np.arange(len(shown)), "hoverinfo": "skip"}
    bars |= {"marker": {"color": [colour(n) for n in shown]}, "texttemplate": "%{x:.3f}", "textposition": "outside"}
    return figure(
        [bars | {"textfont": {"size": 18}}],
        f"{title} of each class. The highest is for {trained.classes[scores.argmax()]}.",
        xaxis=axis(title, range=[0, 1.2], tickvals=[0, 0.5, 1]),
        yaxis=label_axis([trained.classes[n] for n in shown], range=[len(shown) - 0.5, -0.5]),
    )


def _number(data: Dataset, predicted: float, ends: np.ndarray) -> Figure:
    known = data.y[np.isfinite(data.y)]
    counts, edges = np.histogram(known, bin_edges(known, 25))
    heights = 0, 1.1 * counts.max()
    traces = [area(edges.repeat(2)[1:-1], counts.repeat(2), MUTED, "training rows")]
    if len(ends):
        name = f"{COVERAGE:.0%}: {' to '.join(format_distinct(ends, 3))}"
        traces.append(area(ends, [heights[1]] * 2, tint(1, 0.35), name))
    return figure(
        [*traces, cursor(heights, predicted, INK, name="prediction")],
        f"The prediction, {amount(predicted)}, among the training rows' values.",
        xaxis=axis(str(data.target), showgrid=False),
        yaxis=axis("Rows", range=heights),
    )
