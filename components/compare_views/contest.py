"""Running the models on the same folds. Each is shown as it finishes, and one that fails takes no other with it."""

from dataclasses import dataclass
from functools import cache
from itertools import islice

import pandas as pd
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.compare_views.setup import pace_of
from components.controls import control, read, write
from components.figures.standings import folds_so_far
from components.first_look import meanwhile
from components.jobs import pace_for, run, run_all, run_each
from components.workers import WorkerLostError
from ml import DataError
from ml.data import Dataset
from ml.evaluation.design import Design
from ml.evaluation.scoring import METRICS, Predictions, metric_setting, pooled, score_of, scores_of
from ml.evaluation.standings import Standings, in_a_sentence
from ml.evaluation.training import main_metric
from ml.evaluation.uncertainty import Estimate, estimate, widening
from ml.evaluation.units import compute_units
from ml.evaluation.validation import default_models, positive_of, predict_fold
from ml.export.tables import figures
from ml.models import DUMMY, MODELS, models_for, task_of
from ml.settings import Choice, Number, Several

STOPPED = Number("stopped-after", "Stopped after", len(MODELS), 0, len(MODELS), 1)


@dataclass(frozen=True)
class Contest:
    table: Dataset  # as it came
    data: Dataset  # as the user means it
    models: list[str]  # those asked for
    standings: Standings

    @property
    def design(self) -> Design:
        return self.standings.design

    @property
    def omission(self) -> str:
        """A sentence that names the models that were asked for and have no result, or ""."""
        names = [in_a_sentence(MODELS[key].name) for key in self.models if key not in self.standings.predictions]
        return f"Not compared, for lack of a result: {', '.join(names)}." if names else ""

    def choose_model(self) -> str:
        names = {key: MODELS[key].name for key in self.standings.order}
        with stage.sidebar():
            return control(Choice("model", "Look into", self.standings.ranked[0], names))


def models_setting(data: Dataset) -> Several:
    names = {key: model.name for key, model in models_for(task_of(data), gallery_only=False).items() if key != DUMMY}
    help = "A dummy, which ignores the features, always takes part."
    return Several("models", "Models", (), names, placeholder="The usual five", help=help)


def choose_models(data: Dataset) -> list[str]:
    with stage.sidebar():
        chosen = control(models_setting(data), resets=[STOPPED.key])
    return [DUMMY, *(chosen or default_models(task_of(data)))]


def choose_metric(data: Dataset) -> str:
    with stage.sidebar():
        return control(metric_setting(data.classes, main_metric(data.classes)))


def hold(table: Dataset, data: Dataset, design: Design, models: list[str], metric: str) -> Contest:
    positive, allowed = positive_of(data), read(STOPPED)
    if allowed < len(models):
        stage.notice(f"Stopped before {', '.join(MODELS[key].name for key in models[allowed:])}.")
        stage.current().notices.button("Go on", on_click=write, args=(STOPPED, STOPPED.default))
    predictions, scores = _predict(design, models[:allowed], metric, positive)
    if not predictions.keys() - {DUMMY} or DUMMY not in predictions:
        raise DataError("No model has a result yet, so there is nothing to compare.")
    estimates = (estimates_of(design, predictions, key, positive) for key in (metric, main_metric(data.classes)))
    return Contest(
        table, data, models, Standings(design, positive, metric, predictions, scores, next(estimates), next(estimates))
    )


def estimates_of(
    design: Design, predictions: dict[str, Predictions], metric: str, positive: int
) -> dict[str, Estimate]:
    units, seed = run(compute_units, design, pace="inline")[0], design.plan.seed
    variance_factor = run(widening, design, pace="inline")
    calls = [(each, units, metric, positive, variance_factor, seed) for each in predictions.values()]
    pace = pace_for(len(design.data), 0, 50_000)
    return dict(zip(predictions, run_all(estimate, calls, pace=pace, doing="Finding the intervals"), strict=True))


def show_scores(scores: dict[str, dict[str, float]]) -> None:
    cells = {
        MODELS[key].name: {METRICS[m].brief: figures(value) for m, value in row.items()} for key, row in scores.items()
    }
    layout.table(pd.DataFrame(cells).T)


def _report_failure(model: str, error: DataError) -> None:
    name = MODELS[model].name
    stage.notice(str(error) if name in str(error) else f"{name} has no result. {error}")
    if isinstance(error, WorkerLostError):  # no error is cached, so any rerun repeats the lost folds
        stage.current().notices.button(f"Run {in_a_sentence(name)} again", key=f"retry-{model}")


def _predict(
    design: Design, models: list[str], metric: str, positive: int
) -> tuple[dict[str, Predictions], dict[str, dict[str, float]]]:
    predictions: dict[str, Predictions] = {}
    scores: dict[str, dict[str, float]] = {}
    finished: dict[str, list[Predictions]] = {model: [] for model in models}
    done: list[str] = []
    so_far, asked = st.empty(), (design.data.digest, design.plan, models)
    if is_new := st.session_state.get("compared") != asked:  # or it would flash by on every click
        with so_far.container():
            st.button("Stop", on_click=lambda: write(STOPPED, len(done)), icon=":material/stop:")
            picture, rows = st.empty(), st.empty()

    @cache
    def fold_score(model: str, fold: int) -> float:
        return score_of(finished[model][fold], metric, positive)

    @cache
    def show_folds(total: int) -> None:
        if is_new and total > design.fits:  # more than the dummy's
            found = {model: [fold_score(model, n) for n in range(len(folds))] for model, folds in finished.items()}
            with picture:
                chart(folds_so_far(found, metric), f"so-far-{total}", height=0.5)

    calls = [(design, model, fold) for model in models for fold in range(design.fits)]
    results = run_each(predict_fold, calls, pace=pace_of(design), doing="Cross-validating")
    with meanwhile(design.data, lambda: show_folds(sum(map(len, finished.values())))):
        for model in models:
            failures: list[DataError] = []
            for fold in islice(results, design.fits):
                (failures if isinstance(fold, DataError) else finished[model]).append(fold)
            done.append(model)
            if failures:
                _report_failure(model, failures[0])
                continue
            predictions[model] = pooled(finished[model])
            scores[model] = run(scores_of, predictions[model], positive, pace="inline")
            if is_new:
                with rows:
                    show_scores(scores)
    so_far.empty()
    st.session_state["compared"] = asked
    return predictions, scores
