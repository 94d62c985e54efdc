"""Rounding and truncation never make different values or labels look the same."""

import html

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.figures import style
from components.figures.foundations.examples import equation
from components.figures.rules import shorten_rule
from ml.clustering.contrasts import contrasts
from ml.data import Dataset, Role
from ml.regression import examples
from ml.wording import count_digits, format_distinct, shorten_distinct


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([2.28e-6, 1.55e-6, 1.64e-6], ["2.28×10⁻⁶", "1.55×10⁻⁶", "1.64×10⁻⁶"]),
        ([45.4712, 45.4738, 3.14159], ["45.471", "45.474", "3.14"]),
        ([2015.5, 2016.0], ["2015.5", "2016"]),
        ([0.1 + 0.2, 0.3, np.nan], ["0.3", "0.3", "–"]),
    ],
)
def test_values_get_the_digits_that_tell_them_apart(values, expected):
    assert format_distinct(values, 3) == expected


@given(st.lists(st.integers(-2000, 2000), unique=True), st.sampled_from([0, 10**4, 10**8]), st.integers(-20, 12))
def test_distinct_values_are_formatted_distinctly(integers, offset, exponent):
    values = [(integer + offset) * 10.0**exponent for integer in integers]
    assert len(set(format_distinct(values))) == len(values)


def test_digits_are_counted_within_each_row():
    assert count_digits([[1.00001, 2], [1.00002, 3]]) == 4
    assert count_digits([[1.00001, 1.00002], [2, 3]]) == 6


def test_cluster_means_with_a_large_offset_stay_distinct():
    data = Dataset.of(pd.DataFrame({"latitude": [45.471, 45.473, 45.491, 45.493]}), roles={})
    result = contrasts(data, np.array([0, 0, 1, 1]))
    assert [result.spell(mean, 0) for mean in result.means[:, 0]] == ["45.47", "45.49"]


@given(st.lists(st.text("ab", max_size=20), unique=True), st.integers(2, 12))
def test_shortened_labels_stay_distinct(labels, max_length):
    shortened = shorten_distinct(labels, max_length)
    assert len(set(shortened)) == len(labels)
    assert all(short == label for short, label in zip(shortened, labels, strict=True) if len(label) <= max_length)


def test_axis_ticks_and_legend_entries_keep_the_part_that_differs():
    labels = ["Variety number 15", "Variety number 22", "Something else entirely"]
    assert style.label_axis(labels, most=12)["ticktext"] == ["Variet…er 15", "Variet…er 22", "Something e…"]
    traces = [style.points([], [], {}, f"A <long> name that every class shares, {index}") for index in (1, 2)]
    names = [trace["name"] for trace in style.figure(traces, "")["data"]]
    assert [html.unescape(name) for name in names] == [f"A <long> name t…lass shares, {index}" for index in (1, 2)]
    assert "<" not in "".join(names)


def test_a_printed_line_reproduces_its_predictions_where_large_terms_cancel():
    latitude = np.linspace(45.44, 45.5, 30)
    frame = pd.DataFrame({"latitude": latitude, "price": 123.456 * latitude - 5600.789})
    rows = examples(Dataset.of(frame, roles={"price": Role.TARGET}), ("latitude",))
    intercept, _, slope, *_ = equation(np.array([-5600.789, 123.456]), rows).replace(",", "").replace("−", "-").split()
    assert float(intercept) + float(slope) * latitude == pytest.approx(frame["price"], abs=0.03)


def test_a_long_rule_loses_whole_conditions_and_no_digit():
    assert shorten_rule("a ≤ 2015.5 and b > 45.4712", 22) == "a ≤ 2015.5 and …"
    assert shorten_rule("a_very_long_name ≤ 2015.5", 22) == "a_very_long_name ≤ 2015.5"


def test_webgl_labels_have_neither_entities_nor_tags():
    [label] = style.escape_webgl_labels(["<b>R&D (73%) %{x}"], 30)
    assert label.replace("\u2060", "") == "<b>R&D (73%) %{x}"
    assert "<b>" not in label
    assert "%{" not in label
