"""The straight line: fitted by hand, asked about a new case, scored, and set beside two other structures."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from components import columns, layout, stage
from components.chart import chart
from components.controls import control, seed, write
from components.figures.foundations import lines as figures
from components.figures.foundations.examples import equation
from components.jobs import pace_for, run
from components.number_table import show_number_table
from components.text import score
from ml.data import Dataset
from ml.evaluation import TEST_SHARE
from ml.regression import Line, fit_line, landscape, mae, outlier_sweep, three_structures
from ml.settings import over, scale
from ml.trees import DEPTH
from ml.wording import MAX_DIGITS, amount, count, count_digits

UNITS = scale("units", "The network's units", 4, (1, 2, 3, 4, 8, 16, 32), help="Each unit adds one soft bend.")


def show_by_hand(data: Dataset) -> None:
    examples = columns.choose_examples(data)
    land = run(landscape, examples, pace=pace_for(len(examples.y), 5000))
    best, guess = Line(examples.x, examples.y, *land.best), land.at(0.36, 0.72)
    settings = [
        over("intercept", "Intercept, θ₀", guess[0], *land.plane.x_range),
        over("slope", "Slope, θ₁", guess[1], *land.plane.y_range),
    ]

    def move_to(theta: Any) -> None:
        for setting, value in zip(settings, theta, strict=True):
            write(setting, float(np.clip(value, setting.low, setting.high)))

    def on_click(click: dict[str, Any]) -> None:
        if click["plot"] == "xy":
            move_to([click["x"], click["y"]])

    with stage.sidebar():
        mine = Line(examples.x, examples.y, *map(control, settings))
        beside: Any = stage.current().featured.get(settings[-1].key, st)
        beside.button("Solve", on_click=move_to, args=[land.best], type="primary")
    if mine.rmse <= best.rmse * (1 + 1e-9) + 1e-9 * examples.y.std():
        layout.lead("This is the least-squares line: no other has a smaller error.", "Try to beat it.", data)
    else:
        look = "Each stick is a miss; the cost adds up their squares."
        layout.lead(look, "Move the sliders, or click the contours, to bring your line down to the star.", data)
    chart(figures.by_hand(land, mine, best), "hand", height=0.98, on_click=on_click)
    layout.measures(
        {
            f"{examples.y_name} =": equation(np.array([mine.intercept, mine.slope]), examples),
            "Your RMSE": amount(mine.rmse),
            "The least possible": amount(best.rmse),
        }
    )
    columns.footnotes(examples)
    rows, size = examples.drawn[:100], f"{count(len(data), 'example')} × {count(len(data.features), 'feature')}"
    st.subheader(f"The training set: {size}", anchor=False)
    cells = {"x": examples.x, "y": examples.y, "h(x)": mine(examples.x), "residual": mine.residuals}
    show_number_table(
        pd.DataFrame({name: values[rows] for name, values in cells.items()}, examples.data.row_names(rows))
    )


def show_prediction(data: Dataset) -> None:
    examples = columns.choose_examples(data)
    fit, reach = fit_line(examples.x, examples.y), np.ptp(examples.x)
    setting = over("new", f"A new {examples.x_names[0]}", np.median(examples.x), *examples.plane.x_range)
    with stage.sidebar():
        new = control(replace(setting, low=setting.low - 100 * reach, high=setting.high + 100 * reach, typed=True))

    def on_click(click: dict[str, Any]) -> None:
        if click["plot"] == "xy":
            write(setting, round(click["x"] / setting.step) * setting.step)

    answer, margin = (float(function(np.array(new))) for function in (fit, fit.margin))
    digits = count_digits([answer - margin, answer, answer + margin], 3)
    prediction = amount(answer, digits + 1)
    look = f"At {examples.x_names[0]} = {amount(new, MAX_DIGITS)}, the model predicts {examples.y_name} = {prediction}."
    if fit.extrapolates(new):
        look += " That is extrapolation: no example lies so far out, and the line may not hold there."
    layout.lead(look, "Click the plot, or type a value.", data)
    chart(figures.prediction(examples, fit, new), "predict", height=0.98, on_click=on_click)
    layout.measures(
        {
            "h(x) =": equation(np.array([fit.intercept, fit.slope]), examples),
            "R²": score(fit.r_squared),
            "95% of new cases:": f"{amount(answer - margin, digits)} to {amount(answer + margin, digits)}",
        }
    )
    columns.footnotes(examples, "The band supposes Gaussian errors of one size.")


def show_errors(data: Dataset) -> None:
    examples = columns.choose_examples(data, most=20_000)
    fit = fit_line(examples.x, examples.y)
    sweep = run(outlier_sweep, fit, pace="inline")
    layout.lead(
        f"The line has RMSE {amount(fit.rmse)} and MAE {amount(float(mae(fit.residuals)))}. Squaring makes RMSE feel "
        "an outlier more.",
        "Drag along the curves to push it out.",
        data,
    )
    chart(figures.outliers(examples, fit, sweep), "errors", height=0.92, step="step", start=24, scrub=sweep.shifts)
    columns.footnotes(examples, f"{count(len(sweep.rows), 'row is', 'rows are')} moved; the line is not fitted again.")


def show_structures(data: Dataset) -> None:
    examples = columns.choose_examples(data, most=5000)
    with stage.sidebar():
        depth, units = control(replace(DEPTH, label="The tree's depth", default=2)), control(UNITS)
    with stage.more():
        share = control(TEST_SHARE)
    split, fitted = run(three_structures, examples, depth, units, share, seed(), doing="Training")
    layout.lead("Steps, a curve and a line, each learnt from the same examples.", "Give the tree more depth.", data)
    chart(figures.structures(examples, split, fitted), "structures", height=0.86)
    cells = {each.name: [amount(each.training), amount(each.test)] for each in fitted}
    layout.table(pd.DataFrame(cells, pd.Index(["Training", "Test"], name="RMSE")))
    columns.footnotes(examples, *split.notes)
