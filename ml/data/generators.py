"""Simulated tables: points in the plane, each with a class, and features whose worth is known."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..settings import Number

SIZE = Number("size", "Points", 400, 20, 5000, 20, help="How many points to simulate, training and test together.")
NOISE = Number("noise", "Noise", 0.2, 0.0, 0.5, 0.01, help="How far points stray from the shape of their class.")

# What the planted target depends on: each signal, by the columns that carry it.
PLANTED = (("relevant 1", "copy of 1"), ("relevant 2", "copy of 2"), ("pair A",), ("pair B",))

_CLASSES = {number: pd.CategoricalDtype(list("ABC"[:number])) for number in (1, 2, 3)}

# A shape turns each point's number into its class and its noise-free position.
type Shape = Callable[[np.ndarray, np.random.Generator], tuple[np.ndarray, np.ndarray]]


def moons(index: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    label = index % 2
    arc = _polar(1.0, rng.uniform(0, np.pi, len(index)))
    return label, np.where(label[:, None] == 0, arc, [1, 0.5] - arc)


def circles(index: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    label = index % 2
    return label, _polar(np.where(label == 0, 1.8, 0.7), rng.uniform(0, 2 * np.pi, len(index)))


def spirals(index: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    label, along = index % 2, np.sqrt(rng.uniform(0.01, 1, len(index)))
    return label, _polar(3.6 * along, 3 * np.pi * along + np.pi * label)


def xor(index: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    signs = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[index % 4]
    return index % 2, signs * rng.uniform(0.1, 1.6, (len(index), 2))


def blobs(index: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    label = index % 3
    return label, _polar(0.8, 2 * np.pi * label / 3 + np.pi / 2) + rng.normal(0, 0.12, (len(index), 2))


def two_blobs(index: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    label = index % 2
    return label, _polar(0.75, np.pi * label + 2.5) + rng.normal(0, 0.18, (len(index), 2))


def generate(shape: Shape, size: int, noise: float, seed: int) -> pd.DataFrame:
    """Columns x1, x2 and class. For one seed, more noise moves the same points further along the same lines."""
    rng = np.random.default_rng(seed)
    label, points = shape(np.arange(size), rng)
    points = points + noise * rng.standard_normal(points.shape)
    classes = pd.Categorical.from_codes(label, dtype=_CLASSES[label.max() + 1])
    return pd.DataFrame({"x1": points[:, 0], "x2": points[:, 1], "class": classes})


def planted(as_classes: bool, size: int, noise: float, seed: int) -> pd.DataFrame:
    """Two relevant features, a near-copy of each, a pair that matters only together, and three useless ones."""
    first, second, a, b, blur_1, blur_2, error, *useless = np.random.default_rng(seed).standard_normal((10, size))
    features = {"relevant 1": first, "relevant 2": second}
    features |= {"copy of 1": first + 0.25 * blur_1, "copy of 2": second + 0.25 * blur_2, "pair A": a, "pair B": b}
    features |= {f"useless {number}": column for number, column in enumerate(useless, 1)}
    outcome = first + 0.8 * second + 1.5 * a * b + 2 * noise * error
    classes = pd.Categorical.from_codes((outcome > np.median(outcome)).astype(int), ["A", "B"])
    return pd.DataFrame(features | ({"class": classes} if as_classes else {"outcome": outcome}))


def _polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
