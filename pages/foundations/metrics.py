"""Metrics: a threshold trades one kind of error for the other."""

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.datasets import current_dataset, is_chosen
from components.figures.foundations import thresholds as figures
from components.jobs import pace_for, run
from components.text import score
from ml import DataError
from ml.data import Dataset, Kind
from ml.models import models_for
from ml.settings import Choice, Number, Switch, named, over, scale
from ml.thresholds import Sweep, column_sweep, gaussian_sweep, model_sweep

VIEWS = {
    "threshold": "Threshold",
    "prevalence": "Prevalence",
    "errors": "α and β",
    "costs": "Costs",
    "rejection": "Rejection",
}
SOURCES = {"gaussians": "Two Gaussians", "model": "A model, out of fold", "column": "A column of the table"}
SEPARATION = Number("separation", "Distance between the means", 2.0, 0.0, 5.0, 0.1)
MODEL = Choice("model", "Model", "logistic", {key: model.name for key, model in models_for("classification").items()})
FLIP = Switch("flip", "Low values are positive", False)
PREVALENCE = Choice(
    "prevalence",
    "Prevalence",
    0.0,
    {0.0: "as it is"} | {share: f"{100 * share:g}%" for share in figures.PREVALENCES},
    ordered=True,
    help="The share of positives. The rows are reweighted to have it.",
)
_COSTS = (1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0)
SIGNAL_COST = scale("signal-cost", "Cost of lost signal, Ls", 1.0, _COSTS)
BACKGROUND_COST = scale("background-cost", "Cost of accepted background, Lb", 10.0, _COSTS)


def choose_scores() -> tuple[Sweep, Dataset | None]:
    with stage.sidebar():
        source = control(Choice("scores", "Scores", "model" if is_chosen() else "gaussians", SOURCES), resets=["step"])
        if source == "gaussians":
            return run(gaussian_sweep, control(SEPARATION), pace="inline"), None
    data = current_dataset("breast-cancer", Dataset.require_classes, "repeat")
    with stage.sidebar():
        if source == "model":
            pace = pace_for(len(data) * len(data.features), 0, 100_000)
            return run(model_sweep, data, control(MODEL), seed(), pace=pace, doing="Cross-validating"), data
        numbers = [name for name, kind in data.kinds.items() if kind is Kind.NUMBER]
        if not numbers:
            raise DataError(f"“{data.name}” has no numeric column to use as a score. Use a model's scores.")
        column = control(Choice("column", "Column", (data.numeric_features or numbers)[0], named(numbers)))
        sweep = run(column_sweep, data, column, control(FLIP), pace=pace_for(len(data), 50_000))
    return sweep, data


def reweighted(sweep: Sweep) -> Sweep:
    with stage.sidebar():
        prevalence = control(PREVALENCE)
    return sweep.with_prevalence(prevalence) if prevalence else sweep


def even_cut(sweep: Sweep) -> float:
    """The cut with the least α + β. If none beats guessing, the one at which α is nearest to a half."""
    cut = sweep.with_prevalence(0.5).best_cut()
    return cut if beats_guessing(sweep, cut) else float(sweep.cuts[abs(sweep.alpha - 0.5).argmin()])


def beats_guessing(sweep: Sweep, cut: float) -> bool:
    at_cut = sweep.at(cut)
    return bool(at_cut.alpha[0] + at_cut.beta[0] < 1 - 1e-9)


def show_threshold(sweep: Sweep) -> None:
    sweep = reweighted(sweep)
    look = f"Positive means “{sweep.classes[0]}”. Moving the threshold trades one error for the other."
    layout.lead(look, "Drag it across the scores.", data)
    start = sweep.nearest(even_cut(sweep))
    chart(figures.threshold_player(sweep), "threshold", height=0.96, step="step", start=start, scrub=sweep.cuts)


def show_prevalence(sweep: Sweep) -> None:
    with stage.sidebar():
        cut = control(over("cut", "Threshold", sweep.with_prevalence(0.25).best_cut(), sweep.cuts[0], sweep.cuts[-1]))
    look = (
        "Sensitivity and specificity belong to the test. Accuracy and precision depend on how rare the positives are."
    )
    layout.lead(look, "Drag along the curves.", data)
    figure, start = figures.prevalence_player(sweep.at(cut)), figures.PREVALENCES.index(0.01)
    chart(
        figure, "prevalence", height=0.9, step="step", start=start, frames_per_second=3, scrub=figures.LOG_PREVALENCES
    )


def show_errors(sweep: Sweep) -> None:
    best = even_cut(sweep)
    sweep, at_best = sweep.including(best), sweep.at(best)
    look = f"No cut beats guessing: α + β is never below 1, since “{sweep.classes[0]}” does not score higher."
    if beats_guessing(sweep, best):
        crossing = ", where the densities cross" if sweep.separation else ""  # a sample's histograms need not
        look = f"α + β is least at {sweep.cut_labels[sweep.nearest(best)]}{crossing}: "
        look += f"α = {score(at_best.alpha[0])} and β = {score(at_best.beta[0])}."
    layout.lead(look, "Drag the cut.", data)
    chart(figures.errors_player(sweep), "errors", height=0.92, step="step", start=sweep.nearest(best), scrub=sweep.cuts)


def show_costs(sweep: Sweep) -> None:
    with stage.sidebar():
        costs = control(SIGNAL_COST, resets=["step"]), control(BACKGROUND_COST, resets=["step"])
    sweep = reweighted(sweep)
    sweep = sweep.including(best := sweep.best_cut(*costs))
    label = sweep.cut_labels[sweep.nearest(best)]
    if not sweep.cuts[0] < best < sweep.cuts[-1]:
        look = f"At these costs no cut in view beats accepting {'everything' if best <= sweep.cuts[0] else 'nothing'}."
    elif sweep.separation:  # the probability of signal is known only for the simulation
        look = f"Accept when the chance of signal is above {costs[1] / sum(costs):.1%}: from a score of {label} up."
    else:
        look = f"On these rows, the loss is least if scores from {label} up are accepted."
    layout.lead(look, "Change a cost: the cut moves, and the ROC curve does not.", data)
    figure = figures.costs_player(sweep, costs)
    chart(figure, "costs", height=0.92, step="step", start=sweep.nearest(best), scrub=sweep.cuts)


def show_rejection(sweep: Sweep) -> None:
    layout.lead("The ROC curve as physicists draw it: background thrown away, for signal kept.", "Drag the cut.", data)
    start = sweep.nearest(even_cut(sweep))
    chart(figures.rejection_player(sweep), "rejection", height=0.92, step="step", start=start, scrub=sweep.cuts)


view, explanation = layout.heading("Metrics", VIEWS)
layout.explain(
    explanation,
    "A row is called positive when its score reaches the threshold.",
    layout.formula(r"\text{sensitivity} = \frac{TP}{TP + FN}, \qquad \text{specificity} = \frac{TN}{TN + FP}"),
    layout.formula(r"\text{precision} = \frac{TP}{TP + FP}, \qquad F_1 = \frac{2\,TP}{2\,TP + FP + FN}"),
    "Accuracy is the share of all rows that are right. $F_1$ is the harmonic mean of precision and sensitivity, and "
    "ignores $TN$.",
    "$\\alpha$ is the share of background accepted, and $\\beta$ the share of signal lost. Their sum is (twice) the "
    "error rate only if the classes are equally common. With priors and costs, the expected loss and its best cut are",
    layout.formula(r"L = L_s\, p(s)\, \beta + L_b\, p(b)\, \alpha, \qquad p(s \mid x) > \frac{L_b}{L_b + L_s}"),
)
scores, data = choose_scores()
show = [show_threshold, show_prevalence, show_errors, show_costs, show_rejection][list(VIEWS).index(view)]
show(scores)
layout.footnotes(data, scores.notes)
