import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.linear_model import Lasso, Ridge

from ml import DataError
from ml.data import Dataset, Role, load
from ml.regression import (
    descend,
    examples,
    fit_line,
    fit_polynomials,
    landscape,
    least_squares,
    logistic_curve,
    mae,
    maximum_likelihood,
    outlier_sweep,
    penalty_path,
    polynomial_fits,
    three_structures,
)
from ml.regression.penalties import powers

seeds = st.integers(0, 9999)


def cars(*features, outcome=""):
    return examples(load("mtcars"), features, outcome)


def pairs(x, y):
    return Dataset.of(pd.DataFrame({"x": x, "y": y}), roles={"y": Role.TARGET})


def test_least_squares_equals_r(reference):
    table = reference("mtcars")
    linear = table.r["linear"]
    found = least_squares(table.frame[linear["x"]].to_numpy(float), table.frame["mpg"].to_numpy())
    assert_allclose(found, linear["ols"]["coefficients"], rtol=1e-6)
    assert_allclose(landscape(cars("wt", "hp")).best, [37.227, -3.878, -0.0318], rtol=1e-3)


def test_the_line_through_the_cars_has_the_lectures_values():
    line = fit_line(cars("wt").x, cars("wt").y)
    assert [line.intercept, line.slope, line.r_squared] == pytest.approx([37.285, -5.344, 0.753], abs=1e-3)
    assert [line.rmse, mae(line.residuals), line(3.0)] == pytest.approx([2.949, 2.341, 21.252], abs=1e-3)
    assert line.extrapolates(6)
    assert not line.extrapolates(3)


def test_the_prediction_interval_covers_95_in_100():
    rng, hits = np.random.default_rng(0), 0
    for _ in range(2000):
        x = rng.uniform(size=9)
        y = 2 * x + rng.normal(size=9)
        line = fit_line(x[1:], y[1:])
        hits += abs(y[0] - line(x[0])) < line.margin(x[0])
    assert hits / 2000 == pytest.approx(0.95, abs=0.015)


def test_polynomials_and_their_leave_one_out_errors_equal_r(reference):
    for case in reference("mtcars").r["polynomial"]:
        rows = cars(case["x"])
        found = fit_polynomials(rows, 6)
        assert_allclose(found.training, [fit["rmse"] for fit in case["fits"]], rtol=1e-6)
        assert_allclose(found.left_out, [fit["loocv_rmse"] for fit in case["fits"]], rtol=1e-6)
        assert_allclose(
            polynomial_fits(rows.x, rows.y, rows.x[:12], 6), [fit["fitted"] for fit in case["fits"]], rtol=1e-6
        )


@given(seeds, st.sampled_from([1e-9, 1, 1e9]))
def test_training_error_never_rises_with_the_degree_whatever_the_unit(seed, unit):
    rng = np.random.default_rng(seed)
    x, y = 1000 + rng.uniform(size=30), rng.normal(size=30)
    errors = fit_polynomials(examples(pairs(unit * x, y), ("x",))).training
    assert (np.diff(errors) <= 1e-12).all()
    assert_allclose(errors, fit_polynomials(examples(pairs(x - 1000, y), ("x",))).training, rtol=1e-6)


@given(seeds)
def test_no_line_beats_least_squares(seed):
    land = landscape(cars("wt"))
    assert land.problem.cost(land.at(*np.random.default_rng(seed).uniform(size=2))) >= land.lowest


@pytest.mark.parametrize("outcome", ["", "am"])
def test_the_gradient_and_the_contours_are_those_of_the_cost(outcome):
    land = landscape(cars("wt", outcome=outcome), bool(outcome), scaled=True)
    theta = land.at(0.4, 0.6)
    assert_allclose(land.problem.gradient(theta), approx_fprime(theta, land.problem.cost, 1e-7), atol=1e-5)
    assert_allclose(land.problem.cost(land.rings), np.repeat(land.levels[:, None], 49, axis=1), rtol=0.03)


def test_descent_crawls_converges_and_diverges_on_the_right_side_of_the_limit():
    land = landscape(cars("wt", "hp"), scaled=True)
    runs = {rate: descend(land, land.at(0.3, 0.9), rate, steps=500) for rate in (0.001, 0.3, 1.19, 1.22, 10)}
    assert runs[0.3].limit == pytest.approx(1.206, abs=1e-3)
    assert [run.verdict for run in runs.values()] == ["crawling", "converged", "converged", "diverged", "diverged"]
    assert_allclose(land.unscaled(runs[0.3].thetas[-1]), landscape(cars("wt", "hp")).best)
    assert np.isfinite(runs[10].costs).all()
    assert len(runs[10].costs) < 10


def test_momentum_is_quicker_along_a_valley_and_noisy_steps_end_near_the_bottom():
    land = landscape(cars("wt"))
    start = land.at(0.2, 0.8)
    plain, heavy = (descend(land, start, 0.1, method, 1000) for method in ("batch", "momentum"))
    assert heavy.arrival < plain.arrival / 3
    land = landscape(cars("wt"), scaled=True)
    for method in ("stochastic", "mini-batch"):
        run = descend(land, land.at(0.2, 0.8), 0.05, method, 200)
        assert (np.diff(run.costs) > 0).any()
        assert run.costs[-1] < 1.15 * land.lowest


def test_rmse_is_never_below_mae_and_feels_an_outlier_more():
    sweep = outlier_sweep(fit_line(cars("wt").x, cars("wt").y))
    assert (sweep.rmse >= sweep.mae).all()
    assert np.ptp(sweep.rmse) > 3 * np.ptp(sweep.mae)


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_penalised_fits_equal_scikit_learns_and_their_terms_add_up(kind):
    rows = cars("wt")
    path, (Z, _) = penalty_path(rows, kind, 5), powers(rows.x, rows.grid, 5)
    for n in (25, 35, 45):
        strength = path.strengths[n]
        model = Ridge(32 * strength) if kind == "ridge" else Lasso(strength / 2, tol=1e-12, max_iter=100_000)
        weights = model.fit(Z, rows.y).coef_
        assert_allclose(path.weights[n], weights, atol=1e-5)
        size = weights @ weights if kind == "ridge" else abs(weights).sum()
        assert path.risk[n] == pytest.approx(np.mean((rows.y - model.predict(Z)) ** 2) + strength * size)
    assert (np.diff(np.linalg.norm(path.weights, 2 if kind == "ridge" else 1, axis=1)) <= 1e-9).all()
    assert path.weights[-1].any() == (kind == "ridge")


@pytest.mark.parametrize("name", ["mtcars", "iris"])
def test_logistic_coefficients_equal_r(reference, name):
    table = reference(name)
    glm = table.r["logistic"]
    theta, settled = maximum_likelihood(
        table.frame[glm["x"]].to_numpy(float), 1.0 * (table.frame[glm["y"]] == glm["positive"]).to_numpy()
    )
    assert settled
    assert_allclose(theta, glm["coefficients"], rtol=1e-6)


def test_the_cut_changes_the_labels_and_squares_on_noughts_and_ones_give_the_probability():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 20_000)
    frame = pd.DataFrame({"x": x, "y": np.where(rng.uniform(size=len(x)) < expit(x), "yes", "no")})
    rows = examples(Dataset.of(frame, roles={"y": Role.TARGET}), ("x",), "y")
    fit = logistic_curve(rows)
    assert_allclose([fit.probability, fit.squares], [expit(rows.grid)] * 2, atol=0.025)
    called = [(expit(fit.theta[0] + fit.theta[1] * x) >= cut).sum() for cut in fit.cuts]
    assert list(fit.matrices[:, :, 0].sum(axis=1)) == called


def test_three_structures_are_steps_a_curve_and_a_line():
    _, (tree, network, line) = three_structures(cars("wt"), 2, 4, 0.25, 0)
    assert len(np.unique(tree.curve)) == 4
    assert len(np.unique(network.curve)) == len(network.curve)
    assert abs(np.diff(network.curve, 2)).max() > 1e-4
    assert_allclose(np.diff(line.curve, 2), 0, atol=1e-9)


def test_singular_and_separable_fits_are_explained():
    with pytest.raises(DataError, match="singular"):
        examples(pairs([2.0] * 5, [1.5, 2, 3, 4, 5]), ("x",))
    with pytest.raises(DataError, match="singular"):
        least_squares(np.outer(np.arange(9.0), [1, 2]), np.arange(9.0))
    parted = examples(pairs(np.arange(10.0), np.arange(10.0)), ("x",), "y")
    assert "without overlap" in logistic_curve(parted).notes[0]
    with pytest.raises(DataError, match="without overlap"):
        landscape(parted, logistic=True)
