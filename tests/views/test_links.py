"""The URL is the only store of settings, and one data set follows the user."""

from urllib.parse import parse_qs, urlsplit

import pytest

from driving.headless import Tab
from driving.tables import clinic, csv


def training_points(tab):
    return sum(
        len(trace["x"]) for trace in tab.charts["boundary"]["data"] if "training" in trace.get("hovertemplate", "")
    )


@pytest.mark.parametrize("model", ["svm", "forest"])
def test_the_fixed_link(tab, model):
    tab.open("classifiers", dataset="moons", model=model, seed=9999)
    assert list(tab.charts) == ["boundary", "roc", "confusion"]
    assert training_points(tab) == 300
    noise = tab.app.slider(key="noise")
    assert (noise.min, noise.max, noise.step, noise.value) == (0, 0.5, 0.01, 0.2)
    if model == "forest":
        assert [tab.app.select_slider(key=f"forest-{key}").value for key in ("trees", "depth")] == [100, 5]


def test_a_link_restores_what_the_widgets_set(tab):
    tab.open("classifiers").set("dataset", "wine").set("model", "knn").set("knn-k", 9).set("y", "hue").set(
        "positive", "cultivar 2"
    )
    assert tab.query == {"dataset": "wine", "model": "knn", "knn-k": "9", "y": "hue", "positive": "cultivar 2"}
    assert Tab().open("classifiers", tab.query).charts == tab.charts


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("noise", "loud"),
        ("noise", "nan"),
        ("noise", "7"),
        ("seed", "-1"),
        ("model", "oracle"),
        ("dataset", "x"),
        ("keep", "[1"),
        ("role", "king:x1"),
    ],
)
def test_nonsense_in_a_link_is_named_and_the_default_used(tab, key, value):
    expected = Tab().open("classifiers").charts
    assert f"sets {key} to “{value}”" in tab.open("classifiers", {key: value}).notices
    assert tab.charts == expected


def test_a_column_of_the_last_table_is_dropped_without_complaint(tab):
    tab.open("explore", view="scatter", dataset="wine", x="hue").set("dataset", "iris")
    assert not tab.notices
    assert "x" not in tab.query


def test_the_menu_brings_back_a_pages_settings_and_carries_the_data(tab):
    tab.open("hierarchical").set("linkage", "single")
    tab.open("classifiers").set("dataset", "penguins").set("target", "island")
    assert tab.open("hierarchical").query == {"dataset": "penguins", "target": "island", "linkage": "single"}
    assert "Agreement with island" in tab.text
    assert "Student grades" in tab.set("dataset", "").text
    assert "Moons" in tab.open("classifiers").text


def test_a_links_data_set_wins_and_the_upload_stays_with_its_roles(tab):
    tab.upload(csv(clinic()), "clinic.csv").set("target", "ward")
    assert "Iris" in tab.open("explore", dataset="iris").text
    assert "clinic.csv" in tab.set("dataset", "upload").text
    assert tab.query["target"] == "ward"


def test_a_table_that_is_gone_is_not_replaced_by_an_example(tab):
    tab.upload(csv(clinic()))
    stranger = Tab().open("classifiers", dataset="upload")
    assert "no longer here" in stranger.errors
    assert not stranger.charts


def test_a_page_that_cannot_use_the_data_says_why_and_shows_its_example(tab):
    tab.open("classifiers", dataset="diabetes")
    assert "“progression” holds measurements" in tab.notices
    assert training_points(tab) == 300
    assert "Diabetes" in tab.open("explore").text


@pytest.mark.parametrize(("path", "expected"), [("classifiers", "Moons"), ("metrics", "Simulated: the counts")])
def test_a_shared_link_shows_its_example_to_a_visitor_who_has_a_table(tab, path, expected):
    tab.app.session_state["sharing"] = True
    [link] = [code.value for code in tab.open(path).app.code]
    visitor = Tab().upload(csv(clinic()), "clinic.csv").open(path, parse_qs(urlsplit(link).query))
    assert expected in visitor.text
    assert "clinic.csv" not in visitor.run().text
    assert not visitor.notices
