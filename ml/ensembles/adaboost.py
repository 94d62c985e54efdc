"""AdaBoost (Freund and Schapire, 1997). For over two classes it is SAMME, which adds ln(classes - 1) to alpha."""

from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ..boundaries import Scene
from ..errors import DataError
from ..progress import Work, finish
from .ensemble import Ensemble, History, Member, history

_ROUNDING = 1e-10


@dataclass(frozen=True)
class Rounds:
    epsilon: np.ndarray  # each tree's error on the weighted rows
    alpha: np.ndarray  # its say
    chance: float  # the error of guessing
    ending: str  # why there are fewer rounds than were asked for, if there are


@dataclass(frozen=True)
class Boosting:
    rounds: Rounds
    history: History


def say_of(epsilon: float, classes: int = 2) -> float:
    return float(np.log((1 - epsilon) / epsilon) + np.log(classes - 1))


def adaboost(
    scene: Scene, rounds: int, depth: int | None, seed: int = 0, weights: np.ndarray | None = None
) -> Work[tuple[Ensemble, Rounds]]:
    X, y = np.ascontiguousarray(scene.X[scene.train], np.float32), scene.y[scene.train]
    classes, rng = len(np.unique(y)), np.random.RandomState(seed)
    weights, chance = np.ones(len(y)) if weights is None else weights, 1 - 1 / classes
    members: list[Member] = []
    epsilons, ending = [], ""

    while len(members) < rounds and not ending:
        yield len(members) / rounds
        weights = weights / weights.sum()
        tree = DecisionTreeClassifier(max_depth=depth, random_state=rng).fit(X, y, weights, check_input=False)
        choices = scene.outputs(tree).argmax(axis=0)
        is_wrong = choices[tree.apply(X, check_input=False)] != y
        epsilon = weights[is_wrong].sum()

        if epsilon >= chance - _ROUNDING:
            ending = _no_better_than_chance(len(members) + 1, epsilon)
            break
        if epsilon > 0:
            alpha = say_of(epsilon, classes)
        else:
            alpha, ending = 1 + sum(member.say for member in members), _perfect(len(members) + 1)
        members.append(Member(tree, np.eye(len(scene.classes))[:, choices], alpha, weights * len(y)))
        epsilons.append(epsilon)
        weights = np.where(is_wrong, weights, weights * np.exp(-alpha))  # the same as raising the others by e^alpha

    if not members:
        raise DataError(ending)
    return Ensemble(members), Rounds(np.array(epsilons), np.array([m.say for m in members]), chance, ending)


def boost(scene: Scene, rounds: int, depth: int | None, seed: int = 0, side: int = 160) -> Work[Boosting]:
    ensemble, record = yield from adaboost(scene, rounds, depth, seed)
    return Boosting(record, finish(history(scene, ensemble, side)))


def _no_better_than_chance(tree: int, epsilon: float) -> str:
    outcome = "there is nothing to boost" if tree == 1 else "boosting stops before it"
    return (
        f"Tree {tree} is no better than chance (weighted error {epsilon:.0%}). Its say, alpha, is zero and no weight "
        f"changes, so {outcome}. Raise the depth, or use other features."
    )


def _perfect(tree: int) -> str:
    return (
        f"Tree {tree} makes no mistake on the training rows. Its say, alpha, is infinite and no row is left to "
        "reweight, so boosting stops and that tree decides alone. Lower the depth, or use harder data."
    )
