import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import cross_val_predict

from ml import DataError
from ml.data import load
from ml.models import build_pipeline
from ml.progress import finish
from ml.validation import RECIPE, SCHEMES, contest, divide, optimism, reshuffles, search, steps, with_groups


def polynomials(feature="wt", candidates=10):
    return contest(load("mtcars"), "polynomial", feature, candidates)


@pytest.mark.parametrize("seed", range(5))
def test_training_error_picks_the_most_complex_model_and_held_out_error_an_interior_one(seed):
    result = finish(search(polynomials(), seed=seed))
    assert (np.diff(result.training) < 0).all()
    assert result.training_pick == 9
    assert 0 < result.best < 9


def test_leave_one_out_equals_r_because_errors_are_pooled(reference):
    for case in reference("mtcars").r["polynomial"]:
        result = finish(search(polynomials(case["x"], 6), "leave-one-out"))
        assert_allclose(result.validation, [fit["loocv_rmse"] for fit in case["fits"]], rtol=1e-6)
        assert_allclose(result.by_split.mean(axis=0), [fit["loocv_mae"] for fit in case["fits"]], rtol=1e-6)


def test_preprocessing_is_inside_the_folds_as_in_scikit_learns_own_loop():
    data = load("penguins")
    result = finish(search(contest(data, "knn").only(5)))
    splits = [(split.train, split.test) for split in result.folds.splits]
    predicted = cross_val_predict(build_pipeline(data, "knn"), data.X, data.y, cv=splits)
    assert result.validation[0] == pytest.approx((predicted != data.y).mean())


def test_the_player_runs_all_twelve_lines_in_the_recipes_order():
    result = finish(search(polynomials(candidates=3)))
    walked = list(steps(result))
    assert list(dict.fromkeys(step.line for step in walked)) == list(range(1, len(RECIPE) + 1)) == list(range(1, 13))
    assert [(step.candidate, step.split) for step in walked if step.line == 7] == list(np.ndindex(3, 5))
    assert walked[-1].candidate == result.best


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_split_tests_on_a_training_row_and_folds_test_every_row_once(scheme):
    data = with_groups(load("mtcars"), "carb") if scheme == "grouped" else load("mtcars")
    splits = divide(data, scheme, 4, 3 if scheme == "repeated" else 1).splits
    assert not any(set(split.train) & set(split.test) for split in splits)
    tested = np.bincount(np.concatenate([split.test for split in splits]), minlength=32)
    assert set(tested) == {"hold-out": {0, 1}, "time": {0, 1}, "repeated": {3}}.get(scheme, {1})


@pytest.mark.parametrize("seed", range(3))
def test_small_test_sets_spread_more(seed):
    small, large = (finish(reshuffles(polynomials().only(2), share, seed)) for share in (0.1, 0.5))
    assert np.ptp(small.middle) > 1.5 * np.ptp(large.middle)


@pytest.mark.parametrize("shuffle", [False, True])
def test_only_a_winner_is_optimistic(shuffle):
    result = finish(optimism(polynomials(), shuffle))
    assert result.flattered[0] == pytest.approx(0.5)
    assert result.flattered[-1] > 0.55
    promised, delivered = result.typical[:, -1]
    assert delivered > 1.05 * promised


def test_too_few_rows_are_explained():
    with pytest.raises(DataError, match="too few rows"):
        contest(load("mtcars").take(np.arange(2, 5)), "tree")
    assert (
        "Uses 6 folds rather than 10"
        in finish(search(contest(load("mtcars").take(np.arange(6)), "tree"), k=10)).notes[0]
    )
