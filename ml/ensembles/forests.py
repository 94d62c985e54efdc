"""Trees on bootstrap samples. A split sees m random columns; with m equal to all of them, that is bagging."""

from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from ..boundaries import Scene
from ..progress import Work, finish
from .ensemble import Ensemble, History, Member, history

_CELLS_A_BATCH = 200_000  # trees are added in batches of about this much work, to report progress


@dataclass(frozen=True)
class ForestStudy:
    history: History
    out_of_bag: np.ndarray
    share_drawn: np.ndarray  # of the training rows, by each tree


def usual_m(scene: Scene) -> int:
    return max(1, int(len(scene.columns) ** 0.5) if scene.classes else len(scene.columns) // 3)


def m_choices(scene: Scene) -> list[int]:
    columns = len(scene.columns)
    return sorted({usual_m(scene), columns, *(m for m in (1, 2, 3, 5, 10, 20, 50, 100, 300, 1000) if m < columns)})


def forest(scene: Scene, trees: int, depth: int | None, m: int, seed: int = 0) -> Work[Ensemble]:
    kind = RandomForestClassifier if scene.classes else RandomForestRegressor
    model = kind(max_depth=depth, max_features=m, random_state=seed, warm_start=True)
    batch = max(1, _CELLS_A_BATCH // (scene.training * m))
    for grown in range(0, trees, batch):
        yield grown / trees
        with config_context(skip_parameter_validation=True):
            model.set_params(n_estimators=min(grown + batch, trees)).fit(scene.X[scene.train], scene.tree_targets)

    members = []
    for tree, sample in zip(model.estimators_, model.estimators_samples_, strict=True):
        outputs = scene.outputs(tree, getattr(model, "classes_", None))
        members.append(Member(tree, outputs, 1.0, np.bincount(sample, minlength=scene.training)))
    return Ensemble(members)


def out_of_bag_errors(scene: Scene, ensemble: Ensemble) -> np.ndarray:
    """After each tree: every training row is predicted by just the trees that never saw it. NaN until there is one."""
    total, judges, errors = np.zeros(1), np.zeros(scene.training), []
    for member, leaves in zip(ensemble.members, ensemble.leaves(scene.X[scene.train]), strict=True):
        is_unseen = member.seen == 0
        total, judges = total + member.outputs.take(leaves, axis=1) * is_unseen, judges + is_unseen
        errors.append(scene.error(total / np.maximum(judges, 1), np.flatnonzero(judges)) if judges.any() else np.nan)
    return np.array(errors)


def forest_study(scene: Scene, trees: int, depth: int | None, m: int, seed: int) -> Work[ForestStudy]:
    ensemble = yield from forest(scene, trees, depth, m, seed)
    drawn = np.array([np.mean(member.seen > 0) for member in ensemble.members])
    return ForestStudy(finish(history(scene, ensemble)), out_of_bag_errors(scene, ensemble), drawn)


def out_of_bag_curve(scene: Scene, trees: int, depth: int | None, m: int, seed: int) -> Work[np.ndarray]:
    return out_of_bag_errors(scene, (yield from forest(scene, trees, depth, m, seed)))
