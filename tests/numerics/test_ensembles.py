from math import comb

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn import ensemble as theirs
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import estimator_checks_generator

from ml import DataError
from ml.boundaries import set_scene
from ml.data import Dataset, Role, load
from ml.ensembles import (
    adaboost,
    boost,
    forest_score,
    forest_study,
    majority_accuracy,
    method_history,
    rule_list,
    sample_votes,
)
from ml.ensembles.adaboost import say_of
from ml.ensembles.forests import forest
from ml.ensembles.gradient import gradient_boost
from ml.models import MODELS
from ml.models.rulefit import RuleFitClassifier, RuleFitRegressor
from ml.progress import finish

MOONS = set_scene(load("moons"))


def training(scene):
    return scene.X[scene.train], scene.y[scene.train]


def final(scene, ensemble):
    return list(ensemble.stages(ensemble.leaves(scene.X)))[-1]


def test_voting_works_only_when_errors_differ():
    exact = sum(comb(101, k) * 0.6**k * 0.4 ** (101 - k) for k in range(51, 102))
    assert [majority_accuracy(np.array([101]), 0.6, each)[0] for each in (0, 1)] == pytest.approx([exact, 0.6])
    assert exact == pytest.approx(0.98, abs=0.002)
    votes = sample_votes(11, 40_000, 0.6, 0.3, 0)
    assert np.corrcoef(votes)[0, 1] == pytest.approx(0.3, abs=0.02)
    assert (votes.mean(axis=0) > 0.5).mean() == pytest.approx(majority_accuracy(np.array([11]), 0.6, 0.3)[0], abs=0.01)


def test_a_forest_and_its_out_of_bag_error_equal_scikit_learns():
    study = finish(forest_study(MOONS, 50, None, 1, 3))
    model = theirs.RandomForestClassifier(50, max_features=1, oob_score=True, random_state=3).fit(*training(MOONS))
    assert study.out_of_bag[-1] == pytest.approx(1 - model.oob_score_)
    assert study.history.test_error[-1] == pytest.approx(1 - model.score(MOONS.X[MOONS.test], MOONS.y[MOONS.test]))
    assert study.share_drawn.mean() == pytest.approx(0.632, abs=0.01)
    assert study.history.test_error[-1] < study.history.test_error_alone.mean()


def test_a_forest_with_every_column_is_bagging():
    bagged = MODELS["bagging"].estimator("classification", {"trees": 10}).fit(*training(MOONS))
    assert_allclose(final(MOONS, finish(forest(MOONS, 10, None, 2))).T, bagged.predict_proba(MOONS.X))


@pytest.mark.parametrize("seed", range(3))
def test_boosted_stumps_beat_bagged_ones(seed):
    scene = set_scene(load("moons", {"seed": seed}))
    bagged, boosted = (
        finish(method_history(scene, key, 50, 1, seed))[0].test_error[-1] for key in ("bagging", "boosting")
    )
    assert boosted < bagged - 0.05


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_adaboost_equals_scikit_learns(name):
    scene = set_scene(load(name))
    ours, rounds = finish(adaboost(scene, 15, 1))
    model = theirs.AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=15, random_state=0).fit(
        *training(scene)
    )
    assert_allclose([rounds.epsilon, rounds.alpha], [model.estimator_errors_, model.estimator_weights_])
    assert_array_equal(final(scene, ours).argmax(axis=0)[scene.train], model.predict(scene.X[scene.train]))


def test_after_reweighting_the_mistakes_hold_half_the_weight():
    assert say_of(0.2) == pytest.approx(1.386, abs=1e-3)
    history = finish(boost(MOONS, 20, 1)).history
    assert_allclose((history.seen[1:] * history.is_wrong[:-1]).mean(axis=1), 0.5, rtol=1e-5)


def test_a_first_tree_that_is_useless_or_perfect_is_explained():
    corners = pd.DataFrame(
        {"a": [0.0, 0, 1, 1] * 4, "b": [0.0, 1, 0, 1] * 4, "label": list("uvvu") * 4, "g": np.arange(16) // 4}
    )
    with pytest.raises(DataError, match="Tree 1 is no better than chance"):
        finish(adaboost(set_scene(Dataset.of(corners, roles={"label": Role.TARGET, "g": Role.GROUP})), 10, 1))
    result = finish(boost(set_scene(load("blobs", {"noise": 0.0})), 50, 3))
    assert len(result.history) == 1
    assert "makes no mistake" in result.rounds.ending


@pytest.mark.parametrize("name", ["moons", "diabetes"])
def test_gradient_boosting_equals_scikit_learns(name):
    scene = set_scene(load(name))
    kind = theirs.GradientBoostingClassifier if scene.classes else theirs.GradientBoostingRegressor
    model = kind(n_estimators=20, max_depth=1, learning_rate=0.3, random_state=0).fit(*training(scene))
    expected = (model.decision_function if scene.classes else model.predict)(scene.X[scene.train])
    assert_allclose(final(scene, finish(gradient_boost(scene, 20, 1, 0.3)))[0, scene.train], expected, atol=1e-8)


@pytest.mark.parametrize("name", ["moons", "breast-cancer", "circles"])
def test_a_few_rules_add_up_to_the_score_and_rival_a_forest(name):
    scene = set_scene(load(name))
    model = rule_list(scene, 2, 2.0, False, 0)
    assert_allclose(model.intercept + sum(term.weight * term.rule.holds(scene.X) for term in model.terms), model.scores)
    assert_allclose(
        [term.support for term in model.terms], [term.rule.holds(training(scene)[0]).mean() for term in model.terms]
    )
    assert len(model.terms) < model.candidates / 4
    assert model.test_score > finish(forest_score(scene, 0)) - 0.03


def test_rulefit_finds_a_planted_rule_and_a_planted_slope():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(3000, 4))
    box = (X[:, 0] > 0.5) & (X[:, 1] > 0.5)
    model = RuleFitRegressor(depth=2, random_state=0).fit(X, 4 * box + 2 * X[:, 2] + rng.normal(0, 0.1, 3000))
    assert np.sqrt(np.mean((model.predict(X) - 4 * box - 2 * X[:, 2]) ** 2)) < 0.2
    assert set(model.rules_[model.importances_[: len(model.rules_)].argmax()].limits) == {0, 1}
    assert 2 in model.linear_columns_


def test_rulefits_probabilities_are_right():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(4000, 3))
    chance = expit(3 * (X[:, 0] > 0.5) - 2)
    model = RuleFitClassifier(penalty=1.0, random_state=0).fit(X, rng.uniform(size=4000) < chance)
    assert abs(model.predict_proba(X)[:, 1] - chance).mean() < 0.04


@pytest.mark.parametrize("kind", [RuleFitClassifier, RuleFitRegressor])
@pytest.mark.filterwarnings("ignore")
def test_rulefit_passes_scikit_learns_checks(kind):
    for estimator, check in estimator_checks_generator(kind(trees=10, random_state=0)):
        # Rows are subsampled for each tree, so a weight of 2 is not a repeated row. The array API needs a setting.
        if not any(part in check.func.__name__ for part in ("sample_weight_equivalence", "array_api")):
            check(estimator)
