"""The training engine and the estimators on it, against formulas, finite differences and scikit-learn."""

import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_moons
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from ml.networks import descent
from ml.networks.activations import NAMES, activate, slope
from ml.networks.arrays import size_of
from ml.networks.backpropagation import backpropagate, finite_differences, one_step
from ml.networks.dense import Dense
from ml.networks.estimators import NetworkClassifier, NetworkRegressor
from ml.networks.losses import cross_entropy, probabilities, squared_error
from ml.networks.training import LARGEST_WEIGHT, OPTIMISERS, Examples, Recipe, last, train

X = np.random.default_rng(0).normal(size=(32, 4))
NUMBERS = X @ [2, -1, 0, 0.05] + np.random.default_rng(1).normal(0, 0.3, 32)
LABELS = (NUMBERS > 0).astype(int)
LINE = Dense((4, 1))


def fit_line(recipe, y=NUMBERS, loss=squared_error):
    return last(train(LINE, loss, Examples(X, y), recipe))


@given(st.lists(st.integers(1, 9), min_size=2, max_size=6), st.sampled_from(list(NAMES)))
def test_the_count_of_parameters_is_the_size_of_the_weights(sizes, activation):
    network = Dense(tuple(sizes), activation)
    assert network.parameters == size_of(network.init(np.random.default_rng(0)))


@pytest.mark.parametrize(("name", "peak"), [("linear", 1), ("sigmoid", 0.25), ("tanh", 1), ("relu", 1), ("prelu", 1)])
def test_slopes(name, peak):
    z = np.linspace(-4, 4, 800)
    assert slope(name, z) == pytest.approx((activate(name, z + 1e-6) - activate(name, z - 1e-6)) / 2e-6, abs=1e-8)
    assert slope(name, z).max() == pytest.approx(peak, abs=1e-4)


@pytest.mark.parametrize("outputs", [1, 4])
def test_cross_entropy_is_scikit_learns(outputs):
    y = np.arange(32) % max(outputs, 2)
    assert cross_entropy(X[:, :outputs], y).mean() == pytest.approx(log_loss(y, probabilities(X[:, :outputs])))
    assert np.isfinite(cross_entropy(1e6 * X[:, :outputs], y)).all()


@pytest.mark.parametrize(("activation", "outputs"), [*((name, 1) for name in NAMES), ("tanh", 3)])
def test_backpropagation_matches_finite_differences(activation, outputs):
    network, rng = Dense((4, 3, 3, outputs), activation), np.random.default_rng(0)
    weights = {name: rng.normal(size=array.shape) for name, array in network.init(rng).items()}
    numerical = finite_differences(lambda w: cross_entropy(network.apply(w, X), LABELS).mean(), weights)
    for name, gradient in backpropagate(network, weights, X, LABELS).gradients.items():
        assert gradient == pytest.approx(numerical[name], abs=1e-7)


def test_the_step_shown_on_the_edges_is_downhill():
    for seed in range(10):
        step = one_step((1.0, -0.5), seed % 2, "tanh", 0.1, seed)
        assert step.disagreement < 1e-5
        assert step.losses[1] < step.losses[0]


def test_the_engines_step_is_the_gradient_with_prelus_slope_included():
    network = Dense((4, 3, 1), "prelu")
    start, end = train(network, cross_entropy, Examples(X[:20], LABELS[:20]), Recipe(1, 1.0, 32, "sgd"))
    weights = {name: array.astype(float) for name, array in start.weights.items()}
    numerical = finite_differences(lambda w: cross_entropy(network.apply(w, X[:20]), LABELS[:20]).mean(), weights)
    assert abs(numerical["a1"]) > 1e-3
    for name, gradient in numerical.items():
        assert weights[name] - end.weights[name] == pytest.approx(gradient, abs=1e-5)


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_each_optimiser_finds_the_minimum_of_ridge_and_of_the_lasso(optimiser):
    recipe = Recipe(3000, 0.03, 32, optimiser, anneal=True)
    ridge, lasso = Ridge(32 * 0.5).fit(X, NUMBERS), Lasso(0.2, tol=1e-10).fit(X, NUMBERS)
    assert fit_line(replace(recipe, l2=0.5)).weights["W1"][:, 0] == pytest.approx(ridge.coef_, abs=1e-3)
    sparse = fit_line(replace(recipe, l1=0.2)).weights
    assert sparse["W1"][:, 0] == pytest.approx(lasso.coef_, abs=1e-3)
    assert sparse["b1"][0] == pytest.approx(lasso.intercept_, abs=1e-3)
    assert list(sparse["W1"][:, 0] == 0) == list(lasso.coef_ == 0) == [False, False, True, True]


def test_a_diverging_run_stops_at_its_last_sound_step():
    end = fit_line(Recipe(500, 10.0, 32, "sgd"))
    assert "diverged" in end.ending
    assert LARGEST_WEIGHT / 30 < max(abs(array).max() for array in end.weights.values()) < LARGEST_WEIGHT
    assert not fit_line(Recipe(end.step, 10.0, 32, "sgd")).ending
    assert fit_line(Recipe(end.step + 1, 10.0, 32, "sgd")).ending


def test_a_longer_run_begins_as_the_shorter_one_did():
    network = Dense((4, 6, 1))
    examples = Examples(X, LABELS, disturb=network.dropout(0.3))
    short = last(train(network, cross_entropy, examples, Recipe(100, batch=5), 7))
    longer = {shot.epoch: shot for shot in train(network, cross_entropy, examples, Recipe(200, batch=5), 200)}
    assert np.array_equal(short.weights["W1"], longer[100].weights["W1"])


def test_rates_penalties_seeds_and_rows_compile_nothing(caplog):
    fit_line(Recipe(2))
    with jax.log_compiles():
        fit_line(Recipe(7, 0.3, l1=0.01, l2=0.1, seed=5, anneal=True))
        last(train(LINE, squared_error, Examples(X[:5], NUMBERS[:5]), Recipe(3)))
        assert "ompil" not in caplog.text
        last(train(Dense((4, 7, 1)), squared_error, Examples(X, NUMBERS), Recipe(1)))
        assert "ompil" in caplog.text


def test_compiled_programs_are_bounded(monkeypatch):
    monkeypatch.setattr(descent, "MOST_COMPILED", 2)
    for batch in (2, 3, 4):
        fit_line(Recipe(1, batch=batch))
        assert len(descent._compiled) <= 2


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.8])
def test_dropout_silences_its_share_and_keeps_the_mean(rate):
    masks = Dense((2, 30, 20, 1)).dropout_masks(rate, 4000, np.random.default_rng(0))
    assert (masks == 0).mean() == pytest.approx(rate, abs=0.005)
    assert masks.mean() == pytest.approx(1, abs=0.02)


def test_with_no_hidden_layer_the_estimators_are_logistic_and_ridge_regression():
    weights = np.random.default_rng(2).uniform(0.2, 3, 32)
    ours = NetworkClassifier((), penalty=2.0).fit(X, np.array(["no", "yes"])[LABELS], 100 * weights)
    theirs = LogisticRegression(alpha=2.0, tol=1e-10).fit(X, LABELS, weights / weights.mean())
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-3)
    assert list(ours.predict(X) == "yes") == list(theirs.predict(X) == 1)
    y = 1e6 * NUMBERS + 1e9
    assert NetworkRegressor((), penalty=2.0).fit(X, y).predict(X) == pytest.approx(
        Ridge(2).fit(X, y).predict(X), abs=2e3
    )


def test_the_classifier_does_as_well_as_scikit_learns():
    training, test = make_moons(300, noise=0.2, random_state=0), make_moons(2000, noise=0.2, random_state=1)
    theirs = MLPClassifier((8,), "tanh", solver="lbfgs", alpha=0.1, max_iter=300, random_state=0).fit(*training)
    assert NetworkClassifier().fit(*training).score(*test) > theirs.score(*test) - 0.01


def test_a_fit_is_repeatable_and_rows_of_no_weight_do_not_count():
    def answers(seed, rows=32, weights=None):
        model = NetworkClassifier((6,), dropout=0.3, random_state=seed).fit(X[:rows], LABELS[:rows], weights)
        assert np.array_equal(model.predict_proba(X), model.predict_proba(X))
        return model.predict_proba(X)

    assert np.array_equal(answers(1, 20), answers(1, 32, np.arange(32) < 20))
    assert not np.array_equal(answers(1), answers(2))


@pytest.mark.parametrize("weights", [[1], -np.ones(32), np.zeros(32), np.full(32, np.nan)])
def test_bad_sample_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        NetworkRegressor().fit(X, NUMBERS, weights)


def test_neither_the_pages_nor_a_fitted_model_load_jax():
    model = NetworkRegressor(()).fit(X, NUMBERS)
    code = """
import importlib, pathlib, pickle, sys
for file in [*pathlib.Path("components").glob("*_views/*.py"), pathlib.Path("ml/models/catalogue.py")]:
    importlib.import_module(".".join(file.with_suffix("").parts))
print(pickle.load(sys.stdin.buffer).predict([[1, 2, 3, 4]])[0], "jax" in sys.modules)
"""
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(model), capture_output=True, cwd=root, check=True
    )
    assert done.stdout.decode().split() == [str(model.predict([[1, 2, 3, 4]])[0]), "False"]
