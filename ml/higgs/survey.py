"""A first look: the spectrum of one column, and how well each column does alone."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from ..errors import DataError
from .sample import Events, Sample, Window

_BINS = 50
_MOST_RANKED = 20


@dataclass(frozen=True)
class Spectrum:
    column: str
    edges: np.ndarray
    counts: np.ndarray  # the expected background, then signal, in each bin
    beyond: float  # the share of the events that lie outside the bins, or have no value


@dataclass(frozen=True)
class Strengths:
    """The strongest columns first."""

    names: list[str]
    by_cut: np.ndarray  # the AUC of the column itself, high or low
    by_window: np.ndarray  # the AUC of its distance from the signal's median
    spectra: list[Spectrum]  # as shares of each kind


def spectrum(events: Events, column: str) -> Spectrum:
    return _binned(column, events.values(column), events.is_signal, events.weights)


def medians(events: Events, column: str, window: Window | None = None) -> list[float]:
    """Of the background's rows and of the signal's, within `window`."""
    events = events.within(window)
    values = events.data.frame[column]
    return [float(values[events.is_signal == kind].dropna().median()) for kind in (False, True)]


def single_strengths(sample: Sample) -> Strengths:
    """From the training events alone, as a choice of features must be."""
    scene = sample.scene
    X, is_signal, weights = scene.X[scene.train], sample.is_signal[scene.train], sample.weights[scene.train]
    by_cut, by_window = (_auc(values, is_signal) for values in (X, abs(X - np.median(X[is_signal], axis=0))))
    best = np.argsort(-np.maximum(by_cut, by_window), kind="stable")[:_MOST_RANKED]
    names, shares = [scene.columns[column].axis_title for column in best], balanced(weights, is_signal)
    spectra = [_binned(name, X[:, column], is_signal, shares) for name, column in zip(names, best, strict=True)]
    return Strengths(names, by_cut[best], by_window[best], spectra)


def balanced(weights: np.ndarray, is_signal: np.ndarray) -> np.ndarray:
    """Weights that add up to 1 for each kind."""
    return weights / np.bincount(is_signal, weights, 2)[is_signal.astype(int)]


def histograms(values: np.ndarray, is_signal: np.ndarray, weights: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.array([np.histogram(values, edges, weights=weights * (is_signal == kind))[0] for kind in (False, True)])


def _auc(X: np.ndarray, is_signal: np.ndarray) -> np.ndarray:
    """Of all columns at once, by Mann and Whitney's ranks, in whichever direction is better."""
    auc = (rankdata(X, axis=0)[is_signal].mean(axis=0) - (is_signal.sum() + 1) / 2) / (~is_signal).sum()
    return np.maximum(auc, 1 - auc)


def _binned(column: str, values: np.ndarray, is_signal: np.ndarray, weights: np.ndarray) -> Spectrum:
    if not (is_known := np.isfinite(values)).any():
        raise DataError(f"“{column}” is empty. Choose another column.")
    low, high = np.quantile(values[is_known], [0.002, 0.98])
    margin = 0.05 * (high - low) or 0.1 * abs(low) or 1.0
    edges = np.linspace(low - margin, high + margin, _BINS + 1)
    inside = (edges[0] <= values) & (values <= edges[-1])
    return Spectrum(
        column, edges, histograms(values[inside], is_signal[inside], weights[inside], edges), 1 - inside.mean()
    )
