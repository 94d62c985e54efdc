"""Small networks with every number in view: the sum of tanh terms, and one step of backpropagation."""

import numpy as np

from components.figures.marks import GREEN, RED, xy
from components.figures.networks.tiles import Board, margin
from components.figures.networks.wiring import Note, along, columns, edges, note, pairs, path, units
from components.figures.scenes import ACCENT
from components.figures.style import INK, MUTED, Figure, axis, colour, frame, hidden, line, marker, points
from components.text import score
from ml.networks.activations import sigmoid
from ml.networks.backpropagation import Step
from ml.networks.formula import LIMIT, Formula
from ml.plane import padded_range


def terms(formula: Formula, x: np.ndarray, y: np.ndarray, is_classes: bool) -> Figure:
    """A frame for each term that joins the sum."""
    board, size, grid = Board(), len(formula.b), np.linspace(-LIMIT, LIMIT, 121)[:, None]
    places, sums = columns([1, size, 1]), np.array([formula.f(grid, n) for n in range(size + 1)])
    body = units(np.vstack(places), ["x", *["tanh"] * size, "f"], 42, 14)
    body["marker"]["line"] = {"color": [INK, *(colour(n + 2) for n in range(size)), INK], "width": 3}
    board.add((0, 0.42, 0, 1), hidden(-0.15, 2.2), hidden(), body=body)

    def across(title: str = "") -> dict[str, object]:
        return axis(title, range=[-LIMIT, LIMIT], showticklabels=bool(title))

    each = [line(grid[:, 0], term, colour(n + 2)) for n, term in enumerate(formula.terms(grid).T)]
    boxes = [(0.7, 1), (0.35, 0.65), (0, 0.3)] if is_classes else [(0.6, 1), (0, 0.55)]
    board.add((0.51, 1, *boxes[0]), across(), axis("Each term", range=padded_range(formula.terms(grid))), terms=each)
    rows = [] if is_classes else [points(x[:, 0], y, marker(0, 6, opacity=0.6))]
    up = axis("Their sum, f", range=padded_range(np.append(sums, y)))
    board.add((0.51, 1, *boxes[1]), across("" if is_classes else "x"), up, rows=rows, f=line(grid[:, 0], [], width=4))
    if is_classes:
        rows = [points(x[y == label, 0], y[y == label], marker(label, 7, opacity=0.6)) for label in (0, 1)]
        up = axis("n = σ(f)", range=[-0.1, 1.1])
        board.add((0.51, 1, *boxes[2]), across("x"), up, labels=rows, n=line(grid[:, 0], [], width=4))

    notes = [note(places[2][0] - [0, 0.11], f"a = {score(formula.a, 2)}")]
    for n, (into, out) in enumerate(zip(pairs(*places[:2]), pairs(*places[1:]), strict=True)):
        notes += [
            note(along(into, 0.55), f"d = {score(formula.d[n, 0], 2)}", size=14),
            note(along(out, 0.45), f"b = {score(formula.b[n], 2)}", size=14),
            note(out[0], f"c = {score(formula.c[n], 2)}", size=13, yshift=-31),
        ]
    frames = []
    for n, f in enumerate(sums):
        text = f"Start from the constant a = {score(formula.a, 2)}."
        if n:
            b, c, d = (score(value, 2) for value in (formula.b[n - 1], formula.c[n - 1], formula.d[n - 1, 0]))
            text = f"Add term {n} of {size}: {b} tanh({c} + {d} x).".replace("+ −", "− ")
        shown = [{"opacity": 1 if k < n else 0.15, "line": {"width": 5 if k == n - 1 else 2}} for k in range(size)]
        curves = {"f": xy(grid[:, 0], f)} | ({"n": xy(grid[:, 0], sigmoid(f))} if is_classes else {})
        frames.append(frame(text, board.changes(terms=shown, **curves)))
    shapes = edges(places, [formula.d.T, formula.b[:, None]], 1)
    description = f"A network of {size} tanh units, each unit's term, and their sum."
    return board.figure(description, frames, shapes=shapes, annotations=notes, margin=margin(top=8))


def backpropagation(step: Step, y: int, rate: float) -> Figure:
    """Values go forward in the units, blame comes back above them, and the edges hold weights and gradients."""
    board, places, found, w = Board(), columns([2, 2, 1]), step.found, step.weights
    board.add((0, 1, 0, 1), hidden(-0.2, 2.55), hidden(-0.02, 1.02), body=units(np.vstack(places), [], 72, 19))
    x, h, (p, new_p), (loss, new_loss) = found.values[0][0], found.values[1][0], step.outputs, step.losses
    blames, slopes = [blame[0] for blame in found.blames], found.gradients
    wires = [pairs(*places[:2]), pairs(*places[1:])]

    def label(name: str, place: tuple[int, ...], stage: int) -> str:
        text = f"{name[0].lower()} = {score(w[name][place], 2)}"
        if stage >= 7:
            return f"{text} → <b>{score(step.updated[name][place])}</b>"
        slope = f"<br><span style='color:{RED}'>slope {score(slopes[name][place])}</span>"
        return text + slope * (stage >= (4 if name[1] == "2" else 6))

    def notes(stage: int) -> list[Note]:
        written = [note((2.38, 0.5), f"y = {y}<br>loss {score(loss)}", size=18)] * (stage >= 2)
        for n in (1, 2):
            for edge, place in zip(wires[n - 1], np.ndindex(w[f"W{n}"].shape), strict=True):
                written.append(note(along(edge, 0.27 if n == 1 else 0.5), label(f"W{n}", place, stage), size=16))
            for k, place in enumerate(places[n]):
                written.append(note(place, label(f"b{n}", (k,), stage), size=15, yshift=-38, yanchor="top"))
                if stage >= (3 if n == 2 else 5):
                    written.append(note(place, f"<b>blame {score(blames[n - 1][k])}</b>", 1, RED, 17, yshift=52))
        return written

    n = score
    sum_of = f"{n(w['W1'][0, 0], 1)} × {n(x[0], 1)} + {n(w['W1'][1, 0], 1)} × {n(x[1], 1)} + {n(w['b1'][0], 1)}"
    stages = [
        ("The inputs arrive. The weights are random.", None),
        (f"Forward: each hidden unit bends its weighted sum. The upper one turns {sum_of} into {n(h[0])}.", 0),
        (f"Forward: a sigmoid turns the output's sum into p = {n(p)}. The class is {y}, so the loss is {n(loss)}.", 1),
        (f"Backward: the output's blame is p − y = {n(blames[1][0])}.", None),
        (f"An edge's slope is its input times the blame at its end: {n(h[0])} × {n(blames[1][0])} for the upper.", 1),
        ("A hidden unit's blame is the output's, times the weight between them, times its activation's slope.", 1),
        (f"Again, input times blame: {n(x[0], 1)} × {n(blames[0][0])} for the top edge.", 0),
        (
            f"Update: take {rate:g} × its slope from each weight. Now p = {n(new_p)}, and the loss is {n(new_loss)}.",
            None,
        ),
    ]
    frames = []
    for stage, (text, lit) in enumerate(stages):
        inside = [*(n(value, 1) for value in x), *(n(value) * (stage >= 1) for value in h), n(p) * (stage >= 2)]
        shades = [
            (GREEN if stage < 3 else RED) if layer == lit else ACCENT if stage == 7 else MUTED for layer in (0, 1)
        ]
        shapes = [path(wires[layer], 1, shades[layer], 5 if layer == lit else 2) for layer in (0, 1)]
        changes = board.changes(body={"text": inside})
        frames.append(frame(text.replace("+ −", "− "), changes, annotations=notes(stage), shapes=shapes))
    return board.figure("One step of backpropagation in a 2-2-1 network.", frames, margin=margin(top=8, bottom=8))
