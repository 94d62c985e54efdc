import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from driving.tables import clinic
from ml import DataError
from ml.clustering import kmeans, quality
from ml.clustering.contrasts import contrasts
from ml.clustering.k_means import lloyd, plus_plus, settled
from ml.clustering.nearness import all_pairs, pair, rescaled, unit_ball
from ml.clustering.partitions import partition_table, starts_setting
from ml.clustering.rivals import CORE, REACH, centre_rivals, hard_shape, rivals
from ml.clustering.stability import stability
from ml.clustering.walk import cells, local_optima
from ml.data import Dataset, Meaning, arrange, load, rescale
from ml.plane import Plane
from ml.progress import finish

seeds = st.integers(0, 9999)


def test_the_best_of_a_hundred_starts_is_rs_optimum_or_close(each_reference):
    for space, results in each_reference.r["spaces"].items():
        X = rescale(each_reference.X, {"raw": "none", "z": "z"}[space], [])
        for r in results["kmeans"]:
            found = kmeans(X, r["k"])
            assert r["total_within_ss"] * (1 - 1e-7) <= found.inertia <= 1.04 * r["total_within_ss"]
            if r["k"] == 2:
                assert_array_equal(found.labels, r["labels"])
                assert quality.silhouettes(X, [found.labels]) == pytest.approx([r["silhouette"]])


def test_raw_iris_has_the_syllabus_inertia_and_agreement():
    data = load("iris")
    found = kmeans(data.X, 3)
    assert [found.inertia, adjusted_rand_score(data.y, found.labels)] == pytest.approx([78.851, 0.730], abs=1e-3)


@given(seeds, st.integers(2, 6))
def test_inertia_never_rises_and_the_quick_version_ends_where_lloyd_and_scikit_learn_do(seed, k):
    X = np.random.default_rng(seed).normal(size=(80, 3))
    X -= X.mean(axis=0)
    history = list(lloyd(X, X[:k]))
    assert (np.diff([step.inertia for step in history]) <= 1e-9).all()
    assert_array_equal(settled(X, X[:k]).labels, history[-1].labels)
    assert_allclose(KMeans(k, init=X[:k], n_init=1, tol=0).fit(X).cluster_centers_, history[-1].centres, atol=1e-9)


def test_k_means_plus_plus_draws_in_proportion_to_the_squared_distance():
    X, rng = np.array([[0.0], [1], [3]]), np.random.default_rng(0)
    draws = np.array([plus_plus(X, 2, rng) for _ in range(6000)])
    assert (draws[draws[:, 0] == 0, 1] == 2).mean() == pytest.approx(9 / 10, abs=0.02)


@given(seeds)
def test_cells_tile_the_plane_and_each_corner_is_nearest_to_its_own_centre(seed):
    centres, area = np.random.default_rng(seed).uniform(size=(5, 2)), 0
    for own, corners in enumerate(cells(centres, Plane("", "", (0, 1), (0, 1)))):
        distances, (x, y) = cdist(corners, centres), corners.T
        assert_allclose(distances[:, own], distances.min(axis=1), atol=1e-9)
        area += abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert area == pytest.approx(1)


def test_single_runs_end_in_local_optima():
    found = local_optima(load("iris"), "z", 3, "random")
    assert found.distinct > 1
    assert found.inertias[-1] > 1.3 * found.inertias[0]


def test_the_sweep_finds_three_blobs_with_scikit_learns_silhouettes():
    data = load("blobs")
    assert starts_setting(data).default == 100
    found = finish(partition_table(data, "none", range(1, 7), 10))
    assert found.best_k == 3
    assert found.by_k[1].inertia == pytest.approx(found.total)
    assert found.silhouettes == pytest.approx({k: silhouette_score(data.X, found.by_k[k].labels) for k in range(2, 7)})


def test_profiles_are_in_original_units_and_the_labels_play_no_part():
    frame = clinic()
    labels = finish(partition_table(Dataset.of(frame), "z", range(3, 4), 10)).by_k[3].labels
    relabelled = Dataset.of(frame.assign(diagnosis=frame["diagnosis"].to_numpy()[::-1]))
    assert_array_equal(finish(partition_table(relabelled, "z", range(3, 4), 10)).by_k[3].labels, labels)
    means = contrasts(Dataset.of(frame), labels - 1).means
    assert_allclose(means[:, :3], frame[["age", "marker", "dose"]].groupby(labels).mean())


def test_k_is_bounded_by_the_distinct_rows():
    data = Dataset.of(pd.DataFrame({"a": [1.5, 2.5] * 5, "b": [0.5, 7.5] * 5}), roles={})
    found = finish(partition_table(data, "z", range(4, 5), 5))
    assert list(found.by_k) == [2]
    assert "Only 2 rows differ" in found.notes[0]
    with pytest.raises(DataError, match="2 distinct rows cannot make 3"):
        kmeans(data.X, 3)


@pytest.mark.parametrize(
    ("shape", "winner"),
    [("moons", "DBSCAN"), ("rings", "DBSCAN"), ("unequal", "Gaussian mixture"), ("stretched", "Gaussian mixture")],
)
def test_k_means_fails_where_a_rival_succeeds(shape, winner):
    data = hard_shape(shape)
    agreements = rivals(data, centre_rivals(data, "none", 2), REACH.default, CORE.default).agreements
    assert agreements["k-means"] < 0.75
    assert agreements[winner] > 0.95


def test_real_clusters_are_stable_and_those_of_one_cloud_are_no_clearer_than_none():
    real = finish(stability(load("blobs"), "z", 3, "gaussian", 10))
    assert (real.stable, real.p_value) == (3, 0.05)
    cloud = Dataset.of(pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4))), roles={})
    imagined = finish(stability(cloud, "z", 3, "gaussian", 10))
    assert imagined.stable == 0
    assert imagined.p_value > 0.05


def test_the_biggest_unit_decides_the_wine_clusters():
    assert [rescaled(load("wine"), method, 3).agreement for method in ("none", "z")] == pytest.approx(
        [0.37, 0.90], abs=0.01
    )
    with pytest.raises(DataError, match="zeros or negatives in “vs” and “am”"):
        rescaled(arrange(load("mtcars"), Meaning("")), "log", 3)


def test_the_eight_distances_from_rosa_to_denis():
    found = pair(load("students"), "none", 0, 1)
    expected = {
        "euclidean": 3.979,
        "maximum": 2.9,
        "manhattan": 7.9,
        "canberra": 0.501,
        "binary": 0,
        "pearson": 0.0255,
        "correlation": 1.735,
        "spearman": 32.5,
    }
    assert found.distances == pytest.approx(expected, rel=2e-3)
    assert found.one_minus_rho == pytest.approx(1.667, abs=1e-3)
    assert all_pairs(load("students"), "none", "manhattan").distances[0, 1] == pytest.approx(7.9)


@pytest.mark.parametrize(("power", "metric"), [(1, "cityblock"), (2, "euclidean"), (np.inf, "chebyshev")])
def test_a_unit_ball_is_at_distance_one(power, metric):
    assert_allclose(cdist(unit_ball(power), [[0, 0]], metric), 1)
