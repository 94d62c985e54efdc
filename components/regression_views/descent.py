"""Hypothesis, cost and update: gradient descent from a start that the user clicks."""

from typing import Any

import numpy as np

from components import columns, layout, stage
from components.chart import chart
from components.controls import control, seed, write
from components.figures.foundations.cost import descent_player
from components.jobs import pace_for, run
from ml.data import Dataset
from ml.regression import METHODS, Descent, descend, landscape
from ml.settings import Choice, Number, Switch, scale
from ml.wording import amount, count

TASKS = {"how-much": "How much", "what-kind": "What kind"}
METHOD = Choice("method", "Steps", "batch", METHODS, help="Stochastic steps see one row each, and mini-batches a few.")
RATE = scale(
    "rate",
    "Learning rate, α",
    0.1,
    (
        1e-6,
        1e-5,
        1e-4,
        0.001,
        0.003,
        0.01,
        0.03,
        0.05,
        0.1,
        0.15,
        0.2,
        0.3,
        0.5,
        1.0,
        1.2,
        1.3,
        1.5,
        1.9,
        2.1,
        3.0,
        10.0,
    ),
)
SCALED = Switch("scaled", "Standardise the features", True, help="Unscaled features make the bowl a narrow valley.")
STEPS = scale("steps", "Number of steps", 100, (10, 20, 50, 100, 200, 500))
BATCH = scale("batch", "Rows in a mini-batch", 8, (2, 4, 8, 16, 32, 64))
MOMENTUM = Number("momentum", "Momentum, β", 0.8, 0.0, 0.95, 0.05, help="The share of the last step that carries on.")
START = [Number(f"start-{name}", f"Start, {name}", at, 0.0, 1.0, 0.01) for name, at in [("across", 0.3), ("up", 0.9)]]
TURN = Number("turn", "Turn the bowl", 30, 0, 90, 5)


def show(data: Dataset) -> None:
    with stage.sidebar():
        is_logistic = (
            bool(data.classes) or control(Choice("task", "Task", "how-much", TASKS), buttons=True) != "how-much"
        )
    examples = columns.choose_examples(data, yes_or_no=is_logistic, second=True, most=5000)
    with stage.sidebar():
        rate, method, scaled = control(RATE), control(METHOD), control(SCALED)
    with stage.more():
        batch = control(BATCH) if method == "mini-batch" else BATCH.default
        momentum = control(MOMENTUM) if method == "momentum" else MOMENTUM.default
        steps, start, turn = control(STEPS), [control(setting) for setting in START], control(TURN)

    pace = pace_for(len(examples.y), 1000)
    land = run(landscape, examples, is_logistic, scaled, pace=pace)
    result = run(descend, land, land.at(*start), rate, method, steps, batch, momentum, seed(), pace=pace)

    def on_click(click: dict[str, Any]) -> None:
        if click["plot"] == "xy":
            for setting, at, (low, high) in zip(START, "xy", (land.plane.x_range, land.plane.y_range), strict=True):
                write(setting, float(np.clip(round((click[at] - low) / (high - low), 2), 0, 1)))

    layout.lead(*_verdict(result, scaled), data)
    chart(
        descent_player(land, result, turn),
        "descent",
        height=0.92,
        step="step",
        start=-1,
        frames_per_second=max(4, len(result.costs) / 8),
        on_click=on_click,
    )
    is_slice, is_sampled = len(examples.x_names) == 2, result.safe_rate < result.limit
    columns.footnotes(
        examples,
        f"Steps on all the rows are unstable at the bottom above α = {amount(result.limit)}.",
        *[f"These steps see fewer rows, and can be unstable above α = {amount(result.safe_rate)}."] * is_sampled,
        *["θ applies to the z-scores of the features; h is written in the table's units."] * scaled,
        *["The contours are a slice at the best intercept, from which the descent starts."] * is_slice,
    )


def _verdict(result: Descent, scaled: bool) -> tuple[str, str]:
    """What happened, and what to try."""
    taken = count(len(result.costs) - 1, "step")
    return {
        "converged": (
            f"It converges: the cost is at its least after {count(result.arrival or 0, 'step')}.",
            "Press Play; click the contours for another start; raise α.",
        ),
        "crawling": (
            f"It crawls: after {taken} it has not reached the bottom.",
            "Raise α." if scaled else "Raise α, or standardise.",
        ),
        "jittering": ("It jitters about the bottom, since each step sees only some rows.", "Lower α to calm it."),
        "overshooting": ("It overshoots: each step jumps across the bottom.", "Lower α."),
        "diverged": (
            f"It diverges: each step overshoots by more than the last, so the cost grows. It is shown for {taken}.",
            f"Lower α to under {amount(result.safe_rate, 3)}" + ("." if scaled else ", or standardise."),
        ),
    }[result.verdict]
