import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from benchmarks.calibration import Scenario, generate_table, measure_scenario, meets_targets
from driving.scripts import run_scripts
from ml.data import Dataset, Meaning, Role, arrange
from ml.evaluation import cross_validate
from ml.evaluation.chance import compare_with_dummy, compare_with_guessing
from ml.evaluation.design import Plan, make_design
from ml.evaluation.effective_size import compute_effective_size, compute_intraclass_correlation
from ml.evaluation.permutation import permutation_test, rearrangement, shuffled_scores
from ml.evaluation.scoring import Predictions, pooled
from ml.evaluation.standings import TOO_FEW_CASES
from ml.evaluation.uncertainty import estimate, widening
from ml.evaluation.units import compute_units
from ml.export.supervised import comparison_script
from ml.progress import finish


def generate_groups(group_count, effect, seed=0, group_sizes=(5,), **options):
    return generate_table(Scenario("", group_count, group_sizes, **options), effect, np.random.default_rng(seed))


def validate_groups(frame, model="logistic", **options):
    return cross_validate(frame, "target", model, groups="unit", positive="b", **options)


def build_predictions(y, values):
    return Predictions(np.arange(len(y)), np.zeros(len(y), int), y, np.ones(len(y)), values)


def has_note(result, text):
    return any(text in note for note in result.notes)


@pytest.mark.parametrize("group_size", [1, 7])
def test_a_perfect_accuracy_gets_wilsons_interval_for_the_number_of_units(group_size):
    units = np.arange(12).repeat(group_size)
    result = finish(estimate(build_predictions(units % 2, np.eye(2)[units % 2]), units, "accuracy", 1, 1.0, 0))
    assert (result.low, result.high) == pytest.approx(tuple(stats.binomtest(12, 12).proportion_ci(method="wilson")))


def test_the_interval_of_a_mean_error_is_the_t_interval_of_the_group_means_on_the_log_scale():
    units, group_errors = np.arange(100).repeat(4), np.random.default_rng(0).exponential(size=100)
    result = finish(estimate(build_predictions(group_errors[units], np.zeros(400)), units, "mae", 0, 1.0, 0))
    expected = stats.t.ppf(0.975, 99) * stats.sem(group_errors) / group_errors.mean()
    assert np.log([result.value / result.low, result.high / result.value]) == pytest.approx(expected, rel=0.06)


def test_equal_errors_still_get_the_chi_squared_interval_for_the_number_of_groups():
    units = np.arange(50).repeat(4)
    result = finish(estimate(build_predictions((-1.0) ** units, np.zeros(200)), units, "rmse", 0, 1.0, 0))
    assert [result.low, result.high] == pytest.approx(np.sqrt(50 / stats.chi2.ppf([0.975, 0.025], 50)), rel=0.03)


def test_the_effective_size_of_auc_gives_the_variance_of_mann_and_whitneys_test():
    y = np.repeat([0, 1], [14, 6])
    scores = np.random.default_rng(0).uniform(size=20) + 0.3 * y
    predictions = build_predictions(y, np.c_[-scores, scores])
    size = compute_effective_size(predictions, np.arange(20), "auc", 1, 1)
    z = (metrics.roc_auc_score(y, scores) - 0.5) / np.sqrt(0.25 / size)
    expected = stats.mannwhitneyu(scores[14:], scores[:14], use_continuity=False, method="asymptotic").pvalue
    assert 2 * stats.norm.sf(abs(z)) == pytest.approx(expected)


def test_the_effective_size_follows_kishs_design_effect_and_ignores_repeats():
    units = np.arange(10).repeat(6)
    predictions = build_predictions(units % 2, np.eye(2)[units % 2])
    for held_out in (predictions, pooled([predictions] * 3)):
        assert compute_effective_size(held_out, units, "accuracy", 1, 0.4) == pytest.approx(60 / (1 + 5 * 0.4))


def test_the_intraclass_correlation_is_kruskal_and_wallis_effect_size():
    units = np.arange(8).repeat(5)
    scores = np.random.default_rng(0).normal(units / 4)
    expected = stats.kruskal(*scores.reshape(8, 5)).statistic / 39
    predictions = build_predictions(units % 2, np.c_[-scores, scores])
    assert compute_intraclass_correlation(predictions, units) == pytest.approx(expected)


def test_the_verdict_on_one_model_agrees_with_its_interval():
    rng, y, verdicts = np.random.default_rng(0), np.arange(30) % 2, set()
    for effect in np.linspace(0, 2.5, 25):
        scores = rng.normal(effect * y)
        predictions = build_predictions(y, np.c_[-scores, scores])
        result = finish(estimate(predictions, np.arange(30), "auc", 1, 2.25, 0))
        advantage = compare_with_guessing(result, predictions, 1)
        verdicts.add((advantage.gap > advantage.margin, result.low > 0.5))
    assert verdicts == {(True, True), (False, False)}


def test_a_model_with_one_nonzero_error_beats_the_dummy():
    y = np.linspace(-1, 1, 40)
    model, dummy = (
        finish(estimate(build_predictions(y, values), np.arange(40), "rmse", 0, 2.25, 0))
        for values in (y + 0.2 * (y == 1), np.zeros(40))
    )
    assert compare_with_dummy(model, dummy, 1).is_clear
    assert model.high < dummy.low


@pytest.mark.parametrize("model", ["lda", "tree", "naive-bayes"])
def test_a_perfect_score_on_six_groups_has_wide_intervals_and_no_verdict(model):
    result = validate_groups(generate_groups(6, 30), model)
    assert result.scores["auc"] == result.scores["accuracy"] == 1
    assert result.confidence_intervals.keys() == result.scores.keys()
    assert all(
        low <= result.scores[key] <= high and low < high for key, (low, high) in result.confidence_intervals.items()
    )
    assert result.confidence_intervals["auc"][0] < 0.5
    assert not result.is_better_than_chance
    assert has_note(result, f"{TOO_FEW_CASES} (held-out groups: 6, of which 3 with")


@pytest.mark.parametrize(
    ("options", "model"),
    [({}, "logistic"), ({"class_fractions": (1 / 3,) * 3}, "lda"), ({"class_fractions": ()}, "linear")],
)
def test_thirty_groups_get_a_verdict_either_way(options, model):
    for effect in (0, 3):
        result = validate_groups(generate_groups(30, effect, **options), model)
        assert result.is_better_than_chance is bool(effect)
        assert not has_note(result, TOO_FEW_CASES)
    assert validate_groups(generate_groups(30, 3, **options), "dummy").is_better_than_chance is False


def test_a_class_of_one_row_is_named_as_the_reason_for_no_verdict():
    frame = generate_groups(100, 5, group_sizes=(1,)).drop(columns="unit")
    frame.loc[0, "target"] = "rare"
    assert has_note(cross_validate(frame, "target", "logistic"), "of which 1 with “rare”")


def test_one_class_folds_are_reported_and_the_others_give_the_auc():
    result = validate_groups(generate_groups(8, 1))
    held_out = pd.DataFrame({"y": result.predictions.y, "score": result.predictions.values[:, 1]})
    folds = [fold for _, fold in held_out.groupby(result.predictions.fold) if fold.y.nunique() == 2]
    assert result.scores["auc"] == pytest.approx(np.mean([metrics.roc_auc_score(fold.y, fold.score) for fold in folds]))
    assert has_note(result, f"leave out {5 - len(folds)} of 5 folds") == (len(folds) < 5)


def test_with_one_group_a_fold_the_dummy_scores_one_half_on_the_page_and_in_the_script(tmp_path):
    results = {key: validate_groups(generate_groups(6, 1), key, folds=6) for key in ("dummy", "logistic")}
    assert results["dummy"].scores["auc"] == 0.5
    script = comparison_script(results["dummy"].design, list(results), 1)
    [[printed]] = run_scripts([script], ["results"], tmp_path)
    for name, result in zip(["Dummy", "Logistic regression"], results.values(), strict=True):
        assert printed[name]["AUC"] == pytest.approx(result.scores["auc"])
        assert printed[name]["Average precision"] == pytest.approx(result.scores["average_precision"])


def test_blocks_of_time_grow_with_the_autocorrelation():
    def count_blocks(autocorrelation):
        frame = generate_groups(1000, 0, group_sizes=(1,), class_fractions=(), autocorrelation=autocorrelation)
        data = arrange(Dataset.of(frame), Meaning("target", roles=(("unit", Role.TIME),)))
        return len(np.unique(compute_units(make_design(data, Plan()))[0]))

    assert count_blocks(0.01) == 100
    assert 8 <= count_blocks(0.97) <= 25


def test_a_trend_widens_the_variance_by_the_autocorrelation_of_its_blocks():
    frame = pd.DataFrame({"unit": np.arange(512), "x": np.sin(np.arange(512)), "target": np.arange(512) + 0.5})
    design = make_design(arrange(Dataset.of(frame), Meaning("target", roles=(("unit", Role.TIME),))), Plan())
    assert compute_units(design)[1] == "blocks of 64 consecutive rows"
    assert widening(design) == pytest.approx(2.25 * (1 + 2 * (1 - 3 / 8)))  # n collinear points have r = 1 - 3 / n


@pytest.mark.parametrize("group_sizes", [(5,), (2, 3, 5, 9)])
@pytest.mark.parametrize("has_mixed_labels", [False, True])
def test_the_permutation_test_finds_a_signal_when_groups_are_mixed(group_sizes, has_mixed_labels):
    frame = generate_groups(40, 3, group_sizes=group_sizes, has_mixed_labels=has_mixed_labels)
    frame.loc[0, "target"] = "a" if frame.loc[0, "target"] == "b" else "b"
    result = validate_groups(frame, "naive-bayes", folds=2)
    shuffled = finish(shuffled_scores(result.design, "naive-bayes", 1, range(19)))
    assert permutation_test(result.scores["auc"], shuffled, "auc").p == 0.05


def test_a_shuffle_of_equal_groups_is_a_permutation_that_keeps_each_groups_composition():
    frame = generate_groups(12, 0, has_mixed_labels=True).sample(frac=1, random_state=0).reset_index(drop=True)
    design = validate_groups(frame, "dummy").design
    donors, units = rearrangement(design, np.random.default_rng(0)), design.units()[0]
    assert sorted(donors) == list(range(60))
    assert (pd.Series(units[donors]).groupby(units).nunique() == 1).all()
    assert (units[donors] != units).any()


def test_shuffles_of_unequal_and_partly_mixed_groups_give_valid_p_values():
    p_values, rng = [], np.random.default_rng(0)
    design = validate_groups(generate_groups(16, 0, group_sizes=(2, 3, 5, 9)), "dummy").design
    units = design.units()[0]
    donors = np.array([rearrangement(design, rng) for _ in range(199)])
    for _ in range(1000):
        y = (rng.random(16) < 0.5)[units] ^ (rng.random(len(units)) < 0.1)
        x = rng.normal(size=16)[units]
        x -= x.mean()
        p_values.append((1 + (y[donors] @ x >= y @ x).sum()) / 200)
    assert 0.02 < np.mean(np.array(p_values) <= 0.05) < 0.065  # 0.05, plus two binomial standard errors


def test_an_undefined_score_is_never_significant():
    assert permutation_test(np.nan, [{"precision": 0.5}] * 19, "precision").p == 1


def test_the_calibration_benchmark_runs_and_rejects_a_missed_target():
    rates = measure_scenario(Scenario("", 40, (2,)), ["logistic"], 3, 0)
    assert (rates["False positives"], rates["Signal found"]) == (0, 1)
    assert not meets_targets(rates | {"False positives": 0.06})
