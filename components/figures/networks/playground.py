"""A dense network in training: its wiring, what each unit sees, its regions and its losses."""

from typing import Any

import numpy as np

from components.figures import scenes
from components.figures.marks import diagonal, playhead, within, words, xy
from components.figures.networks import tiles
from components.figures.networks.wiring import Shape, edges, path
from components.figures.panels import Panels
from components.figures.style import (
    INK,
    Axis,
    Figure,
    Trace,
    axis,
    escape_labels,
    figure,
    frame,
    hidden,
    log_axis,
    marker,
    points,
    points_at,
)
from ml.boundaries import Scene
from ml.data.dataset import sample_rows
from ml.networks.playground import MAP_SIDE, Moment, Run, hidden_space, is_curve
from ml.plane import padded_range
from ml.wording import amount

_PITCH, _ASPECT = MAP_SIDE + 4, 1.6
ROWS_IN_HIDDEN_SPACE = 300


def playground(scene: Scene, run: Run, show_test: bool) -> Figure:
    """Only shapes and images change from frame to frame, which is what lets it play smoothly."""
    panels, (places, shape) = Panels(), _places(run)
    epochs = [moment.epoch for moment in run.moments]
    across = axis("Epoch", range=[0, epochs[-1] or 1 if run.ending else run.design.recipe.epochs], fixedrange=True)
    panels.add((0.03, 0.52, 0, 0.2), across, loss_axis(run.losses), losses=scenes.error_lines(epochs, *run.losses))
    names = [name + " " for name in escape_labels(run.inputs[: len(places[0])], 11)]
    labels = words(places[0][:, 0] - MAP_SIDE / 2, places[0][:, 1], names, 13, textposition="middle left")
    panels.add((0, 0.53, 0.25, 1), hidden(-0.07 * shape[1], shape[1]), hidden(shape[0], 0), labels=labels)
    rows = scene.training + sample_rows(len(scene.y) - scene.training, 500) if show_test else scene.drawn
    panels.add((0.61, 1, 0, 1), *scenes.frame_axes(scene), rows=row_marks(scene, rows))

    frames = []
    for moment in run.moments:
        atlas = np.full(shape, tiles.CLEAR, np.uint8)
        for (x, y), cells in zip(np.vstack(places) - MAP_SIDE // 2, np.vstack(moment.maps), strict=True):
            atlas[y : y + MAP_SIDE, x : x + MAP_SIDE] = cells[::-1]
        images, curve = prediction(scene, moment, 3)
        matrices = [moment.weights[f"W{n}"] for n in range(1, len(places))]
        shapes = [playhead(moment.epoch), *edges(places, matrices, 2, MAP_SIDE // 2), *curve]
        frames.append(
            frame(caption(scene, moment), {}, images=[tiles.image(atlas, "signed", 2), *images], shapes=shapes)
        )
    sizes = "-".join(map(str, run.network.sizes))
    return panels.figure(f"A {sizes} network, its losses and its predictions. {frames[-1]['name']}", frames)


def hidden_layer(scene: Scene, run: Run) -> Figure:
    rows, panels = sample_rows(scene.training, ROWS_IN_HIDDEN_SPACE), Panels()
    spaces, places = hidden_space(scene, run, rows), np.zeros((len(scene.y), 2))
    limits = [padded_range(spaces[..., side]) for side in (0, 1)]
    panels.add((0, 0.45, 0, 1), *scenes.frame_axes(scene), "The inputs", rows=row_marks(scene, rows))
    panels.add(
        (0.55, 1, 0, 1),
        axis("The direction that the output reads most", range=limits[0], showgrid=False),
        axis("A direction across it", range=limits[1], showgrid=False),
        "The last hidden layer",
        moved=scenes.row_traces(scene, rows, named=False, places=places),
    )
    frames = []
    for moment, space in zip(run.moments, spaces, strict=True):
        images, curve = prediction(scene, moment, 1)
        moved = [xy(*(within(space[mask, n], limits[n]) for n in (0, 1))) for mask in scenes.groups(scene, rows)]
        frames.append(frame(caption(scene, moment), panels.changes(moved=moved), images=images, shapes=curve))
    return panels.figure("The training rows as they come, and as the last hidden layer sees them.", frames)


def predicted_against_actual(scene: Scene, predicted: np.ndarray) -> Figure:
    actual, limits = scene.y[scene.test], padded_range(scene.y)
    rows = sample_rows(len(actual), 1000)
    return figure(
        [diagonal(limits), points(actual[rows], within(predicted[rows], limits), marker(0))],
        f"Predicted against actual values, for {len(rows):,} test rows.",
        f"{len(rows):,} test rows",
        xaxis=axis(f"Actual {scene.target}", range=limits),
        yaxis=axis("Predicted", range=limits),
    )


def row_marks(scene: Scene, rows: np.ndarray, named: bool = True) -> list[Trace]:
    if is_curve(scene):
        return [points_at(scene.points[rows], marker(0), hoverinfo="skip")]
    return scenes.row_traces(scene, rows, named=named)


def prediction(scene: Scene, moment: Moment, plot: int) -> tuple[list[dict[str, Any]], list[Shape]]:
    """As images and shapes: regions, or else a curve."""
    if not is_curve(scene):
        return [scenes.picture(scene, moment.picture, plot)], []
    curve = np.column_stack([scene.ticks(len(moment.picture))[0], within(moment.picture, scene.plane.y_range)])
    return [], [path([curve], plot, INK, 3.5)]


def loss_axis(losses: np.ndarray) -> Axis:
    """The loss of the random start may lie off the top, so that it does not flatten the rest."""
    losses = losses[:, 1:] if losses.shape[1] > 2 else losses
    if (highest := losses.max()) > 30 * (usual := max(losses[:, 0].max(), 0.1)):
        return log_axis("Loss", max(losses.min(), usual / 100), 2 * highest) | {
            "fixedrange": True,
            "nticks": 3,
            "dtick": None,
        }
    return axis("Loss", range=[0, 1.05 * max(highest, usual)], fixedrange=True, nticks=4)


def caption(scene: Scene, moment: Moment) -> str:
    losses = "training {}, test {}".format(*(amount(loss, 3) for loss in moment.losses))
    name, scores = "RMSE", map(amount, moment.errors)
    if scene.classes:
        name, scores = "Accuracy", map("{:.1%}".format, 1 - np.array(moment.errors))
    return "Epoch {}. Loss: {}. {}: training {}, test {}.".format(amount(moment.epoch), losses, name, *scores)


def _places(run: Run) -> tuple[list[np.ndarray], tuple[int, int]]:
    """The centre of each unit's map, in the cells of one picture that holds them all; and that picture's shape."""
    counts = [len(maps) for maps in run.moments[0].maps]
    height = _PITCH * max(*counts, len(counts) + 1)
    across = np.linspace(_PITCH / 2, (width := int(_ASPECT * height)) - _PITCH / 2, len(counts))
    downs = [height / 2 + min(height / n, 1.6 * _PITCH) * (np.arange(n) - (n - 1) / 2) for n in counts]
    return [np.column_stack(np.broadcast_arrays(*pair)).astype(int) for pair in zip(across, downs, strict=True)], (
        height,
        width,
    )
