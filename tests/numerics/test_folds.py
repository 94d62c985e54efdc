import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driving.tables import clinic
from ml import DataError
from ml.data import Dataset
from ml.evaluation import make_folds


def labelled(labels):
    return Dataset.of(pd.DataFrame({"a": np.linspace(0, 1, len(labels)), "label": labels}))


@given(st.sampled_from(["stratified", "k-fold", "leave-one-out", "grouped"]), st.integers(2, 10), st.integers(0, 999))
def test_every_row_is_tested_once_in_each_repeat(scheme, k, seed):
    frame = clinic(60).assign(patient_id=np.arange(60) // 4)
    folds = make_folds(Dataset.of(frame), scheme, k, 2, seed)
    for first in range(0, len(folds.splits), folds.k):
        assert sorted(np.concatenate([split.test for split in folds.splits[first : first + folds.k]])) == list(
            range(60)
        )
    for split in folds.splits:
        assert sorted([*split.train, *split.test]) == list(range(60))
        if scheme == "stratified":
            assert abs((frame["diagnosis"][split.test] == "cancer").sum() - 20 / k) < 1
        if scheme == "grouped":
            assert not set(split.train // 4) & set(split.test // 4)


def test_a_time_column_is_honoured_by_default():
    seen = pd.to_datetime(np.random.default_rng(0).permutation(20).repeat(3), unit="D")
    folds = make_folds(Dataset.of(clinic(60).assign(seen=seen)))
    assert (folds.scheme, len(folds.splits)) == ("time", 5)
    assert all(seen[split.train].max() < seen[split.test].min() for split in folds.splits)


def test_rare_classes_mean_fewer_folds_and_are_named():
    folds = make_folds(labelled(["ill"] * 2 + ["well"] * 18))
    assert folds.k == 2
    assert "only 2 rows are “ill”" in folds.notes[0]
    assert "“lone”" in make_folds(labelled(["u"] * 5 + ["v"] * 5 + ["lone"])).notes[0]
    with pytest.raises(DataError, match="too few rows"):
        make_folds(labelled(["u", "v"]))
