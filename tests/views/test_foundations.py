"""What the Foundations pages say is what was computed."""

import pytest

from driving.tables import clinic, csv


def test_solving_gives_the_least_squares_line(tab):
    assert "Each stick is a miss" in tab.open("regression").text
    assert "37.29 − 5.344 × wt" in tab.press("Solve").text
    assert "no other has a smaller error" in tab.text


def test_one_click_changes_hypothesis_cost_and_update(tab):
    before = tab.open("regression", view="descent").words_of("descent")
    after = tab.set("task", "what-kind").words_of("descent")
    assert all(part in before for part in ("h = θ·x", "(h − y)² / 2n", "Update"))
    assert all(part in after for part in ("h = σ(θ·x)", "cross-entropy", "Update"))


@pytest.mark.parametrize(
    ("rate", "verdict"), [(0.001, "It crawls"), (0.3, "It converges"), (1.3, "It diverges"), (10, "It diverges")]
)
def test_descent_says_what_happened(tab, rate, verdict):
    assert verdict in tab.open("regression", view="descent", x2="hp", rate=rate).text
    assert "above α = 1.206" in tab.text


def test_the_prediction_shown_is_the_models_and_extrapolation_is_flagged(tab):
    assert "predicts mpg = 21.25. " in tab.open("regression", view="predict", new=3).text
    assert "R² 0.753" in tab.text
    assert "extrapolation" not in tab.text
    assert "extrapolation" in tab.set("new", 7.0).text


def test_moving_the_cut_changes_the_labels_and_not_the_fit(tab):
    figure = tab.open("regression", view="logistic").charts["logistic"]
    [curve] = [position for position, trace in enumerate(figure["data"]) if trace.get("name") == "logistic"]
    assert not any(curve in frame["traces"] for frame in figure["frames"])
    assert figure["frames"][10]["name"][12:] != figure["frames"][80]["name"][12:]


def test_a_target_of_classes_is_explained_where_a_number_is_needed(tab):
    tab.upload(csv(clinic()))
    assert "“diagnosis” holds classes" in tab.open("regression").notices
    assert "Left out 2 rows with a gap" in tab.open("regression", view="logistic", x="marker").text
    assert not tab.notices


def test_on_a_table_bias_and_noise_are_not_told_apart(tab):
    assert "noise 0.09 + bias²" in tab.open("bias-variance").caption("refits")
    tab.upload(csv(clinic())).set("target", "age")
    assert "Bias and noise cannot be told apart" in tab.open("bias-variance").text
    assert "(bias² + noise)" in tab.caption("refits")


def test_the_recipe_ends_in_a_refit_of_the_winner(tab):
    *_, picked, refitted = (frame["name"] for frame in tab.open("cross-validation").charts["recipe"]["frames"])
    assert picked == "Line 11. The least held-out error is at degree 2. Training error would pick degree 6."
    assert refitted == "Line 12. The final model has degree 2, and learns from all 32 rows."


@pytest.mark.parametrize(
    ("scheme", "splits"),
    {"hold-out": 1, "k-fold": 5, "stratified": 5, "repeated": 15, "leave-one-out": 32, "grouped": 5, "time": 5}.items(),
)
def test_each_kind_of_split_is_drawn(tab, scheme, splits):
    assert len(tab.open("cross-validation", view="folds", scheme=scheme).charts["folds"]["data"][0]["z"]) == splits


def test_the_metrics_page_opens_on_the_best_cuts(tab):
    assert tab.open("metrics", view="errors").caption("errors") == "Cut at 1: α = 0.159, β = 0.159, α + β = 0.317."
    assert tab.set("view", "costs").caption("costs").startswith("Accept from 2.151 up")
    assert "Always saying no scores 0.990" in tab.set("view", "prevalence").caption("prevalence")


def test_scores_come_from_the_users_model_or_column(tab):
    tab.upload(csv(clinic())).open("metrics")
    assert "120 rows are scored, each out of fold" in tab.text
    assert "Left out 2 rows with no “marker”" in tab.open("metrics", scores="column", column="marker").text
