"""Separators, headers, and the rows that are not data."""

import pandas as pd
import pytest

from ml.data.reading import ReadOptions, read_table

CLEAN = "name,age,mark\nAnn,31,6.5\nBob,45,7.25\nCyd,28,4\n"
ROWS = CLEAN.partition("\n")[2]
EXPECTED = {"name": ["Ann", "Bob", "Cyd"], "age": [31, 45, 28], "mark": [6.5, 7.25, 4.0]}


def read(text, **options):
    return read_table(text.encode(), "pasted.txt", ReadOptions(**options))


def cells(table):
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.frame.items()}


def test_a_clean_file_needs_no_comment():
    table = read(CLEAN)
    assert cells(table) == EXPECTED
    assert list(map(str, table.frame.dtypes)) == ["str", "int64", "float64"]
    assert isinstance(table.frame.index, pd.RangeIndex)
    assert (table.notes, table.doubts, table.sheets) == ((), (), ())
    assert table.changes.empty
    assert list(table.changes) == ["line", "column", "was", "change"]
    assert table.options == ReadOptions(separator=",", decimal=".", header_row=1, encoding="utf_8")
    assert table.raw_lines == tuple(CLEAN.splitlines())


SAME_TABLE = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": " name  age  mark\n Ann   31   6.5\n Bob   45   7.25\n Cyd   28   4\n",
    "spaces and decimal commas": "name age mark\nAnn 31 6,5\nBob 45 7,25\nCyd 28 4\n",
    "doubled tabs": "name\tage\tmark\nAnn\t\t31\t6.5\nBob\t45\t7.25\nCyd\t28\t\t4\n",
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "padding": CLEAN.replace(",", " , "),
    "quotes after spaces": 'name, age, mark\n"Ann", "31", "6.5"\n"Bob", "45", "7.25"\n"Cyd", "28", "4"\n',
    "comma after every line": CLEAN.replace("\n", ",\n"),
    "comma after every data row": "name,age,mark\n" + ROWS.replace("\n", ",\n"),
    "title": "Marks of class 4\n" + CLEAN,
    "padded title": "Marks,,\n,,\n" + CLEAN,
    "title with commas": "Marks, ages, names, and more\n" + CLEAN,
    "title over spaces": "Marks of pupils\n" + CLEAN.replace(",", " "),
    "details": "Author,Kim\nVersion,2\nExported:,2020-01-01\n" + CLEAN,
    "long preamble": "Some prose, with a comma\n" * 40 + CLEAN.replace(",", ";"),
    "comments": "# made by hand, in 2020, by Kim\n" + CLEAN.replace("Bob", "# checked\nBob") + "# end\n",
    "names in a comment": "# some title\n# " + CLEAN.replace(",", " "),
    "names in a comment with commas": "# " + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": "Pupil,Numbers,\n" + CLEAN,
    "repeated group names": "Pupil,Numbers,Numbers\n" + CLEAN,
    "units": "name,age,mark\n,years,points\n" + ROWS,
    "units in brackets": "name,age,mark\n[-],[a],[pt]\n" + ROWS,
    "blank lines": "\n\n" + CLEAN.replace("Bob", "\n  \n,,\nBob") + "\n,,\n",
    "footer": CLEAN + "Source: the school, 2020\n",
    "footer after a gap": CLEAN + "\nAll rights reserved\nKim\n",
    "totals": CLEAN + "Total,104,17.75\n",
    "totals and means": CLEAN + "Total,104,17.75\nMean,34.7,5.92\n\nSource: Kim\n",
    "totals with no label": CLEAN + ",104,17.75\n",
    "repeated header": CLEAN.replace("Cyd", "name,age,mark\nCyd"),
    "markdown": "```\n| name | age | mark |\n|---|--:|---|\n"
    + "".join(f"| {row.replace(',', ' | ')} |\n" for row in ROWS.splitlines())
    + "```",
    "dashes for units": "name,age,mark\n,-,-\n" + ROWS,
    "statistics after a gap": CLEAN + "\nMean,35,6\nSD,9,1.7\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_an_ordinary_file_gives_the_same_table_as_a_clean_one(form):
    table = read(SAME_TABLE[form])
    assert cells(table) == EXPECTED
    assert cells(read_table(SAME_TABLE[form].encode(), "again.txt", table.options)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("height\n1.5\n1.7\n", {"height": [1.5, 1.7]}),
        ("height\n1,5\n1,75\n2\n", {"height": [1.5, 1.75, 2]}),
        ("weight\n5 kg\n6 kg\n", {"weight": [5, 6]}),
        ("city\nNew York\nSan Jose\nRome\n", {"city": ["New York", "San Jose", "Rome"]}),
        ("1.5\n1.7\n", {"column 1": [1.5, 1.7]}),
        ("1,2,3\n4,5,6\n", {"column 1": [1, 4], "column 2": [2, 5], "column 3": [3, 6]}),
        ("1,5;2,5\n3,5;4,25\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.25]}),
        ("a,?\nb,2\na,3\n", {"column 1": ["a", "b", "a"], "column 2": [None, 2, 3]}),
        ("a,x\nb,y\na,y\nb,x\n", {"column 1": list("abab"), "column 2": list("xyyx")}),
        ("sex,eyes\nm,blue\nf,brown\n", {"sex": ["m", "f"], "eyes": ["blue", "brown"]}),
        ("Survey\nsex,eyes\nm,blue\nf,brown\n", {"sex": ["m", "f"], "eyes": ["blue", "brown"]}),
        ("Survey, 2020\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("t,m\ns,kg\n1,2\n3,4\n", {"t": [1, 3], "m": [2, 4]}),
        ("x,x,x (2)\n1,2,3\n4,5,6\n", {"x": [1, 4], "x (3)": [2, 5], "x (2)": [3, 6]}),
        ("x,,z\n1,2,3\n4,5,6\n", {"x": [1, 4], "column 2": [2, 5], "z": [3, 6]}),
        ("#,x\n1,5\n2,7\n", {"#": [1, 2], "x": [5, 7]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', {"row name": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ('"","x"\n"a",1\n"b",3\n', {"row name": ["a", "b"], "x": [1, 3]}),
        ("land,2019,2020\nPeru,5,6\nChad,7,8\n", {"land": ["Peru", "Chad"], "2019": [5, 7], "2020": [6, 8]}),
        ("id,1,2\n1,5,6\n2,7,9\n", {"id": [1, 2], "1": [5, 7], "2": [6, 9]}),
        (",220\n0.1,5.5\n0.2,6.5\n", {"column 1": [0.1, 0.2], "220": [5.5, 6.5]}),
        ("0,1,2\n0.5,0.1,0.7\n0.2,0.9,0.3\n", {"0": [0.5, 0.2], "1": [0.1, 0.9], "2": [0.7, 0.3]}),
        ("a,b,c\n1,2\n3\n4,5,6\n", {"a": [1, 3, 4], "b": [2, None, 5], "c": [None, None, 6]}),
        ("x,y\nabout 1,2\n3,4\n5,6\n", {"x": [None, 3, 5], "y": [2, 4, 6]}),
        ("x,y\n1,2\n3,4\nMean,3\nSD,1.4\n", {"x": [1, 3], "y": [2, 4]}),
        ("unit,size\nkg,m\nlb,ft\n", {"unit": ["kg", "lb"], "size": ["m", "ft"]}),
        ("size,n\nm,\nl,2\ns,3\n", {"size": ["m", "l", "s"], "n": [None, 2, 3]}),
        ("x,spam\n1,spam\n2,ham\n", {"x": [1, 2], "spam": ["spam", "ham"]}),
        ("Na\n1\n2\n", {"Na": [1, 2]}),
        ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [None, None]}),
        ("id,tags\n1,a;b\n2,c;d\n", {"id": [1, 2], "tags": ["a;b", "c;d"]}),
        ("who;n\nLee, A;1\nKim, B;2\n", {"who": ["Lee, A", "Kim, B"], "n": [1, 2]}),
        ("colour,n\n#ff0000,1\n#00ff00,2\n", {"colour": ["#ff0000", "#00ff00"], "n": [1, 2]}),
        ('"a\n""b""",c\n1,"x\ny"\n2,z\n', {'a\n"b"': [1, 2], "c": ["x\ny", "z"]}),
    ],
)
def test_names_and_values(text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    "row",
    [
        "Dee,,",
        "Dee",
        "Dee Dee Smith,,",
        ",,5",
        "Dee,absent,",
        "Dee,?,?",
        "Total,50,3",
        "#4,50,3",
        "Source,50,3",
        "Dee: the film,50,",
        "Dee,absent,absent",
    ],
)
@pytest.mark.parametrize("place", ["first", "last"])
def test_an_odd_row_of_data_is_kept(row, place):
    table = read(CLEAN + row if place == "last" else CLEAN.replace("Ann", f"{row}\nAnn"))
    assert list(table.frame) == list(EXPECTED)
    assert len(table.frame) == 4


def test_a_category_called_total_is_kept_and_mentioned():
    table = read("firm,sales\nShell,5\nTotal,7\nShell,6\nTotal,9\n")
    assert cells(table)["sales"] == [5, 7, 6, 9]
    assert "“Total” on line 5" in table.notes[0]


def test_a_stray_word_in_the_first_row_is_not_the_header():
    assert cells(read("name,x\nAnn,absent\nBob,2\nCyd,3\nDee,4\n"))["x"] == [None, 2, 3, 4]


def test_every_change_is_listed_with_its_line():
    table = read('Title\nx,x,note\n1,2,"two\nlines"\n\n?,4,b\n5,6,c\nSource: Kim\n')
    assert table.changes[["line", "column", "was"]].to_numpy().tolist() == [
        [1, "", "Title"],
        [2, "x (2)", "x"],
        [5, "", ""],
        [6, "x", "?"],
        [8, "", "Source: Kim"],
    ]
    assert len(table.notes) == 5


@pytest.mark.parametrize("before", [2, 3_000])
def test_a_row_with_a_stray_separator_is_not_read_under_the_wrong_names(before):
    table = read("name,age\n" + "Ann,31\n" * before + "Lee,Kim,x,y,45\nBob,28\n")
    assert cells(table)["age"] == [31] * before + [28]
    assert table.changes["line"].tolist() == [before + 2]


def test_rows_swallowed_by_stray_quotes_are_mentioned():
    assert "line 3" in read('a,b\n1,x\n2,"y\n3,z\n4,w"\n5,v\n').notes[0]


def test_a_doubtful_header_is_a_question_whose_answer_works():
    text = "Peru,400,500\nChad,7,8\nMali,9,3\n"
    (doubt,) = read(text).doubts
    assert (doubt.option, list(doubt.choices.values())) == ("header_row", [0, 1])
    table = read(text, header_row=1)
    assert list(table.frame) == ["Peru", "400", "500"]
    assert not table.doubts


def test_overrides():
    assert cells(read("a,b\nc,d\ne,f\n", header_row=0))["column 1"] == ["a", "c", "e"]
    assert cells(read("p,q\nx,y\n1,2\n3,4\n", header_row=2)) == {"x": [1, 3], "y": [2, 4]}
    assert cells(read("a;b,c\nd;e,1\nf;g,2\n", separator=",")) == {"a;b": ["d;e", "f;g"], "c": [1, 2]}


def test_no_header_keeps_the_first_row_even_if_it_looks_like_names():
    assert cells(read("a,b\n1,2\n3,4\n", header_row=0)) == {"column 1": [None, 1, 3], "column 2": [None, 2, 4]}
