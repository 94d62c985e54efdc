"""A caption agrees with its chart, at both ends of the controls that they depend on."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest

from driving.recording import record_page
from driving.tables import clinic, csv
from ml.data import load


def find_numbers(pattern, text):
    return [float(group.replace("−", "-").replace(",", "")) for group in re.search(pattern, text).groups()]


def get_trace(figure, name):
    return next(trace for trace in figure["data"] if trace.get("name") == name)


@pytest.mark.parametrize("window", ["false", "true"])
def test_the_higgs_medians_are_those_of_the_scatter_plot(tab, window):
    tab.open("higgs", window=window)
    medians = find_numbers(r"median mZ2 is (\S+) for signal, and (\S+) for", tab.text)
    drawn = [np.median(get_trace(tab.charts["events"], name)["y"]) for name in ("signal", "background")]
    assert medians == pytest.approx(drawn, abs=1.5)  # the plot draws a sample


@pytest.mark.parametrize("scaled", ["false", "true"])
def test_the_descent_caption_names_the_position_of_the_dot(tab, scaled):
    figure = tab.open("regression", view="descent", scaled=scaled).charts["descent"]
    for frame in (figure["frames"][0], figure["frames"][-1]):
        dot = frame["data"][3]
        assert find_numbers(r"θ = \((\S+), (\S+)\)", frame["name"]) == pytest.approx(dot["x"] + dot["y"], abs=0.02)
    assert ("standardised wt" in tab.words_of("descent")) == (scaled == "true")


@pytest.mark.parametrize(
    ("method", "rate"), [("stochastic", 1.9), ("stochastic", 10), ("mini-batch", 1.9), ("momentum", 10)]
)
def test_the_advised_learning_rate_is_lower_and_does_not_diverge(tab, method, rate):
    tab.open("regression", view="descent", method=method, rate=rate, batch=2)
    [advised_rate] = find_numbers(r"Lower α to under ([\d.]*\d)", tab.text)
    assert advised_rate < rate
    options = [float(option) for option in tab.app.select_slider(key="rate").options]
    assert "It diverges" not in tab.set("rate", max(option for option in options if option < advised_rate)).text


def test_costs_on_a_sample_give_one_threshold(tab):
    tab.open("metrics", view="costs", scores="model")
    [threshold] = re.findall(r"least if scores from (\S+) up", tab.text)
    assert re.fullmatch(f"Accept from {threshold} up.*the least possible.", tab.caption("costs"))
    assert "chance of signal" not in tab.text


def test_a_crossing_or_a_best_cut_is_named_only_where_there_is_one(tab):
    assert "least at 2.5, where the densities cross" in tab.open("metrics", view="errors", separation=5).text
    assert "No cut beats guessing" in tab.set("separation", 0.0).text
    assert tab.caption("errors").startswith("Cut at 0: α = 0.500")
    assert "no cut in view beats accepting nothing" in tab.open("metrics", view="costs", separation=0.1).text
    assert "densities cross" not in tab.open("metrics", view="errors", scores="column", flip="true").text


def test_explore_ranks_categories_with_the_numbers(tab):
    frame = clinic()[["dose", "diagnosis"]]
    tab.upload(csv(frame.assign(ward=np.where((frame["diagnosis"] == "cancer") ^ (frame.index < 6), "north", "south"))))
    assert "“ward” parts the classes best" in tab.open("explore").text
    assert "Of these columns, “dose” parts" in tab.set("columns", ["dose"]).text


def test_every_support_vector_that_is_counted_is_ringed(tab):
    tab.open("svm", dataset="moons", size=1000)
    [support_count] = find_numbers(r"The (\S+) ringed rows of 750", tab.text)
    assert len(get_trace(tab.charts["margin"], "support vector")["x"]) == support_count


@pytest.mark.parametrize("sigma", [0, 0.7])
def test_the_bottom_and_the_stiff_end_of_the_error_curve_are_in_view(tab, sigma):
    figure = tab.open("bias-variance", sigma=sigma).charts["refits"]
    totals = np.sum([get_trace(figure, name)["y"] for name in ("noise", "bias²", "variance")], axis=0)
    assert sigma**2 <= totals.min() < totals[0] < figure["layout"]["yaxis"]["range"][1]


@pytest.mark.parametrize("k", [2, 20])
def test_each_cluster_has_its_own_colour_and_legend_entry(tab, k):
    traces = tab.open("hierarchical", dataset="iris", k=k).charts["map"]["data"]
    assert len({trace["marker"]["color"] for trace in traces if trace["showlegend"]}) == k


def test_tables_tell_tiny_and_narrow_values_apart(tab):
    frame = clinic().assign(age=lambda table: table["age"] * 1e-8, dose=lambda table: 45.47 + table["dose"] * 1e-4)
    tab.upload(csv(frame))
    for path, columns in [("hierarchical", ["age", "dose"]), ("explore", ["min", "max"])]:
        table = tab.open(path, view={"hierarchical": "tree", "explore": "summary"}[path]).app.dataframe[0]
        formats = json.loads(table.proto.columns)
        cells = {formats[name]["type_config"]["format"] % value for name in columns for value in table.value[name]}
        assert len(cells) == len(np.unique(table.value[columns]))


def test_features_lists_and_downloads_all_that_it_keeps(tab):
    data = load("breast-cancer")
    with record_page() as page:
        tab.open("features", view="filters", dataset="breast-cancer", k=25)
    selector = SelectKBest(k=25).fit(data.X, data.y)
    download = pd.read_csv(io.BytesIO(page.download("selected-features.csv")))
    assert list(download["feature"]) == list(data.X.columns[np.argsort(-selector.scores_)[:25]])
    assert list(tab.app.dataframe[0].value["feature"]) == list(download["feature"])
