import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from driving.tables import clinic
from ml import DataError
from ml.data import CATALOGUE, Dataset, Filter, Kind, Meaning, arrange, feature_matrix, load, read_table, rescale
from ml.data.drawing import Stroke, paint
from ml.data.editing import edit
from ml.data.export import to_csv, with_identifiers
from ml.data.findings import findings
from ml.data.generators import NOISE
from ml.data.leakage import find_near_copies
from ml.projection import pca

CLOSE = {"rtol": 1e-7, "atol": 1e-7}


def meant(frame, **meaning):
    return arrange(Dataset.of(frame), Meaning(**meaning))


@pytest.mark.parametrize("method", ["z", "zero-one", "median-mad", "log"])
def test_rescalings_equal_r_or_name_the_column_that_r_makes_nan(each_reference, method):
    expected = np.array(each_reference.r["rescaled"][method.replace("-", "_")], float)
    for position, name in enumerate(each_reference.r["columns"]):
        column = each_reference.X[:, [position]]
        if np.isnan(expected[:, position]).any():
            with pytest.raises(DataError, match=name):
                rescale(column, method, [name])
        else:
            assert_allclose(rescale(column, method, [name])[:12, 0], expected[:, position], **CLOSE)


def test_pca_equals_prcomp(each_reference):
    ours, expected = pca(each_reference.X), each_reference.r["pca"]
    assert_allclose(ours.variances, expected["variances"], **CLOSE)
    assert_allclose(ours.loadings, expected["loadings"], **CLOSE)
    assert_allclose(ours.scores[:12], expected["scores"], **CLOSE)


def test_the_built_in_tables_have_their_known_sizes_and_classes():
    expected = {"iris": (150, 4, 3), "wine": (178, 13, 3), "breast-cancer": (569, 30, 2), "digits": (1797, 64, 10)}
    expected |= {"diabetes": (442, 10, 0), "students": (10, 5, 0), "penguins": (344, 7, 3), "mtcars": (32, 10, 0)}
    expected |= {"khan": (83, 2308, 4), "mnist": (5000, 784, 10), "sunspots": (309, 1, 0)}
    assert {
        key: (len(data), len(data.features), len(data.classes)) for key in expected for data in [load(key)]
    } == expected
    cancer = load("breast-cancer")
    assert (cancer.positive, (cancer.frame["diagnosis"] == "malignant").sum()) == ("malignant", 212)


@pytest.mark.parametrize("key", [key for key, entry in CATALOGUE.items() if NOISE in entry.settings])
def test_a_generator_follows_its_size_noise_and_seed(key):
    clean, noisy = (load(key, {"size": 3000, "noise": noise, "seed": 4}) for noise in (0.0, 0.3))
    assert np.std((noisy.X - clean.X).to_numpy()) == pytest.approx(0.3, abs=0.01)
    assert np.ptp(np.bincount(clean.y)) == 0
    assert load(key, {"seed": 1}).digest == load(key, {"seed": 1}).digest != load(key, {"seed": 2}).digest


def test_xor_is_the_sign_of_the_product():
    data = load("xor", {"noise": 0.0})
    assert_array_equal(data.y, data.X.prod(axis=1) < 0)


@given(st.integers(0, 49_999), st.sampled_from(["number", "label"]))
def test_any_one_cell_changes_the_digest(row, column):
    frame = pd.DataFrame({"number": np.zeros(50_000), "label": pd.Categorical(["a", "b"] * 25_000)})
    before = Dataset.of(frame, roles={}).digest
    frame.loc[row, column] = 1.0 if column == "number" else "ba"[row % 2]
    assert Dataset.of(frame, roles={}).digest != before


def test_roles_are_guessed():
    rows = np.arange(60)
    frame = clinic(60).assign(
        number=rows + 1,
        PassengerId=rows * 7 + 900,
        patient_id=rows // 3,
        seen=pd.date_range("2021-01-01", periods=60),
        comment=[f"felt a little better on day {row} of the trial" for row in rows],
        empty=np.nan,
        lipid=rows * 1.5,
        weight=rows % 13 + 60,
    )
    expected = {"name": "identifier", "number": "identifier", "PassengerId": "identifier", "patient_id": "group"}
    expected |= {"seen": "time", "comment": "ignored", "empty": "ignored", "diagnosis": "target"}
    assert Dataset.of(frame).roles == dict.fromkeys(frame, "feature") | expected


def test_a_table_of_measurements_gets_no_target_so_every_column_is_clustered(reference):
    for name in ("students", "USArrests"):
        data = Dataset.of(reference(name).frame)
        assert (data.target, data.features) == (None, reference(name).r["columns"])


def test_a_few_distinct_numbers_are_classes_in_numeric_order():
    data = meant(pd.DataFrame({"size": np.linspace(0, 1, 30), "grade": [10, 2, 1.0] * 10}), target="grade")
    assert data.classes == ["1", "2", "10"]
    assert not meant(data.frame.astype(float), target="grade", kinds=(("grade", Kind.NUMBER),)).classes


def test_labels_are_in_natural_order():
    assert meant(pd.DataFrame({"a": np.arange(6.0), "band": ["10-12", "7-9", "-3"] * 2})).classes == [
        "-3",
        "7-9",
        "10-12",
    ]


def test_changing_the_target_frees_the_old_one_and_named_features_exclude_the_rest():
    data = meant(clinic(), target="ward")
    assert data.features == ["age", "marker", "dose", "diagnosis"]
    assert meant(clinic(), features=("age", "diagnosis")).features == ["age"]
    assert meant(clinic(), target="").target is None


def test_a_change_of_type_counts_the_cells_it_loses():
    frame = pd.DataFrame({"a": ["1", "2", "many", "2"], "b": [1.5, 2, 3, 4]})
    assert "1 cell that cannot be a number" in meant(frame, kinds=(("a", Kind.NUMBER),)).notes[0]
    with pytest.raises(DataError, match="No value in “ward”"):
        meant(clinic(), kinds=(("ward", Kind.NUMBER),))


def test_filters_keep_the_right_rows_and_their_row_numbers():
    frame = clinic()
    data = meant(frame, filters=(Filter("age", low=50, high=60), Filter("ward", ("east", "north"))))
    expected = frame.index[frame["age"].between(50, 60) & frame["ward"].isin(["east", "north"])]
    assert_array_equal(data.frame.index, expected)
    assert list(data.frame["ward"].cat.categories) == ["east", "north"]


def test_the_feature_matrix_states_what_it_does():
    frame = pd.DataFrame({"a": [1, np.nan, 3, 10], "same": 4.0, "kind": ["u", "v", None, "u"]})
    matrix = feature_matrix(Dataset.of(frame, roles={}), "zero-one")
    assert matrix.columns == ["a", "kind = u", "kind = v", "kind = (other or missing)"]
    assert_allclose(matrix.values, [[0, 1, 0, 0], [2 / 9, 0, 1, 0], [2 / 9, 0, 0, 1], [1, 1, 0, 0]])
    assert all(word in " ".join(matrix.notes) for word in ("“same”", "1 missing number", "“kind”"))


@pytest.mark.parametrize("seed", range(3))
def test_giveaways_are_found_and_good_honest_features_are_not(seed):
    rng = np.random.default_rng(seed)
    frame = clinic(300, seed).sort_values("diagnosis")
    ill = frame["diagnosis"] == "cancer"
    leaky = frame.assign(ward_code=np.where(ill, "oncology", "general"), cost=ill * 9 + rng.normal(size=300), same=1.0)
    assert find_near_copies(meant(leaky)) == ["ward_code", "cost"]
    assert find_near_copies(meant(frame.assign(target=frame["age"] ** 2), target="target")) == ["age"]
    assert [find_near_copies(load(key)) for key in ("iris", "khan", "diabetes")] == [[], [], []]


def test_repeated_rows_and_constant_and_empty_columns_are_reported():
    frame = clinic(30).assign(same=1.5, sparse=lambda table: table["age"].where(table.index < 5))
    data = meant(pd.concat([frame, frame[:3]]))
    said = " ".join([*findings(data), *(decision.evidence for decision in data.decisions)])
    assert all(words in said for words in ("3 rows repeat", "no use to a model: “same”", "half empty: “sparse”"))
    assert "rows repeat an earlier one" in " ".join(findings(meant(frame[["ward", "diagnosis"]])))
    assert findings(load("wine")) == []


def test_a_download_runs_no_formula_and_changes_no_number():
    texts = ["=1+1", "+A1", "-A1", "@sum", " =1", "\t=1", "-2", "-", 'say "hi"\nthere', "é"]
    back = pd.read_csv(io.BytesIO(to_csv(pd.DataFrame({"=name": texts, "number": -1 / 3}))))
    assert list(back) == ["'=name", "number"]
    assert list(back["'=name"]) == ["'" + text for text in texts[:6]] + texts[6:]
    assert (back["number"] == -1 / 3).all()


def test_results_download_with_identifiers_in_the_files_order_and_gaps_marked():
    table = with_identifiers(load("students"), pd.DataFrame({"cluster": [2, 1]}, index=[2, 0]))
    assert list(csv.reader(to_csv(table[:3]).decode("utf-8-sig").splitlines())) == [
        ["row", "student", "cluster", "left out"],
        ["1", "Rosa", "1", "False"],
        ["2", "Denis", "", "True"],
        ["3", "Edgar", "2", "False"],
    ]


def test_the_cleaned_table_reads_back_as_it_was():
    data = Dataset.of(clinic().assign(seen=pd.date_range("2020-01-01", periods=120, freq="7h")))
    pd.testing.assert_frame_equal(Dataset.of(read_table(to_csv(data.frame), "table.csv").frame).frame, data.frame)


def test_painting_follows_the_stroke_and_leaves_earlier_points_alone():
    first, second = Stroke("B", ((1, 2), (7, 2)), 0.2), Stroke("A", ((5, 8),), 0.0)
    one, both = paint([first]), paint([first, second])
    assert_allclose(one.X.mean(), [4, 2], atol=0.1)
    assert_array_equal(both.X, [*one.X.to_numpy(), [5, 8]])
    assert both.classes == ["A", "B"]


def test_editing_changes_adds_and_deletes_rows():
    students = load("students")
    edited = edit(students, {0: {"Maths": 1.5, "student": "Rose"}}, [{"student": "Zoe", "Sports": 9}], [1])
    assert edited.row_names()[:2] + edited.row_names()[-1:] == ["Rose", "Edgar", "Zoe"]
    assert edited.frame["Maths"].iloc[0] == 1.5
    assert edited.frame.iloc[-1].isna().sum() == 4
    assert (edited.roles, students.frame["Maths"][0]) == (students.roles, 7)


def test_x_and_y_are_both_features_even_when_x_counts_up():
    assert Dataset.of(pd.DataFrame({"x": range(1, 11), "y": np.linspace(0, 1, 10)})).features == ["x", "y"]


def test_a_range_filters_by_value_when_the_numbers_are_classes():
    frame = pd.DataFrame({"size": np.linspace(0, 1, 30), "grade": [10, 2, 5] * 10})
    assert meant(frame, target="grade", filters=(Filter("grade", low=5),)).classes == ["5", "10"]
