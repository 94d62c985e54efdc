"""Where k-means fails, beside two methods that assume less: Gaussian mixtures and DBSCAN."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.mixture import GaussianMixture

from ..data import Dataset, Role, generators
from ..settings import Number
from .k_means import kmeans
from .layout import POINTS_DRAWN, Map, map_of
from .partitions import compact, most_clusters, sampled_matrix
from .quality import agreement, aligned

REACH = Number(
    "reach",
    "DBSCAN's radius",
    2.5,
    0.5,
    5.0,
    0.1,
    help="As a multiple of the radius at which half the rows would be core rows.",
)
CORE = Number("core", "DBSCAN's core size", 8, 2, 30, 1, help="A core row has this many rows within the radius.")
SHAPES = {"moons": "Moons", "unequal": "Unequal spreads", "rings": "Rings", "stretched": "Stretched"}
_POINTS = 400
_FULL_COVARIANCE_UP_TO = 30  # columns


@dataclass(frozen=True)
class Rivals:
    labels: dict[str, np.ndarray]  # by method, from 0; DBSCAN's noise is -1
    agreements: dict[str, float]  # NaN if there are no classes
    radius: float
    map: Map
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Centred:
    """What k-means and the mixture find. It is the slow part, and DBSCAN's settings do not change it."""

    X: np.ndarray  # in units of `unit`
    unit: float
    rows: np.ndarray
    means: np.ndarray
    gaussians: np.ndarray
    map: Map
    notes: tuple[str, ...]


def hard_shape(shape: str, seed: int = 0) -> Dataset:
    """Two simulated groups that are not round blobs of one size."""
    if shape in ("moons", "rings"):
        frame = generators.generate(generators.moons if shape == "moons" else generators.circles, _POINTS, 0.06, seed)
    else:
        second, noise = np.arange(_POINTS)[:, None] % 2, np.random.default_rng(seed).standard_normal((_POINTS, 2))
        if shape == "unequal":
            points = np.where(second, noise, 0.15 * noise + [2.2, 0])
        else:
            points = (noise * [2, 0.15] + second * [0, 1.3]) @ np.array([[0.8, 0.6], [-0.6, 0.8]])
        frame = pd.DataFrame(points, columns=["x1", "x2"]).assign(**{"class": np.array(["A", "B"])[second[:, 0]]})
    return Dataset.of(frame, SHAPES[shape], "Simulated by ML Lectern.", {"class": Role.TARGET})


def centre_rivals(data: Dataset, rescaling: str, k: int, seed: int = 0) -> Centred:
    matrix, rows, notes = sampled_matrix(data, rescaling, POINTS_DRAWN, seed)
    X = compact(matrix.values[rows])
    k = most_clusters(X, k, notes)
    unit = np.sqrt(X.var(axis=0).mean())  # the mixture's floor on variances is absolute, so it needs numbers near 1
    X = (X - X.mean(axis=0)) / unit
    means = kmeans(X, k, 20, seed).labels - 1

    is_narrow = X.shape[1] <= _FULL_COVARIANCE_UP_TO
    if not is_narrow:
        notes.append("With so many columns, each Gaussian has a variance for each but no correlations.")
    mixture = GaussianMixture(k, covariance_type="full" if is_narrow else "diag", tol=1e-6, random_state=seed)
    # By default it starts once, from k-means' clusters, and stops on the first plateau: so it repeats their mistakes.
    gaussians = mixture.set_params(init_params="k-means++", n_init=4, max_iter=300, reg_covar=1e-4).fit_predict(X)
    if not mixture.converged_:
        notes.append(f"The mixture had not settled after {mixture.max_iter} rounds.")
    return Centred(X, unit, rows, means, aligned(gaussians, means), map_of(data, matrix, rows), tuple(notes))


def rivals(data: Dataset, centred: Centred, reach: float, core: int) -> Rivals:
    X, means = centred.X, centred.means
    distances, core = cdist(X, X), min(core, len(X))
    radius = reach * float(np.median(np.partition(distances, core - 1)[:, core - 1]))
    dense = DBSCAN(max(radius, 1e-9), min_samples=core, metric="precomputed").fit_predict(distances)
    if (found := dense >= 0).any():
        dense[found] = aligned(dense[found], means[found])

    labels = {"k-means": means, "Gaussian mixture": centred.gaussians, "DBSCAN": dense}
    agreements = {method: agreement(data.take(centred.rows), found) for method, found in labels.items()}
    return Rivals(labels, agreements, float(radius * centred.unit), centred.map, centred.notes)
