"""Twelve classifiers: their decision regions, and their scores on rows they have not seen."""

from typing import Any

import pandas as pd
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.controls import control, controls, read, seed
from components.datasets import current_dataset
from components.figures import boundaries, scores
from components.jobs import pace_for, run, run_each
from components.scenes import choose_axes
from components.take_away import show_code
from components.text import plain, score
from ml import DataError
from ml.boundaries import Study, best_pair, study, views_for
from ml.boundaries.study import study_rows
from ml.data import Dataset
from ml.evaluation import METRIC_NAMES, TEST_SHARE
from ml.export.supervised import classifier_script
from ml.models import models_for
from ml.settings import Choice

CLASSIFIERS = models_for("classification")
MODEL = Choice("model", "Model", "svm", {key: model.name for key, model in CLASSIFIERS.items()})
SLICE = "The regions hold the other features at typical values, so a point on another colour can still be right."


def choose_plane(data: Dataset, share: float) -> tuple[str, tuple[str, ...]]:
    views = views_for(data)
    help = "A screen has two dimensions. Only the slice scores a model of all the features."
    with stage.sidebar():
        plane = (
            control(Choice("plane", "Picture", next(iter(views)), views, help=help))
            if len(views) > 1
            else next(iter(views))
        )
    if plane == "pca" or len(data.numeric_features) <= 2:
        return plane, ()
    best = run(best_pair, data, share, seed(), pace="inline")
    with stage.sidebar():
        return plane, choose_axes(data, best, 2)


def show_metrics(result: Study) -> None:
    reports = {
        f"{side} ({report.confusion.sum():,} rows)": report
        for side, report in [("Training", result.train), ("Test", result.test)]
    }
    cells = [[score(report.metrics[key]) for key in METRIC_NAMES] for report in reports.values()]
    rest = " against the rest" if len(result.classes) > 2 else ""
    sides = pd.Index(list(reports), name=f"Positive: {result.classes[result.positive]}{rest}")
    layout.table(pd.DataFrame(cells, sides, list(METRIC_NAMES.values()), object))


def show_gallery(calls: list[tuple[Any, ...]]) -> None:
    introduction, cells = st.container(), [cell for _ in range(3) for cell in st.columns(4)]
    subject, notes, failures = "", [], []
    for cell, (key, entry), result in zip(
        cells, CLASSIFIERS.items(), run_each(study, calls, pace="long", doing="Training"), strict=True
    ):
        if isinstance(result, DataError):
            failures.append((cell, result))
            continue
        with cell:
            chart(boundaries.thumbnail(result, entry.name), key, height=0.35)
        notes += result.notes
        if not subject:
            subject = f"Test accuracy of every model, {result.subject}."
            with introduction:
                layout.lead(subject, "Try other data: no model wins on all.", data)
    if not subject:
        raise failures[0][1]
    for cell, failure in failures:
        cell.caption(plain(str(failure)))
    layout.footnotes(data, notes)


view, explanation = layout.heading("Classifiers", {"boundary": "Boundary", "curves": "Curves", "gallery": "All models"})
data = current_dataset("moons", Dataset.require_classes)
with stage.more():
    share = control(TEST_SHARE)
plane, axes = choose_plane(data, share)

if view == "gallery":
    layout.explain(explanation, *(f"**{entry.name}.** {entry.idea}" for entry in CLASSIFIERS.values()))
    settings = {key: {p.key: read(p, f"{key}-") for p in entry.parameters} for key, entry in CLASSIFIERS.items()}
    show_gallery([(data, key, values, plane, axes, share, seed()) for key, values in settings.items()])
else:
    with stage.sidebar():
        key = control(MODEL)
    model = CLASSIFIERS[key]
    values = controls(model.parameters, f"{key}-")
    layout.explain(
        explanation,
        f"**{model.name}.** {model.idea}",
        layout.formula(model.formula),
        "Sensitivity is the share of positives found, TP / (TP + FN); specificity the share of negatives cleared, "
        "TN / (TN + FP); precision the share of alarms that are true, TP / (TP + FP). F1 is the harmonic mean of "
        "precision and sensitivity. The ROC curve tries every threshold; the area under it, AUC, is the chance that a "
        "positive row outscores a negative one. A dash marks a ratio with nothing to divide by.",
    )
    pace = pace_for(len(data) * len(data.features), 0, 100_000)  # never inline: a class has only one page thread
    result = run(study, data, key, values, plane, axes, share, seed(), pace=pace, doing=f"Training: {model.name}")
    test = result.test, result.classes, result.positive

    if view == "boundary":
        advice = (
            SLICE
            if plane == "slice"
            else "Try its settings, and see whether the test rows gain as the training rows do."
        )
        layout.lead(f"{model.name}, {result.subject}; it is surer where the colour is deeper.", advice, data)
        left, right = st.columns([2, 1])
        with left:
            chart(boundaries.boundary(result, model.name), "boundary", height=0.9)
        with right, st.container(gap=None):
            chart(scores.roc(*test), "roc", height=0.48)
            chart(scores.confusion_matrix(result.test.confusion, *test[1:], "Test rows"), "confusion", height=0.42)
    else:
        layout.lead(
            f"{model.name}, {result.subject}, on the test rows. The dashed lines are guessing.",
            "Try another positive class.",
            data,
        )
        left, middle, right = st.columns(3)
        with left:
            chart(scores.roc(*test, legend=True), "roc", height=0.85)
        with middle:
            chart(scores.precision_recall(*test), "precision-recall", height=0.85)
        with right:
            chart(scores.confusion_matrix(result.test.confusion, *test[1:]), "confusion", height=0.85)
    show_metrics(result)
    layout.footnotes(data, result.notes)
    rows, components = (data, key, plane, axes, share, seed()), 2 if plane == "pca" else None
    show_code(lambda: classifier_script(*study_rows(*rows), key, values, seed(), components))
