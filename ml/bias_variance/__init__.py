"""Refit a model to many training sets, and split its error into bias, variance and noise."""

from .decomposition import Decomposition, decompose
from .families import FAMILIES, RANDOM_FEATURES
from .training_sets import TRUTHS, TrainingSets, bootstrap, simulate

__all__ = [
    "FAMILIES",
    "RANDOM_FEATURES",
    "TRUTHS",
    "Decomposition",
    "TrainingSets",
    "bootstrap",
    "decompose",
    "simulate",
]
