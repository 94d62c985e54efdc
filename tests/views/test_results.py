"""What the pages draw is what was computed."""

import numpy as np
import pandas as pd
import pytest

from driving.tables import clinic, csv
from ml.models import models_for


def test_explore_shows_the_petal_correlation(tab):
    assert (
        "“petal length (cm)” and “petal width (cm)” go together most closely: 0.963"
        in tab.open("explore", view="correlations").text
    )
    assert "“petal length (cm)” parts the classes best" in tab.open("explore", view="distributions").text


def test_a_long_table_sends_the_browser_no_more_than_a_short_one(tab):
    def sent(rows):
        tab.upload(csv(clinic(rows).drop(columns="name")))
        views = [{"plot": "violin"}, {"plot": "box"}, *({"view": view} for view in ("scatter", "matrix", "parallel"))]
        return sum(len(str(tab.open("explore", view).charts)) for view in views)

    assert sent(100_000) < 1.3 * sent(1000)


def test_dendrogram_and_map_agree_in_colour(tab):
    tab.open("hierarchical", k=3)
    on_map = {
        name: trace["marker"]["color"] for trace in tab.charts["map"]["data"] for name in trace.get("hovertext", [])
    }
    names, branches = tab.charts["tree"]["layout"]["xaxis"]["ticktext"], tab.charts["tree"]["data"][1:4]
    in_tree = {
        names[int(x)]: trace["line"]["color"]
        for trace in branches
        for x, y in zip(trace["x"], trace["y"], strict=True)
        if y == 0
    }
    assert in_tree == on_map
    assert {name for name in on_map if on_map[name] == on_map["Dante"]} == {"Yeison", "Dante"}


def test_cutting_by_height(tab):
    assert "leaves 2 clusters" in tab.open("hierarchical", cut="height", height=6).text
    assert "leaves 3 clusters" in tab.set("height", 3.0).text


def test_there_is_a_frame_for_each_of_the_n_minus_one_merges(tab):
    captions = [frame["name"] for frame in tab.open("hierarchical", view="steps").charts["steps"]["frames"]]
    assert len(captions) == 10
    assert captions[1].startswith("Merge 1 of 9: Arturo joins Erik")
    assert captions[-1].endswith("1 cluster now.")


def test_the_divisive_view_shows_dianas_sizes_on_raw_iris(tab):
    frames = tab.open("hierarchical", view="divisive", rescaling="none").charts["divisive"]["frames"]
    assert frames[2]["name"] == "k = 3: different clusters. Sizes 64/50/36 bottom up, and 60/53/37 top down."


def test_ward_gives_way_when_the_distance_is_not_euclidean(tab):
    tab.open("hierarchical", linkage="ward").set("distance", "manhattan")
    assert tab.app.selectbox(key="linkage").value == "average"
    assert "needs a table with zeros" in tab.set("distance", "binary").text


@pytest.mark.parametrize("key", models_for("classification"))
def test_each_classifier_draws_with_its_parameters_at_both_ends(tab, key):
    for end in (0, -1):
        settings = {
            f"{key}-{setting.key}": setting.spell(
                list(getattr(setting, "options", None) or [setting.low, setting.high])[end]
            )[0]
            for setting in models_for("classification")[key].parameters
        }
        tab.open("classifiers", settings, model=key, size=100)
        assert not tab.errors + tab.notices
        assert np.sum(tab.charts["confusion"]["data"][0]["z"]) == 24


def test_the_confusion_matrix_has_true_positives_top_left(tab):
    frame = pd.DataFrame(
        {"size": [*np.linspace(0, 1, 36), *np.linspace(5, 6, 12)], "label": ["healthy"] * 36 + ["cancer"] * 12}
    )
    tab.upload(csv(frame)).open("classifiers")
    assert tab.charts["confusion"]["data"][0]["text"] == [["TP 3", "FN 0"], ["FP 0", "TN 9"]]
    assert "Positive: cancer" in tab.text
    assert "AUC 1.000" in tab.words_of("roc")


def test_a_class_keeps_its_colour_whatever_the_order_of_the_file(tab):
    def colours(frame):
        traces = tab.upload(csv(frame)).open("classifiers").charts["boundary"]["data"]
        return [(trace["name"], trace["marker"]["color"]) for trace in traces[:3]]

    frame = clinic().assign(diagnosis=[10, 2, 1] * 40)
    assert colours(frame) == colours(frame[::-1])
    assert tab.charts["confusion"]["layout"]["xaxis"]["ticktext"] == ["1", "2", "10"]


def test_the_page_says_which_model_the_picture_belongs_to(tab):
    assert (
        "trained on “petal length (cm)” and “petal width (cm)”"
        in tab.open("classifiers", dataset="iris", x="petal length (cm)", y="petal width (cm)").text
    )
    assert "trained on all 4 features" in tab.set("plane", "slice").text
    assert "first two principal components of 4 features" in tab.set("plane", "pca").text


def test_axes_hold_still_while_the_noise_changes(tab):
    layouts = [tab.open("classifiers", noise=noise).charts["boundary"]["layout"] for noise in (0, 0.2, 0.5)]
    assert len({str([layout["xaxis"]["range"], layout["yaxis"]["range"]]) for layout in layouts}) == 1
