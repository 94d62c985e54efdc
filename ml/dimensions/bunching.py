"""As dimensions are added, every point comes to be about as far away as every other."""

from dataclasses import dataclass

import numpy as np

from ..settings import Choice

DIMENSIONS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300, 500, 1000)
EDGES = np.linspace(0, 2.5, 126)
CLOUD = Choice("cloud", "Points come from", "cube", {"cube": "An evenly filled cube", "gaussian": "A Gaussian cloud"})


@dataclass(frozen=True)
class Bunching:
    shares: np.ndarray  # by dimension: the share of the pairs in each bin of distance / mean distance
    nearest: np.ndarray  # the mean distance from a point to its nearest
    farthest: np.ndarray
    ratios: np.ndarray  # the mean of nearest / farthest


def bunching(points: int, cloud: str = "cube", seed: int = 0) -> Bunching:
    """The same points gain coordinates, each of which adds its term to every squared distance."""
    rng, shape = np.random.default_rng(seed), (points, DIMENSIONS[-1])
    X = rng.uniform(-0.5, 0.5, shape) if cloud == "cube" else rng.standard_normal(shape)
    products, pairs, results = np.zeros((points, points)), np.triu_indices(points, 1), []
    for added in np.split(X, DIMENSIONS[:-1], axis=1):
        products += added @ added.T
        distances = np.sqrt(abs(products.diagonal()[:, None] + products.diagonal() - 2 * products))
        each = distances[pairs]
        counts = np.histogram(each / each.mean(), len(EDGES) - 1, (EDGES[0], EDGES[-1]))[0]
        farthest = distances.max(axis=1)
        np.fill_diagonal(distances, np.inf)
        nearest = distances.min(axis=1)
        results.append((counts / len(each), nearest.mean(), farthest.mean(), (nearest / farthest).mean()))
    return Bunching(*map(np.array, zip(*results, strict=True)))
