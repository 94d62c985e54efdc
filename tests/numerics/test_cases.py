"""Small synthetic tables of the kinds that researchers bring, each with its right result under default settings."""

import json
from pathlib import Path

import pandas as pd
import pytest

from ml.data import ReadOptions, infer_roles, read_table
from ml.evaluation import cross_validate

DIRECTORY = Path(__file__).parents[1] / "cases"
CASES = json.loads((DIRECTORY / "manifest.json").read_bytes())


def read_case(file_name, **options):
    return read_table((DIRECTORY / file_name).read_bytes(), file_name, ReadOptions(**options)).frame


def assert_expectation(frame, kind, expected):
    match kind:
        case "shape":
            assert list(frame.shape) == expected
        case "names_contain":
            assert [text for text in expected if not frame.columns.str.contains(text, regex=False).any()] == []
        case "numeric":
            assert set(expected) <= set(frame.select_dtypes("number"))
        case "missing_count":
            assert frame[list(expected)].isna().sum().to_dict() == expected
        case "values":
            shown = frame.astype(dict.fromkeys(frame.select_dtypes("datetime"), object))
            shown = shown.map(lambda value: str(value) if isinstance(value, pd.Timestamp) else value)
            assert {name: shown[name].tolist()[: len(values)] for name, values in expected.items()} == expected
        case "first_value_between":
            assert all(frame[name][:1].between(*bounds).all() for name, bounds in expected.items())
        case "roles":
            assert expected.items() <= infer_roles(frame).items()
        case "score":
            scores = cross_validate(frame, expected["target"], expected["model"]).scores
            assert expected["low"] <= scores[expected["metric"]] <= expected["high"]
        case "positive":
            assert cross_validate(frame, expected["target"], "tree").positive == expected["label"]
        case "notes_mention":
            notes = cross_validate(frame, expected["target"], expected["model"]).notes
            assert any(expected["text"] in note and "leakage" in note for note in notes)
        case _:
            pytest.fail(f"unknown expectation {kind}")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_table_gives_its_expected_result(case):
    frame = read_case(case["file"], **case.get("options", {}))
    for kind in case.keys() - {"file", "kind", "options"}:
        assert_expectation(frame, kind, case[kind])


# The scores of the same tables with ISO dates, and without the 20 rows that have no date.
@pytest.mark.parametrize(("file_name", "expected"), [("month.csv", 0.095), ("timegap.csv", 0.239)])
@pytest.mark.parametrize("is_read_by_pandas", [False, True])
def test_a_model_never_trains_on_the_future(file_name, expected, is_read_by_pandas):
    frame = pd.read_csv(DIRECTORY / file_name) if is_read_by_pandas else read_case(file_name)
    assert cross_validate(frame, "target", "linear").scores["r2"] == pytest.approx(expected, abs=0.0005)
