"""Analyses and lessons that release 0.1.0 saved open whole."""

import io
import json
import tomllib
from pathlib import Path

import pandas as pd
import pytest

from components.lessons.format import read_lesson
from driving.headless import Tab
from driving.recording import record_page

RELEASE = Path(__file__).with_name("releases") / "0.1.0"


def open_analysis(tab, content, table_name, file_name):
    if (path := RELEASE / "tables" / table_name).exists():
        tab.upload(path.read_bytes(), file_name)
    tab.open("compare", models="tree", view="test")
    return tab.give("Open a saved analysis", content, "analysis.json")


@pytest.mark.parametrize("path", sorted(RELEASE.glob("analyses/*.json")), ids=lambda path: path.stem)
def test_an_analysis_keeps_its_settings_scores_and_looks_under_any_file_name(tab, path):
    saved = json.loads(path.read_bytes())
    test_score = path.with_suffix(".txt").read_text(encoding="utf-8").strip()
    open_analysis(tab, path.read_bytes(), saved["table_name"], "renamed.csv")
    assert not tab.errors
    assert "differs" not in tab.notices
    assert tab.query == {key: texts[0] if len(texts) == 1 else texts for key, texts in saved["settings"].items()}
    assert test_score in tab.set("view", "test").text
    assert "looked at 1 time." in tab.text

    with record_page() as page:
        tab.set("view", "export")
    expected, actual = pd.read_csv(path.with_suffix(".csv")), pd.read_csv(io.BytesIO(page.download("scores.csv")))
    assert list(actual.columns) == list(expected.columns)
    scores = [name for name in expected if name != "Verdict" and not name.endswith((" low", " high"))]
    pd.testing.assert_frame_equal(actual[scores], expected[scores], rtol=1e-5)

    migrated = open_analysis(Tab(), page.download("analysis.json"), saved["table_name"], "renamed again.csv")
    assert test_score in migrated.set("view", "test").text
    assert "looked at 1 time." in migrated.text


def test_an_analysis_opens_with_a_changed_table_that_has_its_columns_and_says_so(tab):
    content, table = (RELEASE / "minimal-analysis.json").read_bytes(), (RELEASE / "tables/clinic.csv").read_bytes()
    tab.open("compare", models="tree", view="test").give("Open a saved analysis", content, "analysis.json")
    assert "“clinic.csv”, which is not here" in tab.notices
    tab.upload(table.replace(b"diagnosis", b"class"), "other.csv").open("compare", models="tree", view="test")
    assert "“other.csv” has no column “diagnosis”" in tab.give("Open a saved analysis", content, "a.json").notices

    tab.upload(table.replace(b"P007", b"P700"), "clinic.csv").open("compare", models="tree", view="test")
    tab.give("Open a saved analysis", content, "analysis.json")
    assert "96 rows, stratified 3-fold cross-validation" in tab.text
    assert "The positive class is “healthy”" in tab.text
    assert "looked at 1 time." in tab.set("view", "test").text
    assert "differs from “clinic.csv”" in tab.notices


@pytest.mark.parametrize("path", sorted(RELEASE.glob("lessons/*.toml")), ids=lambda path: path.stem)
def test_a_lesson_is_written_back_with_every_key_and_value(path):
    expected = tomllib.loads(path.read_text(encoding="utf-8"))
    for step in expected["step"]:
        for key, value in step.get("settings", {}).items():
            step["settings"][key] = [str(item) for item in (value if isinstance(value, list) else [value])]
    assert tomllib.loads(read_lesson(path.read_bytes()).to_toml()) == expected
