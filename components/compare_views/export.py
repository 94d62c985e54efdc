"""Taking an analysis away, and opening one again."""

import hashlib

import streamlit as st

from components import layout, stage
from components.compare_views.contest import STOPPED, Contest
from components.compare_views.locked import count_looks, looked_at, on_test_set
from components.compare_views.setup import EXAMPLE, pace_of
from components.datasets import list_named_columns, table_of
from components.figures.report import report
from components.jobs import run
from components.navigation import UPLOAD, is_own, query
from components.table_history import get_history, get_table_digest
from components.take_away import offer, show_code
from components.text import plain
from components.uploads import take_upload
from components.visitors import mine
from ml.data import CATALOGUE
from ml.evaluation.diagnostics import out_of_fold
from ml.evaluation.scoring import scores_of
from ml.export.digests import compute_column_digests
from ml.export.methods import methods
from ml.export.saved import SavedAnalysis, read_analysis
from ml.export.supervised import comparison_script
from ml.export.tables import to_latex
from ml.selection.kept_features import compute_kept_features
from ml.settings import spelling

_OPENED_ANALYSIS, _TABLE_DIFFERENCES = "opened analysis", "table differences"  # keys of the session state


def show_export(contest: Contest) -> list[str]:
    standings, design, table = contest.standings, contest.design, contest.table
    paragraph, digests = f"{methods(standings, count_looks(contest))} {contest.omission}".strip(), _digests(contest)
    selects = design.plan.selection or design.plan.keep_best
    kept = run(compute_kept_features, design, pace=pace_of(design), doing="Selecting features") if selects else []
    tested = {model: scores_of(on_test_set(contest, model), standings.positive) for model in looked_at(contest)}
    script = design, list(standings.predictions), standings.positive, list(tested)
    column_digests = run(compute_column_digests, table, pace="inline")
    saved = SavedAnalysis(table.name, digests["Table"], column_digests, _settings(contest), get_history(table))
    layout.lead("Everything here is written from the pipelines that ran.", "", contest.data)
    with st.container(horizontal=True):
        offer("Report", lambda: report(standings, paragraph, digests, tested, kept), "report.html", "text/html")
        offer(
            "Script, notebook and table",
            lambda: comparison_script(*script).archive(),
            "analysis.zip",
            "application/zip",
        )
        offer("Save the analysis", saved.to_json, "analysis.json", "application/json")
    with st.container(horizontal=True):
        layout.download("Scores, CSV", standings.table, "scores")
        offer("Scores, LaTeX", lambda: to_latex(standings.table()), "scores.tex", "application/x-tex")
        layout.download("Differences", standings.differences_table, "differences")
        layout.download("Out-of-fold predictions", lambda: out_of_fold(design, standings.predictions), "predictions")
    st.info(f"**Methods.** {plain(paragraph)}")
    show_code(comparison_script, *script)
    return []


def offer_to_open() -> None:
    """Show the uploader for a saved analysis. Call it before the data set is chosen, since the file names it."""
    with stage.more():
        take_upload(st.container(), "Open a saved analysis", _open_analysis, "json")
    key = st.query_params.get("dataset", EXAMPLE)
    if (saved := st.session_state.pop(_OPENED_ANALYSIS, None)) and (key in CATALOGUE or key in mine().tables):
        table = table_of(key)
        get_history(table).merge(saved.history)
        st.session_state[_TABLE_DIFFERENCES] = key, table.digest, saved.describe_differences(table)
    saved_key, digest, differences = st.session_state.get(_TABLE_DIFFERENCES, (None, None, ""))
    if differences and saved_key == key and table_of(key).digest == digest:
        stage.notice(differences)


def _open_analysis(content: bytes, name: str) -> None:
    saved = read_analysis(content)
    settings = dict(saved.settings)
    if is_own(settings.get("dataset", [""])[-1]):
        settings["dataset"] = [saved.find_table(mine().tables, list_named_columns(settings))]
    st.query_params.from_dict(settings)
    st.session_state[_OPENED_ANALYSIS] = saved


def _settings(contest: Contest) -> dict[str, list[str]]:
    """The link's, with the defaults spelt out, so that a release with other defaults opens the same analysis."""
    data, plan = contest.data, contest.design.plan
    spelt = {
        "dataset": st.query_params.get("dataset", EXAMPLE),
        "target": data.target,
        "metric": contest.standings.metric,
        "scheme": plan.scheme,
        "folds": plan.folds,
        "repeats": plan.repeats,
        "seed": plan.seed,
    }
    spelt |= {"positive": data.positive} if data.classes else {}
    chosen = {key: texts for key, texts in query().items() if key not in ("view", STOPPED.key)}
    return {key: [spelling(value)] for key, value in spelt.items()} | {"models": contest.models[1:]} | chosen


def _digests(contest: Contest) -> dict[str, str]:
    digests = {"Table": get_table_digest(contest.table)}
    if (upload := mine().upload) and st.query_params.get("dataset") == UPLOAD:
        digests["File (SHA-256)"] = hashlib.sha256(upload[0].content).hexdigest()
    return digests
