"""Rosenblatt's perceptron: it fires if w . x + b > 0, and learns from one mistake at a time."""

from dataclasses import dataclass

import numpy as np

from ..boundaries import Scene
from ..plane import Plane

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
GATES = {"and": (0, 0, 0, 1), "or": (0, 1, 1, 1), "xor": (0, 1, 1, 0)}
SQUARE = Plane("x₁", "x₂", (-0.5, 1.5), (-0.5, 1.5))
MOST_UPDATES, MOST_ROWS = 300, 200
_JITTER_SCALE = 0.2  # of the scene's jitter along an input, which could carry a point across the line
# A unit is (w1, w2, b). XOR is "OR, but not AND".
OR_UNIT, AND_UNIT, BUT_NOT_UNIT = np.array([[1, 1, -0.5], [1, 1, -1.5], [1, -1, -0.5]])


@dataclass(frozen=True)
class Problem:
    x: np.ndarray
    y: np.ndarray
    classes: list[str]
    plane: Plane
    jitter: np.ndarray | float = 0  # added to x for display only

    @property
    def points(self) -> np.ndarray:
        return self.x + self.jitter


@dataclass(frozen=True)
class Update:
    unit: np.ndarray
    errors: int  # that the unit now makes
    epoch: int = 0
    row: int | None = None  # the mistake that it learnt from


@dataclass(frozen=True)
class Learning:
    updates: list[Update]  # the first is the random start
    cycle: tuple[int, int] | None  # two epochs that began with the same weights, after which all repeats


def gate(name: str) -> Problem:
    return Problem(CORNERS, np.array(GATES[name]), ["0", "1"], SQUARE)


def blobs(seed: int, size: int = 40) -> Problem:
    """Two clouds with a gap between them, so that some line parts them."""
    rng, y = np.random.default_rng(seed), np.arange(size) % 2
    along, across = (2 * y - 1) * (0.12 + abs(rng.normal(0.4, 0.5, size))), rng.normal(0, 0.7, size)
    x = (np.column_stack([along, across]) @ [[0.8, 0.6], [-0.6, 0.8]] + [0.8, 0.5]).round(2)
    return Problem(x, y, ["0", "1"], Plane.around(x, "x₁", "x₂"))


def from_scene(scene: Scene) -> Problem:
    """Standardise the drawn columns of a two-class scene's training rows. With one column, the second input is 0."""
    x, input_count = np.zeros((scene.training, 2)), len(scene.axes)
    x[:, :input_count] = scene.X[scene.train, scene.axes]
    mean, deviation = x.mean(axis=0), np.where(x.std(axis=0), x.std(axis=0), 1)
    x, points = (x - mean) / deviation, (scene.points[scene.train] - mean) / deviation
    jitter = (points - x) * np.where(np.arange(2) < input_count, _JITTER_SCALE, 1)
    x_name, y_name = f"{scene.plane.x_name} (z-score)", scene.plane.y_name + " (z-score)" * (input_count == 2)
    return Problem(x, scene.y[scene.train], scene.classes, Plane.around(points, x_name, y_name), jitter)


def fires(unit: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Heaviside's step. The sum is rounded so that 0.1 + 0.2 - 0.3 counts as the zero that it is."""
    return (np.round(x @ unit[:2] + unit[2], 9) > 0).astype(int)


def learn(problem: Problem, rate: float, epochs: int, seed: int) -> Learning:
    """Go through the rows in order. After each mistake, w += rate (y - output) x, and likewise b with x = 1."""
    x, y = problem.x, problem.y
    unit = np.random.default_rng(seed).uniform(-0.5, 0.5, 3).round(2)
    unit[:2] *= x.any(axis=0)  # an input that is always 0 has no weight
    updates, cycle = [Update(unit, int((fires(unit, x) != y).sum()))], None
    began: dict[tuple[float, ...], int] = {}
    for epoch in range(1, epochs + 1):
        if updates[-1].errors and (first := began.setdefault(tuple(unit), epoch)) < epoch:
            cycle = cycle or (first, epoch)
        for row in range(len(x)):
            if not updates[-1].errors or len(updates) > MOST_UPDATES:
                return Learning(updates, cycle)
            if miss := y[row] - fires(unit, x[row]):
                unit = (unit + rate * miss * np.append(x[row], 1)).round(9)
                updates.append(Update(unit, int((fires(unit, x) != y).sum()), epoch, row))
    return Learning(updates, cycle)


def hidden_layer(x: np.ndarray) -> np.ndarray:
    return np.column_stack([fires(OR_UNIT, x), fires(AND_UNIT, x)])


def firing_region(unit: np.ndarray, plane: Plane) -> np.ndarray:
    """The corners of the part of the plane where the unit fires."""
    (left, right), (bottom, top) = plane.x_range, plane.y_range
    box = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    sums, corners = box @ unit[:2] + unit[2], []
    for here, there in zip(range(4), (1, 2, 3, 0), strict=True):
        if sums[here] > 0:
            corners.append(box[here])
        if (sums[here] > 0) != (sums[there] > 0):
            corners.append(box[here] + (box[there] - box[here]) * sums[here] / (sums[here] - sums[there]))
    return np.reshape(corners, (-1, 2))
