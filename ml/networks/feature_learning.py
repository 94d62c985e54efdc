"""The question of Baldi, Sadowski and Whiteson (2014), on our events: can a network find the physicists' features?"""

import itertools
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from ..collisions import HIGH_LEVEL, LOW_LEVEL, simulate
from ..evaluation import curve
from ..glimpse import watched
from ..progress import Work
from .dense import Dense
from .losses import cross_entropy
from .training import Examples, Recipe, epochs_for, train

COLUMNS = (*LOW_LEVEL, *HIGH_LEVEL)
INPUTS = {"Low-level": slice(len(LOW_LEVEL)), "High-level": slice(len(LOW_LEVEL), None), "All": slice(None)}
HIDDEN = {"Shallow": (64,), "Deep": (48, 48, 48, 48)}
MODELS = (*HIDDEN, "Boosted")
SIZES, TEST_EVENTS, WINDOW = (250, 1000, 4000, 16_000, 64_000, 256_000), 6000, (110, 140)
EFFICIENCIES = np.linspace(0, 1, 101)
_HELD_BACK, _BATCH, _AT_ONCE = 0.2, 128, 100_000


@dataclass(frozen=True)
class Round:
    """With one number of events. The arrays' first axes are INPUTS x MODELS."""

    events: int
    auc: np.ndarray
    rejection: np.ndarray  # at each of the EFFICIENCIES


def gather(size: int, is_windowed: bool, seed: int) -> Work[tuple[np.ndarray, np.ndarray]]:
    """Background and signal in turn. Little background falls in the window, so many more are simulated than kept."""
    kinds = [np.empty((0, len(COLUMNS)))] * 2
    for batch in itertools.count():
        yield (done := min(map(len, kinds))) / (size / 2)
        if done >= size / 2:
            break
        frame = simulate(_AT_ONCE, seed * 1000 + batch)
        frame = frame[frame["m4l"].between(*WINDOW, inclusive="neither")] if is_windowed else frame
        new = (frame.loc[frame["class"] == kind, list(COLUMNS)].to_numpy() for kind in ("background", "signal"))
        kinds = [np.vstack(pair)[: size // 2] for pair in zip(kinds, new, strict=True)]
    return np.stack(kinds, axis=1).reshape(size, -1), np.arange(size) % 2


def compare(most: int, is_windowed: bool, seed: int) -> Work[list[Round]]:
    """Every model, on every set of inputs, with more and more events. All are tested on the same other events."""
    rounds, sizes = list[Round](), [size for size in SIZES if size <= most]
    X, y = yield from watched(gather(TEST_EVENTS + most, is_windowed, seed), rounds, 0, 0.15)
    test, y_test = X[:TEST_EVENTS], y[:TEST_EVENTS] == 1
    part = 0.85 / (len(sizes) * len(INPUTS) * len(MODELS))
    for size in sizes:
        auc, rejection = np.empty((3, 3)), np.empty((3, 3, len(EFFICIENCIES)))
        rows = slice(TEST_EVENTS, TEST_EVENTS + size)
        for done, (inputs, model) in enumerate(np.ndindex(auc.shape)):
            columns, share = list(INPUTS.values())[inputs], 0.15 + part * (len(rounds) * auc.size + done)
            work = _scores(MODELS[model], X[rows, columns], y[rows], test[:, columns], seed)
            roc = curve(y_test, (yield from watched(work, rounds, share, share + part)))
            auc[inputs, model] = roc.auc
            rejection[inputs, model] = 1 - np.interp(EFFICIENCIES, roc.sensitivity, roc.false_positive_rate)
        rounds = [*rounds, Round(size, auc, rejection)]
    return rounds


def _scores(model: str, X: np.ndarray, y: np.ndarray, test: np.ndarray, seed: int) -> Work[np.ndarray]:
    """Each model holds back some of its events, to choose when to stop."""
    fitted = round((1 - _HELD_BACK) * len(X))
    if model not in HIDDEN:
        yield 0
        trees = HistGradientBoostingClassifier(max_iter=300, max_depth=6, early_stopping=True, random_state=seed)
        return trees.fit(X[:fitted], y[:fitted], X_val=X[fitted:], y_val=y[fitted:]).decision_function(test)
    z, z_test = (((part - X[:fitted].mean(axis=0)) / X[:fitted].std(axis=0)).astype(np.float32) for part in (X, test))
    network = Dense((X.shape[1], *HIDDEN[model], 1), "relu")
    recipe = Recipe(max(30, epochs_for(300, fitted, _BATCH)), 0.01, _BATCH, l2=1e-4, anneal=True, seed=seed)
    tried = []
    for snapshot in train(network, cross_entropy, Examples(z[:fitted], y[:fitted]), recipe, 15):
        tried.append((cross_entropy(network.apply(snapshot.weights, z[fitted:]), y[fitted:]).mean(), snapshot.weights))
        yield snapshot.share
    return network.apply(min(tried, key=lambda pair: pair[0])[1], z_test)[:, 0]
