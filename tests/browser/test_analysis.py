"""A researcher's way through Compare and Predict."""

import io
import zipfile

import pandas as pd
from playwright.sync_api import expect

from driving.tables import MARKUP, clinic, csv


def test_shuffled_labels_give_chance_and_the_page_says_so(window):
    window.open("compare?shuffled=true").sees("every model is no better than chance")


def test_an_analysis_is_taken_away_and_opened_again(window, tmp_path):
    frame = clinic().rename(columns={"diagnosis": MARKUP}).replace({"cancer": "</script><i>ill"})
    window.open("data").upload(csv(frame), "clinic.csv")
    window.open("compare?view=export&models=logistic&models=tree&folds=3").sees("has no target")
    window.page.get_by_role("combobox", name="should be predicted").click()
    window.page.get_by_role("option", name=MARKUP, exact=True).click()
    window.sees("stratified 3-fold").settle()
    members = zipfile.ZipFile(io.BytesIO(window.download("Script, notebook"))).namelist()
    assert members == ["analysis.py", "analysis.ipynb", "table.csv", "README.txt", "requirements.txt"]
    assert list(pd.read_csv(io.BytesIO(window.download("Out-of-fold")))["name"]) == list(frame["name"])
    assert window.download("Scores, LaTeX").startswith(rb"\begin{tabular}")
    scores, saved = pd.read_csv(io.BytesIO(window.download("Scores, CSV"))), window.download("Save the analysis")
    (tmp_path / "report.html").write_bytes(window.download("Report"))

    report, requests = window.page.context.new_page(), []
    report.on("request", lambda request: requests.append(request.url))
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator("figure.js-plotly-plot")).to_have_count(3)
    for words in (MARKUP, "</script><i>ill", f"{scores['AUC'][0]:.3f}", "The seed was 0", "scikit-learn 1.", "SHA-256"):
        expect(report.locator("body")).to_contain_text(words)
    assert requests == [report.url]

    window.open("compare?dataset=iris&models=tree")
    window.page.set_input_files("input[type=file]", {"name": "a.json", "mimeType": "application/json", "buffer": saved})
    window.sees("clinic.csv").sees("stratified 3-fold").sees(f"{scores['AUC'][0]:.3f}")
    window.page.get_by_text("Predict with logistic regression").click()
    window.sees("Logistic regression predicts")


def test_rows_appear_as_models_finish_and_a_long_comparison_can_be_stopped(window):
    window.page.goto(f"{window.url}/compare?dataset=mnist&models=naive-bayes&models=bagging&folds=2")
    window.sees("Naive Bayes").page.get_by_role("button", name="Stop").last.click()
    window.sees("Stopped before Bagged trees").sees("Naive Bayes is better than chance")


def test_a_long_comparison_shows_its_folds_as_they_finish(window):
    window.open("data").upload(csv(clinic(40_000)), "long.csv")
    window.page.goto(f"{window.url}/compare?models=naive-bayes&models=forest&folds=10&repeats=3")
    expect(window.page.locator(".plot-area")).to_contain_text("AUC in each fold finished so far")
    window.page.get_by_role("button", name="Stop").last.click()
    window.sees("Stopped before")
