"""Type inference, its decisions and their reversal, for files and for pandas frames."""

import datetime

import numpy as np
import pandas as pd
import pytest

from ml.data.columns import Kind, as_kind, as_numbers, kind_of
from ml.data.reading import ReadOptions, infer_column_types, parse_column, read_table
from ml.errors import DataError

MEASUREMENTS = [f"{20 + index * 0.37:.2f}" for index in range(17)]


def read_cells(cells, name="x", separator=",", **options):
    """Read a table whose first column, `name`, holds `cells`."""
    text = f"{name}{separator}n\n" + "".join(f'"{cell}"{separator}{index}\n' for index, cell in enumerate(cells))
    return read_table(text.encode(), "table.csv", ReadOptions(**options))


def to_list(series):
    return [None if pd.isna(cell) else cell for cell in series]


def assert_converted_reversibly(cells, expected, name="x"):
    table = read_cells(cells, name)
    assert to_list(table.frame[name]) == expected
    assert {decision.column for decision in table.decisions} == {name}
    assert not table.doubts
    reversed_table = read_cells(cells, name, text_columns=(name,))
    assert (reversed_table.frame[name].tolist(), reversed_table.decisions) == (cells, ())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["<0.6", "1.5", ">200"], [0.3, 1.5, 200]),
        (["< 0,6", "1,5", "≥ 20", "<=1"], [0.3, 1.5, 20, 0.5]),
        (["<0.6 mg/L", "2 mg/L", "3 mg/L"], [0.3, 2, 3]),
        (["<-5", "2", "3"], [-5, 2, 3]),
        (["<1%", "12%", "30%"], [0.005, 0.12, 0.3]),
        (["<LOD", "4", "BDL", "6"], [2, 4, 2, 6]),
        (["<0.6"] * 70 + ["0.7", "0.8"] * 3, [0.3] * 70 + [0.7, 0.8] * 3),
    ],
)
def test_censored_values_are_substituted(cells, expected):
    assert_converted_reversibly(cells, expected)


@pytest.mark.parametrize(
    "words", [["Undetermined"] * 3, [".a", ".b", ".c"], ["offen"] * 9, ["haemolysed", "lost", "x"]]
)
def test_words_among_measurements_are_missing(words):
    assert_converted_reversibly(words + MEASUREMENTS, [None] * len(words) + list(map(float, MEASUREMENTS)))


def test_refusals_in_a_rating_scale_are_missing():
    assert_converted_reversibly(["1", "2", "3", "4", "Don't know"] * 4, [1, 2, 3, 4, None] * 4)


def test_a_decision_states_counts_and_examples():
    (decision,) = read_cells([*MEASUREMENTS, "offen", "offen", "lost"]).decisions
    assert decision.evidence == "3 of 20 cells, such as “offen” and “lost”."
    assert decision.column_type == "number"


@pytest.mark.parametrize("first_row", ["<0.6,<0.2", "Undetermined,offen"])
def test_a_first_row_without_plain_numbers_is_data(first_row):
    frame = read_table(f"a,b\n{first_row}\n1.5,2\n2.5,3\n3.5,4\n".encode(), "table.csv").frame
    assert (list(frame), len(frame)) == (["a", "b"], 4)


@pytest.mark.parametrize("names", [["<18", ">65"], ["Jan 2021", "Feb 2021"], ["8:00", "9:00"]])
def test_limits_periods_and_times_can_be_names(names):
    frame = read_table(f"town,{','.join(names)}\nUlm,1,2\nKiel,3,4\n".encode(), "table.csv").frame
    assert list(frame) == ["town", *names]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2:45:00", "26:30:00", "-0:15:00"], [2.75, 26.5, -0.25]),
        (["45:00", "1:30:00"], [0.75, 1.5]),
        (["10:30", "23:45:00", "9:15"], [10.5, 23.75, 9.25]),
        (["12:30 AM", "12:30 pm", "9PM", "9:15\u202fp.m."], [0.5, 12.5, 21, 21.25]),
        (["3:45", "62:07.5"], [3.75, 62.125]),
        (["1 day, 2:00:00", "0 days 00:30:00", "-1 days +23:00:00"], [26, 0.5, -1]),
    ],
)
def test_durations_and_times_of_day_are_hours(cells, expected):
    assert_converted_reversibly(cells, expected)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Jan 2021", "September 2021", "Okt. 2021", "2021-Nov"], ["2021-01", "2021-09", "2021-10", "2021-11"]),
        (["2021-01", "2021M02", "03/2021", "Apr-21"], ["2021-01", "2021-02", "2021-03", "2021-04"]),
        (["Q1 2021", "2021-Q2", "2021Q3", "4Q21"], ["2021-01", "2021-04", "2021-07", "2021-10"]),
        (["H1 2021", "2021-H2"], ["2021-01", "2021-07"]),
        (["2021-W05", "2020W01", "KW 53/2020"], ["2021-02-01", "2019-12-30", "2020-12-28"]),
    ],
)
def test_periods_are_their_first_days(cells, expected):
    assert_converted_reversibly(cells, list(map(pd.Timestamp, expected)))


@pytest.mark.parametrize(
    "cell",
    [
        "13 Sept 2021 10:00PM",
        "Monday, September 13th, 2021 at 10 pm",
        "2021/09/14 12:00:00 AM GMT+2",
        "Tue Sep 14 2021 03:30:00 GMT+0530 (India Standard Time)",
        "9/13/2021 6:00\u202fPM EDT",
        "13SEP2021:22:00:00",
        "13. September 2021 22:00",
        "13 de septiembre de 2021 22:00:00.000",
    ],
)
def test_timestamp_spellings(cell):
    assert read_cells([cell, cell]).frame["x"].tolist() == [pd.Timestamp("2021-09-13 22:00")] * 2


@pytest.mark.parametrize(
    ("name", "years"), [("dob", [1950, 1968, 2005]), ("x", [1965, 1985, 2005]), ("due", [2025, 2040, 2055])]
)
def test_two_digit_years_get_a_plausible_century(name, years):
    assert_converted_reversibly(
        [f"25/03/{year % 100:02}" for year in years], [pd.Timestamp(year, 3, 25) for year in years], name
    )


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", [f"3.{index}" for index in range(12, 0, -1)]),
        ("sample_id", ["3.10", "4.2"]),
        ("sample_id", ["01", "02"]),
        ("subject", ["01", "01", "02", "02"]),
        ("x", [f"{index:02}" for index in range(1, 15)]),
        ("sampleID", ["1E1", "1E2"]),
        ("x", [f"1E{index}" for index in range(1, 20)]),
        ("x", ["+441632960961", "+441632960962"]),
        ("x", ["aB1", "Ab1", "c2"]),
        ("id", ["ab", "AB", "ab"]),
        ("id", ["1001", "1002", "1003b", "1004"]),
        ("id", ["2021-01", "2021-02"]),
        ("x", [*map(str, range(5000, 5060)), "C5001", "C5002"]),
        ("x", ["1,3", "2", "2,4", "1", "3,4"]),
        ("x", ["1,2,4", "2", "3,1"]),
        ("x", ["2009-10", "2010-11", "2011-12", "2012-13"]),
        ("x", ["Mar-01", "Mar-02", "Mar-03"]),
        ("x", ["Mar-30", "Jan-02", "Feb-15"]),
        ("x", ["Mar 20", "Jan 12"]),
        ("x", ["<18", "18-65", ">65"]),
        ("x", ["<=50", ">50"] * 3),
        ("x", ["1", "2", "3", ">3"] * 3),
        ("x", ["0", "50", "100", "placebo"] * 3),
        ("x", [*map(str, range(1, 23)), "X", "Y"] * 3),
    ],
)
def test_identifiers_and_labels_stay_as_typed(name, cells):
    assert read_cells(cells, name).frame[name].tolist() == cells


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("x", ["3.1", "3.10", "3.05"], [3.1, 3.1, 3.05]),
        ("month", ["01", "02", "03", "04", "05"], [1, 2, 3, 4, 5]),
        ("id", ["1.0", "2.0"], [1, 2]),
        ("x", ["1E3", "1E9"], [1e3, 1e9]),
        ("x", ["1,3", "1,7", "2,3", "2,7", "3"], [1.3, 1.7, 2.3, 2.7, 3]),
        ("x", ["1,5", "2,5", "3,5", "5"], [1.5, 2.5, 3.5, 5]),
    ],
)
def test_numbers_that_resemble_codes_are_numbers(name, cells, expected):
    assert read_cells(cells, name, ";").frame[name].tolist() == expected


def test_a_decision_to_keep_text_is_reversed_by_column_types():
    assert [decision.column_type for decision in read_cells(["007", "010"]).decisions] == ["text"]
    assert read_cells(["007", "010"], column_types=(("x", "number"),)).frame["x"].tolist() == [7, 10]


def test_a_second_file_is_read_with_given_types():
    content = b"id;glucose;site;visit;note\n01;99,6;1;13.01.2023;NaN\n1E1;lost;2;soon;a \n1e1;gone;2;;A\n"
    column_types = (("glucose", "number"), ("site", "category"), ("visit", "date"), ("absent", "number"))
    frame = read_table(content, "cases.csv", ReadOptions(column_types=column_types, infer_types=False)).frame
    assert {name: to_list(column) for name, column in frame.items()} == {
        "id": ["01", "1E1", "1e1"],
        "glucose": [99.6, None, None],
        "site": ["1", "2", "2"],
        "visit": [pd.Timestamp("2023-01-13"), None, None],
        "note": ["NaN", "a ", "A"],
    }


@pytest.mark.parametrize("text", ["site,age\nWest,79\n", "site;age\nWest;old\n", "age\n79\n", "a,b,c,d\nx,1,2.5,3\n"])
def test_one_row_is_valid_if_min_row_count_allows(text):
    frame = read_table(text.encode(), "case.csv", ReadOptions(infer_types=False), min_row_count=1).frame
    assert [list(frame), *frame.to_numpy().tolist()] == [line.split(",") for line in text.replace(";", ",").split()]


def test_an_unknown_column_type_is_refused():
    with pytest.raises(DataError, match="'integer'"):
        read_cells(["1", "2"], column_types=(("x", "integer"),))


@pytest.mark.parametrize("dtype", ["str", "category", object])
@pytest.mark.parametrize(
    ("cells", "column_type", "expected"),
    [
        (["offen", "17,6", "a", "b", None], "number", [None, 17.6, None, None, None]),
        (["pending", "1,018", "537"], "number", [None, 1018, 537]),
        (["<0.6", "<0.6", "inf"], "number", [0.3, 0.3, None]),
        (["007", "010"], "number", [7, 10]),
        (["1:30:00", "lost"], "number", [1.5, None]),
        (["Ulm", None], "number", [None, None]),
        ([None, None], "date", [None, None]),
        (["13.01.2023", "soon", "later"], "date", [pd.Timestamp("2023-01-13"), None, None]),
        (["2021", "20210203", "43831"], "date", list(map(pd.Timestamp, ["2021", "2021-02-03", "2020"]))),
    ],
)
def test_parse_column(cells, column_type, expected, dtype):
    column = pd.Series(cells, index=range(5, 5 + len(cells)), name="x", dtype=dtype)
    parsed = parse_column(column, column_type)
    assert (to_list(parsed), parsed.name, list(parsed.index)) == (expected, "x", list(column.index))
    assert kind_of(parsed.dtype) == column_type


def test_parse_column_follows_the_options():
    options = ReadOptions(decimal=",", day_first=True, missing=("-9",))
    assert to_list(parse_column(pd.Series(["1,018", "-9"]), "number", options)) == [1.018, None]
    assert parse_column(pd.Series(["03/04/2020"]), "date", options)[0] == pd.Timestamp("2020-04-03")


def test_as_kind_uses_the_parsers_of_the_reader():
    assert to_list(as_kind(pd.Series(["17,6", "offen"], dtype="category"), Kind.NUMBER)) == [17.6, None]
    assert as_kind(pd.Series([2020, 2021]), Kind.DATE).dt.year.tolist() == [2020, 2021]
    with pytest.raises(DataError, match="city"):
        as_kind(pd.Series(["Ulm", "Kiel"], name="city"), Kind.NUMBER)


def test_zoned_dates_are_days_in_utc():
    column = pd.Series(pd.to_datetime(["1970-01-02 01:00", None]).tz_localize("Europe/Paris"))
    assert kind_of(column.dtype) is Kind.DATE
    np.testing.assert_array_equal(as_numbers(column), [1, np.nan])


def test_infer_column_types_converts_values_and_leaves_labels():
    convertible = {
        "ct": pd.Series([1.5, "Undetermined", 2.5], dtype=object),
        "price": ["1,018", "537", None],
        "day": [datetime.date(2021, 1, day) for day in (1, 2, 3)],
        "quarter": pd.period_range("2021Q1", periods=3, freq="Q"),
        "wait": pd.to_timedelta([30, 60, 90], unit="min"),
    }
    labels = {
        "answer": ["Yes", "yes ", "NA"],
        "class": ["0", "1", "0"],
        "zip": ["007", "010", "120"],
        "dose": pd.Categorical(["0.5", "1.5", "0.5"]),
        "flag": [True, None, False],
        7: [1.0, 2.0, 3.0],
    }
    frame = pd.DataFrame(convertible | labels).set_axis([4, 2, 2])
    original = frame.copy()
    result, decisions = infer_column_types(frame)
    assert {name: to_list(result[name]) for name in convertible} == {
        "ct": [1.5, None, 2.5],
        "price": [1018, 537, None],
        "day": list(pd.date_range("2021-01-01", periods=3)),
        "quarter": list(pd.date_range("2021-01-01", periods=3, freq="QS")),
        "wait": [0.5, 1, 1.5],
    }
    assert [decision.column for decision in decisions if decision.column_type != "text"] == list(convertible)
    pd.testing.assert_frame_equal(result[list(labels)], original[list(labels)])
    pd.testing.assert_frame_equal(frame, original)
