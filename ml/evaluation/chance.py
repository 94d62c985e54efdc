"""The test against chance on the main metric, and whether the sample is large enough for it."""

import numpy as np
import pandas as pd

from .design import Design
from .effective_size import compute_effective_size
from .scoring import Predictions, get_scored_indices
from .training import main_metric
from .uncertainty import Difference, Estimate, compute_critical_value, compute_log_errors, widening
from .units import compute_units

MIN_UNIT_COUNT = 6  # With fewer, all units agree by chance more than 5% of the time: 2 / 2**5 is 6.25%.
MIN_CONCLUSIVE_UNIT_COUNT = 10  # With fewer, only a very large effect is significant.
MIN_CONCLUSIVE_CLASS_SIZE = 5  # in units. A smaller class is seldom learnt, yet has full weight in the main metric.
LARGE_EFFECT = 0.8  # as a fraction of the distance from chance to a perfect score: an AUC of 0.9


def compare_with_guessing(result: Estimate, predictions: Predictions, model_count: int) -> Difference:
    """Compare an AUC or balanced accuracy with guessing. For one model, this inverts the confidence interval."""
    chance = _compute_chance_score(predictions)
    min_margin = _compute_null_margin(chance, result.effective_size, result.variance_factor, model_count)
    margin = np.maximum(result.compute_margin(result.resamples, model_count), min_margin)
    return Difference(result.value - chance, float(margin) if result.unit_count >= MIN_UNIT_COUNT else np.nan)


def compare_with_dummy(result: Estimate, dummy: Estimate, model_count: int) -> Difference:
    """Compare an RMSE with the dummy's by a paired t test of their log ratio. The margin is in units of RMSE."""
    log_ratios = compute_log_errors(dummy, "rmse") - compute_log_errors(result, "rmse")
    margin = dummy.value * -np.expm1(-result.compute_margin(log_ratios, model_count))
    return Difference(dummy.value - result.value, float(margin) if result.unit_count >= MIN_UNIT_COUNT else np.nan)


def is_underpowered(design: Design, predictions: Predictions, positive: int, model_count: int) -> bool:
    """Return whether there are so few units that even a `LARGE_EFFECT` might not be significant.

    This depends on the targets and the folds, and not on the predicted values.
    """
    units, metric = compute_units(design)[0], main_metric(design.data.classes)
    rows = predictions.rows[get_scored_indices(predictions, metric, positive)]
    if len(np.unique(units[rows])) < MIN_CONCLUSIVE_UNIT_COUNT:
        return True
    if not predictions.is_classification:
        return False
    if count_units_by_class(predictions, units).min() < MIN_CONCLUSIVE_CLASS_SIZE:
        return True
    chance = _compute_chance_score(predictions)
    effective_size = compute_effective_size(predictions, units, metric, positive, correlation=1)
    return _compute_null_margin(chance, effective_size, widening(design), model_count) >= LARGE_EFFECT * (1 - chance)


def count_units_by_class(predictions: Predictions, units: np.ndarray) -> pd.Series:
    """Count the units that have a held-out row of each class. The index is the class index."""
    return pd.Series(units[predictions.rows]).groupby(predictions.y).nunique()


def _compute_chance_score(predictions: Predictions) -> float:
    """Return 1 / the number of held-out classes, which for two classes is also the AUC of guessing."""
    return 1 / int(np.count_nonzero(np.bincount(predictions.y)))


def _compute_null_margin(chance: float, effective_size: float, variance_factor: float, model_count: int) -> float:
    """Compute the margin of the score test: the critical value times the standard error of guessing."""
    return compute_critical_value(variance_factor, model_count) * float(np.sqrt(chance * (1 - chance) / effective_size))
