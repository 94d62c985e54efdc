import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import poisson
from sklearn.metrics import roc_auc_score

from ml import DataError, higgs
from ml.collisions import simulate
from ml.collisions.kinematics import dot, mass
from ml.collisions.processes import HIGGS_MASS, continuum
from ml.collisions.processes import higgs as signal_process
from ml.data import load
from ml.progress import finish

EVENTS = higgs.events_of(load("higgs"), "weight")


def sample(window=None):
    return higgs.draw_sample(EVENTS, window, list(higgs.MASSES), higgs.MASSES, 0)


@given(st.integers(0, 9999), st.sampled_from([signal_process, continuum]))
def test_energy_and_momentum_are_conserved_and_leptons_are_massless(seed, process):
    parent, leptons = process(300, np.random.default_rng(seed))
    assert_allclose(leptons.sum(axis=1) / parent[0], parent / parent[0], atol=1e-9)
    assert_allclose(dot(leptons, leptons) / parent[0] ** 2, 0, atol=1e-9)
    if process is signal_process:
        assert_allclose(mass(leptons.sum(axis=1)), HIGGS_MASS)


def test_the_masses_resemble_a_full_simulations():
    quantiles = simulate(40_000).groupby("class")[["mZ1", "mZ2", "m4l"]].quantile([0.1, 0.5, 0.9])
    assert_allclose(quantiles.loc["signal"].T, [[64, 89, 94], [17, 28, 42], [122, 126, 129]], rtol=0.05)
    assert_allclose(quantiles.loc["background"].T, [[88, 91, 95], [29, 90, 98], [165, 227, 364]], rtol=0.08)


def test_high_level_features_follow_from_the_low_level_ones():
    frame = simulate(200)
    pt, eta, phi = (frame.filter(regex=f"_{name}$").to_numpy() for name in ("pt", "eta", "phi"))
    total = np.array([pt * np.cosh(eta), pt * np.cos(phi), pt * np.sin(phi), pt * np.sinh(eta)]).sum(axis=2)
    assert_allclose(mass(total), frame["m4l"], rtol=1e-6)
    assert_allclose(EVENTS.expected, [300, 20])
    assert "weight" not in EVENTS.data.features


def test_later_stumps_alone_are_near_coin_flips():
    epsilon = finish(higgs.search(sample(), 100, 1)).rounds.epsilon
    assert epsilon[[0, 5, 99]] == pytest.approx([0.08, 0.42, 0.49], abs=0.04)


def test_crude_boxes_add_up_and_the_window_leaves_a_harder_problem():
    events = sample()
    found, test = finish(higgs.search(events, 100, 2)), events.scene.test
    aucs = [found.stages[trees - 1].auc[1] for trees in (1, 6, 100)]
    assert aucs == pytest.approx([0.914, 0.951, 0.955], abs=0.015)
    assert aucs[2] == pytest.approx(
        roc_auc_score(events.is_signal[test], found.scores[test], sample_weight=events.weights[test])
    )
    assert 0.55 < finish(higgs.search(sample(("m4l", 110, 140)), 100, 1)).stages[-1].auc[1] < 0.8
    assert min(higgs.overtraining(events, found.scores)) > 0.01
    assert min(higgs.overtraining(events, finish(higgs.search(events, 20, 10)).scores)) < 0.01


def test_significance_is_the_root_of_twice_the_poisson_log_likelihood_ratio():
    assert higgs.significance(np.array(20.0), np.array(10.0)) == pytest.approx(
        np.sqrt(2 * (poisson.logpmf(30, 30) - poisson.logpmf(30, 10)))
    )
    assert higgs.significance(np.array(10.0), np.array(1e6)) == pytest.approx(10 / 1000, rel=1e-4)


def test_the_cut_is_chosen_on_training_events_and_judged_on_weighted_test_events():
    events = sample()
    scores, test = finish(higgs.search(events, 20, 2)).scores, events.scene.test
    scan = higgs.scan_cuts(events, scores)
    passed = events.weights[test] * (scores[test] >= scan.cuts[scan.best])
    assert_allclose(
        [scan.background[1, scan.best], scan.signal[1, scan.best]], np.bincount(events.is_signal[test], passed)
    )
    assert scan.z[1, scan.best] > 2 * scan.z[1, 0]
    assert_allclose(higgs.scan_cuts(events, scores, 4.0).z, 2 * scan.z)
    scores[test] = scores[test][::-1]
    assert higgs.scan_cuts(events, scores).cuts[higgs.scan_cuts(events, scores).best] == scan.cuts[scan.best]


def test_the_distance_from_the_higgs_mass_is_the_strongest_single_feature():
    found = higgs.single_strengths(higgs.draw_sample(EVENTS, None, EVENTS.data.features, higgs.MASSES, 0))
    assert (found.names[0], found.by_window[0]) == ("m4l", pytest.approx(0.991, abs=0.005))
    assert higgs.medians(EVENTS, "mZ2") == pytest.approx([89.6, 28.3], abs=1.5)


def test_a_window_with_no_signal_is_explained():
    with pytest.raises(DataError, match="0 signal"):
        sample(("m4l", 300, 400))
