import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from ml.bias_variance import FAMILIES, RANDOM_FEATURES, bootstrap, decompose, simulate
from ml.data import load
from ml.evaluation.design import Plan, make_design
from ml.evaluation.learning import learn_in_fold, learning_curve, sizes_for
from ml.progress import finish
from ml.regression import examples
from ml.regression.penalties import powers


def test_stiff_polynomials_miss_and_flexible_ones_scatter_as_the_syllabus_says():
    terms = decompose(simulate(), FAMILIES["polynomial"]).terms()
    assert terms["bias²"][0] == pytest.approx(0.183, rel=0.1)
    assert terms["variance"][0] == pytest.approx(0.007, rel=0.2)
    assert terms["bias²"][11] < 0.001
    assert terms["variance"][11] == pytest.approx(0.052, rel=0.15)


@pytest.mark.parametrize("key", FAMILIES)
def test_the_parts_add_up_to_the_measured_error_and_trade_off(key):
    result = decompose(simulate(), FAMILIES[key])
    assert_allclose(result.total, result.measured, rtol=0.04)
    terms = result.terms()
    assert terms["bias²"][0] > terms["bias²"][-1]
    assert terms["variance"][0] < terms["variance"][-1]


@given(st.integers(0, 9999))
def test_each_family_predicts_as_its_library_version_does(seed):
    sets = simulate(refits=2, random_x=True, seed=seed)
    x, y, at = sets.x[1], sets.y[1], sets.grid

    def fits(key):
        complexities, predictions = FAMILIES[key].fit(sets.x, sets.y, at)
        return list(zip(complexities, predictions[1], strict=True))

    for degree, ours in fits("polynomial")[:6]:
        assert_allclose(ours, np.polynomial.Polynomial.fit(x, y, degree)(at), atol=1e-6)
    for k, ours in fits("knn")[::3]:
        assert_allclose(ours, KNeighborsRegressor(k).fit(x[:, None], y).predict(at[:, None]), atol=1e-9)
    for depth, ours in fits("tree")[::2]:
        assert_allclose(ours, DecisionTreeRegressor(max_depth=depth).fit(x[:, None], y).predict(at[:, None]), atol=1e-9)
    Z, asked = powers(x, at, 15)
    for strength, ours in fits("ridge")[:5:2]:
        assert_allclose(ours, Ridge(20 * strength).fit(Z, y).predict(asked), atol=1e-6)


def test_bagging_lowers_the_variance_of_deep_trees():
    tree, bagged = (decompose(simulate(), FAMILIES[key]).terms()["variance"][-1] for key in ("tree", "bagging"))
    assert bagged < 0.7 * tree


def test_the_bias_of_a_smooth_fit_is_where_the_step_is():
    x, parts = decompose(simulate("step"), FAMILIES["polynomial"]).along_x()
    assert x[parts["bias²"][4].argmax()] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_the_error_peaks_where_the_fit_is_just_perfect_and_a_penalty_removes_the_peak(seed):
    sets = simulate(refits=50, seed=seed)
    plain, penalised = (decompose(sets, RANDOM_FEATURES, penalty) for penalty in (0.0, 0.001))
    assert 20 <= plain.complexities[plain.total.argmax()] <= 26
    assert plain.total.max() > 20 * plain.total[-1]
    assert penalised.total.max() < 1


def test_on_a_table_only_unseen_rows_count_and_bias_is_not_told_from_noise():
    sets = bootstrap(examples(load("diabetes"), ("bmi",)))
    assert sets.unseen.mean() == pytest.approx(1 / np.e, abs=0.01)
    result = decompose(sets, FAMILIES["polynomial"])
    assert list(result.terms()) == ["bias² + noise", "variance"]
    assert_allclose(result.total, result.measured)


@pytest.mark.parametrize(
    ("name", "model", "metric", "sign"), [("wine", "knn", "accuracy", 1), ("diabetes", "linear", "rmse", -1)]
)
def test_experience_improves_performance(name, model, metric, sign):
    design = make_design(load(name), Plan())
    curve = learning_curve(
        design, [finish(learn_in_fold(design, model, 0, n, sizes_for(design, model))) for n in range(5)]
    )
    first, *_, last = sign * curve.held_out[metric].mean(axis=0)
    assert last > first + 0.1 * abs(first)
    assert curve.sizes[-1] == len(load(name)) * 4 // 5
