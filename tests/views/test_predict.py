"""A file of new cases is read with the training table's types and labels, and loses nothing that was typed."""

import io

import numpy as np
import pandas as pd
import pytest

from driving.recording import record_page
from driving.tables import clinic, csv

CASES = clinic(seed=5).drop(columns="diagnosis").dropna()[:10].reset_index(drop=True)


@pytest.fixture
def predict(tab):
    """predict(content) returns the downloaded predictions, as text."""
    tab.upload(csv(clinic())).open("predict", view="file")

    def predict_file(content):
        with record_page() as page:
            tab.give("New cases", content, "new.csv")
        return pd.read_csv(io.BytesIO(page.download("predictions.csv")), dtype=str, keep_default_na=False)

    return predict_file


def test_columns_that_are_passed_through_come_back_as_typed(predict):
    typed = {
        "name": ["3.1", "3.10", "3.2", "3.20", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8"],
        "plate": [f"1E{number}" for number in range(10)],
        "bed": [f"{number:02}" for number in range(10)],
        "tag": ["aB1", "Ab1", "NA", "n/a", "5%"] * 2,
        "day": [f"0{number}/02/21" for number in range(1, 6)] * 2,
    }
    assert predict(csv(CASES.assign(**typed)))[list(typed)].to_dict("list") == typed


def test_other_spellings_of_labels_numbers_and_names_give_the_same_predictions(predict):
    expected = predict(csv(CASES))
    respelled = CASES.assign(ward=CASES["ward"].str.upper()).rename(columns={"marker": "Marker"})
    pd.testing.assert_frame_equal(predict(respelled.to_csv(index=False, sep=";", decimal=",").encode()), expected)
    pd.testing.assert_frame_equal(predict(csv(CASES[:1])), expected[:1], check_exact=False)


def test_words_among_decimal_commas_lose_only_their_own_cells(predict):
    expected = predict(csv(CASES.assign(marker=CASES["marker"].mask(CASES.index < 5))))
    markers = CASES["marker"].astype(str).str.replace(".", ",").mask(CASES.index < 5, "pending")
    actual = predict(CASES.assign(marker=markers).to_csv(index=False, sep=";", decimal=",").encode())
    assert list(actual["probability of cancer"]) == list(expected["probability of cancer"])


def test_missing_codes_and_ranks_of_the_training_table_apply_to_new_cases(tab):
    frame = clinic().assign(pain=np.array(["low", "medium", "high"])[np.arange(120) // 2 % 3])
    frame.loc[:5, "age"] = -999
    tab.upload(csv(frame)).open("predict", view="file", dataset="upload", type="number:pain")
    tab.give("New cases", b"age,marker,dose,ward,pain\n-999,2,3,east,High\n,2,3,east,high\n,2,3,east,low\n", "new.csv")
    probabilities = tab.app.dataframe[0].value["probability of cancer"]
    assert probabilities[0] == probabilities[1] != probabilities[2]


def test_a_file_of_cases_does_not_outlive_its_training_table(tab, predict):
    predict(csv(CASES))
    assert "ready for a file of new cases" in tab.set("dataset", "iris").text
    assert not tab.errors
    assert not tab.app.session_state["visitor"].belongings.extras
