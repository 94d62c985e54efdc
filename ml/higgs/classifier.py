"""Boosted decision trees. An event's score is the sum of alpha x (+1 or -1), over the sum of alpha."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import ks_2samp

from ..ensembles.adaboost import Rounds, adaboost
from ..ensembles.ensemble import pictures
from ..evaluation import curve
from ..progress import Work
from .sample import Sample
from .survey import balanced, histograms

_SIDE = 140
_BINS = 30
_CORNERS = 80


@dataclass(frozen=True)
class Validation:
    """Each array's first axis is training, then test."""

    edges: np.ndarray
    shares: np.ndarray  # of the background, then of the signal, in each bin
    efficiency: np.ndarray  # the share of the signal kept,
    rejection: np.ndarray  # and the share of the background thrown away
    auc: np.ndarray


@dataclass(frozen=True)
class Search:
    rounds: Rounds
    alone: np.ndarray  # a picture of each tree,
    together: np.ndarray  # and of the average up to it
    stages: list[Validation]
    scores: np.ndarray  # from all the trees


def search(sample: Sample, rounds: int, depth: int | None, seed: int = 0) -> Work[Search]:
    """Signal and background start with equal total weight. Otherwise the trees would do best to ignore the signal."""
    scene, stages = sample.scene, []
    weights = balanced(abs(sample.weights[scene.train]), sample.is_signal[scene.train])
    ensemble, record = yield from adaboost(scene, rounds, depth, seed, weights)
    for votes in ensemble.stages(ensemble.leaves(scene.X)):
        yield 1.0
        scores = np.clip(2 * votes[scene.positive] - 1, -1, 1)
        stages.append(validate(sample, scores, (-1, 1)))
    return Search(record, *pictures(scene, ensemble, _SIDE), stages, scores)


def validate(sample: Sample, scores: np.ndarray, span: tuple[float, float] | None = None) -> Validation:
    edges, sides = np.histogram_bin_edges(scores, _BINS, span), []
    for rows in (sample.scene.train, sample.scene.test):
        is_signal, weights = sample.is_signal[rows], sample.weights[rows]
        roc = curve(is_signal, scores[rows], weights)
        kept, passed = roc.sensitivity, roc.false_positive_rate
        # Corners evenly spaced along the curve, so that its bend is drawn as well as its straights.
        along = np.maximum.accumulate(kept + passed)
        corners = np.minimum(np.searchsorted(along, np.linspace(0, 2, _CORNERS)), len(along) - 1)
        shares = histograms(scores[rows], is_signal, balanced(weights, is_signal), edges)
        sides.append((shares, kept[corners], 1 - passed[corners], roc.auc))
    return Validation(edges, *map(np.array, zip(*sides, strict=True)))


def overtraining(sample: Sample, scores: np.ndarray) -> list[float]:
    """Kolmogorov and Smirnov's p, for background and for signal, that training and test scores are alike."""
    sides = sample.scene.train, sample.scene.test
    kinds = ([scores[rows][sample.is_signal[rows] == kind] for rows in sides] for kind in (False, True))
    return [float(ks_2samp(*pair, method="asymp").pvalue) if min(map(len, pair)) > 1 else np.nan for pair in kinds]
