"""One machine on standardised columns: f(x) = b + sum of alpha_i y_i K(x_i, x). The margin is where |f| < 1."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import StandardScaler

from ..boundaries import Scene
from ..models import stopped_early
from .kernels import Machine

MOST_ROWS = 2000
SIDE = 72
_BLOCK = 1000  # rows whose kernels are held at once


@dataclass(frozen=True)
class Margin:
    support: np.ndarray  # the rows with alpha above zero
    alphas: np.ndarray
    scores: np.ndarray  # f at each row
    surface: np.ndarray  # f over the plane, from the bottom row up
    width: float  # 2 / |w|, in the kernel's space; NaN if w is zero
    train_accuracy: float
    test_accuracy: float
    is_settled: bool


def within_reach(scene: Scene) -> Scene:
    """Two classes, and no more rows than a machine can be fitted to while someone waits."""
    reason = "A kernel machine compares every row with every other, which would take too long"
    return scene.two_sided().at_most(MOST_ROWS, reason)


def fit_margin(
    scene: Scene, machine: Machine, X: np.ndarray | None = None, kept: np.ndarray | None = None, tolerance: float = 1e-3
) -> Margin:
    """`X` stands in for the scene's rows, of which only `kept` are trained on. The scaling stays the scene's."""
    scaler = StandardScaler().fit(scene.X[scene.train])
    Z = ((scene.X if X is None else X) - scaler.mean_) / scaler.scale_
    kept = np.arange(scene.training) if kept is None else kept
    gram = machine.gram(Z[kept], Z[kept])
    solution = machine.solve(gram, scene.y[kept], tolerance)
    support, weights, intercept = kept[solution.support_], solution.dual_coef_[0], solution.intercept_[0]

    blocks = (machine.gram(Z[start : start + _BLOCK], Z[support]) for start in range(0, len(Z), _BLOCK))
    scores = intercept + np.concatenate([block @ weights for block in blocks])
    length = np.sqrt(max(weights @ gram[np.ix_(solution.support_, solution.support_)] @ weights, 0))
    is_right = (scores > 0) == scene.y
    return Margin(
        support,
        abs(weights),
        scores,
        intercept + _over_plane(scene, scaler, machine, Z[support], weights),
        2 / length if length > 1e-6 else np.nan,
        float(is_right[kept].mean()),
        float(is_right[scene.test].mean()),
        not stopped_early(solution),
    )


def _over_plane(
    scene: Scene, scaler: StandardScaler, machine: Machine, vectors: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The columns that are held still add the same to every dot product, so a wide table costs no more to draw."""
    axes = list(scene.axes)
    mesh = (scene.plane.mesh(SIDE)[:, : len(axes)] - scaler.mean_[axes]) / scaler.scale_[axes]
    held = (scene.typical - scaler.mean_) / scaler.scale_
    held[axes] = 0
    from_held, lengths, rows = vectors @ held, (vectors**2).sum(axis=1), []
    for block in np.split(mesh, SIDE // 3):
        ab, aa = block @ vectors[:, axes].T + from_held, (block**2).sum(axis=1)[:, None] + held @ held
        rows.append(machine.from_products(ab, aa, lengths, len(held)) @ weights)
    return np.reshape(rows, (SIDE, SIDE))
