"""Every ensemble is a sum of trees, so a running total gives all its stages for the price of the last."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from sklearn.tree import BaseDecisionTree

from ..boundaries import Scene
from ..progress import Work

_MOST_ROWS = 5000
_MOST_CELLS = 300_000


@dataclass(frozen=True)
class Member:
    tree: BaseDecisionTree
    outputs: np.ndarray  # what each node predicts: a row for each class, or one row for a number
    say: float  # its weight in the sum
    seen: np.ndarray  # how much each training row counted when it was grown; 1 on average


@dataclass
class Ensemble:
    """(start + sum of say x output) / sum of say. With `is_average` false, there is no division."""

    members: list[Member] = field(default_factory=list)
    start: float = 0.0
    is_average: bool = True

    def leaves(self, X: np.ndarray) -> Iterator[np.ndarray]:
        X = np.ascontiguousarray(X, np.float32)
        return (member.tree.apply(X, check_input=False) for member in self.members)

    def stages(self, leaves: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """The predictions after each tree, for places that land in these leaves."""
        total, says = self.start, 0.0
        for member, reached in zip(self.members, leaves, strict=True):
            total, says = total + (member.say * member.outputs).take(reached, axis=1), says + member.say
            yield total / says if self.is_average else total


@dataclass(frozen=True)
class History:
    """Each array has an entry for each tree."""

    alone: np.ndarray  # a picture of that tree,
    together: np.ndarray  # and of all the trees up to it
    seen: np.ndarray  # for the rows drawn
    is_wrong: np.ndarray  # for the rows drawn, by that tree alone
    train_error: np.ndarray
    test_error: np.ndarray
    test_error_alone: np.ndarray

    def __len__(self) -> int:
        return len(self.alone)


def within_reach(scene: Scene) -> Scene:
    most = int(np.clip(_MOST_CELLS // len(scene.columns), 200, _MOST_ROWS))
    return scene.at_most(most, "Hundreds of trees are grown while you wait")


def history(scene: Scene, ensemble: Ensemble, side: int = 160) -> Work[History]:
    drawn, of_rows = scene.drawn, list(ensemble.leaves(scene.X))
    rounds: list[tuple[np.ndarray, np.ndarray, float, float, float]] = []
    alone, together = pictures(scene, ensemble, side)
    for member, leaves, predictions in zip(ensemble.members, of_rows, ensemble.stages(of_rows), strict=True):
        yield len(rounds) / len(of_rows)
        own = member.outputs.take(leaves, axis=1) + (0 if ensemble.is_average else ensemble.start)
        is_wrong = own[:, drawn].argmax(axis=0) != scene.y[drawn]
        errors = scene.error(predictions, scene.train), scene.error(predictions, scene.test)
        rounds.append((member.seen[drawn].astype(np.float32), is_wrong, *errors, scene.error(own, scene.test)))
    return History(alone, together, *map(np.array, zip(*rounds, strict=True)))


def pictures(scene: Scene, ensemble: Ensemble, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The regions of each tree alone, and of the running sum."""
    alone, together = np.empty((2, len(ensemble.members), side, side), np.uint8)

    def leaf_maps() -> Iterator[np.ndarray]:
        for picture, member in zip(alone, ensemble.members, strict=True):
            leaves = scene.leaf_map(member.tree, side)
            picture[:] = scene.shade(member.outputs + ensemble.start).take(leaves)
            yield leaves

    for picture, predictions in zip(together, ensemble.stages(leaf_maps()), strict=True):
        picture[:] = scene.shade(predictions, stretched=True)
    return alone, together
