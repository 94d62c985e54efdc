"""On every page that trains or scores, defaults keep test rows unseen and say what was inferred."""

import re

import numpy as np
import pandas as pd
import pytest

from driving.recording import record_page
from driving.tables import clinic, csv

SUPERVISED_VIEWS = [
    ("classifiers", {}),
    ("trees", {}),
    ("svm", {}),
    ("ensembles", {"view": "forest"}),
    ("perceptron", {"view": "learning", "problem": "data"}),
    ("metrics", {}),
    ("cross-validation", {"view": "folds"}),
    ("features", {}),
    ("predict", {}),
]


def make_wide_noise():
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.normal(size=(80, 1500)).round(2)).add_prefix("g").assign(label=["u", "v"] * 40)


def press_decision_button(tab, key):
    tab.app.button(key=f"decision-{key}").click()
    return tab.run()


def test_each_decision_is_listed_with_its_evidence_and_one_click_reverses_it(tab):
    frame = clinic().assign(record_id=np.arange(120) // 4, region_code=np.arange(120) % 7)
    frame.loc[:5, "age"] = -999
    tab.upload(csv(frame))
    assert "Given the role group, because its name is that of an identifier, and its 30 values repeat" in tab.text
    assert "Counted -999 as missing, in 6 cells, because the other values lie from" in tab.text
    assert tab.app.dataframe[0].value["age"].isna().sum() == 6

    for key in ("missing-code-age", "role-record_id", "category-code-region_code", "role-diagnosis"):
        press_decision_button(tab, key)
    assert tab.text.count("Undone.") == 4
    assert tab.app.dataframe[0].value["age"].min() == -999
    assert "There is no target." in tab.text
    press_decision_button(tab, "role-diagnosis")
    assert "stratified 5-fold" in tab.open("compare", models="tree").text
    assert "Counted -999" not in tab.text
    assert "Not used as features: “name” (the identifier role)." in tab.text


def test_copies_can_be_declared_separate_cases(tab):
    tab.upload(csv(pd.concat([clinic(60)] * 2)).replace(b"name,", b"id,"))
    assert "60 rows are copies of another" in tab.open("classifiers").text
    press_decision_button(tab.open("data"), "duplicates-")
    assert "are copies" not in tab.open("classifiers").text


@pytest.mark.parametrize("path", ["classifiers", "compare"])
def test_a_page_asks_for_a_missing_target_in_place(tab, path):
    tab.upload(csv(clinic().rename(columns={"diagnosis": "result"}))).open(path)
    assert not tab.charts
    assert not tab.errors
    [prompt] = [box for box in tab.app.selectbox if box.label.startswith("Which column")]
    prompt.set_value("result")
    assert "table.csv" in tab.run().text
    assert tab.charts
    assert tab.query["target"] == "result"


def test_a_leakage_warning_is_beside_every_score_and_in_the_report(tab):
    frame = clinic()
    tab.upload(csv(frame.assign(billing=np.where((frame["diagnosis"] == "cancer") ^ (frame.index < 3), "D1", "Z0"))))
    warning = "Alone, “billing” predicts “diagnosis” almost perfectly"
    for path, query in SUPERVISED_VIEWS:
        assert warning in tab.open(path, query).notices, path
    with record_page() as page:
        tab.open("compare", models="tree", view="export")
    assert warning in page.download("report.html").decode()


def test_a_locked_test_set_is_left_out_of_every_page(tab):
    tab.upload(csv(clinic())).open("compare", models="tree", view="test").press("Lock a test set")
    tab.set("view", "scores")
    for path, query in SUPERVISED_VIEWS:
        expected = "Trained on 96 rows" if path == "predict" else "Left out the 24 rows of the test set"
        assert expected in tab.open(path, query).text, path
    assert "looked at 0 times." in tab.open("compare", models="tree", view="test").text


def test_runs_before_the_lock_are_counted_as_looks(tab):
    tab.upload(csv(clinic())).open("classifiers").set("model", "knn").open("predict").open("compare", models="tree")
    tab.set("view", "test").press("Lock a test set")
    assert "looked at 3 times. That includes 3 runs in which these rows were not locked." in tab.text
    assert "it has been looked at 3 times" in tab.set("view", "export").text
    assert "looked at 4 times" in tab.set("view", "test").set("seed", 1).text  # other rows are locked now


def test_a_selection_among_noise_is_repeated_on_each_pages_training_rows(tab):
    frame = make_wide_noise()
    best = frame.drop(columns="label").corrwith(frame["label"] == "v").abs().nlargest(20).index
    tab.upload(csv(frame))

    def read_scores(selection):
        patterns = [
            ("classifiers", {"model": "logistic", "plane": "slice"}, r"Test \(20 rows\) (\S+)"),
            ("metrics", {}, r"AUC\D{1,5}(\d\.\d+)"),
            ("cross-validation", {"view": "folds", "model": "knn"}, r"error rate is (\d\.\d+)"),
        ]
        texts = (
            " ".join([tab.open(path, query | selection, dataset="upload").text, *map(tab.words_of, tab.charts)])
            for path, query, _ in patterns
        )
        accuracy, auc, error = (float(re.search(each[2], text)[1]) for each, text in zip(patterns, texts, strict=True))
        return accuracy, auc, 1 - error

    assert min(read_scores({"selected": list(best)})) > 0.8
    assert max(read_scores({"selected": list(best), "selector": "f,k:20"})) < 0.7
    assert "test score is optimistic" not in tab.text
    assert "selected again on the training rows alone" in tab.open("trees").text


def test_a_substitution_by_the_reader_is_stated_beside_results_and_can_be_reversed(tab):
    frame = clinic().astype({"marker": object})
    frame.loc[40:49, "marker"] = "<0.6"
    assert list(tab.upload(csv(frame)).app.dataframe[0].value["marker"][40:42]) == [0.3, 0.3]
    assert re.search("“marker”: [^.]*half", tab.open("classifiers").text)
    press_decision_button(tab.open("data"), "type-marker")
    assert tab.app.dataframe[0].value["marker"][40] == "<0.6"
    assert press_decision_button(tab, "type-marker").app.dataframe[0].value["marker"][40] == 0.3


def test_an_event_weight_is_no_leak_on_the_page_that_sets_it_aside(tab):
    frame = clinic()
    is_signal = frame["diagnosis"] == "cancer"
    tab.upload(csv(frame.assign(weight=np.where(is_signal, 0.002, 0.7))))
    assert not tab.open("higgs").notices
    assert "Alone, “weight”" in tab.set("weight", "").notices
