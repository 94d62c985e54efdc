"""The Compare page's intervals and verdicts equal those of `cross_validate`."""

import numpy as np
import pandas as pd
import pytest

from driving.tables import clinic, csv
from ml.evaluation import cross_validate


def generate_patients(patient_count):
    patients = np.arange(patient_count).repeat(5)
    marker = np.random.default_rng(0).normal(10 * (patients % 2))
    diagnosis = np.where(patients % 2, "cancer", "healthy")
    return pd.DataFrame({"patient_id": patients, "marker": marker, "diagnosis": diagnosis})


@pytest.mark.parametrize("metric", ["auc", "sensitivity", "log_loss"])
def test_the_page_draws_the_interval_of_cross_validate(tab, metric):
    tab.upload(csv(clinic())).open("compare", models=["logistic"], metric=metric)
    bar = next(trace for trace in tab.charts["intervals"]["data"] if "error_x" in trace)
    result, errors = cross_validate(clinic(), "diagnosis", "logistic"), bar["error_x"]
    drawn = bar["x"][0] - errors["arrayminus"][0], bar["x"][0] + errors["array"][0]
    assert drawn == pytest.approx(result.confidence_intervals[metric], abs=1e-5)
    assert result.is_better_than_chance
    assert "Logistic regression is better than chance" in tab.text


@pytest.mark.parametrize("settings", [{}, {"view": "chance"}, {"view": "chance", "shuffles": 19}, {"view": "export"}])
@pytest.mark.parametrize("patient_count", [4, 6])
def test_few_patients_are_too_few_for_a_verdict(tab, settings, patient_count):
    tab.upload(csv(generate_patients(patient_count))).open("compare", settings, models=["naive-bayes"], folds=2)
    assert "too few cases for a verdict" in tab.text
    assert "no better than chance" not in tab.text
