"""Each selector against something independent: R, scikit-learn, SciPy, or a formula."""

import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import feature_selection, metrics
from sklearn.base import clone
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LassoCV, LinearRegression, LogisticRegression, MultiTaskLassoCV, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from ml import DataError
from ml.data import load
from ml.evaluation import make_folds
from ml.models import models_for, sound_pipeline, task_of
from ml.progress import finish
from ml.selection import (
    METHODS,
    FilterSelector,
    ForestSelector,
    ImportanceSelector,
    LassoSelector,
    Recipe,
    RegularisedTreeSelector,
    SearchSelector,
    criteria,
)
from ml.selection.base import leaders, standardised
from ml.selection.importance import exact_importance, sampled_importance, weight
from ml.selection.judging import fit_model, target_table
from ml.selection.lasso import lasso_weights
from ml.selection.methods import SEARCHES
from ml.selection.shortcuts import shortcut
from ml.selection.subsets import Subset, SubsetScores

TRUTH = [0, 1, 4, 5]  # of the planted columns: the two relevant ones, and the pair


def arrays(key, **values):
    data = load(key, values)
    return StandardScaler().fit_transform(data.X.to_numpy(float)), data.y


def inner_folds(y, k=3):
    return [(split.train, split.test) for split in make_folds(target_table(y), k=k).splits]


# Filters


def test_f_and_correlation_equal_scikit_learn_and_numpy():
    for key, theirs in [("wine", feature_selection.f_classif), ("diabetes", feature_selection.f_regression)]:
        X, y = arrays(key)
        assert_allclose(criteria.f_statistic(X, y), theirs(X, y)[0])
    for key in ("breast-cancer", "diabetes"):
        X, y = arrays(key)
        assert_allclose(criteria.correlation(X, y), abs(np.corrcoef(X.T, y)[-1, :-1]))


def test_single_feature_auc_equals_proc_on_columns_with_ties(reference):
    cars = reference("mtcars")
    expected = cars.r["logistic"]
    y = (cars.frame[expected["y"]] == cars.frame[expected["y"]].max()).to_numpy(int)
    columns = [name for name in expected["roc"] if name in cars.frame]
    theirs = np.array([expected["roc"][name]["auc"] for name in columns])
    assert columns
    assert_allclose(criteria.auc(cars.frame[columns].to_numpy(float), y), np.maximum(theirs, 1 - theirs))


def test_auc_takes_the_best_class_or_the_halves_of_a_number():
    X, y = arrays("wine")
    each = np.array([[metrics.roc_auc_score(y == label, x) for x in X.T] for label in range(3)])
    assert_allclose(criteria.auc(X, y), np.maximum(each, 1 - each).max(axis=0))
    X, y = arrays("planted-number")
    assert criteria.auc(X, y)[0] == pytest.approx(metrics.roc_auc_score(y > np.median(y), X[:, 0]))


@pytest.mark.parametrize("key", ["planted", "planted-number"])
def test_information_and_chi_squared_equal_those_of_the_table_of_quantiles(key):
    X, y = arrays(key)
    labels = y if key == "planted" else pd.qcut(y, 8).codes
    bins = [pd.qcut(x, 8).codes for x in X.T]
    assert_allclose(criteria.mutual_information(X, y), [metrics.mutual_info_score(x, labels) / np.log(2) for x in bins])
    theirs = [stats.chi2_contingency(pd.crosstab(x, labels), correction=False).statistic for x in bins]
    assert_allclose(criteria.chi_squared(X, y), theirs)


def test_the_lectures_threshold_keeps_five():
    scores = np.array([0.63, 0.57, 0.75, 0.78, 0.76, 0.10, 0.94, 0.22, 0.01, 0.33, 0.73, 0.09, 0.24, 0.81])
    assert list(leaders(scores, None, 0.75) + 1) == [7, 14, 4, 5, 3]
    assert list(leaders(scores, None, 0.99) + 1) == [7]


def test_filters_rank_20_000_columns_in_little_memory():
    X, y = np.random.default_rng(0).normal(size=(100, 20_000)), np.arange(100) % 2
    X[:, 12_345] += 3 * y
    tracemalloc.start()
    kept = [FilterSelector(criterion, 1).fit(X, y).kept_[0] for criterion in criteria.CRITERIA]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kept == [12_345] * 5
    assert peak < 300e6


# Wrappers


@pytest.mark.parametrize(
    ("key", "model"), [("diabetes", "linear"), ("breast-cancer", "logistic"), ("wine", "lda"), ("wine", "qda")]
)
def test_a_shortcut_predicts_as_scikit_learn_does(key, model):
    X, y = arrays(key)
    X[:, 3] = X[:, 2]
    data, rows = target_table(y), np.arange(len(y)) % 3 > 0
    predict = shortcut(model, sound_pipeline(data, model)[-1], X[rows], y[rows], len(data.classes))
    for columns in ([4], [0, 2, 3], list(range(10))):
        theirs = fit_model(data, model, X[rows][:, columns], y[rows], 0).predict(X[~rows][:, columns])
        assert_allclose(predict(columns, X[~rows]), theirs, atol=1e-5)


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize(
    ("key", "model", "theirs", "scoring"),
    [
        ("planted-number", "linear", LinearRegression(), "neg_mean_squared_error"),
        ("planted", "logistic", LogisticRegression(tol=1e-8), "roc_auc"),
    ],
)
def test_greedy_searches_choose_as_scikit_learn_does(key, model, theirs, scoring, direction):
    X, y = arrays(key, size=300)
    sequential = feature_selection.SequentialFeatureSelector(
        theirs, n_features_to_select=4, direction=direction, scoring=scoring, cv=inner_folds(y)
    )
    ours = SearchSelector(direction, model, 4, task=task_of(target_table(y)))
    assert_array_equal(ours.fit(X, y).get_support(), sequential.fit(X, y).get_support())


def test_recursive_elimination_chooses_as_scikit_learn_does():
    for key, model in [("diabetes", "linear"), ("wine", "logistic"), ("wine", "tree")]:
        X, y = arrays(key)
        theirs = feature_selection.RFE(sound_pipeline(target_table(y), model)[-1], n_features_to_select=4).fit(X, y)
        ours = SearchSelector("elimination", model, 4, task=task_of(target_table(y))).fit(X, y)
        assert_array_equal(ours.get_support(), theirs.get_support())


def test_a_model_without_weights_eliminates_by_shuffling():
    assert {4, 5} <= set(SearchSelector("elimination", "qda", 6).fit(*arrays("planted")).kept_)


def test_any_model_can_be_wrapped():
    for key in ("planted", "planted-number"):
        X, y = arrays(key, size=80, noise=0.0)
        X[:, 0] = y + 0.05 * X[:, 0]
        for model in models_for(task := task_of(target_table(y))):
            assert SearchSelector("forward", model, 1, folds=2, task=task).fit(X[:, [6, 0]], y).kept_ == [1], model


def test_exhaustive_search_scores_every_subset_once_and_finds_the_best():
    X, y = arrays("planted", size=120)
    X = X[:, [0, 4, 5, 6]]
    ours, qda = (
        SearchSelector("exhaustive", "qda", None).fit(X, y),
        QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.01),
    )
    subsets = [list(subset) for size in range(1, 5) for subset in combinations(range(4), size)]
    theirs = [cross_val_score(qda, X[:, subset], y, cv=inner_folds(y), scoring="roc_auc").mean() for subset in subsets]
    assert len(ours.tried_) == 2**4 - 1
    assert_allclose(ours.tried_, theirs)
    assert list(ours.kept_) == subsets[np.argmax(theirs)]


@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from([None, 1, 3, 6]))
def test_no_search_beats_the_exhaustive_one_or_costs_more_than_it_said(seed, k):
    X, y = arrays("planted", size=100, seed=seed)
    found = {search: SearchSelector(search, "qda", k, moves=50).fit(X[:, 1:7], y) for search in SEARCHES}
    for selector in found.values():
        assert selector.best_.score <= found["exhaustive"].best_.score
        assert 1 <= len(selector.kept_) <= (k or 6)
        assert len(selector.tried_) <= selector.subsets_needed(6)


def test_a_subset_is_fitted_only_once(monkeypatch):
    F, fitted = SubsetScores(*arrays("iris"), "lda"), []
    monkeypatch.setattr(F, "_score", lambda columns: fitted.append(columns) or 0.5)
    finish(exact_importance(F, 4))
    assert len(fitted) == 15


def test_filters_miss_the_planted_pair_greedy_search_can_and_exhaustive_search_does_not():
    def finds_pair(selector, seed):
        return {4, 5} <= set(selector.fit(*arrays("planted", seed=seed)).kept_)

    seeds = range(6)
    assert not any(finds_pair(FilterSelector(criterion, 4), seed) for criterion in criteria.CRITERIA for seed in seeds)
    assert all(finds_pair(SearchSelector("exhaustive", "qda", 4), seed) for seed in seeds)
    assert all(finds_pair(SearchSelector("climbing", "qda", 4), seed) for seed in seeds)
    assert not all(finds_pair(SearchSelector("forward", "qda", 4), seed) for seed in seeds)


def test_a_hopeless_search_is_refused_before_it_starts():
    with pytest.raises(DataError, match=r"53,009,101 subsets.*random hill-climbing"):
        SearchSelector("exhaustive", k=10).fit(*arrays("breast-cancer"))


def test_a_subset_that_cannot_be_fitted_scores_chance():
    X, y = arrays("planted", size=60)
    F = SubsetScores(np.column_stack([X[:, 0], 0 * y]), y, "qda")
    assert (F(Subset({1})), F.unfitted) == (0.5, 1)


def test_importance_is_the_lectures_sum():
    F = {Subset(): 0.5, Subset({0}): 0.8, Subset({1}): 0.6, Subset({0, 1}): 0.9}.__getitem__
    assert_allclose(finish(exact_importance(F, 2)), [0.6, 0.2])
    assert weight(F, Subset({0, 1}), 0) == pytest.approx(1 / 3)

    ours = ImportanceSelector("qda", 2, None).fit(*arrays("iris"))
    known = ours.known_
    literal = [sum(known[S] * (1 - known[S - {i}] / known[S]) for S in known if i in S) for i in range(4)]
    assert_allclose(ours.importances_[0], literal)


def test_the_random_version_converges_to_the_exact_one():
    F = SubsetScores(*arrays("planted"), "qda")
    exact = finish(exact_importance(F, 9))
    estimates = finish(sampled_importance(F, 9, 4000, np.random.default_rng(0)))
    errors = abs(estimates - exact).max(axis=1)
    assert errors[-1] < errors[39] / 3
    assert errors[-1] < 0.05 * exact.max()
    assert exact[TRUTH].min() > 10 * exact[6:].max()


# Embedded methods


def test_the_lasso_equals_glmnet(reference):
    table = reference("mtcars")
    expected = table.r["linear"]
    X, y = table.frame[expected["x"]].to_numpy(float), table.frame[expected["y"]].to_numpy(float)
    assert LassoSelector(task="regression").fit(X, y).penalties_[0] == pytest.approx(expected["lambda_max"])
    penalties = np.array([fit["lambda"] for fit in expected["lasso"]])
    ours = lasso_weights(standardised(X), y[:, None], penalties, 1e-13)[..., 0] / X.std(axis=0)
    theirs = np.array([fit["coefficients"][1:] for fit in expected["lasso"]])
    assert_allclose(ours, theirs, rtol=1e-6, atol=1e-6)
    assert_array_equal(ours == 0, theirs == 0)


def test_the_diabetes_features_enter_in_the_known_order_and_ridge_keeps_them_all():
    X, y = arrays("diabetes")
    lasso = LassoSelector(task="regression").fit(X, y)
    assert [load("diabetes").features[column] for column in lasso.entry_order()[:4]] == ["bmi", "s5", "bp", "s3"]
    assert_allclose(lasso.ridge_weights_[9], Ridge(len(y) * lasso.ridge_penalties_[9]).fit(X, y).coef_)
    assert lasso.ridge_weights_.all()


@pytest.mark.parametrize("key", ["diabetes", "wine"])
def test_the_cross_validated_penalty_equals_scikit_learns(key):
    X, y = arrays(key)
    least, simpler = (LassoSelector(rule, task=task_of(target_table(y))).fit(X, y) for rule in ("least", "one-se"))
    kind, Y = (LassoCV, y) if key == "diabetes" else (MultiTaskLassoCV, np.eye(3)[y])
    theirs = kind(alphas=least.penalties_, cv=inner_folds(y, 5), tol=1e-10).fit(X, Y)
    assert least.penalties_[least.chosen_] == pytest.approx(theirs.alpha_)
    assert_array_equal(least.get_support(), np.atleast_2d(theirs.coef_).any(axis=0))
    means, errors = theirs.mse_path_.mean(axis=1), stats.sem(theirs.mse_path_, axis=1)
    assert simpler.penalties_[simpler.chosen_] == theirs.alphas_[means <= means.min() + errors[means.argmin()]].max()


def test_forest_importances_equal_scikit_learns():
    X, y = arrays("wine")
    theirs = RandomForestClassifier(20, random_state=0).fit(X, y).feature_importances_
    assert_allclose(ForestSelector(trees=20).fit(X, y).scores_, theirs)


@pytest.mark.parametrize(
    ("key", "kind"), [("planted", DecisionTreeClassifier), ("planted-number", DecisionTreeRegressor)]
)
def test_with_no_penalty_the_regularised_tree_is_the_ordinary_one(key, kind):
    X, y = arrays(key)
    ours = RegularisedTreeSelector(1.0, 3, 20, task_of(target_table(y))).fit(X, y)
    tree = kind(max_depth=3, min_samples_leaf=20, random_state=0).fit(X, y).tree_
    total = tree.impurity * tree.n_node_samples
    gains = (total - total[tree.children_left] - total[tree.children_right]) / tree.n_node_samples
    theirs = [(tree.n_node_samples[n], tree.feature[n], gains[n]) for n in np.flatnonzero(tree.feature >= 0)]
    assert_allclose(sorted((vote.rows, vote.winner, vote.gains[vote.winner]) for vote in ours.votes_), sorted(theirs))


def test_only_a_feature_not_yet_used_has_its_gain_discounted():
    used = np.zeros(9, bool)
    for vote in RegularisedTreeSelector(0.6).fit(*arrays("planted")).votes_:
        assert_allclose(vote.counted, vote.gains * np.where(used, 1, 0.6))
        assert vote.counted[vote.winner] == pytest.approx(vote.counted.max())
        used[vote.winner] = True


# All of them


@pytest.mark.parametrize(
    "selector",
    [
        FilterSelector("information", 2),
        ForestSelector(2, 3),
        SearchSelector(k=1),
        ImportanceSelector(k=1, draws=2),
        LassoSelector(folds=2),
        RegularisedTreeSelector(),
    ],
    ids=lambda selector: type(selector).__name__,
)
def test_a_selector_passes_scikit_learns_checks(selector):
    check_estimator(selector, on_skip=None)


@settings(max_examples=30)
@given(
    st.sampled_from(sorted(METHODS.keys() - {"forest"})),
    st.sampled_from(["planted", "planted-number"]),
    st.integers(0, 99),
)
def test_a_choice_depends_on_neither_units_nor_a_constant_column(method, key, seed):
    data = load(key, {"size": 200, "seed": seed})
    X, selector = data.X.to_numpy()[:, [0, 2, 1, 6]], Recipe(method, 2, moves=20, draws=5).selector(data)
    units = 10.0 ** np.random.default_rng(seed).integers(-9, 9, 4)
    kept = clone(selector).fit(X, data.y).kept_
    assert_array_equal(clone(selector).fit((X + 3) * units, data.y).kept_, kept)
    if method not in (*SEARCHES, "importance"):
        assert_array_equal(selector.fit(np.column_stack([X, np.full(200, 0.1)]), data.y).kept_, kept)


def test_a_recipe_survives_a_link():
    for recipe in [Recipe("lasso"), Recipe("auc", threshold=0.75), Recipe("climbing", 0, model="qda", moves=50)]:
        assert Recipe.parse(recipe.spell()) == recipe
    for text in ("", "magic", "f,k:-1", "f,k", "f,method:f", "forward,model:os", "f,threshold:nan"):
        with pytest.raises((ValueError, KeyError)):
            Recipe.parse(text)
