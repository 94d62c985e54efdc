from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.inspection import partial_dependence as their_dependence

from driving.tables import clinic
from ml import DataError
from ml.data import Dataset, Meaning, Role, arrange, load
from ml.evaluation import cross_validate, diagnostics, reliance
from ml.evaluation.cases import error_margin, match_cases, predict_cases, predict_table, train_on_all
from ml.evaluation.design import Plan, make_design
from ml.evaluation.permutation import permutation_test, rearrangement, shuffled_scores
from ml.evaluation.scoring import Predictions, scores_of
from ml.evaluation.standings import Standings
from ml.evaluation.training import main_metric, train
from ml.evaluation.uncertainty import estimate, widening
from ml.evaluation.validation import predict_fold, validate
from ml.models import MODELS
from ml.progress import finish


def table(frame, **meaning):
    return arrange(Dataset.of(frame), Meaning(**meaning))


def noise(rows, columns, seed=0):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("g")
    return frame.assign(label=np.resize(["u", "v"], rows))


def standings(data, models, **plan):
    design, metric = make_design(data, Plan(**plan)), main_metric(data.classes)
    found = {key: validate(design, key) for key in ["dummy", *models]}
    estimates = {
        key: finish(estimate(each, design.units()[0], metric, 0, widening(design), 0)) for key, each in found.items()
    }
    return Standings(
        design, 0, metric, found, {key: scores_of(each) for key, each in found.items()}, estimates, estimates
    )


def one_fold(y, values, weights=None):
    return Predictions(
        np.arange(len(y)), np.zeros(len(y), int), y, np.ones(len(y)) if weights is None else weights, values
    )


@given(st.integers(0, 9999), st.integers(2, 4))
def test_every_weighted_metric_equals_scikit_learns(seed, classes):
    rng = np.random.default_rng(seed)
    y, p, w = (
        np.arange(60) % classes,
        rng.dirichlet(np.ones(classes), 12)[rng.integers(12, size=60)],
        rng.uniform(0.1, 3, 60),
    )
    said, weighted = p.argmax(axis=1), {"sample_weight": w}
    assert scores_of(one_fold(y, p, w), 1) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(y, said, **weighted),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, said, **weighted),
            "sensitivity": metrics.recall_score(y == 1, said == 1, **weighted),
            "specificity": metrics.recall_score(y != 1, said != 1, **weighted),
            "precision": metrics.precision_score(y == 1, said == 1, zero_division=np.nan, **weighted),
            "f1": metrics.f1_score(y == 1, said == 1, **weighted),
            "mcc": metrics.matthews_corrcoef(y, said, **weighted),
            "auc": metrics.roc_auc_score(y == 1, p[:, 1], **weighted),
            "average_precision": metrics.average_precision_score(y == 1, p[:, 1], **weighted),
            "log_loss": metrics.log_loss(y, p, **weighted),
        },
        nan_ok=True,
    )
    expected = [
        measure(w, p[:, 0], **weighted)
        for measure in (metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score)
    ]
    assert list(scores_of(one_fold(w, p[:, 0], w)).values()) == pytest.approx(expected)


def test_leave_one_out_of_a_linear_model_equals_r(reference):
    cars = reference("mtcars")
    scores, ols = cross_validate(cars.frame, "mpg", "linear", folds=32).scores, cars.r["linear"]["ols"]
    assert [scores["rmse"], scores["mae"]] == pytest.approx([ols["loocv_rmse"], ols["loocv_mae"]], rel=1e-6)


def test_a_sorted_file_is_shuffled(reference):
    assert cross_validate(reference("iris").frame, "Petal.Width", "linear").scores["r2"] > 0.9


@pytest.mark.parametrize("positive", [None, "cancer", "healthy"])
def test_one_named_positive_class_drives_every_metric(positive):
    frame = pd.DataFrame(
        {"size": np.r_[np.linspace(0, 1, 30), np.linspace(5, 6, 10)], "label": ["healthy"] * 30 + ["cancer"] * 10}
    )
    result = cross_validate(frame, "label", "logistic", positive=positive)
    assert (result.positive, result.scores["auc"], result.scores["sensitivity"]) == (positive or "cancer", 1, 1)
    assert cross_validate(frame, "label", "dummy", positive=positive).scores["sensitivity"] == (positive == "healthy")


def test_auc_comes_from_scores_and_a_tied_curve_never_descends():
    scores = np.array([0.1, 0.2, 0.3, 0.4])
    assert scores_of(one_fold(np.array([0, 0, 1, 1]), np.c_[1 - scores, scores]), 1)["auc"] == 1
    tied = np.array([0.5, 0.5, 0.5, 0.9, 0.1, 0.9])
    (x, y), _ = diagnostics.mean_curves(one_fold(np.array([0, 1, 0, 1, 0, 0]), np.c_[1 - tied, tied]), 1)
    assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1)
    assert (np.diff(y) >= 0).all()


def test_two_positives_get_two_folds_and_no_nan():
    result = cross_validate(noise(20, 2).assign(label=["yes"] * 2 + ["no"] * 18), "label", "logistic")
    assert "Uses 2 folds rather than 5, because only 2 rows are “yes”." in result.notes
    assert 0 <= result.scores["auc"] <= 1


def test_a_class_of_one_row_is_named_and_a_class_never_predicted_keeps_its_column():
    result = cross_validate(noise(11, 2).assign(label=["u"] * 5 + ["v"] * 5 + ["rare"]), "label", "tree")
    assert any("“rare”" in note for note in result.notes)
    matrix = diagnostics.confusion_of(result.design, result.predictions)
    assert (matrix.shape, matrix.sum(), matrix[0, 0]) == ((3, 3), 11, 0)


def test_the_best_ten_of_five_hundred_noise_columns_score_as_chance():
    scores = [
        cross_validate(noise(40, 500, seed), "label", "logistic", keep_best=10).scores["accuracy"] for seed in range(8)
    ]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.08)


def test_the_khan_genes_run_with_selection_inside_the_folds():
    assert cross_validate(load("khan").frame, "tumour", "logistic", keep_best=20).scores["accuracy"] > 0.95


def test_a_category_that_one_row_has_is_predicted_and_no_row_with_a_gap_is_lost():
    frame = clinic()
    frame.loc[7, "ward"] = "attic"
    assert sorted(cross_validate(frame, "diagnosis", "logistic").predictions.rows) == list(range(120))


def test_a_model_that_cannot_be_fitted_is_explained():
    frame = pd.DataFrame({"a": [0.0, 0, 1, 1] * 2, "b": [0.0, 1, 0, 1] * 2, "label": list("uvvu") * 2})
    with pytest.raises(DataError, match="at least k training rows"):
        cross_validate(frame, "label", "knn", folds=2)


def test_near_copies_flatter_unless_the_group_role_keeps_them_together():
    frame = noise(40, 5).loc[np.arange(40).repeat(10)].reset_index(drop=True)  # enough copies to fill k = 5
    frame.iloc[:, 0] += np.random.default_rng(0).normal(0, 0.001, len(frame))  # exact copies would share a fold
    assert cross_validate(frame, "label", "knn").scores["accuracy"] > 0.95
    frame["patient_id"] = frame.index // 10
    assert cross_validate(frame, "label", "knn").scores["accuracy"] < 0.7
    assert (
        cross_validate(frame.rename(columns={"patient_id": "w"}), "label", "knn", groups="w").scores["accuracy"] < 0.7
    )


def test_the_time_role_keeps_the_future_out_of_training_and_locks_the_latest_rows():
    days = pd.to_datetime(np.random.default_rng(0).permutation(40).repeat(3), unit="D")
    design = make_design(table(clinic().assign(seen=days)), Plan(locked=True))
    seen = design.data.frame["seen"].to_numpy()
    assert all(seen[split.train].max() < seen[split.test].min() for split in [*design.folds().splits, design.lock()])


@pytest.mark.parametrize("plan", [Plan(tuned=True, keep_best=2, balanced=True), Plan(locked=True, scheme="k-fold")])
def test_nothing_about_a_held_out_or_locked_row_reaches_the_fit(plan):
    frame = clinic()
    design = make_design(table(frame), plan)
    first, *others = design.folds().splits[0].test
    frame.loc[[*others, *design.lock().test], ["age", "marker"]] = 1e6
    before, after = (predict_fold(each, "logistic", 0) for each in (design, make_design(table(frame), plan)))
    assert before.rows[0] == first
    assert_array_equal(before.values[0], after.values[0])
    assert before.chosen == after.chosen


def test_weights_and_balance_act_in_the_fit():
    frame = noise(400, 1).assign(label=["yes"] * 40 + ["no"] * 360)

    def chance_of_yes(data, **plan):
        return validate(make_design(data, Plan(**plan)), "logistic").values[:, 1].mean()

    weighted = table(
        frame.assign(w=np.where(frame["label"] == "yes", 27e-4, 1e-4)), target="label", roles=(("w", Role.WEIGHT),)
    )
    found = [chance_of_yes(table(frame)), chance_of_yes(table(frame), balanced=True), chance_of_yes(weighted)]
    assert found == pytest.approx([0.1, 0.5, 0.75], abs=0.02)


def test_a_model_too_slow_for_every_row_says_so(monkeypatch):
    monkeypatch.setitem(MODELS, "svm", replace(MODELS["svm"], most_rows=50))
    assert "random sample of 50" in cross_validate(clinic(), "diagnosis", "svm").notes[-1]


def test_the_bootstrap_of_auc_has_delongs_variance(reference):
    iris = reference("iris")
    glm = iris.r["logistic"]
    p, y = np.array(glm["probabilities"]), 1 * (iris.frame[glm["y"]] == glm["positive"]).to_numpy()
    found = finish(estimate(one_fold(y, np.c_[1 - p, p]), np.arange(len(y)), "auc", 1, 1.0, 0))
    assert found.deviations.var() == pytest.approx(glm["roc"]["probabilities"]["delong_variance"], rel=0.15)


def test_intervals_hold_the_true_error_at_least_95_times_in_100():
    covered = []
    for seed in range(60):
        frame = noise(100, 3, seed)
        design = make_design(
            table(frame.assign(label=frame["g0"] + frame["g2"]).drop(columns="g2"), target="label"), Plan()
        )
        found = finish(estimate(validate(design, "linear"), np.arange(100), "rmse", 0, widening(design), seed))
        covered.append(found.low <= np.sqrt(1 + 3 / 76) <= found.high)  # the error of least squares on 80 rows
    assert np.mean(covered) >= 0.95


def test_verdicts_follow_the_evidence():
    rings = standings(load("circles", {"noise": 0.4}), ["logistic", "svm", "qda"])
    assert rings.verdicts["logistic"] == "no better than chance"
    assert {rings.verdicts["svm"], rings.verdicts["qda"]} == {"best score", "cannot be told apart from the best"}
    assert standings(load("moons", {"size": 1000}), ["logistic", "svm"]).verdicts["logistic"] == "worse than the best"
    for seed in range(5):
        assert (
            "no better than chance" in standings(load("moons"), ["logistic", "knn"], shuffled=True, seed=seed).summary
        )


def test_the_permutation_test_tells_signal_from_noise():
    def p(frame, target):
        design = make_design(table(frame, target=target), Plan(folds=2))
        observed = scores_of(validate(design, "naive-bayes"))["auc"]
        return permutation_test(observed, finish(shuffled_scores(design, "naive-bayes", 0, range(19))), "auc").p

    assert p(clinic(), "diagnosis") == 0.05
    assert np.mean([p(noise(40, 2, seed), "label") for seed in range(4)]) > 0.25


def test_a_shuffle_keeps_a_groups_label_in_one_piece():
    design = make_design(
        table(noise(60, 2).assign(label=np.repeat(["u", "v"], 30), patient_id=np.arange(60) // 3), target="label"),
        Plan(),
    )
    shuffled = design.data.y[rearrangement(design, np.random.default_rng(0))]
    assert not np.ptp(shuffled.reshape(20, 3), axis=1).any()
    assert shuffled.sum() == 30
    assert (shuffled != design.data.y).any()


def test_importance_and_dependence_of_a_known_line():
    frame = noise(1000, 3)
    design = make_design(table(frame.assign(label=3 * frame["g0"] + frame["g1"]), target="label"), Plan())
    folds = [finish(reliance.fold_reliance(design, "linear", 0, fold)) for fold in range(5)]
    # Shuffling a column with weight w and variance 1 gives errors of variance 2 w².
    assert_allclose(reliance.importances(folds, "rmse")["Mean"], [3 * 2**0.5, 2**0.5, 0], rtol=0.07, atol=1e-9)
    tried = reliance.values_tried(design.data, "g0")
    assert_allclose(np.diff(reliance.partial_dependence(folds, "g0")), [3 * np.diff(tried)] * 5)


def test_partial_dependence_equals_scikit_learns():
    design = make_design(table(clinic()), Plan())
    split, tried = design.folds().splits[0], reliance.values_tried(design.data, "age")
    model = train(design, "logistic", split.train).pipeline
    expected = their_dependence(model, design.data.X.iloc[split.test], ["age"], custom_values={"age": tried})[
        "average"
    ][0]
    assert_allclose(finish(reliance.fold_reliance(design, "logistic", 1, 0)).dependence["age"], expected)


def test_out_of_fold_predictions_and_worst_rows_name_their_rows():
    frame = clinic()
    frame.loc[30, ["age", "marker"]] = 10, -5
    frame.loc[9, "diagnosis"] = None
    design = make_design(table(frame), Plan(repeats=2))
    found = validate(design, "logistic")
    rows = diagnostics.out_of_fold(design, {"logistic": found})
    assert list(rows["name"]) == list(frame["name"].drop(9)) * 2
    assert list(rows["actual"]) == list(frame["diagnosis"].drop(9)) * 2
    assert set(rows["fold"]) == {1, 2, 3, 4, 5}
    assert diagnostics.worst_rows(design, found)["Row"][0] == "P030"


def test_new_cases_are_matched_by_name_and_their_troubles_explained():
    frame = clinic()
    data = table(frame)
    trained, new = train_on_all(make_design(data, Plan()), "logistic"), frame.iloc[20:30].drop(columns="diagnosis")
    expected = trained.pipeline.predict_proba(data.X.iloc[20:30])[:, 0]
    found, notes = predict_table(data, trained, Dataset.of(new.iloc[:, ::-1].rename(columns={"age": "Age "})), None)
    assert list(found["name"]) == list(new["name"])
    assert_allclose(found["probability of cancer"], expected)
    assert notes == ("Took “Age ” for “age”.",)

    odd = new.drop(columns="dose").assign(ward="attic", age=500.0)
    said = " ".join(predict_table(data, trained, Dataset.of(odd), None)[1])
    assert all(part in said for part in ("no column “dose”", "“attic”", "extrapolating"))
    with pytest.raises(DataError, match="lack 3 of the model's 4 features"):
        match_cases(data, new[["age"]])


def test_the_range_of_a_prediction_holds_nine_new_cases_in_ten():
    frame = noise(3000, 2)
    frame["label"] = frame["g0"] + np.random.default_rng(1).standard_t(3, 3000)
    data = table(frame[:1000], target="label")
    design = make_design(data, Plan())
    found = predict_cases(
        train_on_all(design, "linear"), match_cases(data, frame[1000:]), error_margin(validate(design, "linear"))
    )
    assert frame["label"][1000:].between(found["90% low"], found["90% high"]).mean() == pytest.approx(0.9, abs=0.03)
