"""With random labels, no default split gives a good score; and what cannot be decided is a warning."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from driving.scripts import run_scripts
from ml import DataError
from ml.data import Dataset, Meaning, Role, arrange, load
from ml.data.duplicates import find_duplicate_sets
from ml.data.leakage import find_near_copies, find_summands
from ml.evaluation import cross_validate, holdout, make_folds
from ml.evaluation.design import Plan, make_design
from ml.evaluation.scoring import scores_of
from ml.evaluation.time_split import GroupedTimeSeriesSplit
from ml.evaluation.training import learner_for
from ml.evaluation.validation import validate
from ml.export.supervised import comparison_script
from ml.progress import finish
from ml.selection import Recipe
from ml.selection.judging import inner_splits
from ml.selection.refitting import select_on_training_rows


def make_noise(row_count, feature_count=4, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(row_count, feature_count)).round(3)).add_prefix("m")
    return frame.assign(outcome=rng.choice(["yes", "no"], row_count))


def repeat_rows(frame, copy_count=3):
    return frame.loc[frame.index.repeat(copy_count)].sample(frac=1, random_state=0).reset_index(drop=True)


def arrange_table(frame, **meaning):
    return arrange(Dataset.of(frame), Meaning(**meaning))


@pytest.mark.parametrize(
    "frame",
    [
        repeat_rows(make_noise(120)),
        repeat_rows(make_noise(120)).assign(id=np.arange(360)),
        pd.concat([make_noise(120)] * 3).assign(patient_id=np.arange(360) // 2),
        repeat_rows(make_noise(120).round(1).assign(ward=list("abc") * 40, m0=[np.nan, 1.5] * 60)),
        repeat_rows(make_noise(120, 1).assign(sex=["f", "m"] * 60)),
    ],
    ids=["plain", "with identifiers", "across groups", "with text and missing values", "one measurement"],
)
def test_copies_of_rows_with_random_labels_score_as_chance(frame):
    assert cross_validate(frame, "outcome", "tree").scores["auc"] < 0.62


@pytest.mark.parametrize("scheme", ["stratified", "k-fold", "leave-one-out", "time", "hold-out"])
def test_no_scheme_parts_the_copies_of_a_row(scheme):
    data = arrange_table(repeat_rows(make_noise(40))).with_features(["m0"])
    for split in [holdout(data)] if scheme == "hold-out" else make_folds(data, scheme).splits:
        assert set(data.X["m0"].iloc[split.train]).isdisjoint(data.X["m0"].iloc[split.test])


@given(st.integers(0, 999), st.integers(1, 8), st.integers(2, 5), st.sampled_from([30, 300, 3000]), st.booleans())
def test_rows_that_are_equal_by_chance_are_not_copies(seed, column_count, level_count, row_count, are_correlated):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(row_count, column_count)) + are_correlated * rng.normal(size=(row_count, 1))
    assert find_duplicate_sets(pd.DataFrame(np.digitize(values, np.linspace(-1, 1, level_count - 1)))) is None


def test_copies_are_found_among_rows_that_are_equal_by_chance():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.geometric(0.5, (500, 5)))
    assert frame.duplicated().sum() > 100
    assert find_duplicate_sets(frame) is None
    first_copies = find_duplicate_sets(pd.concat([frame, frame]))
    np.testing.assert_array_equal(first_copies[:500], first_copies[500:])


def test_one_hot_columns_and_a_default_row_are_not_copies():
    assert find_duplicate_sets(pd.get_dummies(np.arange(600) % 30, dtype=int)) is None
    values = make_noise(200).drop(columns="outcome")
    values.iloc[:80] = 0
    assert find_duplicate_sets(values) is None
    assert load("iris").duplicate_sets is None


@pytest.mark.parametrize(
    "labels",
    [
        pd.date_range("2020-09-01", periods=14, freq="MS").strftime("%b %Y"),
        [f"Q{quarter} {year}" for year in (2020, 2021, 2022) for quarter in (1, 2, 3, 4)],
        [f"week-{number}" for number in range(1, 13)],
        pd.date_range("2020-01-01", periods=12, freq="MS").strftime("%B"),
    ],
    ids=lambda labels: labels[0],
)
def test_a_time_column_of_labels_is_ordered_by_time(labels):
    ranks = np.random.default_rng(0).permutation(120) % len(labels)
    data = arrange_table(make_noise(120).assign(period=np.array(labels)[ranks]), roles=(("period", Role.TIME),))
    for split in [holdout(data), *make_folds(data).splits]:
        assert ranks[split.train].max() < ranks[split.test].min()


def test_labels_with_no_order_in_time_are_refused():
    data = arrange_table(make_noise(30).assign(phase=["warm-up", "main", "end"] * 10), roles=(("phase", Role.TIME),))
    with pytest.raises(DataError, match="order in time is unknown"):
        make_folds(data)


def test_rows_with_no_time_are_left_out_and_counted():
    frame = make_noise(100).assign(day=pd.to_datetime(np.arange(100), unit="D").where(np.arange(100) < 85))
    result = cross_validate(frame, "outcome", "logistic")
    assert result.scores == cross_validate(frame[:85], "outcome", "logistic").scores
    assert "Left out 15 rows with no “day”." in result.notes
    data = arrange_table(frame)
    for split in [holdout(data), *make_folds(data).splits]:
        assert max(*split.train, *split.test) < 85


@given(st.lists(st.integers(0, 8), min_size=6, max_size=40).filter(lambda times: len(set(times)) > 1))
def test_inner_folds_never_part_the_rows_of_one_time(times):
    times = np.array(times)
    for train, test in GroupedTimeSeriesSplit(3).split(times, None, times):
        assert times[train].max() < times[test].min()
    for split in inner_splits(np.arange(len(times)) / 2, {Role.TIME: times}, 3, 0):
        assert set(times[split.train]).isdisjoint(times[split.test])


def test_with_distinct_times_the_inner_folds_are_those_of_scikit_learn():
    times = np.arange(50)
    np.testing.assert_equal(
        list(GroupedTimeSeriesSplit(3).split(times, None, times)), list(TimeSeriesSplit(3).split(times))
    )


def test_exported_scripts_tune_on_the_same_inner_folds(tmp_path):
    dated = make_noise(90).assign(day=pd.to_datetime(np.arange(90) // 7, unit="D"))
    designs = [make_design(arrange_table(f), Plan(folds=2, tuned=True)) for f in (dated, repeat_rows(make_noise(40)))]
    assert [type(learner_for(design, "knn").cv).__name__ for design in designs] == [
        "GroupedTimeSeriesSplit",
        "GroupKFold",
    ]
    scripts = [comparison_script(design, ["tree"], 1) for design in designs]
    for design, [results] in zip(designs, run_scripts(scripts, ["results"], tmp_path), strict=True):
        assert results["Decision tree"]["AUC"] == pytest.approx(scores_of(validate(design, "tree"), 1)["auc"])


def test_a_selection_for_a_holdout_does_not_depend_on_its_test_rows():
    frame = make_noise(80, 300)
    data = replace(arrange_table(frame), selector=Recipe("f", 5))
    selected = finish(select_on_training_rows(data, 0.25, 0))
    test_rows = holdout(selected, 0.5, seed=9).test  # the split is now fixed
    np.testing.assert_array_equal(test_rows, holdout(data, 0.25, 0).test)
    frame.loc[test_rows, "m7"] = 100.0 * (frame["outcome"] == "yes")
    changed = replace(arrange_table(frame), selector=Recipe("f", 5))
    assert finish(select_on_training_rows(changed, 0.25, 0)).features == selected.features


@pytest.mark.parametrize(("flipped_count", "expected"), [(0, ["state"]), (10, ["state"]), (40, [])])
def test_a_near_copy_of_the_target_is_named(flipped_count, expected):
    frame = make_noise(200)
    frame["state"] = np.where((frame["outcome"] == "yes") ^ (frame.index < flipped_count), "closed", "open")
    assert find_near_copies(arrange_table(frame)) == expected
    assert any(
        "“state”" in note and "leakage" in note for note in cross_validate(frame, "outcome", "tree").notes
    ) == bool(expected)


@pytest.mark.parametrize("feature_count", [6, 400])
def test_the_terms_of_a_sum_are_named(feature_count):
    frame = make_noise(100, feature_count).drop(columns="outcome")
    total = frame["m1"] + frame["m2"] - 2 * frame["m5"]
    assert find_summands(arrange_table(frame.assign(target=total.round(2)))) == ["m1", "m2", "m5"]
    assert find_summands(arrange_table(frame.assign(target=total + np.sin(frame.index) / 3))) == []
