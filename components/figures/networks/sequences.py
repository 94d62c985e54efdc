"""A recurrent network unrolled, its forecasts and its memory; and a recursive one on its tree."""

from collections.abc import Sequence

import numpy as np

from components.figures.marks import BLUE, GREEN, ORANGE, RED, dotted_line, playhead, within, words
from components.figures.networks import tiles
from components.figures.networks.wiring import Shape, box, note, path, units
from components.figures.panels import Panels
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Figure,
    axis,
    colour,
    frame,
    hidden,
    line,
    literal,
    log_axis,
    tint,
)
from ml.plane import padded_range
from ml.sequences import memory, recursive
from ml.sequences.expressions import WORDS, Layout
from ml.sequences.forecasting import LAGS, WINDOW, Forecast
from ml.sequences.recurrent import CELLS
from ml.sequences.series import Series
from ml.wording import amount, count_digits

_SMALLEST = 1e-16


def unrolled(series: Series, found: Forecast) -> Figure:
    """A frame for each time of the last window."""
    panels, steps = Panels(), np.arange(WINDOW)
    inputs, times = series.values[-WINDOW - 1 :], [_time(each) for each in series.times[-WINDOW - 1 :]]
    digits = count_digits(np.linspace(inputs.min(), inputs.max(), 10), 3)  # to a tenth of their range
    rows = {"inputs": words(steps, [0.1] * WINDOW, [], 16), "outputs": words(steps, [0.94] * WINDOW, [], 16)}
    dates = words(steps[::2], [0.02] * (WINDOW // 2), [literal(each, 10) for each in times[:-1:2]], 13)
    names = words([-0.5] * 3, [0.1, 0.52, 0.94], ["input", "state", "forecast"], textposition="middle left")
    panels.add((0.2, 1, 0, 1), hidden(-1.6, WINDOW - 0.5), hidden(), **rows, dates=dates, names=names)
    panels.add((0, 0.17, 0, 1), hidden(0, 7), hidden(0, 16), shapes=words([3.5] * 2, [15.3, 8.3], _SHAPES_OF_DATA, 14))
    sketch = [_table(1.2, 10.2, 0), *(_table(0.4 + 0.6 * n, 1 + 0.6 * n, 1) for n in (2, 1, 0))]
    frames, levels = [], tiles.ink((found.states + 1) / 2)
    for now in steps:
        seen = steps[: now + 1]
        images = [
            tiles.image(levels[n][:, None], "signed", 1, 12, x=n - 0.2, y=0.78, sizex=0.4, sizey=0.52) for n in seen
        ]
        ways = [way for n in seen for way in (((n, 0.14), (n, 0.25)), ((n, 0.79), (n, 0.9)))]
        ways += [((n - 0.78, 0.52), (n - 0.22, 0.52)) for n in seen[1:]]
        texts = {"inputs": inputs[: now + 1], "outputs": found.outputs[: now + 1]}
        frames.append(
            frame(
                f"{series.time_name} {times[now]}: from {amount(inputs[now], digits)} and its state, it forecasts "
                f"{amount(found.outputs[now], digits)}. The next value is {amount(inputs[now + 1], digits)}.",
                panels.changes(
                    **{name: {"text": [amount(value, digits) for value in row]} for name, row in texts.items()}
                ),
                images=images,
                shapes=[
                    _arrows(np.array(ways)),
                    box(now - 0.2, 0.26, 0.4, 0.52, 1),
                    *(shape for table in sketch for shape in table),
                ],
            )
        )
    description = f"A recurrent network unrolled over {WINDOW} times, with its inputs, states and forecasts."
    return panels.figure(description, frames, margin=tiles.margin(top=8, bottom=8))


def _arrows(ways: np.ndarray) -> Shape:
    """All in one shape, since a browser is slow to redraw dozens of annotations."""
    tails, tips, barb = ways[:, 0], ways[:, 1], np.array([0.08, 0.013])
    back = np.sign(tails - tips)
    sides = [tips + barb * (1.5 * back + turn * back[:, ::-1]) for turn in (1, -1)]
    return path(np.stack([tails, tips, sides[0], tips, sides[1]], axis=1), 1, MUTED)


def forecasts(series: Series, found: Forecast) -> Figure:
    panels, split = Panels(), len(series.values) - len(found.actual)
    limits, times = padded_range(series.values), series.times.tolist()
    is_dated = series.times.dtype.kind == "U"
    kind = {"type": "date" if is_dated else "linear", "exponentformat": "none"}
    whole = [
        line(times[:split], series.values[:split], MUTED, "training", 1.5),
        line(times[split - 1 :], series.values[split - 1 :], INK, width=1.5),
    ]
    panels.add((0, 1, 0.78, 1), axis(**kind), axis(range=limits, nticks=3), whole=whole)
    later = times[split:]
    panels.add(
        (0, 1, 0, 0.68),
        axis(series.time_name, **kind),
        axis(series.name, range=padded_range(np.append(found.actual, within(found.network[-1], limits)))),
        others=[
            line(later, found.persistence, GREEN, "persistence", 1.5, "dot"),
            line(later, found.linear, ORANGE, f"linear AR({LAGS})", 2, "dash"),
            line(later, found.actual, INK, "actual", 2.5),
        ],
        network=line(later, [], BLUE, "recurrent", 3),
    )
    rivals = f"persistence {amount(found.rmse(found.persistence), 3)}, linear {amount(found.rmse(found.linear), 3)}"
    frames = [
        frame(
            f"Epoch {amount(epoch, 3)}. Test RMSE: recurrent {amount(found.rmse(values), 3)}, {rivals}.",
            panels.changes(network={"y": within(values, limits)}),
        )
        for epoch, values in zip(found.epochs, found.network, strict=True)
    ]
    return panels.figure(f"The series, and three forecasts of its later part. {frames[-1]['name']}", frames)


def recall(found: Sequence[memory.Recall], gated: str) -> Figure:
    panels, names = Panels(), ("Plain", CELLS[gated])
    times = np.arange(1, found[0].gradients.shape[1] + 1)
    panels.add(
        (0.02, 0.58, 0, 1),
        axis("Time of the input (the answer is in the first)", range=[0, len(times) + 1]),
        log_axis("Its gradient, from the last output", 1e-12, 1e2),
        gradients=[dotted_line(times, [], n, name) for n, name in enumerate(names)],
    )
    epochs = [each.epoch for each in found]
    curves = [line(epochs, [each.accuracies[n] for each in found], colour(n), width=3) for n in (0, 1)]
    up = axis("Test accuracy", range=[0.4, 1.02], tickformat=".0%")
    panels.add((0.69, 1, 0, 1), axis("Epoch", range=[0, memory.EPOCHS]), up, curves=curves)
    frames = [
        frame(
            f"Epoch {each.epoch:.0f}. The gradient that reaches the first input: plain "
            f"{amount(each.gradients[0, 0], 2)}, {names[1]} {amount(each.gradients[1, 0], 2)}.",
            panels.changes(gradients=[{"y": np.maximum(row, _SMALLEST)} for row in each.gradients]),
            shapes=[playhead(each.epoch, 2)],
        )
        for each in found
    ]
    return panels.figure(f"Gradients by time, and accuracy by epoch. {frames[0]['name']}", frames)


def tree(layout: Layout, beliefs: np.ndarray) -> Figure:
    """A frame for each node, from the leaves up."""
    panels, leaves, joins = Panels(), list[str](), {}

    def place(child: int) -> np.ndarray:
        if child < len(WORDS):
            leaves.append(WORDS[child])
            return np.array([len(leaves) - 1, 0])
        left, right = (place(each) for each in layout.children[child - len(WORDS)])
        tops = [(x, max(left[1], right[1]) + 1) for x in (left[0], (left[0] + right[0]) / 2, right[0])]
        joins[child - len(WORDS)] = np.array([left, *tops, right])
        return np.array(tops[1])

    height, said = place(len(WORDS) + len(beliefs) - 1)[1], beliefs.argmax(axis=1)
    arches, small = np.array([joins[n] for n in range(len(beliefs))]), len(leaves) > 16
    nodes = units(arches[:, 2], size=26 if small else 40, font=15 if small else 20)
    row = words(
        np.arange(len(leaves)), np.zeros(len(leaves)), leaves, 11 if small else 18, textposition="bottom center"
    )
    panels.add((0, 0.68, 0, 1), hidden(-0.6, len(leaves) - 0.4), hidden(0, height + 0.5), leaves=row, nodes=nodes)
    across, up, bars = tiles.probability_bars("The node's value")
    panels.add((0.77, 1, 0.62, 1), across, up, bars=bars)
    panels.add((0.72, 1, 0, 0.34), hidden(0, 6), hidden(0, 3), "A scene is a tree too", scene=words([], [], []))
    scene = path([[_SCENE[whole], _SCENE[part]] for whole, part in _PARTS], 3, MUTED)
    frames = []
    for n, (value, p) in enumerate(zip(layout.values, beliefs, strict=True)):
        rings = [MUTED if k > n else GREEN if said[k] == layout.values[k] else RED for k in range(len(said))]
        texts = [f"<b>{said[k]}</b>{'✗' * int(said[k] != layout.values[k])}" * (k <= n) for k in range(len(said))]
        verdict = "which is right" if said[n] == value else f"but it is {value}"
        frames.append(
            frame(
                f"Node {n + 1} of {len(said)}: the same matrix joins two vectors. It reads as {said[n]}, {verdict}.",
                panels.changes(
                    nodes={"text": texts, "marker": {"line": {"color": rings, "width": 3}}}, bars={"y": p.round(3)}
                ),
                shapes=[path(arches, 1, MUTED), path(arches[[n]], 1, INK, 4), scene],
            )
        )
    notes = panels.grid.titles + [note(at, name, 3) for name, at in _SCENE.items()]
    description = f"The expression as a tree, with the network's value at each node. {frames[-1]['name']}"
    return panels.figure(description, frames, annotations=notes, margin=tiles.margin(top=10, bottom=30))


def contest(found: Sequence[recursive.Standing]) -> Figure:
    panels, depths = Panels(), list(recursive.DEPTHS)
    curves = [dotted_line(depths, [], 0, "Recursive"), dotted_line(depths, [], 1, "Recurrent (GRU)")]
    curves.append(line(depths, [], MUTED, "Always the commonest answer", dash="dash"))
    across = axis("Depth of the expression", range=[0.5, depths[-1] + 0.5], dtick=1)
    panels.add((0, 1, 0, 1), across, axis("Right at the root", range=[0, 1.04], tickformat=".0%"), curves=curves)
    frames = [
        frame(
            "Epoch {:.0f}. At depth {}: recursive {:.0%}, recurrent {:.0%}, commonest answer {:.0%}.".format(
                each.epoch, depths[-1], *each.accuracies[:, -1]
            ),
            panels.changes(curves=[{"y": row} for row in each.accuracies]),
        )
        for each in found
    ]
    trained = box(0.5, 0, recursive.DEEPEST_TRAINED, 1.04, 1) | {"line": {"width": 0}, "fillcolor": tint(9, 0.15)}
    notes = [note((2, 0.05), "depths trained on", bgcolor=None), note((5.5, 0.05), "deeper than either has seen")]
    description = f"Accuracy against the depth of the expression. {frames[-1]['name']}"
    return panels.figure(description, frames, shapes=[trained], annotations=notes)


def _time(time: object) -> str:
    return str(time) if isinstance(time, str) else f"{time:.10g}"


def _table(left: float, bottom: float, shade: int) -> list[Shape]:
    """A sketch of four rows by three columns."""
    look = {"line": {"color": colour(shade), "width": 1.5}, "fillcolor": PAPER}
    return [box(left + 1.5 * x, bottom + y, 1.5, 1, 2) | look for x, y in np.ndindex(3, 4)]


_SHAPES_OF_DATA = ["A table:<br>rows × features", "Sequences:<br>rows × features × time"]
_SCENE = {"street": (2.4, 2.6), "tree": (0.8, 1.5), "house": (3.9, 1.5), "roof": (2.5, 0.3), "wall": (5.2, 0.3)}
_PARTS = [("street", "tree"), ("street", "house"), ("house", "roof"), ("house", "wall")]
