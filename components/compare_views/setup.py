"""The plan of an analysis, which the Compare and Predict pages share."""

from dataclasses import replace

import streamlit as st

from components import stage
from components.controls import control, seed
from components.features_views.running import ask_first
from components.held_out_rows import LOCKED, compute_test_set_digest
from components.jobs import Pace, pace_for, run
from components.table_history import get_table_digest, record_run
from ml.data import Dataset, Role
from ml.evaluation import SCHEMES, default_scheme
from ml.evaluation.design import Design, Plan, make_design
from ml.evaluation.validation import default_models
from ml.export.digests import compute_experiment_digest
from ml.models import task_of
from ml.selection.methods import METHODS, WRAPPERS, Recipe
from ml.selection.trials import set_up
from ml.settings import Choice, Number, Switch, scale

EXAMPLE = "breast-cancer"
FOLDS = Number("folds", "Folds", 5, 2, 20, 1)
REPEATS = Number("repeats", "Repeats", 1, 1, 10, 1, help="Each repeat deals the rows into other folds.")
TUNED = Switch("tuned", "Tune the models", False, help="On inner folds, so the scores stay honest. It is slower.")
BALANCED = Switch("balanced", "Balance the classes", False, help="Each class gets the same total weight in the fit.")
SHUFFLED = Switch("shuffled", "Shuffle the target", False, help="A check: every model must then score as chance does.")
SELECT = Choice("select", "Select features by", "f", METHODS, help="Afresh in each fold, from its training rows.")
_KEPT = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


def choose_design(data: Dataset, for_comparison: bool = True) -> Design:
    """The controls of the plan. Those that only a comparison has use for can be left out."""
    unsuitable = {"leave-one-out", "stratified" * (not data.classes), "grouped" * (not data.column_for(Role.GROUP))}
    schemes = {key: name for key, name in SCHEMES.items() if key not in unsuitable}
    with stage.sidebar() if for_comparison else stage.more():
        plan = Plan(control(Choice("scheme", "Split", default_scheme(data), schemes)), tuned=control(TUNED))
    with stage.more():
        plan = replace(plan, folds=control(FOLDS), repeats=control(REPEATS))
        plan = replace(plan, balanced=bool(data.classes) and control(BALANCED))
        plan = _choose_selection(data, plan)
        plan = replace(plan, locked=control(LOCKED), shuffled=for_comparison and control(SHUFFLED))
    cells = len(data) * len(data.features)
    design = run(make_design, data, replace(plan, seed=seed()), pace=pace_for(cells, 100_000), doing="Making the folds")
    if recipe := plan.selection:
        recipe.selector(data)  # which objects now if it does not suit this target
        if recipe.method in WRAPPERS:
            models = len(st.query_params.get_all("models")) or len(default_models(task_of(data)))
            ask_first(run(set_up, data, seed()), [recipe], design.fits * models if for_comparison else design.fits + 1)
    return design


def record_scores_shown(table: Dataset, design: Design, models: list[str]) -> None:
    """Count this run against any test set that it does not lock. A shuffled target reveals nothing."""
    if not design.plan.shuffled:
        run_digest = run(compute_experiment_digest, get_table_digest(table), design, models, pace="inline")
        record_run(table, run_digest, run(compute_test_set_digest, design, pace="inline"))


def pace_of(design: Design) -> Pace:
    """Of one fit."""
    if design.plan.selection and design.plan.selection.method in WRAPPERS:
        return "long"
    return pace_for(len(design.data) * len(design.data.features) * (1 + 20 * design.plan.tuned), 0, 50_000)


def _choose_selection(data: Dataset, plan: Plan) -> Plan:
    """The selection that the Features page passed on, or else the one chosen here."""
    if data.selector:
        return replace(plan, selection=data.selector)
    method = control(SELECT)
    if method in ("lasso", "tree"):  # they choose how many
        return replace(plan, selection=Recipe(method))
    sizes = [size for size in _KEPT if size < len(data.features)]
    default = 0 if method == SELECT.default else max((size for size in sizes if size <= 5), default=0)
    setting = scale("best", "Keep the best features", default, [*sizes, 0])
    if not (kept := control(replace(setting, options={**setting.options, 0: "all"}))):
        return plan
    # F needs only scikit-learn, so a script that is exported with it runs without ML Lectern.
    return replace(plan, keep_best=kept) if method == "f" else replace(plan, selection=Recipe(method, kept))
