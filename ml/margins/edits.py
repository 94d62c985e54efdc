"""Move or delete training rows, and see whether it mattered."""

from dataclasses import dataclass

import numpy as np

from ..boundaries import Scene
from .kernels import Machine
from .margin import Margin, fit_margin

_TOLERANCE = 1e-6
_NO_CHANGE = 1e-3  # in f, where the margin's edge is 1. Smaller changes are the solver's rounding.


@dataclass(frozen=True)
class Edit:
    row: int  # its position in the scene
    to: tuple[float, float] | None = None  # None deletes it


@dataclass(frozen=True)
class Effect:
    """Of the last edit."""

    points: np.ndarray
    kept: np.ndarray
    now: Margin
    before: Margin | None = None  # None if there was no edit
    edit: Edit | None = None
    is_refused: bool = False  # it would have deleted the last row of a class

    @property
    def mattered(self) -> bool:
        if self.before is None or self.edit is None:
            return False
        change = np.delete(self.now.scores - self.before.scores, self.edit.row)
        return bool(abs(change).max() > _NO_CHANGE)


def effect_of_edits(scene: Scene, machine: Machine, edits: tuple[Edit, ...]) -> Effect:
    """The scaling is that of the unedited rows. Otherwise every row would matter, through the mean and the spread."""
    edits = tuple(edit for edit in edits if 0 <= edit.row < scene.training)
    X, points, kept = _edited(scene, edits)
    now = fit_margin(scene, machine, X, kept, _TOLERANCE)
    if not edits:
        return Effect(points, kept, now)
    X, _, kept_before = _edited(scene, edits[:-1])
    before = fit_margin(scene, machine, X, kept_before, _TOLERANCE)
    return Effect(points, kept, now, before, edits[-1], edits[-1].to is None and edits[-1].row in kept)


def _edited(scene: Scene, edits: tuple[Edit, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X, points, is_kept, y = scene.X.copy(), scene.points.copy(), np.ones(scene.training, bool), scene.y[scene.train]
    for edit in edits:
        if edit.to is not None:
            points[edit.row] = np.clip(edit.to, *np.transpose([scene.plane.x_range, scene.plane.y_range]))
            X[edit.row, scene.axes] = points[edit.row, : len(scene.axes)]
        elif (is_kept & (y == y[edit.row])).sum() > 1:
            is_kept[edit.row] = False
    return X, points, np.flatnonzero(is_kept)
