"""Applying a model to new cases."""

import streamlit as st

from components import layout, new_cases, stage
from components.chart import chart
from components.compare_views.contest import estimates_of
from components.compare_views.setup import EXAMPLE, choose_design, pace_of, record_scores_shown
from components.controls import control
from components.datasets import current_dataset, current_table
from components.figures import predictions as figures
from components.jobs import pace_for, run, run_all
from components.number_table import show_number_table
from components.text import plain
from ml.data import Dataset
from ml.evaluation.cases import COVERAGE, error_margin, match_cases, predict_cases, predict_table, train_on_all
from ml.evaluation.scoring import METRICS, describe_one_class_folds, pooled
from ml.evaluation.standings import in_a_sentence
from ml.evaluation.training import main_metric
from ml.evaluation.validation import positive_of, predict_fold
from ml.export.tables import figures as spelt
from ml.models import MODELS, models_for, task_of
from ml.settings import Choice
from ml.wording import amount, count

ROWS_SHOWN = 1000


def show_case() -> list[str]:
    lead, (left, right) = st.container(), st.columns(2, gap="large")
    row, notes = new_cases.typed_case(data, left)
    cases = match_cases(data, row)
    answer = predict_cases(trained, cases, margin).iloc[0]
    said = f"“{answer['predicted']}”" if data.classes else f"{data.target} = {amount(answer['predicted'])}"
    with lead:
        layout.lead(f"{name} predicts {said}.", "Change the values.", data)
    with right:
        chart(figures.one_case(data, trained, answer), "case", height=0.8)
    for note in cases.notes:
        st.warning(plain(note), icon=":material/info:")
    return notes


def show_file() -> list[str]:
    if (uploaded := new_cases.uploaded_cases(table, data)) is None:
        layout.lead(f"{name} is ready for a file of new cases.", "", data)
        st.info("Upload it in the sidebar. Its columns are matched by name, in any order; others are passed through.")
        return []
    cases, notes = uploaded
    pace = pace_for(len(cases) * len(data.features), 0, 10**6)
    results, cautions = run(predict_table, data, trained, cases, margin, pace=pace, doing="Predicting")
    layout.lead(f"{name}'s predictions for the {count(len(results), 'row')} of “{cases.name}”.", "", data)
    for caution in cautions:
        st.warning(plain(caution), icon=":material/info:")
    show_number_table(results.head(ROWS_SHOWN), hide_index=True, height=300)
    layout.download("Download the predictions", lambda: results, "predictions")
    return [*notes, *[f"Shows the first {ROWS_SHOWN:,} rows; the download has them all."] * (len(results) > ROWS_SHOWN)]


view, explanation = layout.heading("Predict", {"case": "One case", "file": "A file"})
layout.explain(
    explanation,
    "The model is the Compare page's pipeline, fitted once more to all the rows outside any locked test set. "
    "Its cross-validated score says how well it does on cases like them; on unlike cases it can do far worse.",
    f"A number comes with a range that held {COVERAGE:.0%} of the held-out errors:",
    layout.formula(rf"\hat y \pm \operatorname{{quantile}}_{{{COVERAGE}}} \, |y_i - \hat y_{{-i}}|"),
    "No model is ever saved or loaded. To keep one, export its script from the Compare page.",
)
data = current_dataset(EXAMPLE, Dataset.require_outcome, "repeat", excludes_locked_rows=False)
table = current_table(data, EXAMPLE)
names = {key: entry.name for key, entry in models_for(task_of(data), gallery_only=False).items()}
with stage.sidebar():
    model = control(Choice("model", "Model", "logistic" if data.classes else "linear", names))
design, name = choose_design(data, for_comparison=False), MODELS[model].name
calls = [(design, model, fold) for fold in range(design.fits)]
held_out = pooled(run_all(predict_fold, calls, pace=pace_of(design), doing="Cross-validating"))
trained, margin = (
    run(train_on_all, design, model, pace=pace_of(design), doing=f"Training: {name}"),
    error_margin(held_out),
)

notes = [*(show_case if view == "case" else show_file)()]
record_scores_shown(table, design, [model])
metric = main_metric(data.classes)
score = estimates_of(design, {model: held_out}, metric, positive_of(data))[model]
interval = f"{spelt(score.low)} to {spelt(score.high)}"
layout.measures(
    {f"Cross-validated {in_a_sentence(METRICS[metric].name)}": spelt(score.value), "95% interval": interval}
)
notes += [f"Trained on {count(len(design.lock().train), 'row')}.", *design.notes, *trained.notes]
layout.footnotes(data, [*notes, *describe_one_class_folds(held_out, positive_of(data)) * (metric == "auc")])
