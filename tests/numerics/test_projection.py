import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ml import DataError
from ml.clustering.contrasts import lassoed
from ml.clustering.on_components import cluster_components
from ml.data import Dataset, load
from ml.data.export import with_identifiers
from ml.evaluation import make_folds
from ml.progress import finish
from ml.projection import embeddings, lasso
from ml.projection.keeping import keep_k
from ml.projection.reconstruction import reconstruct
from ml.projection.table import table_components
from ml.projection.turning import turn_axis


def numbers(X):
    return Dataset.of(pd.DataFrame(X), roles={})


def test_a_tables_components_equal_prcomp(each_reference):
    found, r = table_components(numbers(each_reference.X)), each_reference.r["pca"]
    for ours, theirs in [
        (found.variances, "variances"),
        (found.loadings, "loadings"),
        (found.scores[:12], "scores"),
        (found.correlations, "variable_correlations"),
    ]:
        assert_allclose(ours, r[theirs], atol=1e-7)
    assert_allclose(found.contributions.sum(axis=0), 1)


@pytest.mark.parametrize(
    ("name", "rescaling", "shares"),
    [("iris", "z", [0.730, 0.229]), ("students", "z", [0.579, 0.326]), ("students", "none", [0.611, 0.314])],
)
def test_the_lectures_shares_of_variance(name, rescaling, shares):
    assert_allclose(table_components(load(name), rescaling).shares[:2], shares, atol=6e-4)


def test_ward_on_two_components_finds_three_kinds_of_student():
    data = load("students")
    found = table_components(data)
    assert_allclose(found.variances[:2], [2.893, 1.629], atol=1e-3)
    labels, names = finish(cluster_components(data, "z", found, 2)).labels(3), np.array(data.row_names())
    assert {" ".join(sorted(names[labels == k])) for k in (1, 2, 3)} == {
        "Dante Yeison",
        "Elizabeth Rosa Sasha Silvia",
        "Arturo Denis Edgar Erik",
    }


@given(st.integers(0, 9999))
def test_the_widest_axis_is_the_first_component_and_loses_least(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 2)) @ rng.normal(size=(2, 2))
    found, model = turn_axis(numbers(X), "none"), PCA().fit(X)
    assert abs(found.direction(found.best) @ model.components_[0]) == pytest.approx(1)
    assert found.variances[found.best] == pytest.approx(model.explained_variance_[0])
    assert ((found.points - found.feet(7)) ** 2).sum() / 39 + found.variances[7] == pytest.approx(found.total)


def test_digits_are_rebuilt_as_scikit_learn_rebuilds_them():
    data = load("digits")
    found, model = (
        reconstruct(data, "none", table_components(data, "none")),
        PCA(10, svd_solver="full").fit(data.X.to_numpy()),
    )
    assert_allclose(
        found.rebuilt[found.counts == 10][0], model.inverse_transform(model.transform(found.original)), atol=1e-8
    )
    assert_allclose(found.rebuilt[-1], found.original, atol=1e-8)


def test_columns_and_components_are_both_chosen_inside_the_folds():
    data = load("wine")
    found, folds = finish(keep_k(data, "knn")), [(split.train, split.test) for split in make_folds(data).splits]
    for way, step in {"columns": SelectKBest(k=3), "components": PCA(3)}.items():
        expected = cross_val_score(
            make_pipeline(StandardScaler(), step, KNeighborsClassifier()), data.X, data.y, cv=folds
        )
        assert_allclose(found.scores[way][:, found.counts.index(3)], expected)


def test_constant_columns_and_too_few_rows_are_explained():
    X = np.random.default_rng(0).normal(size=(9, 3)) * [1, 1, 0]
    assert "constant or empty: “2”" in table_components(numbers(X)).notes[0]
    with pytest.raises(DataError, match="at least three rows"):
        table_components(numbers(X[:2]))
    with pytest.raises(DataError, match="at least 5 rows"):
        embeddings.space_of(numbers(X[:3]), "z", 100)


def test_neighbours_kept_is_the_share_of_the_ten_nearest():
    X = np.random.default_rng(0).normal(size=(120, 6))
    found = embeddings.pca_embedding(embeddings.space_of(numbers(X), "none", 500), 2)
    before, after = (NearestNeighbors(n_neighbors=10).fit(places).kneighbors()[1] for places in (X, found.places))
    assert found.neighbours_kept == pytest.approx(
        np.mean([len({*a} & {*b}) / 10 for a, b in zip(before, after, strict=True)])
    )


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_an_embedding_keeps_more_neighbours_than_pca_and_a_seed_gives_one_picture(method):
    def embed(space, seed):
        if method == "tsne":
            return embeddings.tsne_embedding(space, 2, 30, seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ImportWarning)  # that its optional TensorFlow part is missing
            return embeddings.umap_embedding(space, embeddings.neighbour_graph(space, 15), 2, 0.1, seed)

    space = embeddings.space_of(load("digits").take(np.tile(np.arange(200), 2)), "none", 500)
    first, again, other = (embed(space, seed) for seed in (1, 1, 2))
    assert_array_equal(first.places, again.places)
    assert_array_equal(first.places[:200], first.places[200:])
    assert (first.places != other.places).any()
    assert first.neighbours_kept > embeddings.pca_embedding(space, 2).neighbours_kept + 0.2
    few = embed(embeddings.space_of(load("students"), "z", 500), 0)
    assert np.isfinite(few.places).all()
    assert method == "umap" or "lowered to 3" in few.notes[0]


def test_coordinates_download_in_the_files_order_with_left_out_rows_marked():
    data = load("mtcars")
    space = embeddings.space_of(data, "z", 20)
    found = {"pca": embeddings.pca_embedding(space, 2)}
    table = with_identifiers(data, embeddings.coordinates(data, space, found, np.array([], int)))
    assert list(table["model"]) == data.row_names()
    assert list(np.flatnonzero(~table["left out"])) == list(space.rows)
    assert_allclose(table["PCA 1"].dropna(), found["pca"].places[:, 0])


def test_a_lasso_says_what_sets_its_rows_apart():
    apart = lassoed(load("iris"), np.arange(150), np.arange(50))
    [column] = apart.marking(1, 1)
    assert (apart.columns[column], apart.means[1, column]) == ("petal length (cm)", pytest.approx(1.462))


@given(st.sets(st.integers(0, 299)))
def test_a_lasso_survives_a_link_and_fits_only_its_own_table(chosen):
    text = lasso.as_text(list(chosen), np.arange(300), "one")
    assert set(lasso.from_text(text, np.arange(300), "one")) == chosen
    with pytest.raises(ValueError, match="other rows"):
        lasso.from_text(text, np.arange(300), "another")
