"""Convolutional, belief, recurrent and recursive networks, against SciPy, enumeration and their papers' equations."""

import contextlib
import io
import itertools
import statistics
from random import Random

import jax
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import signal
from scipy.special import expit, logsumexp
from sklearn.linear_model import LinearRegression

from ml import DataError
from ml.belief_nets import autoencoder, boltzmann, stack
from ml.convolution import learning, pictures, sliding
from ml.convolution.layers import ConvNet, convolve, layer_parameters, max_pool
from ml.data import Dataset, load
from ml.networks import feature_learning
from ml.networks.arrays import size_of
from ml.networks.backpropagation import finite_differences
from ml.networks.costs import costs
from ml.networks.dense import Dense
from ml.networks.digits import load_digits, shift
from ml.networks.losses import cross_entropy
from ml.progress import finish
from ml.sequences import expressions, forecasting, memory, recursive, series
from ml.sequences.recurrent import Recurrent

SEEDS = st.integers(0, 99_999)


def random_weights(network, seed=0):
    rng = np.random.default_rng(seed)
    return {name: rng.normal(0, 0.3, array.shape) for name, array in network.init(rng).items()}


def assert_gradients_agree(loss, weights, inputs):
    """jax's, through the path that training takes, against finite differences through NumPy's."""
    with jax.enable_x64():
        automatic = jax.jit(jax.grad(loss))(weights, inputs)
    for name, gradient in finite_differences(lambda w: loss(w, inputs), weights).items():
        assert np.asarray(automatic[name]) == pytest.approx(gradient, abs=1e-5)


def test_the_home_pages_counts_are_the_sizes_of_the_weights():
    for units, layers in [(16, 1), (64, 3)]:
        networks = (
            Dense((784, *[units] * layers, 10)),
            ConvNet(units // 8),
            Recurrent(28, units, 10),
            recursive.Recursive(units),
        )
        assert [cost.parameters for cost in costs(units, layers).values()] == [
            size_of(random_weights(n)) for n in networks
        ]


# Convolution


@given(SEEDS, st.integers(1, 3), st.integers(0, 2), st.sampled_from([1, 3]))
def test_sliding_is_scipys_correlation(seed, stride, padding, height):
    rng = np.random.default_rng(seed)
    values, kernel = rng.normal(size=(1 if height == 1 else 11, 14)), rng.normal(size=(height, 3))
    found = sliding.slide(values, kernel, stride, padding)
    assert found.map.shape[1] == (14 + 2 * padding - 3) // stride + 1
    assert found.map == pytest.approx(signal.correlate2d(found.padded, kernel, "valid")[::stride, ::stride])
    assert found.map[0, 2] == pytest.approx((found.window(0, 2) * kernel).sum())
    assert found.pooled[0, 1] == found.map[:2, 2:4].max()


def test_channels_are_summed_and_blocks_pooled():
    rng = np.random.default_rng(0)
    images, kernels = rng.normal(size=(2, 9, 8, 3)), rng.normal(size=(5, 4, 3, 2))
    assert convolve(images, kernels)[1, ..., 1] == pytest.approx(
        signal.correlate(images[1], kernels[..., 1], "valid")[..., 0]
    )
    assert max_pool(images, 2, 3)[1, 3, 1, 2] == images[1, 6:8, 3:6, 2].max()


def test_28_gives_26_and_shifting_the_input_shifts_the_map():
    digit, kernel = load_digits()[1].images[[1]], np.array(sliding.KERNELS["upright"][1], float)
    still, moved = (sliding.slide(image[0], kernel).map for image in (digit, shift(digit, 3)))
    assert still.shape == (26, 26)
    assert moved[:, 3:] == pytest.approx(still[:, :-3])
    assert layer_parameters(28, 3, 8) == {"Dense": 785 * 5408, "Local, not shared": 54_080, "Convolutional": 80}


def test_the_convolutional_gradient_matches_finite_differences():
    network, images = ConvNet(1), np.random.default_rng(0).uniform(size=(2, 784))
    assert_gradients_agree(
        lambda w, x: cross_entropy(network.apply(w, x), np.array([3, 7])).mean(), random_weights(network), images
    )


def test_the_cnn_passes_95_percent_beats_a_flat_model_and_reads_a_drawing():
    lesson = finish(learning.learn(ConvNet(), 6, False, 0))
    assert lesson.accuracies[-1] >= 0.95 > lesson.logistic > 0.88
    assert lesson.accuracies[-1] == np.mean(lesson.answers.argmax(axis=1) == load_digits()[1].labels)
    assert lesson.weights[-1]["K1"].std() > 3 * lesson.weights[0]["K1"].std()
    for digit, strokes in {1: [((5, 2), (5, 20))], 7: [((20, 20), (80, 20), (45, 95))]}.items():
        assert lesson.network.apply(lesson.weights[-1], pictures.draw_digit(strokes)[None]).argmax() == digit


def test_a_shift_hurts_the_dense_network_most_and_augmentation_helps_both():
    found = finish(learning.shift_contest(ConvNet(), 2, 0))
    dense, dense_moved, cnn, cnn_moved = (each.accuracies[abs(learning.SHIFTS) == 3].mean() for each in found)
    assert dense + 0.1 < cnn < cnn_moved - 0.05
    assert dense + 0.1 < dense_moved


@given(st.lists(st.tuples(st.floats(-20, 120), st.floats(-20, 120)), min_size=1, max_size=90))
def test_any_stroke_fits_in_a_link_and_is_drawn(path):
    stroke = pictures.stroke_along(path)
    assert pictures.read_stroke(pictures.spell_stroke(stroke)) == stroke
    assert 0.3 < pictures.draw_digit([stroke]).max() <= 1


def saved(picture, kind="PNG"):
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGB", "JPEG"), ("P", "GIF"), ("RGBA", "PNG"), ("1", "BMP"), ("I;16", "PNG"), ("CMYK", "TIFF")]
)
def test_a_picture_is_read_as_darkness(mode, kind):
    half_white = Image.fromarray(np.tile(np.repeat(np.uint8([0, 255]), 100), (100, 1)))
    values, note = pictures.read_picture(saved(half_white.convert(mode), kind))
    assert values.shape == (48, 96)
    assert values[20, [10, 80]] == pytest.approx([1, 0], abs=0.02)
    assert "200 × 100" in note


def test_what_is_transparent_is_blank():
    assert not pictures.read_picture(saved(Image.new("RGBA", (9, 9))))[0].any()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "cannot be read"),
        (lambda: b"a,b\n1,2\n", "cannot be read"),
        (lambda: saved(Image.effect_noise((99, 99), 50))[:900], "damaged"),
        (lambda: saved(Image.new("1", (8000, 8000))), "too large"),
        (lambda: bytes(pictures.MOST_BYTES + 1), "too large"),
        (lambda: saved(Image.new("L", (900, 4))), "too thin"),
    ],
)
def test_a_bad_picture_is_explained(make, cause):
    with pytest.raises(DataError, match=cause):
        pictures.read_picture(make())


# Belief nets


def test_free_energy_and_the_conditionals_follow_from_the_energy():
    w, v = random_weights(boltzmann.Machine(4, 3)), np.array([[1.0, 0, 1, 1]])
    every_h = np.array(list(itertools.product([0, 1], repeat=3)))
    minus_energy = v @ w["a"] + every_h @ w["b"] + (v @ w["W"] @ every_h.T)[0]
    assert boltzmann.free_energy(w, v) == pytest.approx([-logsumexp(minus_energy)])
    assert boltzmann.up(w, v)[0] == pytest.approx(np.exp(minus_energy - logsumexp(minus_energy)) @ every_h)


def test_gibbs_sampling_settles_on_the_machines_distribution():
    w = {name: 4 * array for name, array in random_weights(boltzmann.Machine(3, 2)).items()}
    every_v = np.array(list(itertools.product([0.0, 1], repeat=3)))
    p = np.exp(-boltzmann.free_energy(w, every_v))
    assert boltzmann.chain(w, np.zeros((4000, 3)), 30, 0)[-1].mean(axis=0) == pytest.approx(
        p @ every_v / p.sum(), abs=0.02
    )


def test_the_gradient_is_hintons_contrastive_divergence():
    machine, rng = boltzmann.Machine(5, 3), np.random.default_rng(0)
    w, (v, chances) = random_weights(machine), machine.with_chances(rng.uniform(size=(7, 5)), rng)
    h = chances[:, 0, :3] < expit(v @ w["W"] + w["b"])
    dream = chances[:, 0, 3:] < expit(h @ w["W"].T + w["a"])
    expected = v.T @ expit(v @ w["W"] + w["b"]) - dream.T @ expit(dream @ w["W"] + w["b"])
    gradient = jax.jit(jax.grad(lambda w, v: machine.apply(w, v, chances).sum()))(w, v)
    assert -np.asarray(gradient["W"]) == pytest.approx(expected, abs=1e-5)


def test_noise_turns_into_strokes_and_held_out_digits_are_rebuilt():
    found = finish(boltzmann.learn_features(96, 1, 15, 0))
    assert found.errors[-1] < found.errors[len(found.errors) // 2] < found.errors[0] / 2
    assert abs(boltzmann.smoothness(found.tiles[0])) < 0.05
    assert boltzmann.smoothness(found.tiles[-1]) > 0.7


def test_pretraining_helps_and_fine_tuning_moves_the_lowest_layer(monkeypatch):
    monkeypatch.setattr(stack, "LABELS", (200, 1000))
    for trial in finish(stack.compare_starts(2, 0)):
        random, pretrained = trial.accuracies.mean(axis=1)
        assert pretrained > random
        assert trial.moved > 0.05


def test_the_autoencoder_beats_pca_through_two_numbers():
    found, (training, test) = finish(autoencoder.compare_with_pca(2, 0)), load_digits()
    axes = np.linalg.eigh(np.cov(training.flat.T))[1][:, -2:]
    centred = test.flat - training.flat.mean(axis=0)
    assert found.pca.error == pytest.approx(np.mean((centred @ axes @ axes.T - centred) ** 2), rel=1e-3)
    assert found.network[-1].error < 0.85 * found.pca.error


# Recurrent networks


@pytest.mark.parametrize("cell", ["plain", "gru", "lstm"])
def test_a_cell_follows_its_equations_and_its_gradients_match(cell):
    network, x = Recurrent(1, 2, 1, cell), np.random.default_rng(1).normal(size=(3, 5, 1))
    w, h, c = random_weights(network), np.zeros(2), np.zeros(2)
    for value in x[0]:
        a, r = (value @ w["U"] + w["b"]).reshape(-1, 2), (h @ w["W"]).reshape(-1, 2)
        gates = expit(a + r)
        if cell == "lstm":
            c = gates[1] * c + gates[2] * np.tanh(a[0] + r[0])
            h = gates[3] * np.tanh(c)
        else:
            h = (
                np.tanh(a[0] + r[0])
                if cell == "plain"
                else gates[1] * h + (1 - gates[1]) * np.tanh(a[0] + gates[2] * r[0])
            )
    assert network.states(w, x)[0, -1] == pytest.approx(h)
    assert_gradients_agree(lambda w, x: (network.apply(w, x) ** 2).sum(), w, x)
    numerical = finite_differences(lambda given: network.apply(w, given["x"])[:, -1].sum(), {"x": x})["x"]
    assert memory.input_gradients(network, w, x) == pytest.approx(numerical[..., 0], abs=1e-8)


@pytest.mark.parametrize("cell", ["plain", "gru"])
def test_sunspots_after_1920(cell):
    spots = series.series_of(load("sunspots"), "sunspots", "year")
    split = forecasting.usual_split(spots)
    found = finish(forecasting.forecast(spots, split, cell, 8, 0))
    assert spots.times[split] == 1921
    assert (found.rmse(found.persistence), found.rmse(found.linear)) == pytest.approx((30.4, 17.4), abs=0.05)
    assert found.rmse(found.network[-1]) < 21
    past = np.array([spots.values[end - 9 : end] for end in range(9, len(spots.values))])
    assert found.linear == pytest.approx(
        LinearRegression().fit(past[: split - 9], spots.values[9:split]).predict(past[split - 9 :])
    )


def test_no_forecast_sees_the_future():
    values = np.random.default_rng(0).normal(size=60)
    first, second = (
        finish(forecasting.forecast(series.Series("v", each, "t", np.arange(60), ()), 40, "plain", 8, 0))
        for each in (values, values + 9 * (np.arange(60) >= 50))
    )
    for ours, theirs in [(first.network[-1], second.network[-1]), (first.linear, second.linear)]:
        assert ours[:11] == pytest.approx(theirs[:11])
        assert ours[11] != pytest.approx(theirs[11])


def monthly(rows=60):
    return pd.DataFrame({"date": pd.date_range("2001-01-01", periods=rows, freq="MS"), "v": np.arange(rows) + 0.5})


def test_a_series_is_put_in_order_and_trimmed():
    data = Dataset.of(monthly().assign(v=lambda frame: frame["v"].mask(frame.index < 2))[::-1])
    found = series.series_of(data, "v", series.usual_time(data))
    assert (found.values[0], found.times[0]) == (2.5, "2001-03-01")
    assert "58 of the 60 rows" in found.notes[1]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (monthly(39), "too short"),
        (monthly().assign(v=lambda frame: frame["v"].mask(frame.index == 9)), "“v” has 1 gap, the first in row 10"),
        (monthly().drop(index=20), "“date” has 1 gap, the first before row 21"),
        (pd.concat([monthly(), monthly()]), "repeated times"),
        (monthly().assign(v=1.5), "never varies"),
    ],
)
def test_a_bad_series_is_explained(frame, cause):
    with pytest.raises(DataError, match=cause):
        finish(forecasting.forecast(series.series_of(Dataset.of(frame), "v", "date"), 30, "plain", 8, 0))


def test_gradients_vanish_in_the_plain_network_and_only_the_gated_one_remembers():
    start, *_, end = finish(memory.remember(40, "lstm", 0))
    plain, gated = start.gradients[:, 0] / start.gradients[:, -1]
    assert plain < 1e-4 < 1e-2 < gated
    assert end.accuracies[0] < 0.6 < 0.95 < end.accuracies[1]


# Recursive networks


@given(SEEDS, st.integers(1, 3))
def test_an_expression_means_what_python_makes_of_it(seed, depth):
    expression = expressions.invent(depth, Random(seed))
    layout = expressions.lay_out(expression)
    value = eval(str(expression), {"MIN": min, "MAX": max, "MED": lambda *values: statistics.median_low(values)})
    assert layout.values[-1] == layout.answers[-1] == value
    assert expression.depth == depth
    if len(layout.values) <= expressions.MOST_TYPED:
        assert expressions.parse(str(expression).lower()) == expression


@given(st.lists(st.sampled_from(["MAX(", "med", "(", ")", ",", "3", "12", " ", "-", "٣"]), max_size=12))
def test_any_text_is_read_or_explained(parts):
    with contextlib.suppress(DataError):
        assert 0 <= expressions.lay_out(expressions.parse("".join(parts))).values[-1] <= 9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends where MIN, MAX or MED"),
        ("MAX(1, 2", "ends where a comma or a closing bracket"),
        ("MAX(1, 23)", "“23” where a single digit"),
        ("SUM(1, 2)", "“SUM”"),
        ("MIN(1)", "two or three arguments here, not 1"),
        ("MIN(1, 2))", "goes on with “\\)”"),
        ("MIN(" * 5000, "too long"),
    ],
    ids=lambda value: value[:12],
)
def test_a_malformed_expression_is_explained(text, cause):
    with pytest.raises(DataError, match=cause):
        expressions.parse(text)


def test_one_matrix_joins_every_node_and_grouping_matters():
    network = recursive.Recursive(3)
    w, layout = random_weights(network), expressions.lay_out(expressions.parse("MAX(MIN(1, 2), 5)"))

    def join(left, right):
        return np.tanh(np.append(left, right) @ w["W"] + w["b"])

    word = dict(zip(expressions.WORDS, w["words"], strict=True))
    root = join(join(word["MAX"], join(join(word["MIN"], word["1"]), word["2"])), word["5"])
    children = np.array([layout.children])
    assert network.apply(w, children)[0, -1] == pytest.approx(root @ w["V"] + w["c"])
    assert_gradients_agree(lambda w, x: (network.apply(w, x) ** 2).sum(), w, children)
    assert (layout.values[-1], expressions.lay_out(expressions.parse("MIN(1, MAX(2, 5))")).values[-1]) == (5, 1)


def test_the_recursive_network_wins_on_deeper_trees_than_it_trained_on():
    end = finish(recursive.contest(recursive.EPOCHS, 0))[-1]
    tree, chain, commonest = end.accuracies[:, recursive.DEEPEST_TRAINED :]
    assert (tree > np.maximum(chain, commonest) + 0.2).all()
    assert end.accuracies[:2, 0].min() > 0.95  # both have learnt the operations themselves


# Feature learning


def test_the_physicists_features_help_greatly_when_events_are_few():
    X, y = finish(feature_learning.gather(400, True, 0))
    assert y.mean() == 0.5
    assert len(np.unique(X, axis=0)) == 400
    assert (abs(X[:, feature_learning.COLUMNS.index("m4l")] - 125) < 15).all()
    few, more = finish(feature_learning.compare(1000, True, 0))
    low, high, _ = more.auc
    assert (low + 0.2 < high).all()
    assert high.max() < 0.95  # the window leaves a task that is not trivial
    assert more.auc.mean() > few.auc.mean()
    assert np.trapezoid(more.rejection, feature_learning.EFFICIENCIES) == pytest.approx(more.auc, abs=0.005)
