"""Results do not depend on units, and a category with many labels keeps its information."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driving.scripts import run_scripts
from ml.boundaries import set_scene, study
from ml.boundaries.rule_text import RuleFormatter
from ml.data import Dataset, Meaning, Role, arrange
from ml.ensembles.gradient import descent
from ml.ensembles.rule_list import forest_score, rule_list
from ml.evaluation import cross_validate
from ml.evaluation.design import Plan, make_design
from ml.evaluation.scoring import scores_of
from ml.evaluation.validation import validate
from ml.export.supervised import comparison_script
from ml.models import DUMMY, MODELS, models_for
from ml.models.units import UnitNormaliser
from ml.progress import finish
from ml.selection import METHODS, Recipe
from ml.trees.growth import Limits, grow, growth

UNITS = st.sampled_from([(1e-15, 0), (1e-12, 1e-6), (1, 1e15), (1, -1e9), (1e25, 0), (1e40, 0)])  # factor, offset


def make_table(row_count=120):
    """Return whole numbers of up to four digits, which an offset of 1e15 leaves exact."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(-999, 999, (row_count, 3)).astype(float), columns=["a", "b", "c"])
    return frame.assign(value=(frame["a"] + abs(frame["b"]) + rng.normal(0, 100, row_count)).round())


def convert(frame, names, unit):
    return frame.assign(**{name: frame[name] * unit[0] + unit[1] for name in names})


def to_classes(frame):
    return frame.assign(value=np.where(frame["value"] > 500, "yes", "no"))


def to_dataset(frame):
    return arrange(Dataset.of(frame, roles={"value": Role.TARGET}), Meaning())


def score(frame, model, metric):
    return scores_of(validate(make_design(to_dataset(frame), Plan(folds=2)), model), 1)[metric]


@pytest.mark.parametrize("model", sorted(models_for("classification", gallery_only=False).keys() - {DUMMY}))
@settings(max_examples=3)
@given(first=UNITS, second=UNITS)
def test_a_classifier_does_not_depend_on_units(model, first, second):
    frame = to_classes(make_table())
    converted = convert(convert(frame, ["a"], first), ["b"], second)
    assert score(converted, model, "auc") == pytest.approx(score(frame, model, "auc"), abs=0.01)


@pytest.mark.parametrize("model", sorted(models_for("regression", gallery_only=False)))
@settings(max_examples=3)
@given(feature_unit=UNITS, target_unit=UNITS)
def test_a_regressor_does_not_depend_on_units(model, feature_unit, target_unit):
    converted = convert(convert(make_table(), ["a", "b"], feature_unit), ["value"], target_unit)
    assert score(converted, model, "r2") == pytest.approx(score(make_table(), model, "r2"), abs=0.02)


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"auc", "chi-squared"}))
def test_a_selector_does_not_depend_on_units(method):
    def select(frame):
        return list(Recipe(method, 2).selector(to_dataset(frame)).fit(frame[["a", "b", "c"]], frame["value"]).kept_)

    assert select(convert(make_table(), ["a", "b", "value"], (1e-15, 0))) == select(make_table())


@settings(max_examples=6)
@given(UNITS)
def test_the_teaching_pages_do_not_depend_on_units(unit):
    def compute_errors(frame, factor):
        scene = set_scene(to_dataset(frame))
        errors = [
            growth(scene, Limits(3)).steps[-1].test_error,
            finish(forest_score(scene, 0)),
            finish(descent(scene, 20, 2, 0.3, 0)).test_loss[-1],
            rule_list(scene, 2, 1.0, True, 0).test_score,
        ]
        return np.array(errors) / factor

    converted = convert(make_table(), ["a", "b", "value"], unit)
    assert compute_errors(converted, unit[0]) == pytest.approx(compute_errors(make_table(), 1), rel=0.05)
    frame = to_classes(make_table())
    actual, expected = (
        study(to_dataset(each), "tree").test.metrics for each in (convert(frame, ["a", "b"], unit), frame)
    )
    assert actual == pytest.approx(expected)


@settings(max_examples=12)
@given(UNITS | st.sampled_from([(1, 0), (0.001, 2015), (1e-5, 45.47)]))
def test_printed_rules_select_the_rows_of_their_nodes_in_the_original_units(unit):
    def parse(text):
        digits = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
        return float(text.replace("×10", "e").translate(digits))

    frame = convert(make_table(), ["a", "b", "c"], unit)
    scene = set_scene(to_dataset(frame))
    rows, tree = frame.iloc[scene.rows], grow(scene, Limits(4))
    paths = tree.model.decision_path(scene.X).toarray().astype(bool)
    children = [child for node in tree.order() for child in tree.children(node)]
    for node, child in zip(growth(scene, Limits(4)).nodes[1:], children, strict=True):
        is_inside = np.ones(len(rows), bool)
        for condition in node.rule.split(" and "):
            low, name, operator, bound = re.fullmatch(r"(?:(\S+) < )?(\w) ([≤>]) (\S+)", condition).groups()
            is_inside &= (rows[name] > parse(bound)) == (operator == ">")
            is_inside &= rows[name] > (parse(low) if low else -np.inf)
        np.testing.assert_array_equal(is_inside, paths[:, child])


def test_a_threshold_that_rounding_puts_beside_a_row_is_printed_between_the_rows():
    frame = pd.DataFrame({"age": [51.6, 51.7, 51.8] * 10, "value": ["no", "yes"] * 15})
    formatter = RuleFormatter(set_scene(to_dataset(frame)))
    assert formatter.format_threshold(0, 51.69999885559082) == "51.65"


def test_a_rule_on_a_date_prints_a_date():
    frame = make_table().assign(born=pd.date_range("1960-01-01", periods=120, freq="YS"))
    scene = set_scene(to_dataset(frame.assign(value=np.where(frame["born"] < "2000", "old", "young"))))
    [cutoff] = re.fullmatch(r"born ≤ (\S+)", growth(scene, Limits(1)).nodes[1].rule).groups()
    training_rows = frame.iloc[scene.rows[scene.train]]
    assert list(training_rows["born"] <= cutoff) == list(training_rows["born"] < "2000")


def test_ordinary_columns_are_left_exactly_as_they_are():
    X = make_table().to_numpy() * [1, 1e-5, 1e6, 1] + [0, 0, 0, 1e5]
    np.testing.assert_array_equal(UnitNormaliser().fit_transform(X), X)


def make_districts(level_count, class_count):
    rng = np.random.default_rng(0)
    districts = rng.integers(level_count, size=12 * level_count)
    classes = np.array(list("xyz"))[rng.integers(class_count, size=level_count)[districts]]
    return pd.DataFrame(
        {"a": rng.normal(size=len(classes)), "district": [f"K{n}" for n in districts], "outcome": classes}
    )


@pytest.mark.parametrize(("level_count", "class_count", "model"), [(100, 2, "logistic"), (600, 3, "tree")])
def test_a_category_with_many_labels_keeps_its_information(level_count, class_count, model):
    frame = make_districts(level_count, class_count)
    result = cross_validate(frame, "outcome", model)
    assert result.scores["accuracy"] > 0.98
    assert any("“district” is target-encoded" in note for note in result.notes)
    scene = set_scene(arrange(Dataset.of(frame), Meaning()))
    assert growth(scene, Limits(3)).steps[-1].test_error < 0.02


def test_target_encoding_of_an_uninformative_category_gains_nothing():
    frame = make_districts(100, 2)
    frame["outcome"] = np.random.default_rng(1).permutation(frame["outcome"])
    assert cross_validate(frame, "outcome", "logistic").scores["auc"] == pytest.approx(0.5, abs=0.06)


def test_exported_scripts_repeat_the_encoding_and_the_change_of_unit(tmp_path):
    frame = convert(make_table(), ["a", "value"], (1e-12, 0)).assign(district=[f"K{n % 30}" for n in range(120)])
    design = make_design(to_dataset(frame), Plan(folds=2))
    [[results]] = run_scripts([comparison_script(design, ["tree", "svm"], 0)], ["results"], tmp_path)
    for model in ("tree", "svm"):
        assert results[MODELS[model].name]["R2"] == pytest.approx(scores_of(validate(design, model))["r2"])
