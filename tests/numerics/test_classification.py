from math import inf

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

from driving.tables import clinic
from ml import DataError
from ml.boundaries import best_pair, study, views_for
from ml.data import Dataset, Meaning, Role, arrange, load, rescale
from ml.evaluation import classification_report, curve, holdout, rates
from ml.models import MODELS, build_pipeline, class_scores, fit, models_for


def table(frame, **meaning):
    return arrange(Dataset.of(frame), Meaning(**meaning))


def fitted(data, model, **values):
    return fit(build_pipeline(data, model, values), model, data.X, data.y)


def test_the_lectures_metrics():
    expected = {"sensitivity": 0.8, "specificity": 0.6, "accuracy": 0.7, "precision": 2 / 3, "f1": 8 / 11}
    assert rates(40, 10, 20, 30) == pytest.approx(expected)
    assert np.isnan(rates(0, 5, 0, 5)["precision"])


@given(st.integers(0, 9999), st.integers(0, 2))
def test_curves_equal_scikit_learns_ties_included(seed, decimals):
    rng = np.random.default_rng(seed)
    positive, weights = np.arange(40) % 3 == 0, rng.uniform(0.1, 2, 40)
    scores = (rng.normal(size=40) + positive).round(decimals)
    ours = curve(positive, scores, weights)
    assert ours.auc == pytest.approx(metrics.roc_auc_score(positive, scores, sample_weight=weights))
    assert ours.average_precision == pytest.approx(
        metrics.average_precision_score(positive, scores, sample_weight=weights)
    )
    for side in (ours.sensitivity, ours.false_positive_rate):
        assert (side[0], side[-1]) == (0, 1)
        assert (np.diff(side) >= 0).all()


def test_auc_comes_from_scores_and_not_from_predicted_labels():
    scores = np.array([0.1, 0.2, 0.3, 0.4])
    report = classification_report(np.array([0, 0, 1, 1]), np.column_stack([1 - scores, scores]), 1)
    assert (report.metrics["auc"], report.metrics["accuracy"]) == (1, 0.5)


@pytest.mark.parametrize("name", ["mtcars", "iris"])
def test_logistic_regression_auc_and_svm_equal_r(reference, name):
    frame, expected = reference(name).frame, reference(name).r["logistic"]
    positive = (frame[expected["y"]] == expected["positive"]).to_numpy()
    data = table(frame[expected["x"]].assign(y=positive.astype(int)))
    pipeline = fitted(data, "logistic", c=inf)
    probabilities = pipeline.predict_proba(data.X)
    assert_allclose(probabilities[:, 1], expected["probabilities"], atol=1e-6)
    ours = classification_report(data.y, probabilities, 1).metrics
    assert {key: expected["confusion"][key] for key in ours if key != "auc"} | {
        "auc": expected["roc"]["probabilities"]["auc"]
    } == pytest.approx(ours)
    for column in expected["roc"].keys() - {"probabilities"}:
        assert curve(positive, frame[column].to_numpy(float)).auc == pytest.approx(expected["roc"][column]["auc"])

    z = rescale(data.X.to_numpy(float), "z", [])
    for kernel, theirs in [("linear", "linear"), ("rbf", "radial")]:
        machine = MODELS["svm"].estimator("classification", {"kernel": kernel}).set_params(tol=1e-8).fit(z, data.y)
        decision = np.tan(np.pi * (class_scores(machine, z[:12], 2)[:, 1] - 0.5)) / 2
        assert_allclose(decision, expected["svm"][theirs]["decision"], atol=1e-4)


def test_linear_regression_keeps_a_feature_of_small_magnitude():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"large": rng.normal(0, 1e7, 50), "small": rng.normal(size=50)})
    data = table(frame.assign(target=frame["small"]))
    assert fitted(data, "linear").score(data.X, data.y) == pytest.approx(1)


@pytest.mark.parametrize("key", models_for("classification"))
@pytest.mark.parametrize("name", ["moons", "penguins"])
def test_the_top_score_is_the_models_own_prediction(key, name):
    data = load(name)
    pipeline = fitted(data, key)
    scores = class_scores(pipeline[-1], pipeline[:-1].transform(data.X), len(data.classes))
    assert_array_equal(scores.argmax(axis=1), pipeline.predict(data.X))
    assert (scores.argmax(axis=1) == data.y).mean() > 0.8


@pytest.mark.parametrize("key", models_for("regression"))
def test_each_regressor_learns_a_plain_trend(key):
    frame = clinic().assign(target=lambda rows: (rows["age"] - 50) / 10)
    data = table(frame, target="target")
    assert fitted(data, key).score(data.X, data.y) > 0.8


@pytest.mark.parametrize("view", ["pair", "slice", "pca"])
def test_nothing_about_the_test_rows_reaches_the_model(view):
    frame = clinic()
    data = table(frame)
    test = holdout(data).test
    frame.loc[test, ["age", "marker", "dose"]] = frame.loc[test, ["dose", "age", "marker"]].to_numpy() * 100
    axes = tuple(best_pair(data, 0.25, 0))
    assert tuple(best_pair(table(frame), 0.25, 0)) == axes
    before, after = (study(each, "logistic", view=view, axes=axes).train.curves[0] for each in (data, table(frame)))
    assert_allclose(before.thresholds, after.thresholds)


def test_a_slice_is_the_full_models_answer_at_typical_values():
    data = load("penguins")
    axes, train = ("body_mass_g", "bill_length_mm"), holdout(data).train
    result = study(data, "logistic", view="slice", axes=axes, side=20)
    rows = data.X.iloc[train]
    typical = {name: rows[name].median() if name in data.numeric_features else rows[name].mode()[0] for name in rows}
    mesh = pd.DataFrame([typical] * 400).assign(**dict(zip(axes, result.plane.mesh(20).T, strict=True)))
    pipeline = build_pipeline(data, "logistic").fit(rows, data.y[train])
    assert_allclose(result.surface.reshape(400, 3), pipeline.predict_proba(mesh), atol=1e-5)


@pytest.mark.parametrize("view", ["pair", "pca"])
def test_a_point_is_predicted_as_the_region_it_lies_in(view):
    result = study(load("wine"), "lda", view=view, side=400)
    low, high = np.array([result.plane.x_range, result.plane.y_range]).T
    across, up = ((result.points - low) / (high - low) * 400).astype(int).T
    assert (result.surface[up, across].argmax(axis=1) == result.predicted).mean() > 0.98


def test_text_features_are_in_the_default_model():
    assert [next(iter(views_for(load(key)))) for key in ("moons", "iris", "penguins")] == ["pair", "pair", "slice"]


def test_a_stump_on_three_classes_gives_a_three_by_three_matrix():
    matrix = study(load("iris"), "tree", {"depth": 1}).test.confusion
    assert matrix.shape == (3, 3)
    assert (matrix.sum(axis=0) == 0).sum() == 1


def test_a_class_of_one_row_is_named_and_a_category_of_one_row_is_predicted():
    frame = pd.DataFrame(
        {"a": np.arange(11) / 2, "kind": list("abcdefghijk"), "label": ["u"] * 5 + ["v"] * 5 + ["lone"]}
    )
    result = study(table(frame, roles=(("kind", Role.FEATURE),)), "logistic", view="slice")
    assert "No test row is “lone”" in " ".join(result.notes)
    assert result.test.confusion.sum() == 2


def test_adaboost_on_the_four_xor_rows_is_explained():
    data = table(pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "label": list("uvvu")}))
    with pytest.raises(DataError, match="no better than chance"):
        fitted(data, "adaboost", depth=1)


def test_more_neighbours_than_rows_is_explained():
    with pytest.raises(DataError, match="Lower k"):
        study(load("moons", {"size": 20}), "knn", {"k": 50})


@given(st.integers(0, 9999), st.sampled_from([0.1, 0.25, 0.5, 0.9]))
def test_a_split_is_a_partition_that_keeps_classes_groups_and_time(seed, share):
    frame = clinic(60)
    plain = holdout(table(frame), share, seed)
    assert sorted([*plain.train, *plain.test]) == list(range(60))
    assert (frame["diagnosis"][plain.test] == "cancer").sum() == round(share * 20)

    patient = frame.index.to_numpy() // 4
    grouped = holdout(table(frame.assign(patient_id=patient)), share, seed)
    assert not set(patient[grouped.train]) & set(patient[grouped.test])

    seen = pd.to_datetime(np.random.default_rng(seed).permutation(20).repeat(3), unit="D")
    timed = holdout(table(frame.assign(seen=seen)), share, seed)
    assert seen[timed.train].max() < seen[timed.test].min()
