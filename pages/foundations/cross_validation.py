"""Cross-validation: choosing a model on rows that it has not seen, and how far that can be trusted."""

import numpy as np

from components import columns, layout, stage
from components.chart import chart
from components.controls import control, seed
from components.datasets import current_dataset
from components.figures.foundations import luck
from components.figures.foundations import validation as figures
from components.jobs import Pace, pace_for, run, run_all
from ml import DataError, validation
from ml.data import Dataset
from ml.evaluation import default_scheme
from ml.settings import Choice, Number, Switch, named, scale
from ml.validation import SCHEMES, SHARES, Contest, Search
from ml.wording import amount, count

VIEWS = {"recipe": "Recipe", "folds": "Splits", "curve": "Curves", "luck": "One split", "winner": "The winner"}
FOLDS = Number("folds", "Folds, K", 5, 2, 10, 1)
REPEATS = Number("repeats", "Repeats", 1, 1, 5, 1, help="Each repeat shuffles the rows again.")
SHARE = Choice("share", "Share kept for testing", 0.2, {share: f"{share:.0%}" for share in SHARES}, ordered=True)
SHUFFLE = Switch("shuffle", "Shuffle the target", False, help="Then there is nothing to learn, and any gain is luck.")
MOST_LEFT_OUT = 100  # rows, since each is a fit
USES = {
    "hold-out": "One split is quick, but tests only some of the rows.",
    "k-fold": "Every row is tested exactly once.",
    "stratified": "Every row is tested once, and every fold has its share of each stratum.",
    "repeated": "Shuffling again averages out the luck of one division.",
    "leave-one-out": "Each row is tested by a model of all the others.",
    "grouped": "A group is never on both sides, so the score is for new groups.",
    "time": "Each period is predicted from the past alone.",
}


def choose_contest(data: Dataset, candidates: int = 10, rows: int = validation.MOST_ROWS) -> Contest:
    families = validation.families_for(data)
    with stage.sidebar():
        family = control(Choice("model", "Model", next(iter(families)), families), resets=["step"])
    feature = columns.choose_feature(data) if family == "polynomial" else ""
    return run(validation.contest, data, family, feature, candidates, rows, pace="inline")


def choose_one(contest: Contest) -> Contest:
    values = contest.values
    with stage.more():
        return contest.only(control(scale(contest.parameter, contest.parameter.capitalize(), values[:2][-1], values)))


def pace_of(contest: Contest) -> Pace:
    return pace_for(len(contest.y), 200 if contest.examples else 0)


def searched(contest: Contest, scheme: str | None = None, repeats: int | None = None) -> Search:
    with stage.sidebar():
        k = FOLDS.default if scheme == "leave-one-out" else control(FOLDS, resets=["step"])
    with stage.more():
        repeats = repeats or control(REPEATS)
    return run(validation.search, contest, scheme, k, repeats, seed(), pace=pace_of(contest), doing="Cross-validating")


def show_recipe(data: Dataset) -> None:
    with stage.more():
        candidates = control(Number("candidates", "Settings to try", 6, 2, 10, 1), resets=["step"])
    result = searched(choose_contest(data, candidates))
    layout.lead(
        "Each setting is judged on rows that its fit never saw.",
        "Slide back to the start, and step through the lines with ›.",
        data,
    )
    figure = figures.recipe_player(result)
    chart(figure, "recipe", height=0.92, step="step", start=2 * len(figure["frames"]) // 3, frames_per_second=3)
    layout.footnotes(data, [*result.notes, *figures.strip_notes(result.contest)])


def show_folds(data: Dataset) -> None:
    with stage.sidebar():
        scheme = control(Choice("scheme", "Split", default_scheme(data), SCHEMES))
        if scheme == "grouped":
            if not (groups := run(validation.group_columns, data, pace="inline")):
                raise DataError("Grouped folds need a column whose values repeat, and this table has none.")
            data = validation.with_groups(data, control(Choice("group", "Groups", groups[0], named(groups))))
            data.require_features()
    contest = choose_one(
        choose_contest(data, rows=MOST_LEFT_OUT if scheme == "leave-one-out" else validation.MOST_ROWS)
    )
    with stage.more():
        repeats = control(Number("times", "Repeats", 3, 2, 5, 1)) if scheme == "repeated" else 1
    result = searched(contest, scheme, repeats)
    score = f"With {contest.name(0)}, the held-out {contest.metric_in_a_sentence} is {amount(result.validation[0])}."
    layout.lead(f"{USES[scheme]} {score}", "Try the other splits.", data)
    chart(figures.folds(result, *validation.row_order(contest.data, scheme)), "folds")
    layout.footnotes(data, [*result.notes, *figures.strip_notes(contest)])


def show_curves(data: Dataset) -> None:
    result = searched(contest := choose_contest(data))
    layout.lead(
        f"Training error would pick {contest.name(result.training_pick)}; the held-out rows pick "
        f"{contest.name(result.best)}, which is then refitted to all the rows.",
        "Drag along the curves.",
        data,
    )
    figure, places = figures.validation_curve(result), np.arange(len(contest.values))
    chart(figure, "curve", height=0.92, step="step", start=result.best, frames_per_second=2, scrub=places)
    layout.footnotes(data, result.notes)


def show_luck(data: Dataset) -> None:
    contest = choose_one(choose_contest(data, rows=500))
    with stage.sidebar():
        share = control(SHARE)
    everyone = run_all(validation.reshuffles, [(contest, each, seed()) for each in SHARES], doing="Reshuffling")
    chosen = everyone[SHARES.index(share)]
    low, _, high = (amount(score, 3) for score in chosen.middle)
    look = f"One model, one table: yet 8 splits in 10 score anywhere from {low} to {high}."
    layout.lead(look, "Press Play, then change the share.", data)
    figure = luck.reshuffle_player(contest, chosen, everyone)
    chart(figure, "luck", height=0.92, step="step", start=-1, frames_per_second=10)
    layout.footnotes(data, [f"The model has {contest.name(0)}.", *chosen.notes])


def show_winner(data: Dataset) -> None:
    contest = choose_contest(data, rows=200)
    with stage.sidebar():
        shuffle = control(SHUFFLE)
    result = run(validation.optimism, contest, shuffle, seed(), doing="Holding contests")
    layout.lead(
        f"The best of {count(len(contest.values), 'candidate')} is partly the luckiest: on fresh rows it does worse "
        f"than promised in {result.flattered[-1]:.0%} of contests.",
        "Slide back to one candidate.",
        data,
    )
    figure, tried = luck.optimism_player(contest, result), np.arange(len(contest.values)) + 1
    chart(figure, "winner", height=0.92, step="step", start=-1, frames_per_second=2, scrub=tried)
    method = (
        "Half of the rows train, a quarter choose and a quarter test. Typical is a mean without the extreme tenths."
    )
    layout.footnotes(data, [method, *result.notes])


view, explanation = layout.heading("Cross-validation", VIEWS)
layout.explain(
    explanation,
    "Divide the rows into $K$ folds. Train on $K - 1$ of them, predict the other, and go round. With "
    "$h_{-i}$ for the model that did not see row $i$:",
    layout.formula(r"\text{RMSE}_\text{CV} = \sqrt{\frac1n \sum_i \big(y_i - h_{-i}(x_i)\big)^2}"),
    "Filling gaps and scaling are part of the fit, so they too must go by the training rows alone.",
    "Rows that choose a setting are **validation** rows. The winner suits them partly by luck, so its score there is "
    "optimistic. A **test** set is used once, after every choice. The Compare page nests the choice inside the folds.",
)
show = {"recipe": show_recipe, "folds": show_folds, "curve": show_curves, "luck": show_luck, "winner": show_winner}
show[view](current_dataset("mtcars", Dataset.require_outcome, "repeat"))
