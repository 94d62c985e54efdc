"""A dense network trained on a scene, with a record of all that a player shows."""

from dataclasses import dataclass, replace

import numpy as np

from ..boundaries import Scene
from ..evaluation import Report, classification_report
from ..glimpse import Glimpse
from ..progress import Work
from .arrays import Weights
from .dense import Dense
from .losses import cross_entropy, outputs_for, probabilities, squared_error
from .training import Examples, Recipe, train

EXTRAS = {"squares": "Squares", "product": "Product", "sines": "Sines"}
MOST_ROWS = 5000
UNITS_DRAWN, MAP_SIDE, MAP_LEVELS = 8, 20, 15
_MOMENTS, _SIDE, _MESH_CELLS, _WEIGHTS_KEPT = 90, 100, 1_000_000, 3_000_000


@dataclass(frozen=True)
class Design:
    hidden: tuple[int, ...]
    activation: str
    recipe: Recipe
    dropout: float = 0.0
    extras: tuple[str, ...] = ()


@dataclass(frozen=True)
class Moment:
    epoch: float
    weights: Weights
    losses: tuple[float, float]  # training, then test; with no penalty and no dropout
    errors: tuple[float, float]  # as `Scene.error` counts them
    picture: np.ndarray  # the regions; or, for one feature and a numeric target, the curve
    maps: list[np.ndarray]  # for each layer: what its first units make of the plane, from 0 to MAP_LEVELS - 1


@dataclass(frozen=True)
class Run:
    design: Design
    network: Dense
    inputs: list[str]
    moments: list[Moment]
    ending: str = ""

    @property
    def losses(self) -> np.ndarray:
        return np.array([moment.losses for moment in self.moments]).T


class Inputs:
    """What the network is given: z-scores of the columns drawn, anything made from those, and then the rest."""

    def __init__(self, scene: Scene, extras: tuple[str, ...]) -> None:
        self.scene, self.extras = scene, extras
        X, y = scene.X[scene.train], scene.y[scene.train]
        self.centre, self.spread = X.mean(axis=0), np.where(np.ptp(X, axis=0), X.std(axis=0), np.inf)
        self.level, self.unit = (0.0, 1.0) if scene.classes else (float(y.mean()), float(y.std()))
        self.rest = [column for column in range(X.shape[1]) if column not in scene.axes]
        self.x, self.y = self.of(scene.X), (scene.y - self.level) / self.unit
        self.names = [*self._leading(X[:1]), *(str(scene.columns[column]) for column in self.rest)]

    def of(self, X: np.ndarray) -> np.ndarray:
        z = (X - self.centre) / self.spread
        return np.column_stack([*self._leading(z).values(), z[:, self.rest]])

    def mesh(self, side: int) -> np.ndarray:
        """For the cells of the plane, with every other column at its typical value."""
        X = np.tile(self.scene.typical, (side * side, 1))
        X[:, self.scene.axes] = self.scene.plane.mesh(side)[:, : len(self.scene.axes)]
        return self.of(X)

    def predictions(self, outputs: np.ndarray) -> np.ndarray:
        """As a `Scene` takes them: a row for each class, or one row in the target's unit."""
        return (probabilities(outputs) if self.scene.classes else self.level + self.unit * outputs).T

    def _leading(self, z: np.ndarray) -> dict[str, np.ndarray]:
        drawn = {str(self.scene.columns[column]): z[:, column] for column in self.scene.axes}
        made = {
            "squares": {f"{name}²": values**2 for name, values in drawn.items()},
            "product": {" × ".join(drawn): np.prod([*drawn.values()], axis=0)} if len(drawn) == 2 else {},
            "sines": {f"sin {name}": np.sin(np.pi * values) for name, values in drawn.items()},
        }
        return drawn | {name: values for extra in self.extras for name, values in made[extra].items()}


def is_curve(scene: Scene) -> bool:
    return len(scene.axes) == 1 and not scene.classes


def play(scene: Scene, design: Design) -> Work[Run]:
    inputs = Inputs(scene, design.extras)
    network = Dense((len(inputs.names), *design.hidden, outputs_for(len(scene.classes))), design.activation)
    loss, parts = cross_entropy if scene.classes else squared_error, (scene.train, scene.test)
    side = int(np.clip((_MESH_CELLS / sum(network.sizes)) ** 0.5, 30, _SIDE))
    mesh, coarse = inputs.mesh(side)[: side if is_curve(scene) else None], inputs.mesh(MAP_SIDE)

    def record(epoch: float, weights: Weights) -> Moment:
        outputs, surface = network.apply(weights, inputs.x), inputs.predictions(network.apply(weights, mesh))
        training, test = (float(loss(outputs[rows], inputs.y[rows]).mean()) for rows in parts)
        predictions = inputs.predictions(outputs)
        errors = scene.error(predictions, scene.train), scene.error(predictions, scene.test)
        picture = surface[0] if is_curve(scene) else scene.shade(surface).reshape(side, side)
        return Moment(epoch, weights, (training, test), errors, picture, [*map(_maps, network.layers(weights, coarse))])

    examples = Examples(inputs.x[scene.train], inputs.y[scene.train], disturb=network.dropout(design.dropout))
    run, moments = (
        Run(design, network, inputs.names, []),
        int(np.clip(_WEIGHTS_KEPT / network.parameters, 10, _MOMENTS)),
    )
    for snapshot in train(network, loss, examples, design.recipe, moments):
        run = replace(run, moments=[*run.moments, record(snapshot.epoch, snapshot.weights)], ending=snapshot.ending)
        yield Glimpse(snapshot.share, run)
    return run


def held_out_predictions(scene: Scene, run: Run, moment: int) -> np.ndarray:
    inputs = Inputs(scene, run.design.extras)
    return inputs.predictions(run.network.apply(run.moments[moment].weights, inputs.x[scene.test]))


def report(scene: Scene, run: Run, moment: int) -> Report:
    return classification_report(scene.y[scene.test], held_out_predictions(scene, run, moment).T, scene.positive)


def regression_scores(actual: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    squared = float(np.mean((actual - predicted) ** 2))
    explained = 1 - squared / actual.var() if actual.var() else np.nan
    return {"RMSE": squared**0.5, "MAE": float(abs(actual - predicted).mean()), "R²": explained}


def hidden_space(scene: Scene, run: Run, rows: np.ndarray) -> np.ndarray:
    """Moments x rows x 2: the last hidden layer, seen along two fixed directions.

    They are those that the trained outputs read most. If they read only one, the other is where the rows spread most.
    """
    x, network = Inputs(scene, run.design.extras).x[rows], run.network
    values = np.array([network.layers(moment.weights, x)[-2] for moment in run.moments])
    read = run.moments[-1].weights[f"W{len(network.sizes) - 1}"].astype(float)
    if values.shape[2] == 1:
        return np.dstack([values, np.zeros_like(values)])
    if read.shape[1] > 1:  # a softmax ignores what its inputs have in common
        return values @ np.linalg.svd(read - read.mean(axis=1, keepdims=True))[0][:, :2]
    across = read[:, 0] / (np.linalg.norm(read) or 1)
    centred = values[-1] - values[-1].mean(axis=0)
    up = np.linalg.svd(centred - np.outer(centred @ across, across), full_matrices=False)[2][0]
    return values @ np.column_stack([across, up])


def _maps(values: np.ndarray) -> np.ndarray:
    """Each on its own scale, with zero in the middle."""
    values = values[:, :UNITS_DRAWN].T
    values = values / np.maximum(abs(values).max(axis=1, keepdims=True), 1e-9)
    return np.round((values + 1) * (MAP_LEVELS // 2)).astype(np.uint8).reshape(-1, MAP_SIDE, MAP_SIDE)
