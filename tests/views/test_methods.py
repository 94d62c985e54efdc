"""What the pages on clustering, projections, trees and ensembles say is what was computed."""

import pytest

from driving.tables import clinic, csv


def test_all_eight_distances_have_a_row_of_four_cells(tab):
    [table] = [each.value for each in tab.open("distances", view="pair").app.markdown if each.value.startswith("|")]
    assert [line.count("|") for line in table.splitlines()] == [5] * 10
    assert all(f"**{value}**" in table for value in ("3.979", "2.9", "7.9", "0.5013", "0.02554", "1.735", "32.5"))


def test_the_log_of_a_negative_value_is_explained_in_place(tab):
    assert "None 0.37 z-score 0.90" in tab.open("distances").text
    assert "needs positive numbers" in tab.open("distances", dataset="moons", rescaling="log").errors


def test_clicked_centres_are_the_first_centres(tab):
    frames = tab.open("k-means", start="clicked", centre=["-1,-1", "0.5,1"]).charts["steps"]["frames"]
    assert {"x": [-1, 0.5], "y": [-1, 1]} in frames[0]["data"]
    assert "the run has settled" in frames[-1]["name"]


def test_the_five_phases_end_in_the_tables_own_units(tab):
    for phase in ("data", "scale", "cluster", "interpret", "conclude"):
        assert not tab.open("k-means", view="phases", dataset="iris", rescaling="none", phase=phase).errors
    assert "Inertia 78.85" in tab.text
    assert "ARI with species 0.730" in tab.text
    assert "petal length (cm) 1.46" in tab.text


def test_the_students_components(tab):
    assert "keeps 57.9% + 32.6%" in tab.open("pca").text
    assert tab.set("solid", True).charts["biplot"]["data"][0]["type"] == "scatter3d"


@pytest.mark.parametrize(
    ("path", "settings", "word"),
    [
        ("classifiers", {}, "SVC("),
        ("k-means", {"view": "phases"}, "KMeans("),
        ("hierarchical", {}, "linkage("),
        ("pca", {}, "PCA("),
    ],
)
def test_a_page_shows_its_code(tab, path, settings, word):
    tab.open(path, settings).app.session_state["code"] = True
    assert word in tab.run().app.code[0].value


def test_choosing_a_rule_lights_its_box(tab):
    boxes = [tab.open("trees", view="rules", rule=rule).charts["box"]["layout"]["shapes"][0] for rule in (1, 2)]
    assert boxes[0] != boxes[1]


def test_a_perfect_first_tree_gives_one_round_and_a_reason(tab):
    tab.open("ensembles", view="adaboost", dataset="blobs", noise=0, depth=3)
    assert len(tab.charts["adaboost"]["frames"]) == 1
    assert "makes no mistake" in tab.notices


def test_the_higgs_study_ends_in_a_significance_on_test_events(tab):
    assert "On the test events it gives 3.1 σ, against 1.1 σ with no cut" in tab.open("higgs", view="cut").text
    assert "simplified simulation" in tab.text


def test_the_higgs_study_runs_on_any_table_of_two_kinds(tab):
    tab.upload(csv(clinic(400)), "clinic.csv")
    for view in ("events", "features", "trees", "average", "scores", "cut"):
        assert tab.open("higgs", view=view).charts, view
        assert "clinic.csv" in tab.text


def test_dbscans_one_cluster_counts_as_one_whatever_its_colour(tab):
    tab.upload(csv(clinic())).open("k-means", view="limits")
    assert "its own number of clusters, here 1." in tab.text
