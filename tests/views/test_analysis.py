"""The Compare and Predict pages."""

import pickle

import numpy as np
import pytest

from components import jobs
from components.workers import WorkerLostError
from driving.headless import Tab
from driving.tables import clinic, csv
from ml.evaluation import cross_validate

FEW = {"models": ["logistic", "tree"]}


def test_the_page_shows_what_cross_validate_returns(tab):
    tab.upload(csv(clinic())).open("compare", FEW)
    scores = cross_validate(clinic(), "diagnosis", "logistic").scores
    assert "Logistic regression " + " ".join(f"{score:.3f}" for score in scores.values()) in tab.text
    assert "The positive class is “cancer”" in tab.text


def test_the_network_and_boosted_trees_meet_on_the_same_folds_with_intervals(tab):
    tab.open("compare", dataset="moons", size=200, models=["mlp", "boosting"])
    assert "cannot be told apart" in tab.text
    assert sum("error_x" in trace for trace in tab.charts["intervals"]["data"]) == 4


def test_a_new_metric_or_plot_refits_nothing_and_a_new_table_leaves_nothing_stale(tab, monkeypatch):
    asked, start = [], jobs.start_job
    monkeypatch.setattr(jobs, "start_job", lambda work, *rest: asked.append(work.__name__) or start(work, *rest))
    before = tab.upload(csv(clinic())).open("compare", FEW).charts
    assert asked.count("predict_fold") == 15
    tab.set("metric", "mcc").set("positive", "healthy").set("view", "curves").set("view", "errors")
    assert asked.count("predict_fold") == 15
    assert tab.upload(csv(clinic(seed=1))).open("compare", FEW).charts != before


def test_a_model_that_fails_takes_no_other_with_it(tab):
    tab.upload(csv(clinic()[:6])).open("compare", models=["knn", "tree"])
    assert "k nearest neighbours cannot be fitted" in tab.notices
    assert "Decision tree" in tab.text
    assert tab.charts


def test_a_stopped_comparison_keeps_what_had_finished_and_can_go_on(tab):
    tab.open("compare", FEW | {"stopped-after": 2})
    assert tab.notices == "Stopped before Decision tree."
    assert "Decision tree 0." in tab.press("Go on").text


def test_a_column_that_gives_the_target_away_is_flagged(tab):
    frame = clinic()
    tab.upload(csv(frame.assign(weight=np.where(frame["diagnosis"] == "cancer", 0.002, 0.7))))
    assert "Alone, “weight” predicts “diagnosis” almost perfectly" in tab.open("compare", FEW).notices


def test_the_locked_test_set_counts_its_looks_whatever_the_settings(tab):
    tab.open("compare", FEW, view="test").press("Lock a test set")
    assert "looked at 0 times" in tab.text
    assert not tab.charts
    assert "looked at 1 time." in tab.press("Test logistic").text
    assert "looked at 1 time." in tab.run().text
    assert not tab.set("seed", 1).charts
    assert "looked at 2 times" in tab.press("Test logistic").text
    assert "it has been looked at 2 times" in tab.set("view", "export").text
    assert not Tab().open("compare", tab.query | {"view": "test"}).charts


def test_the_permutation_test_says_when_a_model_is_no_better_than_chance(tab):
    settings = {"view": "chance", "models": ["naive-bayes"], "shuffles": 19, "dataset": "moons", "folds": 2}
    assert "is better than chance: 0 of 19" in tab.open("compare", settings).text
    assert "is no better than chance" in tab.open("compare", settings, shuffled="true").text


def test_typed_values_and_a_second_file_get_the_same_prediction(tab):
    tab.upload(csv(clinic()))
    typed = {"value:age": 70.0, "value:marker": 4.0, "value:dose": 2.0, "value:ward": "east"}
    assert "predicts “cancer”" in tab.open("predict", typed).text
    probability = tab.charts["case"]["data"][0]["x"][0]
    tab.set("view", "file").give(
        "New cases", b"ward;dose;name;marker;age\neast;2,0;Q1;4,0;70,0\nattic;2,5;Q2;;41,5\n", "new.csv"
    )
    shown = tab.app.dataframe[0].value
    assert list(shown["name"]) == ["Q1", "Q2"]
    assert shown["probability of cancer"][0] == pytest.approx(probability)
    assert "a label that training never saw" in tab.notices


def test_a_pickle_is_not_a_table_of_cases(tab):
    assert tab.open("predict", view="file").give("New cases", pickle.dumps(clinic()), "model.pkl").errors
    assert not tab.app.dataframe


def test_a_model_whose_worker_is_lost_is_named_and_can_be_run_again(tab, monkeypatch):
    def lose_trees(function, calls, **options):
        results = jobs.run_each(function, calls, **options)
        return (WorkerLostError() if call[1] == "tree" else result for call, result in zip(calls, results, strict=True))

    with monkeypatch.context() as patch:
        patch.setattr("components.compare_views.contest.run_each", lose_trees)
        assert tab.open("compare", FEW).notices.startswith("Decision tree has no result. The worker process died")
        assert "Not compared, for lack of a result: decision tree." in tab.text
    assert "Decision tree 0." in tab.press("Run decision tree again").text
    assert not tab.notices
