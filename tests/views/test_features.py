"""The page on feature selection, beyond what every page is checked for."""

import re

import pytest

from components.features_views import running
from driving.recording import record_page
from driving.tables import awkward, clinic, csv
from ml.selection.methods import FILTERS, SEARCHES


def captions(tab, chart):
    return [frame["name"] for frame in tab.charts[chart]["frames"]]


def test_an_expert_ticks_features_and_sees_the_score(tab):
    assert "Planted signals found 2 of 4" in tab.open("features").text
    tab.set("tick", ["relevant 1", "copy of 2", "pair A", "pair B"])
    assert "Planted signals found 4 of 4" in tab.text
    tab.open("features", dataset="higgs", size=1000, tick=["mZ2", "m4l"], peak="m4l", centre=126)
    assert "Alone, “|m4l − 126|” does best" in tab.text
    assert "does not use the weights" in tab.text


def test_too_few_rows_are_explained(tab):
    assert "too few rows to select features" in tab.upload(csv(awkward()["tiny"])).open("features").errors


def test_a_leak_is_flagged(tab):
    assert "gives the target away" not in tab.open("features", view="garbage").text
    assert "“added leak” gives the target away" in tab.set("leak", True).text
    assert "With what was added 1.000" in tab.text


def test_every_filter_takes_a_threshold_on_text_and_gaps(tab):
    tab.upload(csv(clinic(60))).open("features", view="filters", cut="threshold")
    for criterion in FILTERS:
        assert not tab.set("criterion", criterion).errors + tab.notices
    assert "ward = north" in tab.charts["ranking"]["layout"]["yaxis"]["ticktext"]
    assert "Filled 2 missing numbers" in tab.text
    assert "It keeps 7 of 7" in tab.set("threshold", 0.0).text


@pytest.mark.parametrize("search", SEARCHES)
def test_each_search_is_played_back_to_the_subset_that_it_keeps(tab, search):
    tab.open("features", {"any-size": "true"}, view="wrappers", dataset="iris", search=search)
    assert sum("the one kept" in caption for caption in captions(tab, "search")) == 1
    assert ("It scores 15 of the 15 subsets" in tab.text) or search != "exhaustive"


def test_a_hopeless_search_says_so_and_offers_the_random_one(tab):
    tab.open("features", view="wrappers", dataset="breast-cancer", search="exhaustive", k=10, moves=20)
    assert "53,009,101 subsets" in tab.text
    assert not tab.charts
    assert "anyway" not in [button.key for button in tab.app.button]
    assert tab.press("Use random hill-climbing").query["search"] == "climbing"
    assert tab.charts


def test_a_long_search_waits_for_consent(tab, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE", 0)
    assert "This would score 30 subsets, 6 times over" in tab.open("features", view="wrappers").text
    assert tab.press("Run it anyway").charts


def test_the_terms_of_the_importance_add_up_to_it(tab):
    tab.open("features", view="importance", dataset="iris")
    terms = tab.app.dataframe[0].value
    assert f"the sum of 8 terms {(terms['F(S)'] * terms['W']).sum():.3f}" in tab.text
    tab.open("features", view="importance", dataset="breast-cancer", candidates=20, draws=5)
    assert "only the random version" in tab.text
    assert "the 20 of 30 columns" in tab.text


def test_the_embedded_methods_show_their_points(tab):
    assert "“bmi”, “s5”, “bp”, “s3”" in tab.open("features", view="embedded").text
    assert captions(tab, "lasso")[-1].endswith("keeps no feature.")
    assert "ranking" in tab.set("embedded", "forest").charts
    assert any("gains more, but is new" in caption for caption in captions(tab.set("embedded", "tree"), "votes"))
    assert not any("but is new" in caption for caption in captions(tab.set("discount", 1.0), "votes"))


@pytest.mark.parametrize(("positive", "sign"), [("cancer", 1), ("healthy", -1)])
def test_the_lassos_weights_point_to_the_positive_class(tab, positive, sign):
    tab.upload(csv(clinic())).open("features", view="embedded", dataset="upload", positive=positive)
    lasso, ridge = (trace["y"] for trace in tab.charts["lasso"]["data"] if trace.get("hovertext") == "marker")
    assert min(sign * lasso[-1], sign * ridge[-1]) > 0.1  # the marker is raised in the ill
    assert f"weight, for “{positive}”" in tab.words_of("lasso")


def test_the_bias_is_shown_on_noise_and_on_a_shuffled_table(tab):
    def scores():
        return map(float, re.search(r"score (\S+) if chosen first, and (\S+) if not", tab.text).groups())

    tab.open("features", view="bias")
    before, inside = scores()
    assert before > 0.9 > 0.6 > inside
    assert "Khan tumour genes" in tab.set("source", "shuffled").text
    before, inside = scores()
    assert before > inside + 0.1
    assert "no choice to bias" in tab.open("features", view="bias", dataset="iris", best=5).text


def test_the_three_families_are_drawn_with_their_results(tab):
    tab.open("features", view="all", show="families")
    assert re.search("F statistic keeps 4.*Exhaustive search keeps 4.*pair A<br>pair B.*Lasso", tab.words_of("methods"))


def test_a_choice_reaches_other_pages_and_compare_repeats_it_inside_its_folds(tab):
    tab.open("features", view="wrappers", seed=2).press("Use these features")
    assert tab.query["selected"] == ["relevant 1", "relevant 2", "pair A", "pair B"]
    assert (tab.query["dataset"], tab.query["seed"]) == ("planted", "2")
    assert "All 9 features" in tab.text
    held_out = re.search(r"Held-out AUC, 4 kept (\S+)", tab.text)[1]

    assert "Uses 4 of the 9 features" in tab.open("classifiers").text
    assert "selected again on the training rows alone (Forward selection)" in tab.text
    assert "Each fold selects 4 columns from all 9 features: Forward" in tab.open("compare", models="qda").text
    assert held_out in tab.text
    assert (
        'SearchSelector(model="qda", k=4, candidates=9, random_state=2) kept 4 columns'
        in tab.set("view", "export").text
    )
    with record_page() as page:
        tab.run()
    assert "relevant 1, relevant 2, pair A, pair B" in page.download("report.html").decode()
    assert "from all 9 features" in tab.open("predict").text

    assert "Each fold selects" not in tab.press("Back to all the features").text
    assert "Uses 4 of" not in tab.open("classifiers").text


def test_using_the_examples_features_leaves_a_table_that_the_page_could_not_use(tab):
    tab.upload(csv(clinic().assign(diagnosis="healthy"))).open("features", view="filters").press("Use these features")
    assert (tab.query["dataset"], tab.query["selector"]) == ("planted", "f,k:4")


def test_an_experts_choice_is_passed_on_as_it_is(tab):
    tab.upload(csv(clinic(60))).open("features", tick=["age", "ward"]).press("Use these features")
    tab.open("compare", models="lda")
    assert "Uses 2 of the 4 features" in tab.text
    assert "Each fold selects" not in tab.text


def test_compare_offers_every_method_and_explains_those_that_it_cannot_run(tab):
    link = {"dataset": "wine", "models": "lda"}
    assert "the 2 columns of highest F" in tab.open("compare", link, best=2, view="export").text
    assert "selects as many columns as it needs" in tab.open("compare", link, select="lasso").text
    assert "selects 5 columns from all 13 features: Chi-squared" in tab.set("select", "chi-squared").text
    assert "not a method of selection" in tab.open("compare", link, selector="magic").notices
    assert "cannot judge features" in tab.open("compare", link, selector="forward,model:linear").errors
    assert "too long to run" in tab.open("compare", dataset="breast-cancer", select="exhaustive", best=10).text
