"""Give each point the height x² + y². A flat plane up there is a circle down here."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ..boundaries import Scene
from ..errors import DataError
from .kernels import MOST_ITERATIONS


@dataclass(frozen=True)
class Lift:
    points: np.ndarray  # standardised x and y, and the height
    normal: np.ndarray  # the plane is normal · point + offset = 0
    offset: float
    sheet: np.ndarray  # the corners, in order, of the part of the plane that lies within the points' box
    circle: np.ndarray  # where the plane meets the bowl of all lifted points; NaN outside that box


def lifted(Z: np.ndarray) -> np.ndarray:
    return np.column_stack([Z, (Z**2).sum(axis=1)])


def lift(scene: Scene, c: float) -> Lift:
    """An ordinary linear machine, on three columns."""
    if len(scene.columns) != 2:
        raise DataError("The lift needs two different numeric features. Choose two, or other data.")
    points = lifted(StandardScaler().fit(scene.X[scene.train]).transform(scene.X))
    machine = SVC(C=c, kernel="linear", max_iter=MOST_ITERATIONS).fit(points[scene.train], scene.y[scene.train])
    normal, offset = machine.coef_[0], float(machine.intercept_[0])
    low, high = points[scene.train].min(axis=0) * [1, 1, 0], points[scene.train].max(axis=0)
    return Lift(points, normal, offset, _sheet(normal, offset, low, high), _circle(normal, offset, low, high))


def _sheet(normal: np.ndarray, offset: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Where the plane crosses the box's twelve edges, sorted by their angle about the middle."""
    corners = np.array([np.where([n & 1, n & 2, n & 4], high, low) for n in range(8)])
    f = corners @ normal + offset
    edges = [(n, n | bit) for n in range(8) for bit in (1, 2, 4) if not n & bit and (f[n] > 0) != (f[n | bit] > 0)]
    if not edges:
        return np.empty((0, 3))
    crossings = np.array([corners[a] + (corners[b] - corners[a]) * f[a] / (f[a] - f[b]) for a, b in edges])
    flat = np.delete(crossings - crossings.mean(axis=0), abs(normal).argmax(), axis=1)
    return crossings[np.argsort(np.arctan2(*flat.T))]


def _circle(normal: np.ndarray, offset: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """a x + b y + c (x² + y²) + d = 0, with its square completed."""
    if abs(normal[2]) < 1e-9:
        return np.empty((0, 3))
    centre = -normal[:2] / (2 * normal[2])
    if (radius_squared := centre @ centre - offset / normal[2]) <= 0:
        return np.empty((0, 3))
    radius = radius_squared**0.5
    # A nearly upright plane gives a huge circle, of which only the arc that faces the points is wanted.
    reach = min(np.pi, np.pi * max(np.hypot(*low[:2]), np.hypot(*high[:2]), 1) / radius)
    angles = np.arctan2(-centre[1], -centre[0]) + np.linspace(-reach, reach, 200)
    circle = lifted(centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    return np.where(np.all((circle >= low) & (circle <= high), axis=1, keepdims=True), circle, np.nan)
