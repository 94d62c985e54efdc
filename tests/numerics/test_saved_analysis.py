import hashlib
import json
import struct

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driving.tables import clinic
from ml import DataError
from ml.data import Dataset, Filter, load
from ml.evaluation.design import Plan, make_design
from ml.export.digests import (
    compute_column_digest,
    compute_column_digests,
    compute_experiment_digest,
    compute_table_digest,
)
from ml.export.history import Look, TableHistory
from ml.export.saved import SavedAnalysis, read_analysis

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda values: st.lists(values, max_size=4) | st.dictionaries(st.sampled_from(["digest", "dataset"]), values),
)


def save(frame):
    table, history = Dataset.of(frame, "clinic.csv"), TableHistory([Look("a"), Look("b", "old.csv")], {"c": ""})
    return SavedAnalysis(table.name, compute_table_digest(table), compute_column_digests(table), {"k": ["3"]}, history)


def test_a_column_digest_follows_the_documented_formula():
    def compute_expected(column_type, labels, cells):
        text = json.dumps([column_type, labels, hashlib.sha256(cells).hexdigest()])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    numbers = pd.Series([1.5, np.nan, -0.0])
    assert compute_column_digest(numbers) == compute_expected("number", [], struct.pack("<3d3?", 1.5, 0, 0, 0, 1, 0))
    labels = pd.Series(["b", None, "ä", "b"], dtype="category")
    cells = struct.pack("<4q4?", 0, -1, 1, 0, 0, 1, 0, 0)
    assert compute_column_digest(labels) == compute_expected("category", ["b", "ä"], cells)
    dates = pd.Series(pd.to_datetime(["1970-01-01 00:00:02"]))
    assert compute_column_digest(dates) == compute_expected("date", [], struct.pack("<q?", 2_000_000, 0))


def test_a_table_digest_ignores_dtypes_and_the_file_name_but_no_cell():
    frame = clinic().assign(visits=np.arange(120) % 4, seen=pd.date_range("2020-01-01", periods=120, unit="us"))
    retyped = frame.astype({"visits": "float32", "seen": "datetime64[s]", "name": object})
    retyped["ward"] = pd.Categorical(frame["ward"], ["south", "north", "east"])
    digest = compute_table_digest(Dataset.of(frame, "a.csv"))
    assert compute_table_digest(Dataset.of(retyped, "b.xlsx")) == digest
    for name in frame:
        changed = frame.assign(**{name: frame[name].mask(frame.index == 9)})
        assert compute_table_digest(Dataset.of(changed)) != digest


def test_the_digest_of_a_look_is_fixed_by_the_format():
    """A changed value here means that looks in saved analyses would no longer be recognised."""
    design = make_design(Dataset.of(clinic(), "any name"), Plan(folds=3, locked=True))
    assert compute_experiment_digest("table digest", design, ["logistic"]) == "73ac2ede8b2bda51"


def test_an_analysis_is_read_back_whole_and_prefers_its_own_table():
    saved = save(clinic())
    assert read_analysis(saved.to_json().encode()) == saved
    tables = {"a": load("iris"), "b": Dataset.of(clinic(seed=1), "clinic.csv"), "c": Dataset.of(clinic(), "new.csv")}
    assert saved.find_table(tables, ["diagnosis"]) == "c"
    assert saved.describe_differences(tables.pop("c")) == ""
    assert saved.find_table(tables, ["diagnosis"]) == "b"
    with pytest.raises(DataError, match="has no column “weight”"):
        saved.find_table(tables, ["diagnosis", "weight"])


def test_the_differing_columns_are_named():
    frame = clinic().drop(columns="ward").assign(height=1.7)
    frame.loc[50, "age"] += 0.1
    description = save(clinic()).describe_differences(Dataset.of(frame))
    assert description.endswith("Other values or types in “age”. Missing columns: “ward”. New columns: “height”.")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a saved analysis"),
        ({"version": 3}, "format version 3"),
        ({"settings": {"folds": 3}}, "damaged"),
        ({"looks": None}, "damaged"),
        ({"version": 1}, "damaged"),
    ],
)
def test_a_file_that_is_not_a_saved_analysis_is_explained(change, message):
    with pytest.raises(DataError, match=message):
        read_analysis(json.dumps(json.loads(save(clinic()).to_json()) | change).encode())


@pytest.mark.parametrize("content", [b"", b"\x80\x04\x95 a pickle", b"[" * 100_000, b"9" * 5000], ids=len)
def test_bytes_that_are_not_json_are_refused(content):
    with pytest.raises(DataError, match="not a saved analysis"):
        read_analysis(content)


@pytest.mark.parametrize("key", ["version", "table_name", "columns", "settings", "looks", "runs"])
@given(value=JSON_VALUES)
def test_any_json_value_gives_an_analysis_that_can_be_saved_again_or_a_data_error(key, value):
    document = json.loads(save(clinic(20)).to_json()) | {key: value}
    try:
        saved = read_analysis(json.dumps(document).encode())
    except DataError:
        return
    assert read_analysis(saved.to_json().encode()) == saved


def test_a_filter_is_written_as_in_released_links():
    text = '["ward", ["east"], null, 2.5]'
    assert Filter.parse(text) == Filter("ward", ("east",), None, 2.5)
    assert Filter.parse(text).serialise() == text
    with pytest.raises(ValueError, match="out of range"):
        Filter.parse(f'["age", [], {"9" * 400}, null]')
