"""The locked test set, and the count of looks at it."""

from functools import partial

import streamlit as st

from components import layout
from components.chart import chart
from components.compare_views.contest import Contest, show_scores
from components.compare_views.setup import pace_of
from components.controls import write
from components.figures import standings as figures
from components.held_out_rows import LOCKED, compute_test_set_digest
from components.jobs import run
from components.table_history import get_history, get_table_digest
from components.text import plain
from ml.evaluation.scoring import METRICS, Predictions, scores_of
from ml.evaluation.standings import in_a_sentence
from ml.evaluation.uncertainty import estimate
from ml.evaluation.units import compute_units
from ml.evaluation.validation import predict_locked
from ml.export import version_1
from ml.export.digests import compute_experiment_digest
from ml.export.history import Look
from ml.export.tables import figures as spelt
from ml.models import MODELS
from ml.wording import count


def count_exposing_runs(contest: Contest) -> int:
    """Count the runs, on any page, that trained or scored on the rows of this test set."""
    test_set_digest = run(compute_test_set_digest, contest.design, pace="inline")
    return get_history(contest.table).count_exposing_runs(test_set_digest)


def count_looks(contest: Contest) -> int:
    """Count every look at a test set of this table, whatever the settings were, and every run that exposed this one."""
    return len(get_history(contest.table).looks) + count_exposing_runs(contest)


def looked_at(contest: Contest) -> list[str]:
    """The models whose test score, with these very settings, has been shown."""
    looks = get_history(contest.table).looks
    if not (looks and contest.design.plan.locked):
        return []
    table_names = {look.version_1_table_name for look in looks}
    return [
        model
        for model in contest.standings.order
        if any(_build_look(contest, model, table_name) in looks for table_name in table_names)
    ]


def on_test_set(contest: Contest, model: str) -> Predictions:
    return run(
        predict_locked, contest.design, model, pace=pace_of(contest.design), doing=f"Training: {MODELS[model].name}"
    )


def show_test_set(contest: Contest) -> list[str]:
    standings, design, data = contest.standings, contest.design, contest.data
    if not design.plan.locked:
        layout.lead("No test set is locked away, so every row has had a say in these scores.", "", data)
        st.info("Lock one before you start comparing. Look at it once, when you have made every choice.")
        st.button("Lock a test set away", on_click=write, args=(LOCKED, True), type="primary")
        return []

    model = contest.choose_model()
    name, rows = MODELS[model].name, count(len(design.lock().test), "row")
    counted = f"Test sets of this table have been looked at {count(count_looks(contest), 'time')}."
    if run_count := count_exposing_runs(contest):
        counted += f" That includes {count(run_count, 'run')} in which these rows were not locked."
    if model not in looked_at(contest):
        layout.lead(f"{rows} are locked away. {counted}", "", data)
        st.info("Each look that changes your mind makes the test score a little optimistic. The report counts them.")
        add_look = partial(get_history(contest.table).add_look, _build_look(contest, model))
        st.button(plain(f"Test {in_a_sentence(name)}"), on_click=add_look, type="primary")
        return []

    found = on_test_set(contest, model)
    units, metric = compute_units(design)[0], standings.metric
    tested = run(estimate, found, units, metric, standings.positive, 1.0, design.plan.seed)
    look = f"On the {rows} locked away, its {in_a_sentence(METRICS[metric].name)} is {spelt(tested.value)}."
    layout.lead(f"{name}. {look} {counted}", "", data)
    chart(figures.tested(standings.estimates[model], tested, metric), "tested", height=0.6)
    show_scores({model: scores_of(found, standings.positive)})
    return ["The model was fitted to all the other rows. Its interval is a 95% bootstrap t interval.", *found.notes]


def _build_look(contest: Contest, model: str, version_1_table_name: str | None = None) -> Look:
    if version_1_table_name is None:
        return Look(compute_experiment_digest(get_table_digest(contest.table), contest.design, [model]))
    arguments = contest.data, contest.design, model, version_1_table_name
    return Look(run(version_1.compute_look_digest, *arguments, pace="inline"), version_1_table_name)
