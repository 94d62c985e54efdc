import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.metrics import confusion_matrix

from ml.data import Dataset, Meaning, Role, arrange, load
from ml.progress import finish
from ml.thresholds import column_sweep, gaussian_sweep, model_sweep


def scored(scores, is_positive):
    frame = pd.DataFrame({"score": scores, "ill": np.where(is_positive, "yes", "no")})
    return column_sweep(Dataset.of(frame, roles={"ill": Role.TARGET}), "score")


def test_the_lectures_matrix_and_metrics():
    sweep = scored(np.repeat([1.0, 0, 1, 0], [40, 10, 20, 30]), np.arange(100) < 50).at(0.5)
    assert_array_equal(sweep.counts[0], [[40, 10], [20, 30]])
    expected = {"sensitivity": 0.8, "specificity": 0.6, "accuracy": 0.7, "precision": 0.667, "f1": 0.727}
    assert {key: values[0] for key, values in sweep.metrics.items()} == pytest.approx(expected, abs=1e-3)


@given(st.integers(0, 9999))
def test_each_matrix_is_scikit_learns_with_the_positive_class_first(seed):
    rng, is_positive = np.random.default_rng(seed), np.arange(40) < 15
    scores = (rng.normal(size=40) + is_positive).round(1)
    sweep = scored(scores, is_positive)
    for cut, counts in list(zip(sweep.cuts, sweep.counts, strict=True))[::30]:
        assert_array_equal(counts, confusion_matrix(is_positive, scores >= cut, labels=[True, False]))
    assert set(sweep.counts.sum(axis=(1, 2))) == {40}
    assert sweep.at(sweep.best_cut(1, 3)).loss(1, 3)[0] <= sweep.loss(1, 3).min() + 1e-12


def test_auc_equals_procs_and_a_score_is_never_flipped_unasked(reference):
    data, curves = arrange(load("mtcars"), Meaning("am")), reference("mtcars").r["logistic"]["roc"]
    for column in ("gear", "mpg", "cyl"):
        assert column_sweep(data, column).curve.auc == pytest.approx(curves[column]["auc"])
    assert column_sweep(data, "cyl", flip=True).curve.auc == pytest.approx(curves["cyl"]["auc_direction_auto"])


def test_two_gaussians_are_best_cut_where_they_cross_and_costs_move_the_cut():
    sweep = gaussian_sweep(2.0)
    assert sweep.best_cut() == 1
    assert_allclose([sweep.at(1).alpha, sweep.at(1).beta], 0.159, atol=5e-4)
    assert sweep.curve.auc == pytest.approx(norm.cdf(2 / 2**0.5), abs=1e-5)
    cut = sweep.best_cut(1, 10)
    assert cut == pytest.approx(2.151, abs=1e-3)
    assert norm.pdf(cut, 2) / (norm.pdf(cut, 2) + norm.pdf(cut)) == pytest.approx(10 / 11)
    assert sweep.cuts[sweep.loss(1, 10).argmin()] == pytest.approx(cut, abs=0.05)


def test_prevalence_moves_precision_and_not_the_roc_curve():
    even, rare = gaussian_sweep(), gaussian_sweep().with_prevalence(0.01)
    assert_allclose([rare.alpha, rare.beta], [even.alpha, even.beta], atol=1e-12)
    sensitivity = norm.cdf(1)
    assert rare.at(1).metrics["precision"][0] == pytest.approx(
        0.01 * sensitivity / (0.01 * sensitivity + 0.99 * (1 - sensitivity))
    )
    assert [rare.metrics[key][-1] for key in ("accuracy", "sensitivity")] == pytest.approx([0.99, 0], abs=1e-6)


def test_a_models_scores_are_out_of_fold_so_noise_scores_as_chance():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 5))).assign(label=["u", "v"] * 200)
    assert finish(model_sweep(Dataset.of(frame), "forest")).curve.auc == pytest.approx(0.5, abs=0.09)
