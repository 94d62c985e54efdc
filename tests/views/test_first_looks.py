"""Each picture that stands in for a slow one, on a table small enough for a test."""

import json
from contextlib import contextmanager

import plotly.graph_objects as go
import pytest

from components import first_look
from components.compare_views import contest
from components.figures.style import as_json
from driving.tables import clinic, csv
from ml import DataError


@pytest.fixture
def first_figure(tab, monkeypatch):
    drawn = []

    @contextmanager
    def at_once(data, show):
        show()
        raise DataError("The full result is left out.")
        yield

    def open_view(path, **settings):
        tab.upload(csv(clinic())).open(path, dataset="upload", **settings)
        [figure] = drawn
        go.Figure(figure["data"], figure["layout"])
        return figure

    monkeypatch.setattr(contest, "meanwhile", first_look.meanwhile)  # the comparison itself must finish
    monkeypatch.setattr(first_look, "meanwhile", at_once)
    monkeypatch.setattr(first_look, "chart", lambda figure, *_, **__: drawn.append(json.loads(as_json(figure))))
    return open_view


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("compare", {"view": "features", "models": "logistic"}),
        ("features", {"view": "embedded", "embedded": "forest"}),
    ],
)
def test_a_first_ranking_is_led_by_a_feature_that_the_target_depends_on(first_figure, path, settings):
    labels = first_figure(path, **settings)["layout"]["yaxis"]["ticktext"]
    assert set(labels[:2]) == {"age", "marker"}


def test_a_first_learning_curve_has_the_three_smallest_sizes(first_figure):
    figure = first_figure("compare", view="learning", models="logistic")
    assert figure["layout"]["xaxis"]["tickvals"] == [round(8 * (96 / 8) ** (step / 6)) for step in range(3)]
