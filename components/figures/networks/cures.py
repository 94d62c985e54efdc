"""An overfitted network beside a cured one."""

import numpy as np

from components.figures import scenes
from components.figures.marks import BLUE, RED, playhead, xy
from components.figures.networks import tiles
from components.figures.networks.playground import loss_axis, prediction, row_marks
from components.figures.networks.wiring import columns, pairs, path, units
from components.figures.panels import Box, Panels
from components.figures.style import FAINT, INK, Figure, axis, frame, hidden, line, log_axis, points
from ml.boundaries import Scene
from ml.depth.cures import DIGIT_EPOCHS, EPOCHS, Augmented, matrix_entries
from ml.networks.playground import UNITS_DRAWN, Run

_EDGES = np.linspace(-2.05, 2.05, 42)
_SHADES = (RED, BLUE)


def penalised(scene: Scene, runs: list[Run], cure: str) -> Figure:
    panels, names = Panels(), ("No penalty", cure)
    for n, left in enumerate((0, 0.3)):
        across, up = scenes.frame_axes(scene)
        rows = {f"rows{n}": row_marks(scene, scene.drawn, named=False)}
        panels.add((left, left + 0.28, 0, 1), across, up | {"visible": not n}, names[n], **rows)
    _losses(panels, (0.68, 1, 0.58, 1), runs, names)
    centres = (_EDGES[1:] + _EDGES[:-1]) / 2
    steps = [line(centres, [], shade) | {"line": {"color": shade, "shape": "hvh", "width": 3}} for shade in _SHADES]
    panels.add((0.68, 1, 0, 0.38), axis("Weight"), log_axis("Count", 0.7, 1500), weights=steps)
    frames = []
    for moments in zip(*(run.moments for run in runs), strict=False):
        entries = [matrix_entries(moment.weights) for moment in moments]
        counts = [{"y": np.maximum(np.histogram(np.clip(each, -2, 2), _EDGES)[0], 0.1)} for each in entries]
        text = (
            f"Epoch {moments[0].epoch:.0f}. Test loss {moments[0].losses[1]:.2f} without, {moments[1].losses[1]:.2f} "
            f"with. Weights at exactly zero: {np.mean(entries[0] == 0):.0%} and {np.mean(entries[1] == 0):.0%}."
        )
        images = [prediction(scene, moment, n + 1)[0][0] for n, moment in enumerate(moments)]
        now = playhead(moments[0].epoch, 3)
        frames.append(frame(text, panels.changes(weights=counts), images=images, shapes=[now]))
    return panels.figure(f"One network with and without a penalty. {frames[-1]['name']}", frames)


def dropout(scene: Scene, runs: list[Run], masks: np.ndarray) -> Figure:
    """A frame for each mask."""
    panels, network = Panels(), runs[1].network
    places = columns([min(size, UNITS_DRAWN) for size in network.sizes])
    off = points([], [], {"symbol": "x", "size": 15, "color": RED}, hoverinfo="skip")
    body = units(np.vstack(places), size=24)
    panels.add((0, 0.4, 0, 1), hidden(-0.15, len(places) - 0.85), hidden(), "The thinned network", body=body, off=off)
    _losses(panels, (0.48, 0.74, 0, 1), runs, ("No dropout", "Dropout"))
    for n, (name, bottom) in enumerate([("No dropout", 0.54), ("Dropout", 0)]):
        across, up = (each | {"visible": False} for each in scenes.frame_axes(scene))
        panels.add(
            (0.77, 1, bottom, bottom + 0.46), across, up, name, **{f"rows{n}": row_marks(scene, scene.drawn, False)}
        )
    ends, frames = np.vstack([pairs(*places[n : n + 2]) for n in range(len(places) - 1)]), []
    for n, mask in enumerate(masks > 0, start=1):
        layers = [layer[:UNITS_DRAWN] for layer in np.split(mask, np.cumsum(network.hidden)[:-1])]
        kept = [np.ones(len(places[0]), bool), *layers, np.ones(len(places[-1]), bool)]
        is_live = np.concatenate([np.outer(*kept[k : k + 2]).ravel() for k in range(len(kept) - 1)])
        frames.append(
            frame(
                f"Mask {n} silences {(~mask).sum()} of the {len(mask)} hidden units. To predict, all of them work.",
                panels.changes(off=xy(*np.vstack(places)[~np.concatenate(kept)].T)),
                shapes=[path(ends[~is_live], 1, FAINT, 1), path(ends[is_live], 1, INK, 1.6)],
            )
        )
    images = [prediction(scene, run.moments[-1], n + 3)[0][0] for n, run in enumerate(runs)]
    description = "A network thinned by dropout, and its losses and regions beside those without it."
    return panels.figure(description, frames, images=images, margin=tiles.margin(top=56))


def augmentation(found: Augmented) -> Figure:
    board, (digits, versions, *side) = tiles.Board(), found.examples.shape
    cells = tiles.sheet(tiles.ink(found.examples.reshape(digits * versions, *side)), versions, 2)
    picture = board.hang((0, 0.42, 0, 1), cells, "ink", "A digit, then four moves of it", 3)
    curves = [
        line(found.epochs, scores[:, part], shade, f"{name}, {('training', 'test')[part]}", 3, ("dot", "solid")[part])
        for name, shade, scores in zip(("As they are", "Moved"), _SHADES, found.accuracies, strict=True)
        for part in (0, 1)
    ]
    up = axis("Accuracy on unmoved digits", range=[0.5, 1.01], tickformat=".0%")
    board.add((0.52, 1, 0, 1), axis("Epoch", range=[0, DIGIT_EPOCHS]), up, curves=curves)
    description = "Shifted digits, and the accuracy of a network trained with and without them."
    return board.figure(description, images=[picture], margin=tiles.margin(top=56))


def _losses(panels: Panels, box: Box, runs: list[Run], names: tuple[str, str]) -> None:
    curves = [
        line([moment.epoch for moment in run.moments], losses, shade, f"{name}, {part}", 3, dash)
        for run, name, shade in zip(runs, names, _SHADES, strict=True)
        for losses, part, dash in zip(run.losses, ("training", "test"), ("dot", "solid"), strict=True)
    ]
    panels.add(box, axis("Epoch", range=[0, EPOCHS]), loss_axis(np.hstack([run.losses for run in runs])), losses=curves)
