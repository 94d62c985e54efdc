"""A rectangle of the plane, and a regular mesh over it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

type Range = tuple[float, float]


@dataclass(frozen=True)
class Plane:
    x_name: str
    y_name: str
    x_range: Range
    y_range: Range

    @classmethod
    def around(cls, points: np.ndarray, x_name: str, y_name: str, ranges: Mapping[str, Range] | None = None) -> Self:
        """Just larger than the points, and than any of `ranges` that has an axis's name."""
        x, y = (np.append(points[:, axis], (ranges or {}).get(name, ())) for axis, name in enumerate([x_name, y_name]))
        return cls(x_name, y_name, padded_range(x), padded_range(y))

    def mesh(self, side: int) -> np.ndarray:
        """The centres of side × side cells, row by row from the bottom left."""
        centres = (np.arange(side) + 0.5) / side
        x, y = np.meshgrid(*(low + centres * (high - low) for low, high in (self.x_range, self.y_range)))
        return np.column_stack([x.ravel(), y.ravel()])


def padded_range(values: np.ndarray) -> Range:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = 0.04 * (high - low) or 0.1 * abs(low) or 1.0
    return low - margin, high + margin
