"""Splitting rows, scoring predictions on them, and saying how far the scores can be trusted."""

from .folds import SCHEMES, Folds, default_scheme, make_folds
from .metrics import METRIC_NAMES, Curve, Report, classification_report, confusion, curve, rates
from .splits import TEST_SHARE, Split, holdout
from .validation import Validation, cross_validate

__all__ = [
    "METRIC_NAMES",
    "SCHEMES",
    "TEST_SHARE",
    "Curve",
    "Folds",
    "Report",
    "Split",
    "Validation",
    "classification_report",
    "confusion",
    "cross_validate",
    "curve",
    "default_scheme",
    "holdout",
    "make_folds",
    "rates",
]
