"""What the pages on the perceptron, the playground and depth claim."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from sklearn import metrics
from sklearn.linear_model import Perceptron
from sklearn.svm import SVC

from ml.boundaries import best_pair, set_scene
from ml.data import load
from ml.depth import cures, gradients, shapes
from ml.networks import formula, perceptron, playground
from ml.networks.dense import Dense
from ml.networks.digits import load_digits, shift
from ml.networks.losses import accuracy, cross_entropy
from ml.networks.presets import PRESETS, design_of
from ml.networks.training import Examples, Recipe, last, train
from ml.progress import finish

SEEDS = st.integers(0, 99_999)
XOR = perceptron.gate("xor")


@cache
def played(key):
    preset = PRESETS[key]
    data = load(preset.example)
    axes = tuple(best_pair(data, 0.25, 0))
    scene = set_scene(data if preset.sees else data.with_features(axes), axes)
    return scene, finish(playground.play(scene, design_of(preset.defaults)))


def test_gates_set_by_hand():
    assert tuple(perceptron.fires(perceptron.AND_UNIT, XOR.x)) == (0, 0, 0, 1)
    assert tuple(perceptron.fires(perceptron.OR_UNIT, XOR.x)) == (0, 1, 1, 1)
    assert tuple(perceptron.fires(perceptron.BUT_NOT_UNIT, perceptron.hidden_layer(XOR.x))) == (0, 1, 1, 0)


@given(SEEDS, st.sampled_from([0.05, 0.2, 1.0]))
def test_the_perceptron_learns_what_a_line_can_and_cycles_on_xor(seed, rate):
    for problem in (perceptron.gate("and"), perceptron.gate("or"), perceptron.blobs(seed)):
        assert perceptron.learn(problem, rate, 100, seed).updates[-1].errors == 0
    found = perceptron.learn(XOR, rate, 60, seed)
    assert found.cycle
    assert min(update.errors for update in found.updates) >= 1


def test_the_learning_rule_is_scikit_learns():
    problem = perceptron.blobs(3)
    first, *_, end = perceptron.learn(problem, 0.2, 100, 3).updates
    theirs = Perceptron(eta0=0.2, shuffle=False, tol=None, max_iter=100)
    theirs.fit(problem.x, problem.y, first.unit[None, :2].copy(), first.unit[2:].copy())
    assert end.unit == pytest.approx(np.append(theirs.coef_, theirs.intercept_))


@given(SEEDS)
def test_the_shaded_region_is_where_the_unit_fires(seed):
    unit = np.random.default_rng(seed).normal(size=3)
    x, y = perceptron.firing_region(unit, perceptron.SQUARE).T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert area / 4 == pytest.approx(perceptron.fires(unit, perceptron.SQUARE.mesh(100)).mean(), abs=0.01)


def test_the_xor_preset_solves_the_four_rows_on_twenty_seeds():
    design, x = design_of(PRESETS["xor"].defaults), 2 * XOR.x - 1
    network = Dense((2, *design.hidden, 1), design.activation)
    for seed in range(20):
        weights = last(train(network, cross_entropy, Examples(x, XOR.y), replace(design.recipe, seed=seed))).weights
        assert accuracy(network.apply(weights, x), XOR.y) == 1


@pytest.mark.parametrize(
    "key", [key for key, preset in PRESETS.items() if preset.example not in ("diabetes", "mtcars")]
)
def test_a_preset_succeeds_or_fails_as_its_name_says(key):
    training, test = played(key)[1].moments[-1].errors
    assert max(training, test) < 0.08 if PRESETS[key].name.startswith("✓") else min(training, test) > 0.1


def test_the_regression_presets_overfit_are_cured_and_diverge():
    training, test = played("memorise")[1].losses
    assert training[-1] < 0.1 * test[-1]
    assert test[-1] > 1.5 * test.min()
    assert played("penalty")[1].losses[1, -1] < 0.6 * test[-1]
    assert "diverged" in played("overshoot")[1].ending


def test_stacked_linear_layers_are_one_linear_map():
    _, run = played("linear")
    x = np.random.default_rng(0).normal(size=(50, 2))
    assert np.linalg.matrix_rank(np.c_[x, np.ones(50), run.network.apply(run.moments[-1].weights, x)], 1e-6) == 3


def test_the_hidden_space_parts_xor_with_a_line():
    scene, run = played("xor")
    rows, y = np.arange(scene.training), scene.y[scene.train]
    hidden = playground.hidden_space(scene, run, rows)[-1]
    assert SVC(kernel="linear").fit(hidden, y).score(hidden, y) > 0.95
    assert SVC(kernel="linear").fit(scene.X[rows], y).score(scene.X[rows], y) < 0.75


def test_the_playgrounds_scores_are_scikit_learns():
    scene, run = played("classes")
    p, y = playground.held_out_predictions(scene, run, 5).T, scene.y[scene.test]
    assert run.moments[5].losses[1] == pytest.approx(metrics.log_loss(y, p))
    assert np.array_equal(playground.report(scene, run, 5).confusion, metrics.confusion_matrix(y, p.argmax(axis=1)))
    scene, run = played("penalty")
    [predicted], y = playground.held_out_predictions(scene, run, -1), scene.y[scene.test]
    theirs = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    assert [*playground.regression_scores(y, predicted).values()] == pytest.approx([f(y, predicted) for f in theirs])


def test_the_inputs_are_scaled_by_the_training_rows_alone():
    scene, _ = played("xor")
    inputs = playground.Inputs(scene, ("squares", "product", "sines"))
    a, b = ((scene.X - scene.X[scene.train].mean(axis=0)) / scene.X[scene.train].std(axis=0)).T
    assert inputs.x == pytest.approx(np.c_[a, b, a * a, b * b, a * b, np.sin(np.pi * a), np.sin(np.pi * b)])


@given(st.integers(1, 5), st.integers(1, 8), SEEDS)
def test_the_lectures_formula_is_the_network(inputs, units, seed):
    network, rng = Dense((inputs, units, 1)), np.random.default_rng(seed)
    weights = {name: rng.normal(size=array.shape) for name, array in network.init(rng).items()}
    found, x = formula.Formula.of(weights), rng.normal(size=(9, inputs))
    assert found.parameters == network.parameters == 1 + units * (inputs + 2)
    assert found.f(x) == pytest.approx(network.apply(weights, x)[:, 0])


def test_three_tanh_terms_follow_the_wave():
    x, y = formula.simulate(False, 0)
    assert np.std(formula.fit(3, False, 0).f(x) - y) < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_ten_sigmoid_layers_starve_the_first_and_relu_does_not(seed):
    recipe = Recipe(gradients.EPOCHS, 0.03, 30, "sgd", seed=seed)
    sigmoid, relu = (finish(gradients.follow(name, 10, recipe)) for name in ("sigmoid", "relu"))
    assert sigmoid.gradients[0, 0] / sigmoid.gradients[0, -1] < 1e-3 < relu.gradients[0, 0] / relu.gradients[0, -1]
    assert sigmoid.accuracies[-1] < 0.6 < 0.95 < relu.accuracies[-1]


def test_a_high_rate_kills_relus_and_prelu_learns_its_slopes():
    gentle, harsh, prelu = (
        finish(gradients.follow(name, 3, Recipe(gradients.EPOCHS, rate, 30)))
        for name, rate in [("relu", 0.003), ("relu", 0.3), ("prelu", 0.3)]
    )
    assert harsh.off[-1] > gentle.off[-1] + 0.2
    assert abs(prelu.slopes[-1] - prelu.slopes[0]).max() > 0.1


def test_signals_grow_by_the_gain_over_root_two_in_each_relu_layer():
    sums = gradients.spreads("relu", 10, 0)[:, 0]
    assert (sums[:, -1] / sums[:, 0]) ** (1 / 9) == pytest.approx(gradients.GAINS / 2**0.5, rel=0.08)


@given(st.integers(2, 6), st.integers(4, 24))
def test_deep_and_wide_have_equal_budgets(depth, width):
    wide, deep = shapes.rivals(depth, width)
    assert abs(wide.parameters - deep.parameters) <= 2


def test_depth_pays_only_with_enough_rows():
    wide, deep = finish(shapes.contest(next(iter(shapes.PATTERNS)), 3, 12, 0)).accuracies.mean(axis=2)
    assert deep[0] < wide[0] + 0.02
    assert deep[-1] > wide[-1] + 0.03


@pytest.mark.parametrize("seed", range(2))
def test_each_cure_narrows_the_gap_and_only_l1_zeroes(seed):
    scene = cures.few_noisy_rows(seed)
    plain, l1, l2, dropout = (
        finish(playground.play(scene, cures.large_network(seed, **cure))).moments[-1]
        for cure in ({}, {"l1": 0.003}, {"l2": 0.01}, {"dropout": 0.5})
    )
    for cured in (l1, l2, dropout):
        assert cured.losses[0] > plain.losses[0]
        assert cured.losses[1] < 0.6 * plain.losses[1]
    free, zeroed, shrunk = (cures.matrix_entries(end.weights) for end in (plain, l1, l2))
    assert np.mean(zeroed == 0) > 0.8
    assert np.mean(shrunk == 0) == 0
    assert np.linalg.norm(shrunk) < np.linalg.norm(free) / 2


def test_augmentation_narrows_the_gap_and_leaves_the_test_digits_alone():
    before = load_digits()[1].images.copy()
    (fit, test), (moved_fit, moved_test) = finish(cures.augment(300, 2, 0)).accuracies[:, -1]
    assert moved_test > test + 0.02
    assert moved_fit - moved_test < fit - test
    assert np.array_equal(load_digits()[1].images, before)


def test_the_digits_are_split_evenly_and_shift_as_scipy_shifts_them():
    training, test = load_digits()
    assert list(np.bincount(test.labels)) == [100] * 10
    assert not {image.tobytes() for image in test.images} & {image.tobytes() for image in training.images}
    right, down = np.array([[3, -8, 0], [-2, 1, 7]])
    for image, moved, *by in zip(test.images, shift(test.images[:3], right, down), down, right, strict=False):
        assert np.array_equal(moved, ndimage.shift(image, by, order=0))
