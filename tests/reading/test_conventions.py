"""The layouts of particular programs, samples in columns, and rows with too many cells."""

import pandas as pd
import pytest

from ml.data.reading import ReadOptions, read_table
from ml.errors import DataError


def read_text(text, **options):
    return read_table(text.encode(), "table.txt", ReadOptions(**options))


def to_lists(table):
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.frame.items()}


PEOPLE = {"name": ["Lee, A", "Bob", "Cyd"], "age": [31, 45, 28]}
LAYOUTS = {
    "SurveyMonkey": (
        "ID,Why?,,Sex\n,Taste,Price,Response\n1,Taste,,F\n2,,Price,M\n",
        {"ID": [1, 2], "Why? - Taste": ["Taste", None], "Why? - Price": [None, "Price"], "Sex": ["F", "M"]},
    ),
    "spanning names": (
        "Results\nID,Before,,After,\n,low,high,low,high\na,1,2,3,4\nb,5,6,7,9\n",
        {
            "ID": ["a", "b"],
            "Before - low": [1, 5],
            "Before - high": [2, 6],
            "After - low": [3, 7],
            "After - high": [4, 9],
        },
    ),
    "Qualtrics": (
        'Q1,Q2\nYour age?,Your town?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n31,Ulm\n45,Kiel\n28,Ulm\n',
        {"Q1": [31, 45, 28], "Q2": ["Ulm", "Kiel", "Ulm"]},
    ),
    "Orange": (
        "x\tlegs\tkind\ncontinuous\td\toak elm\n\tmeta\tclass\n1.5\t2\toak\n?\t4\telm\n",
        {"x": [1.5, None], "legs": ["2", "4"], "kind": ["oak", "elm"]},
    ),
    "Orange without numbers": ("a\tb\nd\td\n\t\nx\tp\ny\tq\n", {"a": ["x", "y"], "b": ["p", "q"]}),
    "ARFF": (
        "% title\n@RELATION r\n@ATTRIBUTE 'a b' REAL\n@attribute job {'x, y',\"it's\"}\n@attribute c {0,1}\n\n@DATA\n"
        "1.5, 'x, y', 0\n% remark\n?,'it\\'s',1\n",
        {"a b": [1.5, None], "job": ["x, y", "it's"], "c": ["0", "1"]},
    ),
    "sparse ARFF": (
        "@relation r\n@attribute a numeric\n@attribute b {no,'oh yes'}\n@data\n{0 2}\n{1 'oh yes'}\n",
        {"a": [2, 0], "b": ["no", "oh yes"]},
    ),
    "all lines wrapped": ('"name,age"\n"""Lee, A"",31"\n"Bob,45"\n"Cyd,28"\n', PEOPLE),
    "wrapped and padded": ('"name,age";;\n"""Lee, A"",31";;\n"Bob,45";;\n"Cyd,28";;\n', PEOPLE),
    "some lines wrapped": ('name,age\n"""Lee, A"",31"\nBob,45\nCyd,28\n', PEOPLE),
    "one quoted column": (
        '"name"\n"Lee, A"\n"Kim, B"\n"Li, C"\n"Wu, D"\n',
        {"name": ["Lee, A", "Kim, B", "Li, C", "Wu, D"]},
    ),
    "quoted title": ('"Ages, 2020"\nname,age\n"Lee, A",31\nBob,45\nCyd,28\n', PEOPLE),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_is_read_and_its_settled_options_reproduce_it(layout):
    text, expected = LAYOUTS[layout]
    table = read_text(text)
    assert to_lists(table) == expected
    assert not any(doubt.changes_numbers for doubt in table.doubts)
    assert to_lists(read_table(text.encode(), "again", table.options)) == expected


def test_arff_changes_have_the_line_numbers_of_the_file():
    assert read_text(LAYOUTS["ARFF"][0]).changes["line"].tolist() == [9, 10]


GENES = "g1,1.5,2.5,3.5,4.5\ng2,5,7,6,9\ng3,0.5,0.1,0.3,0.2\n"
FEATURES = {"g1": [1.5, 2.5, 3.5, 4.5], "g2": [5, 7, 6, 9], "g3": [0.5, 0.1, 0.3, 0.2]}
SAMPLES = ["S1", "S2", "S3", "S4"]
CLASSES = ["ill", "well", "ill", "well"]
GEO = (
    '!Series_title\t"One, two; three"\n!Sample_characteristics_ch1\t"state: ill"\t"state: well"\t"state: ill"\t'
    '"state: well"\n!series_matrix_table_begin\n"ID_REF"\t"S1"\t"S2"\t"S3"\t"S4"\n'
    + GENES.replace(",", "\t")
    + "!series_matrix_table_end\n"
)
TRANSPOSED = {
    "sample names": ("Title\n,S1,S2,S3,S4\n" + GENES + "\nSource: Kim\n", {"sample": SAMPLES}),
    "R's short header": ("S1,S2,S3,S4\n" + GENES, {"sample": SAMPLES}),
    "numeric classes": ("id,a,b,c,d\nLabel,0,1,0,1\n" + GENES, {"id": list("abcd"), "Label": [0, 1, 0, 1]}),
    "numeric identifiers above classes": (
        "id,101,102,107,109\nstate,ill,well,ill,well\n" + GENES,
        {"id": [101, 102, 107, 109], "state": CLASSES},
    ),
    "classes above names": ("Class,ill,well,ill,well\nid,S1,S2,S3,S4\n" + GENES, {"Class": CLASSES, "id": SAMPLES}),
    "descriptions": (
        "probe,symbol,S1,S2,S3,S4\n" + "".join(line.replace(",", ",ABC,", 1) for line in GENES.splitlines(True)),
        {"probe": SAMPLES},
    ),
    "GEO": (GEO, {"ID_REF": SAMPLES, "state": CLASSES}),
}


@pytest.mark.parametrize("layout", TRANSPOSED)
def test_samples_in_columns_are_offered_and_transposed(layout):
    text, annotations = TRANSPOSED[layout]
    doubts = {doubt.option: doubt for doubt in read_text(text).doubts}
    assert list(doubts["transpose"].choices.values()) == [False, True]
    assert doubts["transpose"].changes_numbers
    assert "transpose" not in [doubt.option for doubt in read_text(text, transpose=False).doubts]
    table = read_text(text, transpose=True)
    assert (to_lists(table), table.doubts) == (annotations | FEATURES, ())
    assert to_lists(read_table(text.encode(), "again", table.options)) == annotations | FEATURES


@pytest.mark.parametrize("header", ["gene,logFC,mean,t,p", "land,2019,2020,2021,2022", "id,x1,x2,x3,x4"])
def test_an_ordinary_table_is_not_offered_transposition(header):
    assert not read_text(f"{header}\n{GENES}").doubts


def test_a_row_of_missing_values_is_not_a_row_of_classes():
    assert not read_text("name,town,x,y,z\nAnn,Ulm,1,2,3\nBob,Kiel,NA,NA,NA\nCyd,Ulm,4,5,6\nDee,Ulm,1,1,2\n").doubts


@pytest.mark.parametrize(
    ("layout", "names"),
    [("GEO", ["ID_REF", *SAMPLES]), ("numeric identifiers above classes", ["id", "101", "102", "107", "109"])],
)
def test_without_transposition_the_samples_name_the_columns(layout, names):
    frame = read_text(TRANSPOSED[layout][0]).frame
    assert (list(frame), frame.iloc[:, 0].tolist()) == (names, list(FEATURES))


def test_parquet_cannot_be_transposed():
    with pytest.raises(DataError, match="transposed"):
        read_table(pd.DataFrame(FEATURES).to_parquet(), "table.parquet", ReadOptions(transpose=True))


@pytest.mark.parametrize(
    ("row", "row_count", "line_end"),
    [
        ("Lee,Kim,45,3", 1, "\n"),
        ("Lee,Kim,45,3", 4, "\n"),
        ("Lee,1,045,3", 4, "\n"),
        ("Lee,Kim,45,", 1, "\n"),
        ("Lee,Kim,45,3", 1, ",\n"),
    ],
)
def test_shifted_rows_are_dropped_with_a_doubt(row, row_count, line_end):
    text = line_end.join(["name,age,mark", *["Ann,31,6"] * 5, *[row] * row_count, *["Bob,28,7"] * 5, ""])
    table = read_text(text)
    assert to_lists(table)["age"] == [31] * 5 + [28] * 5
    (doubt,) = table.doubts
    assert (doubt.option, doubt.changes_numbers) == ("keep_long_rows", True)
    assert "line 7" in doubt.question
    answers = [read_text(text, keep_long_rows=choice) for choice in doubt.choices.values()]
    assert [(len(answer.frame), answer.doubts) for answer in answers] == [(10, ()), (10 + row_count, ())]


def test_a_row_with_a_remark_in_the_margin_is_kept_with_a_doubt():
    table = read_text("name,age\nAnn,31\nBob,45,checked\nCyd,28\n")
    assert to_lists(table) == {"name": ["Ann", "Bob", "Cyd"], "age": [31, 45, 28], "column 3": [None, "checked", None]}
    assert [doubt.option for doubt in table.doubts] == ["keep_long_rows"]


def test_a_spare_separator_at_the_end_of_a_row_is_harmless():
    table = read_text('name,age\nAnn,31\n"Bob, B",45,\nCyd,28\n')
    assert (to_lists(table)["age"], table.doubts) == ([31, 45, 28], ())


def test_a_choice_between_two_rows_of_names_does_not_change_the_numbers():
    (doubt,) = read_text("a,b,c\nage,mass,size\n1,2,3\n4,5,7\n").doubts
    assert (doubt.option, doubt.changes_numbers) == ("header_row", False)
