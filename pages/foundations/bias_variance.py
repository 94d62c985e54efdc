"""Bias and variance: stiff fits agree and miss, and flexible ones scatter."""

from dataclasses import replace

from components import columns, layout, stage
from components.chart import chart
from components.controls import control, seed
from components.datasets import current_dataset, is_chosen
from components.figures.foundations import bias_variance as figures
from components.jobs import Pace, run
from components.learning import show_learning
from ml.bias_variance import FAMILIES, RANDOM_FEATURES, TRUTHS, Decomposition, bootstrap, decompose, simulate
from ml.bias_variance.families import Family
from ml.data import Dataset
from ml.evaluation.design import Plan, make_design
from ml.evaluation.scoring import metric_setting
from ml.evaluation.validation import positive_of
from ml.models import models_for, task_of
from ml.regression import require_numbers
from ml.settings import Choice, Number, Switch, scale
from ml.validation import affordable
from ml.wording import amount

VIEWS = {"refits": "Refits", "where": "Along x", "double": "Double descent", "learning": "Learning curve"}
SOURCES = {"simulation": "Simulation", "table": "A table"}
FAMILY = Choice("model", "Model", "polynomial", {key: family.name for key, family in FAMILIES.items()})
TRUTH = Choice("truth", "The truth", "sine", {key: name for key, (name, _) in TRUTHS.items()})
POINTS = scale("points", "Points in a training set", 20, (8, 10, 15, 20, 30, 50, 100))
SIGMA = Number("sigma", "Noise, σ", 0.3, 0.0, 0.7, 0.05)
REFITS = scale("refits", "Refits", 200, (20, 50, 100, 200, 500))
RANDOM_X = Switch("random-x", "Draw x at random", False, help="Otherwise the points are evenly spaced.")
RIDGE = scale("ridge", "Ridge penalty", 0.0, (0.0, 1e-6, 1e-5, 1e-4, 0.001, 0.01))
UNKNOWN = (
    "The truth behind a table is unknown, so the refits are to bootstrap resamples, each tested on the rows that it "
    "missed. Bias and noise cannot be told apart."
)


def decomposed(family: Family, *options: float) -> tuple[Decomposition, Dataset | None]:
    """Of a simulation, or of the table that it returns too."""
    with stage.sidebar():
        source = control(Choice("source", "Source", "table" if is_chosen() else "simulation", SOURCES), buttons=True)
    with stage.more():
        refits = control(replace(REFITS, default=50) if view == "double" else REFITS)
    if source == "table":
        most = 60 if view == "double" else 500
        examples = columns.choose_examples(current_dataset("mtcars", require_numbers), most=most)
        sets, data = run(bootstrap, examples, refits, seed(), pace="inline"), examples.data
    else:
        with stage.sidebar():
            points, sigma = control(POINTS), control(SIGMA)
        with stage.more():
            truth, random_x = control(TRUTH), control(RANDOM_X)
        sets, data = simulate(truth, points, sigma, refits, random_x, seed()), None
    pace: Pace = "inline" if family is FAMILIES["polynomial"] and sets.x.size <= 10_000 and not data else "short"
    return run(decompose, sets, family, *options, pace=pace, doing="Refitting"), data


def show_notes(data: Dataset | None) -> None:
    layout.footnotes(data, [UNKNOWN if data else "Simulated by ML Lectern, and tested from x = 0.05 to 0.95."])


def show_refits() -> None:
    with stage.sidebar():
        family = FAMILIES[control(FAMILY, resets=["step"])]
    result, data = decomposed(family)
    if view == "where":
        layout.lead(
            "Bias is large where the average misses, and variance where the refits fan out.", "Press Play.", data
        )
        chart(figures.along_x(result), "where", height=0.92, step="step", keep_step=True, frames_per_second=2)
    else:
        best = f"{family.complexity.lower()} = {amount(result.complexities[result.best])}"
        look = f"Stiff fits agree and miss; flexible ones scatter. The error is least at {best}."
        layout.lead(look, "Drag across the error.", data)
        steps = range(len(result.complexities))
        figure = figures.refits(result)
        chart(figure, "refits", height=0.92, step="step", start=result.best, frames_per_second=2, scrub=steps)
    show_notes(data)


def show_double_descent() -> None:
    with stage.sidebar():
        ridge = control(RIDGE)
    result, data = decomposed(RANDOM_FEATURES, ridge)
    worst, last = int(result.total.argmax()), len(result.total) - 1
    look = "With this penalty the error has no peak where the waves can just pass through every point."
    if result.complexities[worst] >= result.threshold / 2 and worst < last:
        look = (
            f"The error peaks at {result.complexities[worst]} waves, about one for each point; with "
            f"{result.complexities[last]} it is down again, to {amount(result.total[last], 2)}."
        )
    layout.lead(look, "Drag back to the peak, then change the penalty.", data)
    figure, places = figures.double_descent(result), figures.doublings(result)
    chart(figure, "double", height=0.92, step="step", start=-1, frames_per_second=2, scrub=places)
    show_notes(data)


def show_learning_curve() -> None:
    data = current_dataset("digits", Dataset.require_outcome, "repeat")
    models = {key: model.name for key, model in models_for(task_of(data)).items()}
    with stage.sidebar():
        model = control(Choice("learner", "Model", "knn", models))
        metric = control(metric_setting(data.classes, "accuracy"))
    design = run(make_design, run(affordable, data, seed(), pace="inline"), Plan(seed=seed()), pace="inline")
    notes = show_learning(design, model, metric, positive_of(data))
    layout.footnotes(data, [*notes, *design.notes])


view, explanation = layout.heading("Bias and variance", VIEWS)
layout.explain(
    explanation,
    "Fit a model $h$ to many training sets drawn about a truth $f$. At any $x$, its expected error has three parts:",
    layout.formula(
        r"\mathbb E\,(y - h)^2 = \underbrace{(f - \bar h)^2}_{\text{bias}^2} + "
        r"\underbrace{\mathbb E\,(h - \bar h)^2}_\text{variance} + \underbrace{\sigma^2}_\text{noise}"
    ),
    "**Double descent** goes beyond the lectures. With as many parameters as points there is just one perfect fit, "
    "and it is wild. With more there are many, and the one with the smallest weights is smooth again.",
    "A **learning curve** shows a program learning in Mitchell's sense: its performance P at a task T improves with "
    "experience E.",
)
{"double": show_double_descent, "learning": show_learning_curve}.get(view, show_refits)()
