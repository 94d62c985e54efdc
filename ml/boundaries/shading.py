"""Scores over a mesh as one byte a cell, so that a picture for each of hundreds of steps stays small."""

from collections.abc import Iterable

import numpy as np

SHADES = 5  # for each class, so that 50 classes fit in a byte
LEVELS = 33  # for a numeric prediction


def class_shades(layers: Iterable[np.ndarray], stretched: bool = False) -> np.ndarray:
    """The winning class times SHADES, plus how far it leads the runner-up: from 0 to 1, or to the widest lead."""
    best = next(layers := iter(layers))
    second, winner = np.full_like(best, -np.inf), np.zeros(best.shape, np.uint8)
    for label, score in enumerate(layers, start=1):
        winner[score > best] = label
        best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
    lead = best - second
    full = (lead.max() or 1) if stretched else 1
    return winner * SHADES + np.minimum(lead * (SHADES / full), SHADES - 1).astype(np.uint8)


def levels(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.clip((values - low) / (high - low or 1) * LEVELS, 0, LEVELS - 1).astype(np.uint8)
