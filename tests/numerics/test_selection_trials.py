"""What the page claims about selection, on whole tables."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from driving.scripts import run_scripts
from driving.tables import clinic
from ml import DataError
from ml.data import Dataset, Meaning, Role, arrange, load
from ml.evaluation.design import Plan, make_design
from ml.evaluation.scoring import METRICS, score_of
from ml.evaluation.training import train
from ml.evaluation.validation import validate
from ml.export.supervised import comparison_script
from ml.models import MODELS
from ml.models.preprocessing import preprocess
from ml.progress import finish
from ml.selection import METHODS, Recipe, SearchSelector
from ml.selection.bias import bias_on_noise, bias_on_table
from ml.selection.engineering import engineer, growth, terms_up_to
from ml.selection.expert import discriminants, with_distance
from ml.selection.garbage import garbage_map
from ml.selection.trials import attempt, calls_for, outcome_of, restricted, scores_by_size, set_up


def outcome(design, recipe, model):
    return outcome_of(design, [finish(attempt(*call)) for call in calls_for(design, recipe, model)])


def folds_of(design):
    return [(split.train, split.test) for split in design.folds().splits]


def test_the_planted_target_follows_its_formula():
    data = load("planted-number", {"noise": 0.0})
    x = data.frame
    assert_allclose(data.y, x["relevant 1"] + 0.8 * x["relevant 2"] + 1.5 * x["pair A"] * x["pair B"])
    assert 0.95 < x["relevant 1"].corr(x["copy of 1"]) < 0.99
    assert list(load("planted", {"noise": 0.0}).y) == list(data.y > np.median(data.y))


def test_a_held_out_score_is_that_of_a_pipeline_with_the_selector_inside():
    data = load("breast-cancer")
    design = set_up(data).design
    pipeline = make_pipeline(StandardScaler(), SelectKBest(k=3), LogisticRegression(tol=1e-8))
    theirs = cross_val_score(pipeline, data.X, data.y, cv=folds_of(design), scoring="roc_auc").mean()
    by_size = finish(
        scores_by_size(design, [fold.scores for fold in outcome(design, Recipe("f"), "lda").folds], "logistic", 5)
    )
    assert outcome(design, Recipe("f", 3), "logistic").score == pytest.approx(theirs) == by_size[3]
    assert by_size[5] > outcome(design, None, "logistic").score - 0.02  # a few do most of the work


@pytest.mark.parametrize("method", METHODS)
def test_no_fold_looks_at_its_test_rows(method):
    design = set_up(arrange(Dataset.of(clinic(60)), Meaning())).design
    design = replace(design, plan=replace(design.plan, scheme="k-fold"))  # so that the folds do not follow the target
    test, frame = design.folds().splits[0].test, design.data.frame.copy()
    frame.loc[test, "diagnosis"] = frame["diagnosis"][test].to_numpy()[::-1]
    frame.loc[test, "dose"] = 1e6 * (frame["diagnosis"][test] == "cancer")
    changed = replace(design, data=design.data.derive("changed", frame=frame))
    recipe = Recipe(method, 2, moves=20, draws=5)
    assert finish(attempt(design, recipe, "lda", 0)).kept == finish(attempt(changed, recipe, "lda", 0)).kept


def test_each_prepared_column_has_its_own_name():
    labels = [*["common"] * 30, *(f"label {n}" for n in range(29)), None]
    frame = clinic(60).assign(many=labels)
    X, columns = preprocess(Dataset.of(frame, roles={"name": Role.IDENTIFIER, "diagnosis": Role.TARGET}), scaled=False)
    table = pd.DataFrame(X, columns=list(map(str, columns)))
    assert_allclose(table["dose"], frame["dose"])
    assert_allclose(table["ward = north"], frame["ward"] == "north")
    assert_allclose(table["ward = (missing)"], frame["ward"].isna())
    assert [name for name in table if name.startswith("many")] == ["many (target-encoded)"]


def test_the_six_families_disagree_on_the_same_folds():
    design = set_up(load("planted")).design
    found = {
        method: outcome(design, Recipe(method, 4, model="qda"), "qda")
        for method in ("auc", "f", "exhaustive", "forward", "lasso")
    }
    found["expert"] = outcome(restricted(design, ["pair A", "pair B"]), None, "qda")
    rows = {tuple(np.concatenate([fold.predictions.rows for fold in each.folds])) for each in found.values()}
    assert len(rows) == 1
    assert len({tuple(each.kept) for each in found.values()}) >= 4
    assert found["exhaustive"].kept == ["relevant 1", "relevant 2", "pair A", "pair B"]
    assert found["exhaustive"].score > found["f"].score + 0.05

    forward = found["forward"]
    kept = np.array([[column in fold.kept for column in fold.columns] for fold in forward.folds])
    assert forward.stability == pytest.approx(1 - pdist(kept, "jaccard").mean())
    assert forward.shares["pair A"] == kept[:, 4].mean()


def test_a_regularised_tree_keeps_fewer_features_and_copies_at_a_similar_score():
    def summary(discount, seed):
        found = outcome(set_up(load("planted", {"seed": seed})).design, Recipe("tree", discount=discount), "qda")
        doubled = sum({f"relevant {n}", f"copy of {n}"} <= set(found.kept) for n in (1, 2))
        return len(found.kept), doubled, found.score

    ordinary, regularised = (np.mean([summary(discount, seed) for seed in range(5)], axis=0) for discount in (1.0, 0.7))
    assert regularised[0] < ordinary[0] - 1.5
    assert regularised[1] < ordinary[1] / 2
    assert regularised[2] > ordinary[2] - 0.02


def test_the_map_finds_noise_copies_and_the_leak():
    design = set_up(load("diabetes")).design
    found = garbage_map(design, 5, 1, False)
    place = {name: pair for name, *pair in zip(found.names, found.relevance, found.redundancy, strict=True)}
    assert place["bmi"] == pytest.approx([design.data.frame["bmi"].corr(design.data.frame["progression"]), 0])
    assert place["added copy of age"][1] > 0.98 > place["age"][1]
    assert max(place["added noise 1"]) < 0.2
    assert not found.suspects

    leaked = garbage_map(design, 0, 0, True)
    assert leaked.suspects == ["added leak"]
    assert outcome(leaked.design, None, "linear").score > 0.999


def test_the_higgs_weight_is_a_leak_and_the_distance_from_the_peak_is_a_strong_feature():
    events = load("higgs", {"size": 2000})
    design = set_up(arrange(events, Meaning(roles=(("weight", Role.FEATURE),)))).design
    assert "weight" in garbage_map(design, 0, 0, False).suspects
    assert outcome(restricted(design, ["weight"]), None, "logistic").score == 1

    data, name = with_distance(set_up(events).design.data, "m4l", 126)
    mass, distance = discriminants(data, ["m4l", name])
    assert distance.auc == pytest.approx(roc_auc_score(data.y, -abs(data.frame["m4l"] - 126)))
    assert distance.auc == pytest.approx(0.991, abs=0.005)
    assert distance.auc > mass.auc


def test_ten_features_make_65_terms_and_the_gain_stalls():
    data = load("diabetes")
    design = set_up(data).design
    found = finish(growth(design, "linear", 10, 10))
    assert found.counts[2] == terms_up_to(10, 2) == 65
    assert found.counts[4] - (found.counts[3] - found.counts[2]) == terms_up_to(10, 3) == 285
    quadratic = make_pipeline(StandardScaler(), PolynomialFeatures(2), LinearRegression())
    assert found.held_out[2] == pytest.approx(
        r2_score(data.y, cross_val_predict(quadratic, data.X, data.y, cv=folds_of(design)))
    )
    assert found.training == sorted(found.training)
    assert max(found.held_out) < found.held_out[0] + 0.03


def test_engineering_finds_the_planted_product_and_never_divides_by_zero():
    found = finish(growth(set_up(load("planted-number")).design, "linear", 9, 5))
    assert "pair A × pair B" in found.best
    assert found.filtered[2] > found.filtered[1] + 0.4
    ratios = engineer(np.array([[2.0, -1], [4, 8], [0, 6]]), ["a", "b"], np.arange(2))[3]
    assert {name: list(values) for name, values in ratios.items()} == {"b / a": [-0.5, 2, 3]}


def test_pure_noise_predicts_only_if_features_are_chosen_first():
    found = finish(bias_on_noise(50, 5000, 20, "logistic"))
    assert found.before.mean() == pytest.approx(0.96, abs=0.03)
    assert found.inside.mean() == pytest.approx(0.50, abs=0.06)


def test_so_do_the_khan_genes_with_shuffled_labels():
    khan = load("khan")
    shuffled, real = (finish(bias_on_table(khan, is_shuffled, 20, "logistic")) for is_shuffled in (True, False))
    assert shuffled.inside.mean() < shuffled.chance < shuffled.before.mean() - 0.1
    assert real.inside.mean() == pytest.approx(0.99, abs=0.02)


def test_compare_gets_the_same_score_and_finds_nothing_in_noise():
    design, recipe = set_up(load("planted")).design, Recipe("forward", 4, model="qda")
    selecting = replace(design, plan=replace(design.plan, selection=recipe))
    assert score_of(validate(selecting, "qda"), "auc") == pytest.approx(outcome(design, recipe, "qda").score)

    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 300))).assign(label=["u", "v"] * 50)
    design = make_design(Dataset.of(noise, roles={"label": Role.TARGET}), Plan(selection=Recipe("forward", 5)))
    assert score_of(validate(design, "lda"), "auc") == pytest.approx(0.5, abs=0.15)


def test_compare_passes_on_a_selectors_complaint():
    with pytest.raises(DataError, match="53,009,101 subsets"):
        validate(make_design(load("breast-cancer"), Plan(selection=Recipe("exhaustive", 10))), "logistic")


def visits(role, patients=40, marks=20):
    """Each patient comes six times on one day. A mark never changes, so it can name them, but only `sign` is of use."""
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(patients), 6)
    frame = pd.DataFrame(rng.normal(size=(patients, marks))[patient]).add_prefix("mark ")
    frame = frame.assign(sign=1.5 * (patient % 2) + rng.normal(size=len(patient)), patient=patient)
    table = Dataset.of(frame.assign(ill=np.where(patient % 2, "yes", "no")))
    return arrange(table, Meaning("ill", roles=(("patient", role),)))


@pytest.mark.parametrize("role", [Role.GROUP, Role.TIME])
@pytest.mark.parametrize("method", ["forward", "importance", "lasso"])
def test_a_selectors_own_folds_do_not_reward_a_column_that_only_names_the_patient(role, method):
    data, recipe = visits(role, marks=20 if method == "lasso" else 2), Recipe(method, 1, model="knn", draws=None)
    design, unaware = make_design(data, Plan(selection=recipe)), make_design(data, Plan("k-fold"))
    kept, misled = ([*map(str, finish(attempt(each, recipe, "lda", None)).kept)] for each in (design, unaware))
    assert kept == ["sign"] != misled
    selector = train(design, "lda", np.arange(len(data))).pipeline["select"]
    assert [data.features[column] for column in selector.kept_] == ["sign"]


def test_a_wrappers_score_on_groups_is_that_of_grouped_cross_validation():
    design = make_design(visits(Role.GROUP, marks=2), Plan(folds=3))
    X, y = StandardScaler().fit_transform(design.data.X), design.data.y
    selector = SearchSelector("backward", "logistic", 3).fit(X, y, groups=np.repeat(np.arange(40), 6))
    expected = cross_val_score(LogisticRegression(tol=1e-8), X, y, cv=folds_of(design), scoring="roc_auc").mean()
    assert selector.best_.score == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("role", [Role.GROUP, Role.TIME])
@pytest.mark.parametrize("method", ["forward", "elimination", "lasso"])
def test_a_selector_copes_with_few_groups_or_times(role, method):
    for sites in (2, 3) if role is Role.GROUP else (3, 4):
        table = Dataset.of(clinic(120).assign(site=np.arange(120) * sites // 120))
        design = make_design(arrange(table, Meaning("diagnosis", roles=(("site", role),))), Plan())
        design = replace(design, plan=replace(design.plan, selection=Recipe(method, 2)))
        assert score_of(validate(design, "logistic"), "auc") > 0.7


def test_an_exported_script_reproduces_the_scores_with_any_selector(tmp_path):
    table = Dataset.of(clinic(60))
    classes, number = arrange(table, Meaning()), arrange(table, Meaning("age"))
    recipes = [Recipe(method, 2, moves=20, draws=5) for method in METHODS]
    cases = [(classes, Plan(folds=2, seed=3, selection=recipe), "logistic") for recipe in recipes]
    cases += [(number, Plan(folds=2, selection=Recipe(method, 2)), "tree") for method in ("auc", "forward", "lasso")]
    cases += [(classes, Plan(folds=2, tuned=True, balanced=True, selection=Recipe("auc", threshold=0.7)), "lda")]
    cases += [(visits(Role.GROUP), Plan(folds=2, tuned=True, selection=Recipe("forward", 1, model="knn")), "lda")]
    cases += [(visits(role), Plan(folds=2, selection=Recipe("lasso")), "logistic") for role in (Role.GROUP, Role.TIME)]
    designs = [(make_design(data, plan), model) for data, plan, model in cases]
    scripts = [comparison_script(design, ["dummy", model], 0) for design, model in designs]
    for (design, model), [printed] in zip(designs, run_scripts(scripts, ["results"], tmp_path), strict=True):
        metric = "log_loss" if design.data.classes else "rmse"
        ours = score_of(validate(design, model), metric)
        assert printed[MODELS[model].name][METRICS[metric].name] == pytest.approx(ours, rel=1e-6), design.plan
