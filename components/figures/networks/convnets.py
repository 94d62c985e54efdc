"""Inside a convolutional network, its mistakes, and its answers for a shifted digit."""

from collections.abc import Sequence

import numpy as np

from components.figures.marks import BLUE, playhead, words
from components.figures.networks import tiles
from components.figures.panels import Box
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    axis,
    colour,
    figure,
    frame,
    hidden,
    line,
    line_through,
    points,
    tint,
)
from ml.convolution.layers import ConvNet
from ml.convolution.learning import SHIFTS, Lesson, Shifted
from ml.convolution.pictures import PAD, Stroke
from ml.networks.arrays import Weights
from ml.networks.digits import SIDE, Digits, shift
from ml.networks.losses import probabilities
from ml.wording import amount

MISTAKES_DRAWN, _MISTAKES_ACROSS = 32, 8


def training(lesson: Lesson, digit: np.ndarray, epochs: int) -> Figure:
    board, network = tiles.Board(), lesson.network
    up = axis("Test accuracy", range=[0.5, 1], tickformat=".0%", fixedrange=True)
    curves = [line(lesson.epochs, lesson.accuracies, BLUE, "CNN", 3)]
    if lesson.logistic is not None:
        curves.append(line([0, epochs], [lesson.logistic] * 2, MUTED, "logistic", dash="dash"))
    board.add((0.77, 1, 0.5, 1), axis("Epoch", range=[0, epochs], fixedrange=True), up, curves=curves)
    across, up, bars = tiles.probability_bars()
    board.add((0.77, 1, 0, 0.3), across, up, bars=bars)
    images = [board.hang((0, 0.11, 0, 1), tiles.ink(digit), "ink", "A test digit", 4)]
    sheets = [_sheets(network, weights, digit) for weights in lesson.weights]
    places: dict[str, Box] = {
        "Filters": (0.13, 0.68, 0.76, 1),
        "Their maps": (0.13, 0.68, 0.44, 0.68),
        "The second layer's maps": (0.13, 0.68, 0, 0.36),
    }
    plots = {name: board.easel(place, sheets[0][0][name].shape, name) for name, place in places.items()}
    frames = []
    for epoch, score, (parts, p) in zip(lesson.epochs, lesson.accuracies, sheets, strict=True):
        text = (
            f"Epoch {amount(epoch, 2)}: test accuracy {score:.1%}. It calls this digit {p.argmax()}, at {p.max():.0%}."
        )
        drawn = [
            *images,
            *(tiles.image(parts[name], "signed" if name == "Filters" else "ink", plot) for name, plot in plots.items()),
        ]
        frames.append(frame(text, board.changes(bars={"y": p.round(3)}), images=drawn, shapes=[playhead(epoch)]))
    legend = {"x": 1, "xanchor": "right", "y": 0.52, "yanchor": "bottom"}
    description = f"A network's filters and maps as it trains. {frames[-1]['name']}"
    return board.figure(description, frames, margin=tiles.margin(), legend=legend)


def layer_by_layer(network: ConvNet, weights: Weights, digit: np.ndarray) -> Figure:
    board, (parts, p) = tiles.Board(), _sheets(network, weights, digit)
    places: dict[str, Box] = {
        "Their maps": (0.19, 1, 0.8, 1),
        "Pooled": (0.19, 1, 0.52, 0.72),
        "The second layer's maps": (0, 0.6, 0.16, 0.42),
        "Pooled again": (0, 0.6, 0, 0.08),
    }
    images = [board.hang((0, 0.17, 0.52, 1), tiles.ink(digit), "ink", "28 × 28", 4)]
    images += [
        board.hang(place, parts[name], "ink", "The first layer's maps" if name == "Their maps" else name)
        for name, place in places.items()
    ]
    across, up, bars = tiles.probability_bars()
    board.add((0.72, 1, 0, 0.42), across, up, f"It says {p.argmax()}", bars=bars | {"y": p})
    description = f"The drawing in each layer. The network calls it {p.argmax()}, at {p.max():.0%}."
    return board.figure(description, images=images, margin=tiles.margin())


def pad(strokes: Sequence[Stroke], is_example: bool) -> Figure:
    shade, edges = MUTED if is_example else INK, {"mirror": True, "showticklabels": False, "showgrid": False}
    paths = [np.array([(x, PAD - y) for x, y in stroke]) for stroke in strokes]
    traces = [line_through(path, shade, width=14, hoverinfo="skip") for path in paths]
    ends = np.array([path[end] for path in paths for end in (0, -1)])
    edges |= {"fixedrange": True, "automargin": False}
    return figure(
        [*traces, points(ends[:, 0], ends[:, 1], {"color": shade, "size": 14}, hoverinfo="skip")],
        "A pad to draw a digit on.",
        "Draw here",
        xaxis=axis(range=[0, PAD], **edges),
        yaxis=axis(range=[0, PAD], **edges),
        newshape={"line": {"color": tint(0, 0.6), "width": 14}},
        margin=tiles.margin(bottom=8),
    )


def mistakes(test: Digits, answers: np.ndarray) -> Figure:
    """The surest first."""
    board, called = tiles.Board(), answers.argmax(axis=1)
    wrong = np.flatnonzero(called != test.labels)
    wrong = wrong[np.argsort(-answers[wrong].max(axis=1))][:MISTAKES_DRAWN]
    cells = tiles.sheet(tiles.ink(test.images[wrong]), _MISTAKES_ACROSS, (14, 3))
    down, across = np.divmod(np.arange(len(wrong)), _MISTAKES_ACROSS)
    texts = [f"{test.labels[row]} → <b>{called[row]}</b>" for row in wrong]
    plot = board.easel(
        (0, 1, 0, 1), cells.shape, labels=words(across * (SIDE + 3) + 17, down * (SIDE + 14) + 8, texts, 17)
    )
    description = f"{len(wrong)} test digits, each with its label and the network's wrong answer."
    return board.figure(description, images=[tiles.image(cells, "ink", plot, 3)], margin=tiles.margin(top=4, bottom=4))


def shifted(found: Sequence[Shifted], test: Digits, row: int) -> Figure:
    board = tiles.Board()
    curves = [
        line(SHIFTS, each.accuracies, colour(n // 2), each.name, 3.5, ("solid", "dot")[n % 2])
        for n, each in enumerate(found)
    ]
    across = axis("Shift to the right, in pixels", range=[-6.3, 6.3], dtick=1, fixedrange=True)
    board.add((0, 0.66, 0, 1), across, axis("Test accuracy", range=[0, 1.02], tickformat=".0%"), curves=curves)
    plot = board.easel((0.7, 1, 0.4, 1), (SIDE, SIDE), f"A test digit: {test.labels[row]}")
    board.add(
        (0.7, 1, 0, 0.36), hidden(), hidden(3.5, -0.5), said=words([0.5] * len(found), list(range(len(found))), [], 18)
    )
    frames = []
    for n, right in enumerate(SHIFTS.tolist()):
        said = [
            f"{each.name}: <b>{each.answers[n, row]}</b> {'✓' if each.answers[n, row] == test.labels[row] else '✗'}"
            for each in found
        ]
        text = f"Shift {amount(right)}. " + " ".join(f"{each.name}: {each.accuracies[n]:.0%}." for each in found)
        picture = tiles.image(tiles.ink(shift(test.images[[row]], right)[0]), "ink", plot, 6)
        frames.append(frame(text, board.changes(said={"text": said}), images=[picture], shapes=[playhead(right)]))
    return board.figure("Accuracy against shift, for dense and convolutional networks.", frames)


def _sheets(network: ConvNet, weights: Weights, digit: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The cells for each part of the network, and the probabilities."""
    *maps, [outputs] = network.layers(weights, digit[None])
    filters, across = weights["K1"][:, :, 0].transpose(2, 0, 1), network.filters
    sheets = {"Filters": tiles.sheet(tiles.signed(filters, False), across, (0, 6), 12)}
    names = ("Their maps", "Pooled", "The second layer's maps", "Pooled again")
    for name, [values], wide in zip(names, maps, (1, 1, 1, 2), strict=True):
        cells = tiles.bright(values.transpose(2, 0, 1))
        sheets[name] = tiles.sheet(cells, wide * across, 5, 48 // cells.shape[1])
    return sheets, probabilities(outputs)
