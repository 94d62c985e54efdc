"""The work behind the bias-variance and ensemble players, and the event generator.

python -m benchmarks.lessons
"""

import timeit
from collections.abc import Callable

from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.timing import measure
from ml import collisions
from ml.bias_variance import FAMILIES, decompose, simulate
from ml.boundaries import set_scene
from ml.data import load
from ml.ensembles import adaboost
from ml.ensembles.ensemble import pictures
from ml.progress import finish

SIDE = 160


def best(call: Callable[[], object], repeats: int = 5) -> float:
    return min(timeit.repeat(call, number=1, repeat=repeats))


def decomposition(random_x: bool) -> str:
    sets = simulate(random_x=random_x)

    def plain_loop() -> None:
        for x, y in zip(sets.x, sets.y, strict=True):
            for degree in range(1, 16):
                model = make_pipeline(PolynomialFeatures(degree), StandardScaler(), LinearRegression(tol=1e-12))
                model.fit(x[:, None], y).predict(sets.grid[:, None])

    theirs, ours = best(plain_loop, 1), best(lambda: decompose(sets, FAMILIES["polynomial"]))
    return f"pipelines {theirs:.1f} s, ours {1000 * ours:.1f} ms, {theirs / ours:.0f}x"


def surfaces() -> str:
    scene = set_scene(load("moons"))
    ensemble, mesh = finish(adaboost(scene, 100, 2))[0], scene.plane.mesh(SIDE)
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=100)
    model.fit(scene.X[scene.train], scene.y[scene.train])
    once, ours = best(lambda: model.predict(mesh)), best(lambda: pictures(scene, ensemble, SIDE))
    return f"{1000 * ours:.0f} ms, or {ours / once:.2f} of one prediction by scikit-learn's whole ensemble"


def events(size: int) -> Callable[[], tuple[int, int]]:
    return lambda: collisions.simulate(size).shape


if __name__ == "__main__":
    for name, random_x in {"even": False, "random": True}.items():
        print(f"200 refits x 15 degrees, {name} x: {decomposition(random_x)}")
    print(f"Surfaces of 100 rounds: {surfaces()}")
    print(f"A million events: {measure(events, 1_000_000)}")
