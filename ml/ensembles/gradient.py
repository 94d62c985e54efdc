"""Gradient boosting (Friedman, 2001): each tree is fitted to what the sum so far gets wrong.

For a number, the loss is the squared error and the residual is y - F. For a class, the loss is the log loss, F is the
log odds of the positive class, and the residual is y - p.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from sklearn.tree import DecisionTreeRegressor

from ..boundaries import Scene
from ..progress import Work
from .ensemble import Ensemble, Member

_SIDE = 200


@dataclass(frozen=True)
class Descent:
    """For a number or two classes, along the plane's first column. Entry k is the state after k trees."""

    x: np.ndarray
    target: np.ndarray  # of the rows drawn
    fit: np.ndarray  # the prediction at each x
    residuals: np.ndarray  # of the rows drawn
    next_tree: np.ndarray  # fitted to those residuals, at each x
    train_loss: np.ndarray
    test_loss: np.ndarray


def gradient_boost(scene: Scene, rounds: int, depth: int | None, rate: float, seed: int = 0) -> Work[Ensemble]:
    X, y = np.ascontiguousarray(scene.X[scene.train], np.float32), _target(scene)[scene.train]
    start, rng, members = logit(y.mean()) if scene.classes else y.mean(), np.random.RandomState(seed), []
    F, (_, unit) = np.full(len(y), start), scene.target_unit
    for done in range(rounds):
        yield done / rounds
        prediction = _prediction(scene, F)
        residual = y - prediction
        tree = DecisionTreeRegressor(max_depth=depth, random_state=rng).fit(X, residual / unit, check_input=False)
        tree.tree_.value[:] *= unit
        leaves, steps = tree.apply(X, check_input=False), tree.tree_.value[:, 0, 0]
        if scene.classes:  # one step of Newton's method turns each leaf's residuals into log odds
            curvature = np.bincount(leaves, prediction * (1 - prediction), len(steps))
            steps = np.bincount(leaves, residual, len(steps)) / np.maximum(curvature, 1e-12)
        F += rate * steps[leaves]
        members.append(Member(tree, steps[None], rate, abs(residual) / (abs(residual).mean() or 1)))
    return Ensemble(members, start, is_average=False)


def descent(scene: Scene, rounds: int, depth: int | None, rate: float, seed: int) -> Work[Descent]:
    ensemble = yield from gradient_boost(scene, rounds + 1, depth, rate, seed)
    x, y, drawn = scene.ticks(_SIDE)[0], _target(scene), scene.drawn
    line = np.tile(scene.typical, (_SIDE, 1))
    line[:, scene.axes[0]] = x
    leaves = list(ensemble.leaves(np.vstack([scene.X, line])))
    F = np.vstack([np.full(len(y) + _SIDE, ensemble.start), *ensemble.stages(leaves)])[:-1]

    of_rows = F[:, : len(y)]
    losses = np.logaddexp(0, of_rows) - y * of_rows if scene.classes else (y - of_rows) ** 2
    means = (losses[:, rows].mean(axis=1) ** (1 if scene.classes else 0.5) for rows in (scene.train, scene.test))
    trees = [m.tree.tree_.value[reached[len(y) :], 0, 0] for m, reached in zip(ensemble.members, leaves, strict=True)]
    residuals = y[drawn] - _prediction(scene, F[:, drawn])
    return Descent(x, y[drawn], _prediction(scene, F[:, len(y) :]), residuals, np.array(trees), *means)


def _target(scene: Scene) -> np.ndarray:
    return (scene.y == scene.positive).astype(float) if scene.classes else scene.y


def _prediction(scene: Scene, F: np.ndarray) -> np.ndarray:
    return expit(F) if scene.classes else F
