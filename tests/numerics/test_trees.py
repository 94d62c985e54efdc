import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeClassifier

from ml.boundaries import set_scene
from ml.data import load
from ml.progress import finish
from ml.trees import Limits, grow, growth, leaf_rules, search_cuts, sweep

MOONS = set_scene(load("moons", {"noise": 0.3}))


def test_each_cut_adds_one_leaf_and_each_leaf_is_one_region():
    steps, model = growth(MOONS, Limits(3)).steps, grow(MOONS, Limits(3)).model
    assert [step.leaves for step in steps] == list(range(1, model.get_n_leaves() + 1))
    assert steps[-1].test_error == pytest.approx(1 - model.score(MOONS.X[MOONS.test], MOONS.y[MOONS.test]))
    regions = MOONS.leaf_map(model, 200)
    assert_array_equal(regions.ravel(), model.apply(MOONS.plane.mesh(200)))
    assert len(np.unique(regions)) == model.get_n_leaves()


@pytest.mark.parametrize(("name", "criterion"), [("moons", "gini"), ("moons", "entropy"), ("diabetes", "gini")])
@pytest.mark.parametrize("split", [1, 3])
def test_the_least_impurity_along_the_cuts_is_the_trees_own(name, criterion, split):
    data = load(name)
    found = search_cuts(set_scene(data.with_features(data.features[-2:])), Limits(3, 5, 0, criterion), split)
    assert min(scan.after.min() for scan in found.scans) == pytest.approx(found.chosen_after)
    assert found.chosen_after < found.before


@given(st.sampled_from([0.001, 0.005, 0.01, 0.03, 0.1]), st.integers(0, 99))
def test_pruning_equals_scikit_learns_cost_complexity_pruning(price, seed):
    tree = grow(MOONS, Limits(pruning=price, seed=seed))
    theirs = DecisionTreeClassifier(ccp_alpha=price * tree.cost[0], random_state=seed)
    assert tree.leaves == theirs.fit(MOONS.X[MOONS.train], MOONS.y[MOONS.train]).get_n_leaves()


@pytest.mark.parametrize("key", ["depth", "leaf", "pruning"])
def test_the_largest_tree_memorises_and_the_gap_grows(key):
    smallest, *middle, largest = finish(sweep(MOONS, Limits(), key)).outcomes
    assert largest.train_error == 0
    assert largest.test_error - largest.train_error > smallest.test_error - smallest.train_error
    assert min(each.test_error for each in middle) < largest.test_error


@pytest.mark.parametrize("name", ["moons", "penguins", "diabetes"])
def test_the_leaf_rules_reproduce_the_tree_exactly(name):
    scene, limits = set_scene(load(name)), Limits(5)
    leaves, _ = leaf_rules(scene, limits)
    meets = np.array([leaf.rule.holds(scene.X[scene.train]) for leaf in leaves])
    assert set(meets.sum(axis=0)) == {1}
    assert_allclose(
        [leaf.prediction for leaf in leaves] @ meets, grow(scene, limits).model.predict(scene.X[scene.train])
    )
