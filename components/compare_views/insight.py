"""Looking into the models: their curves, their mistakes, and what they rely on."""

from typing import Any

import streamlit as st

from components import layout, stage
from components.chart import chart
from components.compare_views.contest import Contest
from components.compare_views.setup import pace_of
from components.controls import control, write
from components.figures import diagnostics as figures
from components.figures.scores import confusion_matrix
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import run, run_all
from components.learning import show_learning
from components.number_table import show_number_table
from ml.evaluation import diagnostics, reliance
from ml.evaluation.scoring import METRICS, is_ranked_across_folds
from ml.evaluation.standings import in_a_sentence
from ml.models import DUMMY, MODELS
from ml.settings import Choice, named
from ml.wording import amount

_FEATURES_AT_FIRST, _ROWS_AT_FIRST = 10, 1000


def show_curves(contest: Contest) -> list[str]:
    standings, data = contest.standings, contest.data
    if not data.classes:
        layout.lead("Held-out predictions against the truth. A perfect model lies on the dashed line.", "", data)
        chart(figures.predicted_against_actual(standings), "curves", height=1.05)
        return figures.sample_notes(standings)
    layout.lead(
        f"“{data.positive}” against the rest, on held-out rows.",
        "A calibrated model lies on the diagonal: of the rows it gives 70%, 70% are positive.",
        data,
    )
    chart(run(figures.curves, standings.predictions, standings.positive, pace="inline"), "curves")
    is_pooled = is_ranked_across_folds(standings.predictions[DUMMY], "auc", standings.positive)
    source = "pool the folds" if is_pooled else "are means over the folds"
    return [f"The ROC and precision–recall curves {source}. A marker's area is its number of rows."]


def show_errors(contest: Contest) -> list[str]:
    design, data, model = contest.design, contest.data, contest.choose_model()
    found, name = contest.standings.predictions[model], MODELS[model].name
    if data.classes:
        wrong = (found.predicted != found.y).sum() / design.plan.repeats
        layout.lead(f"{name} gets {amount(wrong, 3)} held-out rows wrong.", "The worst are listed below.", data)
        left, right = st.columns([2, 3])
        with left:
            counts = diagnostics.confusion_of(design, found)
            chart(confusion_matrix(counts, data.classes, contest.standings.positive), "confusion", height=0.6)
        by_class = run(diagnostics.per_class, design, found, pace="inline")
        right.dataframe(
            by_class.round(3), hide_index=True, placeholder="–", height="auto" if len(by_class) < 8 else 290
        )
    else:
        layout.lead(f"{name}'s held-out errors.", "A trend or a funnel shows what the model has missed.", data)
        chart(figures.residuals(found, str(data.target)), "residuals", height=0.65)
    st.subheader("The worst-predicted rows", anchor=False)
    show_number_table(run(diagnostics.worst_rows, design, found, pace="inline"), hide_index=True)
    return [] if data.classes else figures.sample_notes(contest.standings)


def show_learning_curve(contest: Contest) -> list[str]:
    return show_learning(contest.design, contest.choose_model(), contest.standings.metric, contest.standings.positive)


def show_features(contest: Contest) -> list[str]:
    standings, design, model = contest.standings, contest.design, contest.choose_model()
    calls = [(design, model, standings.positive, fold) for fold in range(design.plan.folds)]

    def quick() -> Figure:
        narrow = run(reliance.narrowed, design, _FEATURES_AT_FIRST)
        few = run(reliance.fold_reliance, narrow, model, standings.positive, 0, _ROWS_AT_FIRST)
        return figures.importance(reliance.importances([few], standings.metric), standings.metric, "")

    what = f"one fold, with at most {_ROWS_AT_FIRST:,} rows and the {_FEATURES_AT_FIRST} likeliest features"
    with first_look(contest.data, what, quick):
        folds = run_all(reliance.fold_reliance, calls, pace=pace_of(design), doing="Shuffling each feature")
    table = reliance.importances(folds, standings.metric)
    setting = Choice("feature", "Dependence on", table.index[0], named(table.index))
    with stage.more():
        feature = control(setting)

    def on_click(click: dict[str, Any]) -> None:
        if click["item"] is not None:
            write(setting, table.index[click["item"]])

    loss, metric = table["Mean"].iloc[0], in_a_sentence(METRICS[standings.metric].name)
    look = f"Shuffling “{table.index[0]}” costs most: {amount(loss, 2)} of {metric}."
    layout.lead(
        f"{MODELS[model].name}. {look if loss > 0 else 'No one feature matters to it.'}", "Click a bar.", contest.data
    )
    left, right = st.columns(2)
    with left:
        chart(figures.importance(table, standings.metric, feature), "importance", on_click=on_click)
    with right:
        lines, found = reliance.partial_dependence(folds, feature), standings.predictions[model]
        chart(figures.dependence(design.data, feature, lines, found, standings.positive), "dependence")
    layout.download("Download the importances", table.reset_index, "importance")
    return [
        "Dots and thin lines are folds. Features that repeat each other share their importance, and can all seem idle.",
        *reliance.reliance_notes(design),
    ]
