"""Every threshold on one score. A row is called positive when its score is at or above the threshold."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..evaluation import Curve, rates
from ..wording import format_distinct


def matrices_at(curve: Curve, cuts: np.ndarray) -> np.ndarray:
    """The confusion matrix at each cut, as on the slide: [[TP, FN], [FP, TN]]."""
    passed = np.searchsorted(-curve.thresholds, -cuts, side="right") - 1
    tp, fp = curve.true_positives[passed], curve.false_positives[passed]
    return np.moveaxis(np.array([[tp, curve.true_positives[-1] - tp], [fp, curve.false_positives[-1] - fp]]), -1, 0)


@dataclass(frozen=True)
class Sweep:
    score_name: str
    classes: tuple[str, str]  # positive, negative
    curve: Curve
    cuts: np.ndarray  # the thresholds on offer, rising
    outline: np.ndarray  # scores, and at each:
    densities: np.ndarray  # p(x | positive) and p(x | negative)
    notes: tuple[str, ...] = ()
    separation: float | None = None  # of two unit Gaussians, if that is what the scores are

    @property
    def rows(self) -> float:
        return float(self.curve.true_positives[-1] + self.curve.false_positives[-1])

    @property
    def priors(self) -> np.ndarray:
        return np.array([self.curve.prevalence, 1 - self.curve.prevalence])

    @property
    def matrices(self) -> np.ndarray:
        return matrices_at(self.curve, self.cuts)

    @property
    def counts(self) -> np.ndarray:
        """The matrices in whole rows, rounded so that they still add up."""
        positives = round(self.rows * self.priors[0])
        sizes = np.array([positives, round(self.rows) - positives])
        called = np.round(np.column_stack([1 - self.beta, self.alpha]) * sizes)
        return np.stack([called, sizes - called], axis=-1).astype(int)

    @property
    def metrics(self) -> dict[str, np.ndarray]:
        return rates(*self.matrices.reshape(-1, 4).T)

    @property
    def alpha(self) -> np.ndarray:
        """The share of negatives (background) accepted."""
        return 1 - self.metrics["specificity"]

    @property
    def beta(self) -> np.ndarray:
        """The share of positives (signal) lost."""
        return 1 - self.metrics["sensitivity"]

    @property
    def cut_labels(self) -> list[str]:
        return format_distinct(self.cuts)

    def nearest(self, score: float) -> int:
        return int(abs(self.cuts - score).argmin())

    def at(self, cut: float) -> Self:
        return replace(self, cuts=np.array([cut]))

    def including(self, cut: float) -> Self:
        """With this cut in place of the one nearest to it."""
        return replace(self, cuts=np.where(np.arange(len(self.cuts)) == self.nearest(cut), cut, self.cuts))

    def with_prevalence(self, prevalence: float) -> Self:
        """The same scores in a population of the same size, where this share is positive."""
        tp = self.curve.sensitivity * self.rows * prevalence
        fp = self.curve.false_positive_rate * self.rows * (1 - prevalence)
        return replace(self, curve=Curve(self.curve.thresholds, tp, fp))

    def loss(self, signal_cost: float, background_cost: float) -> np.ndarray:
        """The expected loss of a row at each cut: L = L_s p(s) β + L_b p(b) α."""
        return signal_cost * self.priors[0] * self.beta + background_cost * self.priors[1] * self.alpha

    def tangent_slope(self, signal_cost: float, background_cost: float) -> float:
        """The likelihood ratio p(x|s) / p(x|b) at the best cut, which is also the ROC curve's slope there."""
        return float(background_cost * self.priors[1] / (signal_cost * self.priors[0]))

    def best_cut(self, signal_cost: float = 1, background_cost: float = 1) -> float:
        """For Gaussians, where the weighted densities cross. For rows, the best of all their thresholds."""
        slope, low, high = self.tangent_slope(signal_cost, background_cost), self.cuts[0], self.cuts[-1]
        if self.separation:
            return float(np.clip(self.separation / 2 + np.log(slope) / self.separation, low, high))
        best = np.argmax(self.curve.sensitivity - slope * self.curve.false_positive_rate)
        return float(np.clip(self.curve.thresholds[best], low, high))
