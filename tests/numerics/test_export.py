import ast
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driving.scripts import run_scripts
from driving.tables import clinic
from ml.boundaries import study
from ml.boundaries.study import study_rows
from ml.data import Dataset, Meaning, Role, arrange, load
from ml.evaluation import METRIC_NAMES
from ml.evaluation.design import Plan, make_design
from ml.evaluation.scoring import METRICS, scores_of
from ml.evaluation.validation import positive_of, predict_locked, validate
from ml.export.source import literal
from ml.export.supervised import classifier_script, comparison_script
from ml.export.tables import to_latex
from ml.models import MODELS, models_for, task_of

AWKWARD_NAME = 'dose "mg"\nper day'


def table(frame, **meaning):
    return arrange(Dataset.of(frame), Meaning(**meaning))


def awkward_clinic(rows=90):
    frame = clinic(rows).rename(columns={"dose": AWKWARD_NAME, "age": "=age", "marker": "fold"})
    return frame.replace({"cancer": "=1+1", "north": "NA", "south": "-ve", "east": "007"})


def assert_same(printed, predictions, positive, context):
    for key, ours in scores_of(predictions, positive).items():
        theirs = printed.get(METRICS[key].name.replace("²", "2"), np.nan)
        assert theirs == pytest.approx(ours, rel=1e-6, abs=1e-9, nan_ok=True), (context, key)


def assert_reproduced(cases, folder, **options):
    """Each case is a data set, a plan and some models."""
    designs = [make_design(data, plan) for data, plan, _ in cases]
    scripts = [
        comparison_script(design, keys, positive_of(data))
        for design, (data, _, keys) in zip(designs, cases, strict=True)
    ]
    answers = run_scripts(scripts, ["results"], folder, **options)
    for design, (data, plan, keys), [results] in zip(designs, cases, answers, strict=True):
        for key in keys:
            assert_same(results[MODELS[key].name], validate(design, key), positive_of(data), (plan, key))
    return scripts


def both_tasks():
    return [table(awkward_clinic()), table(awkward_clinic(), target="=age")]


def test_every_model_of_scikit_learn_is_reproduced_with_only_pandas_and_scikit_learn(tmp_path):
    cases = [
        (data, Plan(folds=2), sorted(models_for(task_of(data), gallery_only=False).keys() - {"rulefit", "mlp"}))
        for data in both_tasks()
    ]
    for script in assert_reproduced(cases, tmp_path):
        imports = [
            node for node in ast.walk(ast.parse(script.python())) if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
        assert {module.partition(".")[0] for module in modules} == {"numpy", "pandas", "sklearn"}
        assert not any("._" in module for module in modules)


def test_a_model_of_our_own_comes_with_the_script(tmp_path):
    cases = [(data, Plan(folds=2), ["rulefit", "mlp"]) for data in both_tasks()]
    for script in assert_reproduced(cases, tmp_path):
        assert "from ml_lectern.ml.models.rulefit import" in script.python()
        assert "from ml_lectern.ml.networks.estimators import" in script.python()


def test_every_kind_of_plan_is_reproduced_by_the_notebook(tmp_path, monkeypatch):
    monkeypatch.setitem(MODELS, "svm", replace(MODELS["svm"], most_rows=40))
    frame, rng = clinic(90), np.random.default_rng(0)
    days = pd.to_datetime(rng.permutation(45).repeat(2), unit="D")
    weighted = table(frame.assign(w=rng.uniform(0, 0.01, 90)), roles=(("w", Role.WEIGHT),))
    numeric = table(frame.assign(w=rng.uniform(1, 9, 90)), target="age", roles=(("w", Role.WEIGHT),))
    few = ["dummy", "logistic", "knn", "svm"]
    cases = [
        (table(frame), Plan(folds=3, repeats=2, keep_best=2, seed=7), few),
        (table(frame), Plan(folds=2, shuffled=True, balanced=True), few),
        (weighted, Plan(folds=2, balanced=True, locked=True), few),
        (numeric, Plan(folds=2), ["dummy", "linear", "svm"]),
        (table(frame.assign(patient_id=frame.index // 3)), Plan(folds=2, tuned=True), ["dummy", "logistic"]),
        (table(frame.assign(seen=days)), Plan(folds=3, locked=True), few),
        (table(frame.assign(seen=days), roles=(("seen", Role.FEATURE),)), Plan(folds=2), ["tree"]),
        (load("mtcars"), Plan(folds=2, tuned=True), ["svm"]),
        (load("iris"), Plan(folds=3), few),
        (table(frame.assign(diagnosis=["rare", *frame["diagnosis"][1:]])), Plan(folds=2), few),
    ]
    assert_reproduced(cases, tmp_path, suffix=".ipynb")


def test_a_wide_table_is_prepared_by_position_to_the_same_result_and_exported_so(tmp_path, monkeypatch):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 600))).add_prefix("gene ")
    cases = [
        (table(frame), Plan(folds=2), ["logistic", "tree"])
        for frame in (clinic(60).join(noise), noise.join(clinic(60)["diagnosis"]))
    ]
    assert not any("599" in script.python() for script in assert_reproduced(cases, tmp_path))
    designs = [make_design(data, plan) for data, plan, _ in cases]
    by_position = [validate(design, "logistic").values for design in designs]
    monkeypatch.setattr("ml.models.preprocessing.is_wide", lambda data: False)
    np.testing.assert_allclose(by_position, [validate(design, "logistic").values for design in designs])


def test_the_script_scores_the_locked_rows_only_for_models_that_have_been_looked_at(tmp_path):
    design, keys = make_design(table(clinic()), Plan(folds=2, locked=True)), ["dummy", "logistic", "tree"]
    assert "test_results" not in comparison_script(design, keys, 0).python()
    [[results]] = run_scripts([comparison_script(design, keys, 0, {"tree"})], ["test_results"], tmp_path)
    assert list(results) == ["Decision tree"]
    assert_same(results["Decision tree"], predict_locked(design, "tree"), 0, "locked")


def test_the_classifiers_script_gives_the_scores_on_that_page(tmp_path):
    cases = [(load("moons"), key, {}, "pair", ()) for key in models_for("classification")]
    cases += [
        (load("penguins"), "logistic", {"c": np.inf}, "pair", ("body_mass_g", "bill_depth_mm")),
        (table(awkward_clinic()), "svm", {"kernel": "poly"}, "slice", ()),
        (load("wine"), "knn", {"k": 9}, "pca", ()),
    ]
    scripts = [
        classifier_script(*study_rows(data, key, view, axes, 0.25, 3), key, values, 3, 2 if view == "pca" else None)
        for data, key, values, view, axes in cases
    ]
    for case, [results] in zip(cases, run_scripts(scripts, ["results"], tmp_path), strict=True):
        shown = study(*case, 0.25, 3, side=2)
        for side, report in [("Training", shown.train), ("Test", shown.test)]:
            printed = {key: results[side][name] for key, name in METRIC_NAMES.items()}
            assert printed == pytest.approx(report.metrics, nan_ok=True), case


@given(st.text())
def test_any_text_is_a_valid_string_in_a_script(text):
    assert ast.literal_eval(literal(text)) == text
    assert len(literal(text).splitlines()) == 1


def test_latex_keeps_text_as_text():
    lines = to_latex(pd.DataFrame({"Class": [r"a_b & \c", "[50%]"], "R²": [-0.5, np.nan]})).splitlines()
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[2:6:2] == [r"Class & R$^2$ \\", r"a\_b \& \textbackslash{}c & $-$0.500 \\"]
    assert lines[5] == r"{[}50\%] & -- \\"


def test_the_exported_table_is_read_back_to_the_last_digit(tmp_path):
    values = np.random.default_rng(0).normal(size=2000) * np.logspace(-100, 100, 2000)
    data = table(clinic(2000)[["diagnosis"]].assign(value=values))
    [[actual]] = run_scripts([comparison_script(make_design(data, Plan(folds=2)), ["dummy"], 0)], ["X.value"], tmp_path)
    assert actual == values.tolist()
