"""What a user chose survives a change of view, and what belonged to an earlier result does not."""

import re


def count_clusters_in_tree(tab):
    return int(re.search(r"leaves (\d+) cluster", tab.text)[1])


def test_a_players_position_does_not_survive_a_change_of_model(tab):
    assert tab.open("trees", step=5).positions["grow"] == 5
    assert tab.run().positions["grow"] == 5
    leaf_count = int(re.search(r"A tree with (\d+) leaves", tab.set("depth", 4).text)[1])
    assert tab.positions["grow"] == leaf_count - 1 > 5
    assert "step" not in tab.query


def test_a_link_past_the_last_frame_shows_the_last_frame(tab):
    assert tab.open("trees", depth=1, step=7).positions["grow"] == 1
    assert not tab.notices


def test_a_rewound_player_and_a_threshold_stay_where_they_are(tab):
    assert tab.open("trees", step=0).set("depth", 4).positions["grow"] == 0
    assert tab.open("metrics", step=120).set("separation", 3.0).caption("threshold").startswith("Threshold 2:")


def test_the_number_of_clusters_survives_each_way_to_cut_and_each_view(tab):
    assert count_clusters_in_tree(tab.open("hierarchical", k=5).set("cut", "height")) == 5
    assert count_clusters_in_tree(tab.set("height", 6.0)) == 2
    assert tab.set("view", "heat-map").app.slider(key="height").value == 6
    assert tab.set("cut", "k").app.slider(key="k").value == 2
    assert count_clusters_in_tree(tab.set("k", 7).set("view", "tree").set("cut", "height")) == 7


def test_the_k_on_the_elbow_curve_is_the_k_of_the_download(tab):
    tab.open("k-means", view="choose-k", dataset="iris", starts=5)
    assert tab.set("view", "phases").app.slider(key="k").value == 2  # the silhouette's peak
    assert tab.set("k", 4).set("view", "choose-k").positions["sweep"] == 3
    tab.open("k-means", view="choose-k", dataset="iris", starts=5, sweep=5)
    assert len(tab.set("view", "phases").app.dataframe[0].value) == 6
    assert tab.set("k", 3).set("view", "choose-k").positions["sweep"] == 2
    assert tab.open("k-means", view="phases", dataset="iris", starts=5, k=8).app.slider(key="k").value == 8
