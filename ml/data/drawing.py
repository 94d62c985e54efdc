"""Points painted with the mouse."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .dataset import Dataset
from .roles import Role

CLASSES = list("ABCDE")
CANVAS = (0.0, 10.0)
_SPACING = 0.12  # a point for each such length of a stroke, however fast the mouse moved


@dataclass(frozen=True)
class Stroke:
    label: str
    path: tuple[tuple[float, float], ...]
    spread: float


def paint(strokes: Sequence[Stroke]) -> Dataset:
    """Spray points along each stroke. A stroke's points stay put when later ones are added or undone."""
    sprayed = [_spray(stroke, np.random.default_rng(number)) for number, stroke in enumerate(strokes)]
    frame = pd.DataFrame(np.vstack([np.empty((0, 2)), *sprayed]).round(3), columns=["x1", "x2"])
    frame["class"] = np.repeat([stroke.label for stroke in strokes], [len(points) for points in sprayed]).astype(str)
    return Dataset.of(frame, "My drawing", "Drawn by hand.", {"class": Role.TARGET})


def _spray(stroke: Stroke, rng: np.random.Generator) -> np.ndarray:
    path = np.array(stroke.path)
    along = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    size = 1 if stroke.spread == 0 and along[-1] == 0 else max(5, round(along[-1] / _SPACING))
    stops = np.linspace(0, along[-1], size)
    centres = np.column_stack([np.interp(stops, along, coordinate) for coordinate in path.T])
    return np.clip(centres + rng.normal(0, stroke.spread, centres.shape), *CANVAS)
