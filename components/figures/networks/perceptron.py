"""A neuron, the line that a perceptron draws, its learning, and a hidden layer at work on XOR."""

import numpy as np

from components.figures.marks import BLUE, GREEN, ORANGE, RED, spot, xy
from components.figures.networks.wiring import Note, along, arrow, columns, edges, note, pairs, units
from components.figures.panels import Panels
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    Trace,
    axes_of,
    axis,
    first,
    frame,
    hidden,
    line,
    line_through,
    marker,
    marker_size,
    points_at,
    tint,
)
from ml.networks import perceptron as model
from ml.networks.perceptron import Learning, Problem
from ml.plane import Plane
from ml.wording import amount, count

_SYNAPSE = "#cc6fa8"
_TICKS = {"tickvals": [0, 1]}


def neuron(problem: Problem, unit: np.ndarray) -> Figure:
    panels, wrong = Panels(), model.fires(unit, problem.x) != problem.y
    panels.add((0, 0.54, 0.55, 1), hidden(0, 10), hidden(-2.4, 2.2), "A nerve cell", cell=_cell())
    w1, w2, b = map(amount, unit)
    ins, soma, step = np.array([[1, 1.3], [1, 0], [1, -1.3]]), np.array([4.0, 0]), np.array([6.8, 0])
    body = units(np.vstack([ins, soma]), ["x₁", "x₂", "1", "Σ"], 40)
    stair = line([6.2, 6.8, 6.8, 7.4], [-0.45, -0.45, 0.45, 0.45], GREEN, width=4, hoverinfo="skip")
    panels.add((0, 0.54, 0, 0.45), hidden(0, 10), hidden(-2, 2), "A perceptron", unit=[body, stair])
    panels.add((0.64, 1, 0, 1), *axes_of(problem.plane, **_TICKS), "Where it fires", plane=_decision(problem, unit))
    notes = [
        *(note(place, text, 1, shade) for place, text, shade in _CELL_PARTS),
        *(arrow(start, soma, 2, BLUE, 21) for start in ins),
        arrow(soma + np.array([0.5, 0]), step - [0.8, 0], 2, ORANGE),
        arrow(step + np.array([0.8, 0]), (8.7, 0), 2, GREEN),
        *(
            note(0.55 * start + 0.45 * soma, f"{name} = {value}", 2, _SYNAPSE)
            for start, name, value in zip(ins, ("w₁", "w₂", "b"), (w1, w2, b), strict=True)
        ),
        note((4.2, -1.2), "sum", 2, ORANGE),
        note((6.8, -1.2), "step", 2, GREEN),
        note((9.4, 0), "0 or 1", 2),
        *_verdicts(problem, wrong),
    ]
    description = f"A nerve cell above a perceptron, and its line. It gets {4 - wrong.sum()} of the 4 rows right."
    margin = {"l": 4, "r": 12, "t": 56, "b": 48}
    return panels.figure(description, annotations=panels.grid.titles + notes, margin=margin)


def learning(problem: Problem, found: Learning) -> Figure:
    panels, updates = Panels(), found.updates
    errors, ticks = [update.errors for update in updates], _TICKS if problem.plane is model.SQUARE else {}
    panels.add(
        (0, 0.52, 0, 1),
        *axes_of(problem.plane, **ticks),
        before=line([], [], MUTED, "line before", 2, "dash", hoverinfo="skip"),
        decision=_decision(problem, updates[0].unit),
        mistake=points_at(problem.x[:0], {"symbol": "circle-open", "size": 36, "color": RED, "line": {"width": 3}}),
    )
    whole = {"tickformat": "d", "dtick": 1}
    panels.add(
        (0.62, 1, 0, 1),
        axis("Updates", range=[-0.5, len(updates) - 0.5], **whole if len(updates) < 9 else {}),
        axis("Rows wrong", range=[-0.04 * max(*errors, 4), 1.05 * max(*errors, 4)], **whole if max(errors) < 9 else {}),
        errors=line(np.arange(len(errors)), errors, INK),
        now=spot(RED),
    )
    frames = []
    for n, (before, update) in enumerate(zip([updates[0], *updates], updates, strict=False)):
        weights = "w₁ = {}, w₂ = {}, b = {}".format(*(amount(value, 3) for value in update.unit))
        rows, event = [], "Random start"
        if update.row is not None:
            rows, place = [update.row], ", ".join(amount(value, 2) for value in problem.x[update.row])
            verdict = "should fire, so add it" if problem.y[update.row] else "should not fire, so subtract it"
            event = f"Epoch {update.epoch}: ({place}) {verdict}"
        changes = panels.changes(
            before=xy(*_edge(before.unit, problem.plane).T),
            decision=[xy(trace["x"], trace["y"]) for trace in _decision(problem, update.unit)[:2]],
            mistake=xy(*problem.points[rows].T),
            errors=first(n + 1),
            now=xy([n], [update.errors]),
        )
        frames.append(frame(f"{event}. Now {weights}; {count(update.errors, 'row')} wrong.", changes))
    return panels.figure(f"The line after each of {len(updates) - 1} updates. {frames[-1]['name']}", frames)


def hidden_layer() -> Figure:
    """Frames move the four rows from the inputs' plane to the hidden units'."""
    problem, panels, places = model.gate("xor"), Panels(), columns([2, 2, 1])
    first_layer, top = np.column_stack([model.OR_UNIT, model.AND_UNIT]), model.BUT_NOT_UNIT
    matrices, hidden_values = [first_layer[:2], top[:2, None]], model.hidden_layer(problem.x)
    body = units(np.vstack(places), ["x₁", "x₂", "h₁", "h₂", "y"])
    panels.add((0, 0.29, 0.1, 0.9), hidden(-0.25, 2.3), hidden(), "Three perceptrons", body=body)
    lines = [line_through(_edge(unit, problem.plane), shade, name) for unit, shade, name in _HIDDEN_LINES]
    rows = _rows(problem.x, problem)
    panels.add((0.36, 0.645, 0, 1), *axes_of(problem.plane, **_TICKS), "The inputs", inputs=[*lines, *rows])
    space = Plane("h₁: OR", "h₂: AND", (-0.5, 1.5), (-0.5, 1.5))
    region, edge = _decision(problem, top)[:2]
    moving = [trace | {"showlegend": False} for trace in rows]
    panels.add((0.715, 1, 0, 1), *axes_of(space, **_TICKS), "The hidden layer", line=[region, edge], rows=moving)
    notes = [
        note(along(edge, 0.3 + 0.15 * layer), amount(weight))
        for layer, matrix in enumerate(matrices)
        for edge, weight in zip(pairs(*places[layer : layer + 2]), matrix.ravel(), strict=True)
    ]
    biases = zip(np.vstack(places[1:]), [*first_layer[2], top[2]], (1, -1, -1), strict=True)
    notes += [note(place + np.array([0, 0.14 * side]), f"b = {amount(b)}", colour=MUTED) for place, b, side in biases]
    frames = []
    for share in np.linspace(0, 1, 21):
        at = problem.x + share * (hidden_values - problem.x)
        right = int((model.fires(top, at) == problem.y).sum())
        caption = f"{share:.0%} of the way from (x₁, x₂) to (h₁, h₂): the output's line gets {right} of 4 right."
        frames.append(frame(caption, panels.changes(rows=[xy(*at[problem.y == label].T) for label in (0, 1)])))
    return panels.figure(
        "Two hidden perceptrons move the rows of XOR to where one line parts them.",
        frames,
        shapes=edges(places, matrices, 1),
        annotations=panels.grid.titles + notes,
        margin={"l": 4, "r": 12, "t": 56, "b": 48},
    )


def _decision(problem: Problem, unit: np.ndarray) -> list[Trace]:
    region = line_through(model.firing_region(unit, problem.plane), width=0, fill="toself", fillcolor=tint(1, 0.2))
    traces = [region, line_through(_edge(unit, problem.plane), width=3.5), *_rows(problem.points, problem)]
    return [trace | {"hoverinfo": "skip"} for trace in traces]


def _edge(unit: np.ndarray, plane: Plane) -> np.ndarray:
    corners = model.firing_region(unit, plane)
    return corners[np.isclose(corners @ unit[:2] + unit[2], 0)]


def _rows(x: np.ndarray, problem: Problem) -> list[Trace]:
    size, names = 22 if len(x) == 4 else marker_size(len(x)), ("should not fire", "should fire")
    labels = names if problem.classes == ["0", "1"] else problem.classes
    return [points_at(x[problem.y == label], marker(label, size), name) for label, name in enumerate(labels)]


def _verdicts(problem: Problem, wrong: np.ndarray) -> list[Note]:
    return [note(place + np.array([0, 0.17]), "<b>wrong</b>", 3, RED) for place in problem.x[wrong]]


def _cell() -> list[Trace]:
    traces, tips = [], []
    for angle in np.radians([125, 160, 200, 235]):
        fork = np.array([4 + 1.9 * np.cos(angle), 1.25 * np.sin(angle)])
        for turn in (-0.45, 0.4):
            tips.append(fork + np.array([1.2 * np.cos(angle + turn), 0.75 * np.sin(angle + turn)]))
            traces.append(line_through(np.array([[4, 0], fork, tips[-1]]), BLUE, width=4))
    for spread in (-0.8, 0, 0.8):
        tips.append(np.array([9.4, spread]))
        traces.append(line([4, 5.6, 7, 8.4, 9.4], [0, 0.15, -0.1, 0, spread], GREEN, width=4))
    for trace in traces:
        trace["line"]["shape"] = "spline"
    soma = points_at(np.array([[4, 0], [4, 0]]), {"color": [ORANGE, "#96603a"], "size": [58, 18], "opacity": 1})
    synapses = points_at(np.array(tips), {"color": _SYNAPSE, "size": 11})
    return [trace | {"hoverinfo": "skip"} for trace in (*traces, soma, synapses)]


_CELL_PARTS = [
    ((1.3, 1.85), "synapses weigh", _SYNAPSE),
    ((1.3, -2.1), "dendrites bring", BLUE),
    ((5.0, -1.35), "the soma sums", ORANGE),
    ((6.8, 0.8), "the axon fires, or not", GREEN),
]
_HIDDEN_LINES = [(model.OR_UNIT, GREEN, "h₁: OR"), (model.AND_UNIT, _SYNAPSE, "h₂: AND")]
