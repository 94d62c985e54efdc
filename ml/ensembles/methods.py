"""Three ways to make trees differ, on the same rows."""

from ..boundaries import Scene
from ..progress import Work, finish
from .adaboost import adaboost
from .ensemble import History, history
from .forests import forest, usual_m
from .gradient import gradient_boost

METHODS = {"bagging": "Bagging", "forest": "Random forest", "boosting": "Boosting"}
RATE = 0.3  # of gradient boosting, which stands in for AdaBoost when the target is a number


def method_history(scene: Scene, method: str, trees: int, depth: int | None, seed: int) -> Work[tuple[History, str]]:
    """The history, and why it ended early if it did."""
    ending = ""
    if method != "boosting":
        m = usual_m(scene) if method == "forest" else len(scene.columns)
        ensemble = yield from forest(scene, trees, depth, m, seed)
    elif scene.classes:
        ensemble, rounds = yield from adaboost(scene, trees, depth, seed)
        ending = rounds.ending
    else:
        ensemble = yield from gradient_boost(scene, trees, depth, RATE, seed)
    return finish(history(scene, ensemble, 112)), ending
