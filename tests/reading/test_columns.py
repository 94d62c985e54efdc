"""Numbers, dates, labels and missing cells."""

import pandas as pd
import pytest

from ml.data.reading import ReadOptions, read_table


def read(cells, separator="\t", **options):
    """A table whose column x holds the cells."""
    text = f"id{separator}x\n" + "".join(f'{row}{separator}"{cell}"\n' for row, cell in enumerate(cells))
    return read_table(text.encode(), "table.txt", ReadOptions(**options))


def values(table, name="x"):
    return [None if pd.isna(cell) else cell for cell in table.frame[name]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["6,5", "7"], [6.5, 7]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["1.234.567", "2.000"], [1234567, 2000]),
        (["12,34,567", "5"], [1234567, 5]),
        (["1 234,5", "2\u202f000", "3\xa0000"], [1234.5, 2000, 3000]),
        (["1'234.5", "2’000"], [1234.5, 2000]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["1e3", "+2.5E-1", ".5", "5."], [1000, 0.25, 0.5, 5]),
        (["−3", "(4.5)", "6-", "１２"], [-3, -4.5, -6, 12]),
        (["$1,200.50", "-$3", "$-4", "($5)"], [1200.5, -3, -4, -5]),
        (["3,5 €", "4 €"], [3.5, 4]),
        (["12%", "7.5 %", "0"], [0.12, 0.075, 0]),
        (["5 kg", "6.5kg"], [5, 6.5]),
        (["01", "07", "12"], [1, 7, 12]),
        (["1", "?", "3"], [1, None, 3]),
        (["1", "NA", "None", "-", "n/a", "...", "#DIV/0!", "NaN", "3"], [1, *[None] * 7, 3]),
        (["1", "inf", "-Infinity", "1e999", "3"], [1, None, None, None, 3]),
        ([*[""] * 18, "1.5", "2.5"], [*[None] * 18, 1.5, 2.5]),
        (["1", "oops", "3"], [1, None, 3]),
        (["1", "2", "5 million", "3"], [1, 2, None, 3]),
        (["0.30000000000000004", "6.02e23"], [0.30000000000000004, 6.02e23]),
    ],
)
def test_numbers(cells, expected):
    table = read(cells)
    assert values(table) == expected
    assert table.frame["x"].dtype.kind in "if"
    assert not table.doubts


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "Mild", "None"],
        ["NA", "EU", "NA"],
        ["+", "-", "+"],
        ["007", "120", "033"],
        ["9007199254740993", "9007199254740995"],
        ["1st", "2nd", "3rd"],
        ["10-12", "13-15"],
        ["20s", "30s"],
        ["0x1F", "0x20"],
        ["1.2.10", "1.3.11"],
        ["5 kg", "3 lb", "6 kg", "2 lb"],
        ["$5", "€3", "$6", "€2"],
        ["0", "1", "2"] * 30 + ["3+"] * 3,
        ["AA", "Aa", "aa", "Aa"],
        ["=1+1", "<b>b</b>", "**a** $x$"],
        ["1:10", "1:20", "1:40"],
    ],
)
def test_text_stays_as_written(cells):
    table = read(cells)
    assert values(table) == cells
    assert table.frame["x"].dtype == "str"


def test_missing_cells_and_strays_are_counted_and_listed():
    table = read(["1", "?", "3", "oops", "?", "5"])
    assert table.changes[["line", "was"]].to_numpy().tolist() == [[3, "?"], [5, "oops"], [6, "?"]]
    assert "2 like “?”" in " ".join(table.notes)
    assert "“oops” in “x” (line 5)" in " ".join(table.notes)


def test_a_stray_far_down_a_long_column():
    table = read([*range(5_000), "oops", 7])
    assert values(table) == [*range(5_000), None, 7]


def test_extra_missing_codes_match_by_value_and_by_text():
    assert values(read(["1", "-999.0", "-999", "2"], missing=("-999",))) == [1, None, None, 2]
    assert values(read(["1,5", "-999,0", "2"], missing=("-999",))) == [1.5, None, 2]
    assert values(read(["a", "refused", "b"], missing=("refused",))) == ["a", None, "b"]


def test_na_among_labels_is_missing_only_where_the_numbers_use_it_too():
    table = read_table(b"sex,zone,mass\nmale,EU,3\nNA,NA,NA\nfemale,EU,4\n", "r.csv")
    assert values(table, "sex") == ["male", None, "female"]
    assert values(table, "zone") == ["EU", "NA", "EU"]
    table = read(["male", "NA", "female"])
    assert values(table) == ["male", "NA", "female"]
    assert "NA" in table.notes[0]


def test_labels_that_differ_in_case_or_spacing_are_merged_with_a_note():
    table = read(["not fire", "Not  Fire", "not fire ", "fire", "caf\xe9", "cafe\u0301"])
    assert values(table) == ["not fire", "not fire", "not fire", "fire", "café", "café"]
    assert "“Not  Fire” into “not fire”" in " ".join(table.notes)
    assert table.changes["line"].tolist() == [3]


def test_true_and_false_are_text():
    assert values(read(["TRUE", "False", "true"])) == ["true", "false", "true"]


@pytest.mark.parametrize(
    ("cells", "separator", "assumed", "other"),
    [
        (["1,234", "5"], ",", 1234, 1.234),
        (["1,234", "5"], "\t", 1234, 1.234),
        (["1,234", "5"], ";", 1.234, 1234),
        (["1.234", "5"], ";", 1.234, 1234),
    ],
)
def test_an_ambiguous_number_is_a_doubt(cells, separator, assumed, other):
    table = read(cells, separator)
    (doubt,) = table.doubts
    assert all(part in doubt.question for part in ("“x”", cells[0], "line 2"))
    assert doubt.question in table.notes
    assert values(table)[0] == assumed
    answers = [read(cells, separator, **{doubt.option: choice}) for choice in doubt.choices.values()]
    assert [values(answer)[0] for answer in answers] == [assumed, other]
    assert not any(answer.doubts for answer in answers)


def test_another_column_settles_the_decimal_mark():
    table = read_table(b"x;y\n1.234;0,5\n2.500;1,5\n", "table.csv")
    assert (values(table), table.doubts, table.options.decimal) == ([1234, 2500], (), ",")


@pytest.mark.parametrize(
    "cells",
    [
        ["2020-04-03", "2020-12-25"],
        ["2020/04/03", "2020/12/25"],
        ["03/04/2020", "25/12/2020"],
        ["4/3/2020", "12/25/2020"],
        ["4/3/20", "12/25/20"],
        ["03.04.2020", "25.12.2020"],
        ["3 Apr 2020", "25-Dec-2020"],
        ["April 3, 2020", "Dec 25, 2020"],
        ["2020-04-03", "25/12/2020"],
        ["4/3/2020 12:00 AM", "12/25/2020 0:00"],
        ["2020-04-03T02:00:00+02:00", "2020-12-25T00:00:00Z"],
    ],
)
def test_dates(cells):
    table = read([*cells, "", "n/a"])
    assert values(table) == [pd.Timestamp(2020, 4, 3), pd.Timestamp(2020, 12, 25), None, None]
    assert table.frame["x"].dtype == "datetime64[us]"
    assert not table.doubts


def test_an_impossible_date_is_blanked_and_listed():
    table = read(["2020-01-30", "2020-02-30", "2020-03-30"])
    assert values(table)[1] is None
    assert table.changes["was"].tolist() == ["2020-02-30"]


def test_an_ambiguous_date_is_a_doubt():
    cells = ["01/01/2020", "03/04/2020"]
    table = read(cells)
    (doubt,) = table.doubts
    assert "“03/04/2020” (line 3)" in doubt.question
    assert (doubt.option, list(doubt.choices.values())) == ("day_first", [False, True])
    assert values(table)[1] == pd.Timestamp(2020, 3, 4)
    answered = read(cells, day_first=True)
    assert (values(answered)[1], answered.doubts) == (pd.Timestamp(2020, 4, 3), ())


def test_the_frame_can_be_edited():
    frame = read(["1.5", "2.5"]).frame
    frame.loc[0, "x"] = 3.5
    assert frame["x"].tolist() == [3.5, 2.5]
