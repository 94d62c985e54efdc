"""Encodings, gzip, workbooks and Parquet; and files that hold no table."""

import datetime
import gzip
import io
import uuid
import zipfile
from decimal import Decimal
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.data.reading import ReadOptions, read_table
from ml.errors import DataError

TEXT = "place,dose µg\nKöln,1.5\nBesançon,2\n"
EXPECTED = {"place": ["Köln", "Besançon"], "dose µg": [1.5, 2.0]}
ROWS = [["place", "dose µg"], ["Köln", 1.5], ["Besançon", 2]]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    # LibreOffice pads a sheet to its full size.
    body += '<table:table-row table:number-rows-repeated="1048000">'
    body += '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Doses">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def parquet(table):
    pq.write_table(table, buffer := io.BytesIO())
    return buffer.getvalue()


FILES = {
    **{encoding: TEXT.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
    "xlsx": xlsx(Doses=ROWS),
    "ods": ods(ROWS),
    "parquet": parquet(pa.table(EXPECTED)),
}


@pytest.mark.parametrize("form", FILES)
def test_every_format_is_known_by_its_content(form):
    assert read_table(FILES[form], "table.xls").frame.to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("город,n\nМосква,1\nТверь,2\n", "cp1251"), ("a,b\n€5,£3\n€6,£4\n", "cp1252"), (TEXT, "utf_16_le")],
)
def test_the_users_encoding_stands(text, encoding):
    table = read_table(text.encode(encoding), "table.csv", ReadOptions(encoding=encoding))
    assert table.raw_lines == tuple(text.splitlines())


@pytest.mark.parametrize("label", ["−2", "ΔCt", "µg", "€", "é", "°C"])
def test_valid_utf8_is_decoded_as_utf8(label):
    table = read_table(f"name,score\nAnn Lee,1500.5\nx{label},2\nCyd,3250\n".encode(), "table.csv")
    assert table.frame["name"][1] == f"x{label}"
    assert (table.options.encoding, table.notes, table.doubts) == ("utf_8", (), ())


def test_windows_1252_is_named_in_a_note():
    table = read_table(FILES["cp1252"], "table.csv")
    assert table.options.encoding == "cp1252"
    assert "Windows-1252" in table.notes[0]


def test_percentages_agree_between_a_workbook_and_its_csv():
    book = read_table(xlsx(Rates=[["rate"], [0.12], [0.011], [1.5]]), "book.xlsx")
    pd.testing.assert_frame_equal(
        read_table(b"rate\n12%\n1.1%\n150%\n", "table.csv").frame, book.frame, check_exact=True
    )


def test_workbook_durations_and_times_are_hours():
    rows = [["elapsed", "start"], [datetime.timedelta(hours=26, minutes=30), datetime.time(9, 15)]]
    rows.append([datetime.timedelta(minutes=45), datetime.time(14, 30)])
    frame = read_table(xlsx(Data=rows), "book.xlsx").frame
    assert frame.to_dict("list") == {"elapsed": [26.5, 0.75], "start": [9.25, 14.5]}


def test_workbook_numbers_in_text_columns_are_as_typed():
    content = xlsx(Data=[["code", "x"], [1.234, 1], [2.5, 2]])
    assert read_table(content, "book.xlsx", ReadOptions(text_columns=("code",))).frame["code"].tolist() == [
        "1.234",
        "2.5",
    ]


def test_parquet_periods_durations_uuids_and_decimals():
    frame = pd.DataFrame(
        {"month": pd.PeriodIndex(["2021-02", None], freq="M"), "wait": pd.to_timedelta(["90min", None])}
    )
    keys = [uuid.UUID(int=1), uuid.UUID(int=2)]
    table = pa.Table.from_pandas(frame).append_column("uuid", pa.array([key.bytes for key in keys], pa.uuid()))
    table = table.append_column("key", pa.array([Decimal(10**18 + 1), Decimal(10**18 + 2)]))
    table = table.append_column("price", pa.array([Decimal("19.99"), Decimal("1.234")]))
    result = read_table(parquet(table.append_column("start", pa.array([datetime.time(9, 30), None]))), "table.parquet")
    expected = {
        "month": pd.to_datetime(["2021-02-01", None]),
        "wait": [1.5, np.nan],
        "uuid": list(map(str, keys)),
        "key": ["1000000000000000001", "1000000000000000002"],
        "price": [19.99, 1.234],
        "start": [9.5, np.nan],
    }
    pd.testing.assert_frame_equal(result.frame, pd.DataFrame(expected), check_exact=True)
    assert [decision.column for decision in result.decisions] == ["wait", "key", "start"]


SURVEY = pd.DataFrame(
    {
        "arm": [1.0, 2.0, 1.0, np.nan, 2.0],
        "rating": [1.0, 2.0, 3.0, 4.0, 5.0],
        "town": ["Bonn", "", "Kiel", "Ulm", "Ulm"],
        "visit": [datetime.date(2021, 1, day) for day in range(1, 6)],
    }
)
VALUE_LABELS = {"variable_value_labels": {"arm": {1: "placebo", 2: "drug"}, "rating": {1: "low", 5: "high"}}}
STATISTICAL_WRITERS = {
    "sav": partial(pyreadstat.write_sav, **VALUE_LABELS),
    "zsav": partial(pyreadstat.write_sav, compress=True, **VALUE_LABELS),
    "dta": partial(pyreadstat.write_dta, **VALUE_LABELS),
    "old dta": partial(pyreadstat.write_dta, version=10, **VALUE_LABELS),
    "xpt": pyreadstat.write_xport,
}


def write_statistical_file(directory, file_format):
    STATISTICAL_WRITERS[file_format](SURVEY, path := directory / "survey")
    return path.read_bytes()


@pytest.mark.parametrize("file_format", STATISTICAL_WRITERS)
def test_statistical_files_are_read_with_value_labels(tmp_path, file_format):
    content = write_statistical_file(tmp_path, file_format)
    expected = {
        "arm": SURVEY["arm"] if file_format == "xpt" else ["placebo", "drug", "placebo", None, "drug"],
        "rating": [1, 2, 3, 4, 5],
        "town": ["Bonn", None, "Kiel", "Ulm", "Ulm"],
        "visit": pd.date_range("2021-01-01", periods=5, unit="us"),
    }
    pd.testing.assert_frame_equal(read_table(content, "survey").frame, pd.DataFrame(expected))


def test_spss_durations_may_exceed_a_day(tmp_path):
    frame = pd.DataFrame({"wait": [1_800, 93_600, np.nan]})
    pyreadstat.write_sav(frame, path := tmp_path / "waits.sav", variable_format={"wait": "TIME8"})
    table = read_table(path.read_bytes(), "waits.sav", ReadOptions(encoding="utf_8"))
    np.testing.assert_array_equal(table.frame["wait"], [0.5, 26, np.nan])


def test_text_columns_reverses_value_labels(tmp_path):
    table = read_table(write_statistical_file(tmp_path, "sav"), "survey", ReadOptions(text_columns=("arm",)))
    assert table.frame["arm"].tolist()[:2] == ["1", "2"]


def test_a_statistical_file_past_max_memory_bytes_is_refused(tmp_path):
    with pytest.raises(DataError, match="memory"):
        read_table(write_statistical_file(tmp_path, "zsav"), "survey", max_memory_bytes=100)


def test_a_sheet_is_laid_out_like_a_text_file():
    rows = [[], [None, "Doses"], [], *([None, *row] for row in ROWS), [None, "Total", 3.5], [], [None, "Source: Kim"]]
    table = read_table(xlsx(Doses=rows), "book.xlsx")
    assert table.frame.to_dict("list") == EXPECTED
    assert table.options.header_row == 4
    assert table.raw_lines[3] == "place\tdose µg"
    assert table.changes["line"].tolist() == [2, 3, 7, 8, 9]


def test_the_cells_of_a_sheet_keep_their_values():
    day = datetime.datetime(2020, 4, 3, 10, 30)
    rows = [["x", "typed", "when", "ok", "code"], [1.234, "6,5", day, True, "007"], [2.5, 7, day.date(), False, "010"]]
    rows.append(["#DIV/0!", 8, None, True, "123"])
    table = read_table(xlsx(Data=rows), "book.xlsx", ReadOptions(decimal=","))
    np.testing.assert_array_equal(table.frame["x"], [1.234, 2.5, np.nan])
    assert table.frame["typed"].tolist() == [6.5, 7, 8]
    assert table.frame["when"].tolist()[:2] == [day, datetime.datetime(2020, 4, 3)]
    assert table.frame["ok"].tolist() == ["true", "false", "true"]
    assert table.frame["code"].tolist() == ["007", "010", "123"]
    assert table.changes["was"].tolist() == ["#DIV/0!"]


def test_the_choice_of_sheet():
    content = xlsx(Notes=[["Read me"], ["first"]], Empty=[], Doses=ROWS, More=[["a", "b"], [1, 2], [3, 4]])
    table = read_table(content, "book.xlsx")
    assert (table.options.sheet, table.sheets) == ("Doses", ("Notes", "Empty", "Doses", "More"))
    assert "“More”" in table.notes[0]
    assert list(read_table(content, "book.xlsx", ReadOptions(sheet="More")).frame) == ["a", "b"]


def test_parquet_types_become_the_usual_ones():
    frame = pd.DataFrame(
        {
            "small": np.array([1, 2], "int8"),
            "ratio": [1.234, np.inf],
            "id": [2**60, 2**60 + 1],
            "kind": pd.Categorical(["a", "b"]),
            "ok": [True, False],
            "when": pd.to_datetime(["2020-04-03 02:00", "2020-04-04 02:00"]).tz_localize("Europe/Paris"),
            "lists": [[1], [2]],
        },
        index=["p", "q"],
    )
    table = read_table(parquet(pa.Table.from_pandas(frame)), "table.parquet")
    expected = {
        "row name": ["p", "q"],
        "small": [1, 2],
        "ratio": [1.234, np.nan],
        "id": ["1152921504606846976", "1152921504606846977"],
        "kind": ["a", "b"],
        "ok": ["true", "false"],
        "when": pd.to_datetime(["2020-04-03", "2020-04-04"]),
    }
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected))
    assert table.raw_lines == ()
    assert "“lists”" in table.notes[0]


BAD_FILES = [
    (b"", "empty"),
    (b" \n\n", "empty"),
    (b",,\n,,\n", "empty"),
    (b"a,b\n", "no rows"),
    (b"a,b\n1,2\n", "only one row"),
    (b"\x89PNG\r\n\x1a\n" + bytes(50), "picture"),
    (b"%PDF-1.7\n1 0 obj\n", "PDF"),
    (zipped({"table.csv": TEXT}), "zip archive"),
    (FILES["gzip"][:-12], "damaged"),
    (FILES["xlsx"][:-200], "damaged"),
    (zipped({"xl/workbook.xml": "<"}), "damaged"),
    (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    (FILES["parquet"][:-20], "damaged"),
    (xlsx(Empty=[]), "empty"),
    (b'[{"a": 1},\n{"a": 2},\n{"a": 3}]', "JSON"),
    (b"<!DOCTYPE html>\n<html>\n<body>\n</html>", "HTML"),
    (bytes(range(256)) * 4, "encoding"),
    (TEXT.encode("utf_16_le"), "encoding"),
    ("a,b\n1,é\n2,é".encode()[:-1], "encoding"),
    (b'a,b\n1,2\n3,"x\n4,5\n', "line 3"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_FILES, ids=[cause for _, cause in BAD_FILES])
def test_a_file_without_a_table_is_refused_with_the_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read_table(content, "table.csv")


@pytest.mark.parametrize(
    ("form", "options", "cause"),
    [
        ("utf-8", ReadOptions(encoding="klingon"), "klingon"),
        ("cp1252", ReadOptions(encoding="utf_8"), "utf_8"),
        ("utf-8", ReadOptions(header_row=9), "Line 9"),
        ("utf-8", ReadOptions(header_row=-1), "negative"),
        ("utf-8", ReadOptions(separator="::"), "separator"),
        ("utf-8", ReadOptions(decimal="x"), "decimal"),
        ("xlsx", ReadOptions(sheet="Other"), "Doses"),
    ],
)
def test_a_bad_override_is_refused_with_the_cause(form, options, cause):
    with pytest.raises(DataError, match=cause):
        read_table(FILES[form], "table", options)


def assert_read_or_refused(content, options):
    try:
        frame = read_table(content, "table", options).frame
    except DataError:
        return
    assert frame.columns.is_unique
    assert all(name.strip() for name in frame)
    assert set(map(str, frame.dtypes)) <= {"int64", "float64", "str", "datetime64[us]"}
    assert not np.isinf(frame.select_dtypes("number")).any(axis=None)


PIECES = [
    *',,;\t| \n\n\n\r"#.-%\0\xa0é',
    "1",
    "25",
    "007",
    "1,234",
    "a",
    "NA",
    "inf",
    "Total",
    "3/4/2020",
    "2020-01-31",
    *["<0.6", "1:30", "Q1 2021", "Jan-50", " PM", "1,3", "3.10", "c", "class", "Response", "'", "{", "}"],
    *["@relation r\n@attribute a real\n@data\n", "!series_matrix_table_begin\n"],
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES), min_size=8, max_size=50),
    st.builds(
        ReadOptions,
        separator=st.none() | st.sampled_from(",; "),
        header_row=st.none() | st.integers(0, 3),
        missing=st.sampled_from([(), ("1", "a")]),
        transpose=st.none() | st.booleans(),
        keep_long_rows=st.none() | st.booleans(),
        column_types=st.sampled_from([(), (("a", "number"),), (("column 1", "date"),)]),
    ),
)
def test_any_text_is_read_or_refused(pieces, options):
    assert_read_or_refused("".join(pieces).encode(), options)


SIGNATURES = [b"", b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15", b"\xff\xfe"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SIGNATURES), st.binary(max_size=300), st.sampled_from([bytes, gzip.compress]))
def test_any_bytes_are_read_or_refused(signature, content, pack):
    assert_read_or_refused(pack(signature + content), ReadOptions())


def test_a_statistical_file_that_crashes_its_parser_is_refused(tmp_path):
    content = bytearray(write_statistical_file(tmp_path, "sav"))
    content[214] ^= 0x55  # in the second variable's record; ReadStat ends with a segmentation fault
    with pytest.raises(DataError, match="SPSS file is damaged"):
        read_table(bytes(content), "survey")


@pytest.mark.parametrize("form", ["gzip", "xlsx", "ods", "parquet"])
def test_a_file_with_a_damaged_byte_is_read_or_refused(form):
    for position in range(4, len(FILES[form]), len(FILES[form]) // 50):
        content = bytearray(FILES[form])
        content[position] ^= 0x55
        assert_read_or_refused(bytes(content), ReadOptions())
