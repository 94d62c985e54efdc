"""Keep the events that score at least some cut, and count. Training events choose it; test events judge it."""

from dataclasses import dataclass

import numpy as np

from ..evaluation import curve
from .sample import Sample

FEWEST_BACKGROUND = 10  # simulated events, below which a cut's background is little more than luck
_MOST_CUTS = 100


@dataclass(frozen=True)
class Scan:
    """Each array but `cuts` has a row for the training events and a row for the test events."""

    cuts: np.ndarray  # the first keeps everything
    signal: np.ndarray
    background: np.ndarray
    simulated: np.ndarray  # the background events left; unequal weights make them worth fewer
    z: np.ndarray  # NaN where no background is left
    uncertainty: np.ndarray  # in z, from the size of the sample

    @property
    def is_sound(self) -> np.ndarray:
        return self.simulated >= FEWEST_BACKGROUND

    @property
    def best(self) -> int:
        return int(np.where(self.is_sound[0], self.z[0], -1).argmax())


def significance(s: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The median significance of s signal events over a known background b. It is s / sqrt(b) when s is much less."""
    s, b = np.maximum(s, 0), np.where(b > 0, b, np.nan)
    return np.sqrt(np.maximum(2 * ((s + b) * np.log1p(s / b) - s), 0))


def scan_cuts(sample: Sample, scores: np.ndarray, luminosity: float = 1.0) -> Scan:
    scene, weights = sample.scene, luminosity * sample.weights
    # Cuts that part the training signal into equal shares lie close together just where the choice is made.
    in_signal = np.quantile(scores[scene.train][sample.is_signal[scene.train]], np.linspace(0, 1, _MOST_CUTS // 2))
    cuts = np.union1d(np.linspace(scores.min(), scores[scene.train].max(), _MOST_CUTS // 2), in_signal)

    def passing(rows: slice, amounts: np.ndarray) -> np.ndarray:
        sums = curve(sample.is_signal[rows], scores[rows], amounts[rows])
        last = np.searchsorted(-sums.thresholds, -cuts, "right") - 1
        return np.array([sums.true_positives[last], sums.false_positives[last]])

    (s, b), (s_variance, b_variance) = (
        np.stack([passing(rows, amounts) for rows in (scene.train, scene.test)], axis=1)
        for amounts in (weights, weights**2)
    )
    z, ratio = significance(s, b), np.maximum(s, 0) / np.where(b > 0, b, np.nan)
    # dZ/ds = ln(1 + s/b) / Z, and dZ/db = (ln(1 + s/b) - s/b) / Z
    spread = np.sqrt(np.log1p(ratio) ** 2 * s_variance + (np.log1p(ratio) - ratio) ** 2 * b_variance)
    simulated = np.where(b > 0, b**2 / np.where(b_variance > 0, b_variance, 1), 0).round(6)
    return Scan(cuts, s, b, simulated, z, spread / np.where(z > 0, z, 1))
