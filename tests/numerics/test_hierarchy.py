import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy as scipy_hierarchy
from sklearn.metrics import adjusted_rand_score, silhouette_score

from ml import DataError
from ml.clustering import DISTANCES, LINKAGES, distances_between, hierarchy, linkages_for, pairwise, quality
from ml.clustering.comparison import compare_linkages
from ml.clustering.layout import crown, lineages
from ml.clustering.table import assignments, cluster_table, heat_map
from ml.data import Dataset, load, rescale
from ml.progress import finish

CLOSE = {"rtol": 1e-7, "atol": 1e-7}


def spaces(table):
    for space, results in table.r["spaces"].items():
        yield (rescale(table.X, "z", []) if space == "z" else table.X), results


def clustered(X, distance="euclidean", linkage="ward", rescaling="none"):
    data = X if isinstance(X, Dataset) else Dataset.of(pd.DataFrame(X), roles={})
    return finish(cluster_table(data, rescaling, distance, linkage))


@pytest.mark.parametrize("distance", DISTANCES)
def test_distances_equal_r(each_reference, distance):
    for X, results in spaces(each_reference):
        expected = results["distances"][distance]
        assert_allclose(pairwise(X[:12], distance), expected["head"], **CLOSE)
        assert_allclose(pairwise(X, distance).sum(), expected["sum"], **CLOSE)
        assert_allclose(distances_between(X, X, distance).sum() / 2, expected["sum"], **CLOSE)


@pytest.fixture(params=["as installed", "without fastcluster"])
def each_backend(request, monkeypatch):
    if request.param == "without fastcluster":
        monkeypatch.setattr("ml.clustering.hierarchical.fastcluster", None)


def test_without_fastcluster_ward_linkage_refuses_more_rows_than_scipy_can_hold(monkeypatch):
    monkeypatch.setattr("ml.clustering.hierarchical.fastcluster", None)
    with pytest.raises(DataError, match="at most 10,000 rows"):
        hierarchy(np.zeros((10_001, 2)), "euclidean", "ward")


@pytest.mark.usefixtures("each_backend")
def test_every_tree_equals_r(each_reference):
    compared = 0
    for X, results in spaces(each_reference):
        for distance, trees in results["trees"].items():
            for linkage, expected in (trees or {}).items():
                result = clustered(X, distance, linkage)
                ours = {
                    "heights": result.tree.heights,
                    "inversions": result.tree.inversions,
                    "cophenetic_correlation": result.cophenetic_correlation,
                    "k3": result.labels(3),
                    "k3_silhouette": result.silhouette(3),
                }
                for key, value in ours.items():
                    if expected[key] is not None:
                        assert_allclose(value, expected[key], **CLOSE, err_msg=f"{distance} {linkage} {key}")
                        compared += 1
    assert compared > 100


@pytest.mark.parametrize("name", ["students", "signed", "mtcars", "USArrests"])  # on iris it depends on ties
def test_dianas_divisive_coefficient_equals_r(reference, name):
    for X, results in spaces(reference(name)):
        tree = hierarchy(X, "euclidean", "diana")
        last_split = np.broadcast_to(tree.heights[:, None], tree.children.shape)[tree.children < len(X)]
        expected = results["trees"]["euclidean"]["diana"]["divisive_coefficient"]
        assert 1 - last_split.mean() / tree.heights[-1] == pytest.approx(expected)


def test_linkages_on_raw_iris_agree_with_the_species_as_the_syllabus_says():
    expected = {"single": 0.564, "complete": 0.642, "average": 0.759, "centroid": 0.759, "median": 0.569}
    expected |= {"ward": 0.731, "mcquitty": 0.746, "diana": 0.695}
    comparison = compare_linkages(load("iris"), "none", "euclidean", list(LINKAGES))
    assert {key: comparison.agreement(key, 3) for key in expected} == pytest.approx(expected, abs=6e-4)
    assert sorted(np.bincount(comparison.trees["diana"].cut(3))[1:]) == [37, 53, 60]
    assert {key for key, tree in comparison.trees.items() if tree.inversions} == {"centroid", "median"}


def test_a_bridge_misleads_single_linkage_and_not_ward():
    def agreement(obstacle):
        comparison = compare_linkages(load("iris"), "none", "euclidean", ["single", "ward"], obstacle)
        return comparison.agreement("single", 3), comparison.agreement("ward", 3)

    (single, ward), (bridged_single, bridged_ward) = agreement("nothing"), agreement("bridge")
    assert bridged_single < single - 0.4
    assert bridged_ward > ward - 0.1


def test_an_outlier_gets_a_cluster_to_itself_under_single_linkage():
    labels = compare_linkages(load("iris"), "z", "euclidean", ["single"], "outlier").trees["single"].cut(2)
    assert_array_equal(labels, [1] * 150 + [2])


@given(st.integers(0, 999), st.integers(2, 25), st.sampled_from(list(LINKAGES)), st.booleans())
def test_every_cut_has_k_clusters_that_nest_and_are_unbroken_in_the_picture(seed, n, linkage, with_ties):
    X = np.random.default_rng(seed).normal(size=(n, 3)).round(0 if with_ties else 9)
    tree = hierarchy(X, "euclidean", linkage)
    assert len(tree.heights) == n - 1
    assert sorted(tree.order) == list(range(n))
    steady = lineages(tree, n)
    for k in range(1, n + 1):
        labels = tree.cut(k)
        assert set(labels) == set(range(1, k + 1))
        assert np.count_nonzero(np.diff(labels[tree.order])) == k - 1
        assert len(set(zip(labels, tree.cut(max(k - 1, 1)), strict=True))) == k
        assert len(set(zip(labels, steady[k - 1], strict=True))) == len(set(steady[k - 1])) == k


def test_cophenetic_distances_of_some_rows_and_cuts_by_height_equal_scipys():
    X = np.random.default_rng(0).normal(size=(60, 4))
    tree, theirs = hierarchy(X, "euclidean", "average"), scipy_hierarchy.linkage(X, "average")
    rows = np.arange(3, 60, 7)
    square = np.zeros((60, 60))
    square[np.triu_indices(60, 1)] = scipy_hierarchy.cophenet(theirs)
    assert_allclose(tree.cophenetic(rows), square[np.ix_(rows, rows)][np.triu_indices(len(rows), 1)])
    for height in (0.5, 1.5, 2.5, 9):
        assert tree.clusters_at(height) == scipy_hierarchy.fcluster(theirs, height, "distance").max()
    assert [tree.clusters_at(tree.height_for(k)) for k in range(1, 61)] == list(range(1, 61))


@pytest.mark.parametrize(
    ("X", "linkage"), [([[0, 0], [1, 0], [0.5, 0.87]], "centroid"), ([[0], [1], [2], [3]], "single")]
)
def test_inverted_and_level_trees_still_cut_in_two(X, linkage):
    assert set(hierarchy(X, "euclidean", linkage).cut(2)) == {1, 2}


@pytest.mark.parametrize("linkage", LINKAGES)
def test_identical_rows_make_a_dendrogram_of_one_cluster(linkage):
    result = clustered(np.ones((1200, 3)), linkage=linkage)
    assert result.most_clusters == 1
    assert crown(result.tree).tip_sizes.sum() == 1200
    assert "identical" in " ".join(result.notes)


def test_k_is_bounded_by_the_distinct_rows():
    assert clustered(np.repeat([[0.1, 1], [5, 5.3], [9, 2]], 7, axis=0)).most_clusters == 3


def test_a_constant_row_is_named_when_the_correlation_distance_cannot_take_it():
    frame = pd.DataFrame({"who": ["Ann", "Bo", "Cy"], "a": [1, 2, 4.0], "b": [3, 2, 1.0], "c": [0, 2, 9.0]})
    with pytest.raises(DataError, match="“Bo”"):
        clustered(Dataset.of(frame), "correlation", "average")


@pytest.mark.parametrize("linkage", ["ward", "centroid", "median"])
def test_linkages_of_centres_refuse_other_distances(linkage):
    assert linkage not in linkages_for("manhattan")
    with pytest.raises(DataError, match="Euclidean"):
        hierarchy(np.eye(3), "manhattan", linkage)


@pytest.mark.parametrize(
    ("X", "cause"), [([[1, 2]], "two rows"), ([[1, 2], [np.nan, 1]], "Row 2"), ([["a"], ["b"]], "text")]
)
def test_bad_input_names_its_cause(X, cause):
    with pytest.raises(DataError, match=cause):
        hierarchy(X, "euclidean", "ward")


def test_the_silhouette_is_of_the_matrix_that_was_clustered():
    X = np.random.default_rng(1).normal(size=(30, 3)) * [1, 100, 1]
    X[4, 1] = np.nan
    result = clustered(X, rescaling="z")
    X[4, 1] = np.nanmedian(X[:, 1])
    assert result.silhouette(3) == pytest.approx(silhouette_score(X / X.std(axis=0), result.labels(3)))
    assert "1 missing number" in " ".join(result.notes)


def test_past_the_limit_a_stated_sample_is_clustered_and_the_rest_assigned():
    data = load("blobs", {"size": 3000, "noise": 0.0})
    result = clustered(data, "manhattan", "diana")
    assert len(result.tree) == 2000
    assert "2,000 of the 3,000" in " ".join(result.notes)
    table = assignments(data, result, 3)
    assert adjusted_rand_score(data.y, table["cluster"]) > 0.99
    assert table["in the tree"].sum() == 2000
    with pytest.raises(DataError, match="at most 2,000"):
        hierarchy(data.X, "euclidean", "diana")


def test_profiles_are_in_original_units_and_the_label_is_not_used():
    data = load("penguins")
    result = clustered(data, rescaling="z")
    labels = result.labels(3)
    profile = quality.profiles(data, labels)
    assert profile["(rows)"].sum() == 344
    assert profile.loc[2, "body_mass_g"] == pytest.approx(np.nanmean(data.frame["body_mass_g"][labels == 2]))
    assert quality.against_classes(data, labels).sum().to_dict() == {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}
    unlabelled = Dataset.of(data.frame.drop(columns="species"), roles={})
    assert_array_equal(clustered(unlabelled, rescaling="z").labels(3), labels)


def test_the_heat_map_holds_the_rows_in_the_trees_order():
    data = load("students")
    tree = clustered(data).tree
    heat = heat_map(data, "none", tree.order, crown(tree).tip_sizes)
    assert_array_equal(heat.values, data.frame[heat.columns].to_numpy()[tree.order])


def test_a_slow_tree_is_glimpsed_from_a_sample_and_then_built_from_every_row(monkeypatch):
    monkeypatch.setattr("ml.clustering.table._QUICK_WORK", 0)
    X = np.random.default_rng(0).normal(size=(2500, 3))
    work = cluster_table(Dataset.of(pd.DataFrame(X), roles={}), "none", "euclidean", "ward")
    glimpse = next(work).result
    assert "a random 1,000 of the 2,500 rows" in " ".join(glimpse.notes)
    assert len(glimpse.labels(3)) == 2500
    assert_allclose(finish(work).tree.heights, scipy_hierarchy.linkage(X, "ward")[:, 2])
