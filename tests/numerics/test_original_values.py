"""Results come from the table's own values and order, not from a subset, a rescaling or a display copy of them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chi2_contingency, zscore
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest

from ml import DataError, higgs
from ml.boundaries import set_scene
from ml.clustering.table import heat_map
from ml.data import Dataset, Role, load
from ml.evaluation.design import Plan, make_design
from ml.exploration.separation import compute_cramers_v_squared
from ml.networks import perceptron
from ml.progress import finish
from ml.projection import embeddings
from ml.selection import Recipe
from ml.selection.kept_features import compute_kept_features
from ml.sequences import series


def test_a_window_in_which_the_signal_is_the_majority_keeps_it_as_the_signal():
    mass = np.concatenate([np.linspace(120, 130, 40), np.linspace(80, 300, 160)])
    frame = pd.DataFrame({"mass": mass, "process": ["H"] * 40 + ["ZZ"] * 160})
    events, window = higgs.events_of(Dataset.of(frame, roles={"process": Role.TARGET})), ("mass", 115, 135)
    background_count = frame["mass"][40:].between(115, 135).sum()
    assert list(higgs.expected_within(events, window)) == [background_count, 40]
    scene = higgs.draw_sample(events, window, ["mass"], ("mass",), 0).scene
    assert scene.classes[scene.positive] == "H"


def test_the_heat_map_keeps_the_columns_of_highest_variance_before_rescaling():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(20, 100)) * rng.uniform(1, 9, 100)).add_prefix("gene ")
    result = heat_map(Dataset.of(frame, roles={}), "z", np.arange(20), np.ones(20, int))
    assert set(result.columns) == set(frame.var().nlargest(40).index)


def test_the_pca_coordinates_are_the_scores_even_with_a_repeated_row():
    data = load("iris")
    space = embeddings.space_of(data, "z", 5000)
    table = embeddings.coordinates(data, space, {"pca": embeddings.pca_embedding(space, 2)}, np.array([]))
    assert_allclose(table, PCA(2).fit_transform(zscore(data.X.to_numpy(), ddof=1)), atol=1e-9)


@pytest.mark.parametrize("columns", [["hours"], ["colour", "size"]])
def test_the_perceptron_trains_on_the_columns_without_their_jitter(columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"hours": rng.uniform(0, 9, 60), "colour": rng.choice(["red", "blue"], 60)})
    frame = frame.assign(size=rng.choice(["S", "L"], 60), label=rng.choice(["yes", "no"], 60))
    scene = set_scene(Dataset.of(frame[[*columns, "label"]], roles={"label": Role.TARGET}))
    problem = perceptron.from_scene(scene)
    expected = zscore(scene.X[scene.train, scene.axes])
    assert_allclose(problem.x, np.pad(expected, [(0, 0), (0, 2 - len(columns))]))
    assert len(np.unique(problem.points[:, 1])) == scene.training
    assert (perceptron.learn(problem, 0.2, 2, 0).updates[-1].unit[1] == 0) == (len(columns) == 1)


def build_newest_first_table(dates):
    return Dataset.of(pd.DataFrame({"date": dates, "close": np.arange(len(dates)) + 0.5})[::-1], roles={})


@pytest.mark.parametrize("time", ["date", ""])
@pytest.mark.parametrize("holidays", [[], [4, 5, 30]])
def test_weekday_data_is_a_series_that_runs_forwards(time, holidays):
    dates = pd.bdate_range("2023-01-02", periods=60).delete(holidays)
    result = series.series_of(build_newest_first_table(dates), "close", time)
    assert_array_equal(result.values, np.arange(len(dates)) + 0.5)
    assert list(result.times) == sorted(result.times)


def test_a_long_gap_is_refused_and_the_remedy_keeps_the_time_order():
    data = build_newest_first_table(pd.bdate_range("2023-01-02", periods=80).delete(range(20, 40)))
    with pytest.raises(DataError, match=r"1 gap, the first before row 40\..*Allow uneven steps"):
        series.series_of(data, "close", "date")
    assert_array_equal(series.series_of(data, "close", "date", True).values, np.arange(60) + 0.5)


def test_cramers_v_follows_bergsmas_formula_and_ignores_unique_labels():
    counts = np.array([[30, 5], [10, 25], [15, 15]])
    labels, codes = np.repeat(list(np.ndindex(3, 2)), counts.ravel(), axis=0).T
    expected = (chi2_contingency(counts).statistic / 100 - 2 / 99) / (1 - 1 / 99)
    assert compute_cramers_v_squared(labels, codes) == pytest.approx(expected)
    assert compute_cramers_v_squared(np.arange(100), codes) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("plan", [Plan(keep_best=12), Plan(selection=Recipe("f", 12), locked=True)])
def test_the_kept_features_are_chosen_outside_the_locked_test_set(plan):
    design = make_design(load("breast-cancer"), plan)
    training = design.data.take(design.lock().train)
    expected = SelectKBest(k=12).fit(training.X, training.y).get_feature_names_out()
    assert finish(compute_kept_features(design)) == list(expected)
