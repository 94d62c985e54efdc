"""Generated tables, written in the many ways that people write them, read back unchanged."""

import csv
import datetime
import gzip
import io

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.data.reading import ReadOptions, read_table

NAMES = ["height", "dose µg", "Größe", "rate (%)", "a, b", "when", "group", "x1"]
LABELS = ["red", "dark blue", "None", "Köln", "a, b", "c;d", 'say "hi"', "x|y"]
CELLS = {
    "int64": st.integers(-5_000_000, 5_000_000),
    "float64": st.integers(-10_000_000, 10_000_000).map(lambda quarters: quarters / 2 + 0.25),
    "str": st.sampled_from(LABELS),
    "datetime64[us]": st.dates(datetime.date(1950, 1, 1), datetime.date(2050, 1, 1)),
}
SEEDED = settings(max_examples=120, derandomize=True, deadline=None, database=None)


@st.composite
def tables(draw):
    """The rows, names first, and the frame that they stand for."""
    height = draw(st.integers(3, 12))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    kinds = ["float64", *(draw(st.sampled_from(list(CELLS))) for _ in names[1:])]
    columns = [draw(st.lists(CELLS[kind], min_size=height, max_size=height)) for kind in kinds]
    if draw(st.booleans()):
        columns[0][draw(st.integers(0, height - 1))] = None
    order = draw(st.permutations(range(len(names))))
    frame = pd.DataFrame({names[i]: pd.Series(columns[i], dtype=kinds[i]) for i in order})
    return [list(frame), *map(list, zip(*(columns[i] for i in order), strict=True))], frame


@st.composite
def surrounded(draw, rows):
    above = draw(st.sampled_from([[], [["Report"]], [["Yearly report"], []], [["# made by a script"]]]))
    below = draw(st.sampled_from([[], [[]], [["Source: a survey"]], [[], ["All rights reserved"]]]))
    gap = draw(st.integers(1, len(rows)))
    return above + rows[:gap] + draw(st.sampled_from([[], [[]]])) + rows[gap:] + below


@SEEDED
@given(tables(), st.data())
def test_text(table, data):
    rows, expected = table

    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    decimal, thousands = one_of((".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0"))
    missing, date_format = one_of("", "NA", "?", "n/a"), one_of("%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%d %b %Y")

    def write(cell):
        if isinstance(cell, int | float):
            return f"{cell:,}".translate({ord(","): thousands, ord("."): decimal})
        return cell.strftime(date_format) if isinstance(cell, datetime.date) else missing if cell is None else cell

    trailing = one_of([], [""])
    writer = csv.writer(
        text := io.StringIO(),
        delimiter=one_of(",", ";", "\t", "|"),
        lineterminator=one_of("\n", "\r\n", "\r"),
        quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    writer.writerows(data.draw(surrounded([[*map(write, row), *trailing] for row in rows])))
    content = one_of(bytes, gzip.compress)(text.getvalue().encode(one_of("utf-8", "utf-8-sig", "utf-16")))

    read = read_table(content, "table.csv")
    if any(doubt.option == "day_first" for doubt in read.doubts):
        read = read_table(content, "table.csv", ReadOptions(day_first=True))
    pd.testing.assert_frame_equal(read.frame, expected, check_exact=True)


@settings(SEEDED, max_examples=40)
@given(tables(), st.data())
def test_xlsx(table, data):
    rows, expected = table
    book = openpyxl.Workbook()
    margin = [None] * data.draw(st.integers(0, 2))
    for row in data.draw(surrounded(rows)):
        book.active.append(margin + row)
    book.save(content := io.BytesIO())
    pd.testing.assert_frame_equal(read_table(content.getvalue(), "book.xlsx").frame, expected, check_exact=True)


@settings(SEEDED, max_examples=30)
@given(tables())
def test_parquet(table):
    _, expected = table
    pd.testing.assert_frame_equal(read_table(expected.to_parquet(), "table.parquet").frame, expected, check_exact=True)
