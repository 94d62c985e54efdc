"""Curves: polynomials with and without a penalty, and the logistic curve with its cut."""

import numpy as np

from components import columns, layout, stage
from components.chart import chart
from components.controls import control
from components.figures.foundations import curves as figures
from components.figures.foundations.examples import equation
from components.jobs import pace_for, run
from ml.data import Dataset
from ml.regression import PENALTIES, Examples, fit_polynomials, logistic_curve, penalty_path
from ml.settings import Choice, Number

PENALTY = Choice("penalty", "Penalty", "none", PENALTIES)
DEGREE = Number("degree", "Degree", 10, 1, 15, 1)


def show_polynomials(data: Dataset) -> None:
    examples = columns.choose_examples(data)
    with stage.sidebar():
        penalty = control(PENALTY, buttons=True, resets=["step"])
    if penalty != "none":
        _show_penalised(data, examples, penalty)
        return
    result = run(fit_polynomials, examples, pace=pace_for(len(examples.y), 5000))
    best = int(np.nan_to_num(result.left_out, nan=np.inf).argmin())
    layout.lead(
        f"A higher degree always fits the training rows better, but rows left out do best at degree {best + 1}.",
        "Drag along the errors; then add a penalty.",
        data,
    )
    figure = figures.polynomials(examples, result)
    chart(figure, "polynomials", height=0.92, step="step", start=best, frames_per_second=2, scrub=result.degrees)
    columns.footnotes(examples, *result.notes)


def _show_penalised(data: Dataset, examples: Examples, penalty: str) -> None:
    with stage.sidebar():
        degree = control(DEGREE)
    path = run(penalty_path, examples, penalty, degree, pace=pace_for(len(examples.y), 2000))
    effect = "Ridge shrinks every weight." if penalty == "ridge" else "The lasso sets weights to exactly zero."
    layout.lead(f"The penalty buys smoothness with training error. {effect}", "Drag along λ.", data)
    figure, strengths = figures.penalties(examples, path), np.log10(path.strengths)
    chart(figure, "penalties", height=0.92, step="step", keep_step=True, start=28, frames_per_second=8, scrub=strengths)
    columns.footnotes(examples, "Each power of x is scaled to the same spread, and the intercept is not penalised.")


def show_logistic(data: Dataset) -> None:
    examples = columns.choose_examples(data, yes_or_no=True)
    fit = run(logistic_curve, examples, pace=pace_for(len(examples.y), 5000))
    layout.lead(
        "The curve regresses a probability; the cut turns it into a class.", "Slide the cut: the fit stays put.", data
    )
    chart(
        figures.logistic(examples, fit),
        "logistic",
        height=0.86,
        step="step",
        keep_step=True,
        start=49,
        frames_per_second=15,
    )
    layout.measures({"Log odds =": equation(fit.theta, examples)})
    columns.footnotes(examples, *fit.notes, "The matrix counts the training rows.")
