import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from ml.data import Dataset, load
from ml.exploration import cloud, correlations, distribution, missing_cells, summarise
from ml.exploration.separation import between_class_share
from ml.exploration.summary import STATISTICS


def column(values):
    return Dataset.of(pd.DataFrame({"a": values}), roles={})


def test_summaries_and_boxes_equal_r(each_reference):
    data, names, expected = Dataset.of(each_reference.frame), each_reference.r["columns"], each_reference.r["summary"]
    numbers, _ = summarise(data, names)
    for statistic in STATISTICS:
        assert_allclose(numbers[statistic], expected[statistic], rtol=1e-7, atol=1e-7)
    quartiles = [distribution(data, name).boxes[0].quartiles for name in names]
    assert_allclose(quartiles, np.transpose([expected["q1"], expected["median"], expected["q3"]]), atol=1e-7)


def test_summaries_by_class_skip_and_count_gaps():
    data = load("penguins")
    numbers, labels = summarise(data, ["body_mass_g", "sex"], "species")
    expected = data.frame.groupby("species")["body_mass_g"].describe()
    assert_allclose(numbers[["filled", *STATISTICS]], expected)
    assert list(labels["missing"]) == [6, 0, 5]
    assert missing_cells(data, "species").sum()["sex"] == 11


@given(st.integers(0, 9999), st.integers(0, 6), st.integers(5, 60), st.integers(1, 300))
def test_bins_hold_every_value_once(seed, decimals, bins, rows):
    values = np.random.default_rng(seed).normal(size=rows).round(decimals)
    result = distribution(column(values), "a", bins=bins)
    assert len(result.edges) - 1 <= bins
    assert_allclose(result.counts[0], np.histogram(values, result.edges)[0])
    assert result.counts.sum() == rows


def test_one_huge_value_does_not_multiply_the_bins():
    result = distribution(column([*np.linspace(0, 1, 99), 1e7]), "a")
    assert result.counts.tolist() == [[99, *[0] * 18, 1]]
    assert list(result.boxes[0].outliers) == [1e7]


def test_a_violin_is_a_gaussian_kernel_estimate():
    values = np.random.default_rng(0).gamma(3, size=500)
    box = distribution(column(values), "a").boxes[0]
    bandwidth = 0.9 * min(values.std(ddof=1), stats.iqr(values) / 1.34) * 500**-0.2
    assert_allclose(box.density, stats.norm.pdf(box.grid[:, None], values, bandwidth).mean(axis=1), atol=2e-3)


@pytest.mark.parametrize(("method", "theirs"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
@pytest.mark.parametrize("gaps", [0, 7])
def test_correlations_equal_scipys_and_a_constant_is_blank(method, theirs, gaps):
    frame = load("iris").X.iloc[:, 2:].set_axis(["a", "b"], axis=1).assign(same=0.1)
    frame.iloc[:gaps, 0] = np.nan
    result = correlations(Dataset.of(frame, roles={}), list(frame), method)
    assert result.values[0, 1] == pytest.approx(theirs(frame["a"][gaps:], frame["b"][gaps:]).statistic)
    assert np.isnan(result.values[2]).all()
    assert "“same”" in result.notes[-1]


def test_the_between_class_share_follows_from_anovas_f():
    data = load("wine")
    f = stats.f_oneway(*(data.X[data.y == label] for label in range(3))).statistic
    assert_allclose(between_class_share(data.X.to_numpy(), data.y), 2 * f / (2 * f + 175))


def test_a_long_table_is_sampled_for_its_points_and_counted_in_full():
    result = cloud(load("moons", {"size": 5000}), ["x1", "x2"], "class")
    assert (len(result.values), result.density.sum()) == (1000, 5000)
    assert result.notes == ("Draws a random 1,000 of the 5,000 rows.",)


@given(st.integers(0, 999), st.integers(2, 30), st.integers(2, 9))
def test_spearman_with_ties_and_gaps_equals_that_of_pandas(seed, rows, levels):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(levels, size=(rows, 4)), columns=[*"abcd"]).mask(rng.random((rows, 4)) < 0.3)
    found = correlations(Dataset.of(frame, roles={}), list(frame), "spearman")
    assert_allclose(found.values, frame.corr("spearman"), atol=1e-12)
