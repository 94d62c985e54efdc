"""Confidence intervals for scores, and for the differences between models.

The standard error comes from a cluster bootstrap of the held-out predictions: units are drawn whole, and no model is
refitted. That omits the dependence between folds, so the variance is multiplied by 1 + k / (k - 1). This is the ratio
by which Nadeau and Bengio (2003) correct the variance of k resampled scores. Applying it to a bootstrap is a heuristic
and not their test; benchmarks/calibration.py measures the result.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from ..progress import Work
from .design import Design
from .effective_size import compute_effective_size, compute_intraclass_correlation
from .scoring import METRICS, Predictions, get_scored_indices, is_ranked_across_folds, score_of
from .units import compute_serial_factor

LEVEL = 0.95
_CELLS_AT_ONCE = 1_000_000
_EPSILON = np.finfo(float).eps


@dataclass(frozen=True)
class Estimate:
    value: float
    resamples: np.ndarray  # the score of each bootstrap resample. Every model gets the same resamples.
    variance_factor: float
    unit_count: int  # of the units that enter the score
    effective_size: float = np.nan
    low: float = np.nan  # NaN, with `high`, if the score is undefined or there is only one unit
    high: float = np.nan

    @property
    def deviations(self) -> np.ndarray:
        """The resamples' deviations from `value`, scaled by the variance factor."""
        return np.sqrt(self.variance_factor) * (self.resamples - self.value)

    def compute_margin(self, statistics: np.ndarray, comparison_count: int = 1) -> float:
        """Compute the half-width of the t interval of a statistic, from its value in each resample."""
        statistics, degrees_of_freedom = statistics[~np.isnan(statistics)], self.unit_count - 1
        if len(statistics) < 2 or not degrees_of_freedom:
            return np.nan
        variance = self.variance_factor * statistics.var() * self.unit_count / degrees_of_freedom
        return float(stats.t.isf(_compute_tail_probability(comparison_count), degrees_of_freedom) * np.sqrt(variance))


@dataclass(frozen=True)
class Difference:
    gap: float  # above 0 if the first is the better
    margin: float

    @property
    def is_clear(self) -> bool:
        return abs(self.gap) > self.margin


def resamples_for(predictions: Predictions) -> int:
    return 1000 if len(predictions.y) <= 10_000 else 200


def widening(design: Design) -> float:
    """Compute the factor by which the bootstrap variance of a cross-validated score is multiplied."""
    return (1 + design.plan.folds / (design.plan.folds - 1)) * compute_serial_factor(design)


def estimate(
    predictions: Predictions, units: np.ndarray, metric: str, positive: int, variance_factor: float, seed: int
) -> Work[Estimate]:
    """Compute a score and its confidence interval. `units` has the unit index of each row of the design."""
    resamples = yield from _bootstrap_scores(predictions, units, metric, positive, seed)
    unit_count = len(np.unique(units[predictions.rows[get_scored_indices(predictions, metric, positive)]]))
    result = Estimate(score_of(predictions, metric, positive), resamples, variance_factor, unit_count)
    if np.isnan(result.value):
        return result
    correlation = compute_intraclass_correlation(predictions, units)
    if not predictions.is_classification:
        correlation **= 2  # that of the squares of normal residuals
    result = replace(result, effective_size=compute_effective_size(predictions, units, metric, positive, correlation))
    is_bounded = np.isfinite(METRICS[metric].bounds).all()
    low, high = (_compute_bounded_interval if is_bounded else _compute_log_interval)(result, metric)
    if metric == "log_loss":
        high = max(high, result.value + _compute_unobserved_loss(predictions, result.effective_size))
    if is_ranked_across_folds(predictions, metric, positive):  # The size of the bias is unknown.
        high = 1
    return replace(result, low=float(low), high=float(high))


def difference(first: Estimate, second: Estimate, metric: str, comparison_count: int) -> Difference:
    """Compare two scores, paired by resample. The margin has Bonferroni's correction for `comparison_count`."""
    margin = first.compute_margin(first.resamples - second.resamples, comparison_count)
    return Difference(METRICS[metric].sign * (first.value - second.value), margin)


def compute_critical_value(variance_factor: float, comparison_count: int = 1) -> float:
    """Compute the two-sided normal critical value, scaled by the square root of `variance_factor`."""
    return float(stats.norm.isf(_compute_tail_probability(comparison_count)) * np.sqrt(variance_factor))


def compute_wilson_interval(proportion: float, sample_size: float, critical_value: float) -> tuple[float, float]:
    """Compute Wilson's score interval, which has a positive width at a `proportion` of 0 or 1."""
    spread = critical_value**2 / sample_size
    centre, radius = proportion + spread / 2, np.sqrt(spread * proportion * (1 - proportion) + spread**2 / 4)
    return (centre - radius) / (1 + spread), (centre + radius) / (1 + spread)


def compute_log_errors(result: Estimate, metric: str) -> np.ndarray:
    """Return the log ratio of each resample's error (its distance from a perfect score) to that of `result.value`.

    Below a ratio of 1 the logarithm is replaced by its tangent, as in the delta method, since an error can be 0.
    """
    perfect = METRICS[metric].perfect_score
    ratios = abs(result.resamples - perfect) / (abs(result.value - perfect) or 1)
    return np.log(np.maximum(ratios, 1)) + np.minimum(ratios, 1) - 1


def _bootstrap_scores(
    predictions: Predictions, units: np.ndarray, metric: str, positive: int, seed: int
) -> Work[np.ndarray]:
    unit_indices = np.unique(units[predictions.rows], return_inverse=True)[1]
    unit_count, resample_count = int(unit_indices.max()) + 1, resamples_for(predictions)
    rng, batch_size, batches = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // len(unit_indices)), []
    for start in range(0, resample_count, batch_size):
        draws = rng.integers(unit_count, size=(min(batch_size, resample_count - start), unit_count))
        counts = np.array([np.bincount(draw, minlength=unit_count) for draw in draws])
        batches.append(METRICS[metric].measure(predictions, counts[:, unit_indices] * predictions.weights, positive))
        yield start / resample_count
    return np.concatenate(batches)


def _compute_bounded_interval(result: Estimate, metric: str) -> tuple[float, float]:
    """Return the union of the t interval and Wilson's interval, within the bounds of `metric`."""
    minimum, maximum = METRICS[metric].bounds
    proportion = float(np.clip((result.value - minimum) / (maximum - minimum), 0, 1))
    wilson = compute_wilson_interval(proportion, result.effective_size, compute_critical_value(result.variance_factor))
    margin = result.compute_margin(result.resamples)
    limits = [result.value - margin, result.value + margin, *np.interp(wilson, (0, 1), (minimum, maximum))]
    return max(np.min(limits), minimum), min(np.max(limits), maximum)


def _compute_log_interval(result: Estimate, metric: str) -> tuple[float, float]:
    """Return the t interval of the logarithm of an error (or of 1 - R²), transformed back."""
    perfect, margin = METRICS[metric].perfect_score, result.compute_margin(compute_log_errors(result, metric))
    if metric != "log_loss":  # The log RMSE of n normal residuals has variance 1 / (2 n).
        margin = np.maximum(margin, compute_critical_value(result.variance_factor) / np.sqrt(2 * result.effective_size))
    low, high = np.sort(perfect + (result.value - perfect) * np.exp([-margin, margin]))
    return low, high


def _compute_unobserved_loss(predictions: Predictions, effective_size: float) -> float:
    """Bound the log loss of misclassifications too rare to be in the sample, which no bootstrap can draw.

    Their rate is the one-sided binomial limit for zero events. Each costs what the most confident prediction would
    have lost if its second likeliest class had been the true one.
    """
    max_loss = -np.log(max(np.sort(predictions.values, axis=1)[:, -2].min(), _EPSILON))
    return float((1 - (1 - LEVEL) ** (1 / effective_size)) * max_loss)


def _compute_tail_probability(comparison_count: int) -> float:
    return (1 - LEVEL) / 2 / max(comparison_count, 1)
