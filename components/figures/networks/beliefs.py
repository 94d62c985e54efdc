"""What a Boltzmann machine learns and dreams, what pretraining is worth, and an autoencoder beside PCA."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from components.figures.marks import BLUE, ORANGE, playhead, words, xy
from components.figures.networks import tiles
from components.figures.style import Figure, Trace, axis, colour, frame, line, log_axis, marker, points
from ml.belief_nets import autoencoder, stack
from ml.belief_nets.boltzmann import Features, smoothness
from ml.networks.digits import SIDE, Digits
from ml.plane import padded_range
from ml.wording import amount, count


def features(found: Features, epochs: int) -> Figure:
    board = tiles.Board()
    up = axis("Error in rebuilding test digits", range=[0, 1.05 * max(found.errors)], fixedrange=True)
    curve = line(found.epochs, found.errors, BLUE, width=3)
    board.add((0.75, 1, 0, 1), axis("Epoch", range=[0, epochs], fixedrange=True), up, curve=curve)
    sheets = [_weight_tiles(each, ceil((1.5 * len(each)) ** 0.5)) for each in found.tiles]
    plot = board.easel((0, 0.66, 0, 1), sheets[0].shape, "Each hidden unit's weights")
    frames = [
        frame(
            f"Epoch {amount(epoch, 2)}: error {error:.4f}. Neighbouring weights correlate at {smoothness(each):z.2f}.",
            {},
            images=[tiles.image(cells, "signed", plot)],
            shapes=[playhead(epoch)],
        )
        for epoch, error, each, cells in zip(found.epochs, found.errors, found.tiles, sheets, strict=True)
    ]
    return board.figure(f"The weights of a Boltzmann machine. {frames[-1]['name']}", frames, margin=tiles.margin())


def dreams(originals: np.ndarray, damaged: np.ndarray, rebuilt: np.ndarray, chain: np.ndarray) -> Figure:
    board, names = tiles.Board(), ["Test digits", "Damaged", "Rebuilt", "Gibbs samples"]
    sheets = [_digit_rows(originals, damaged, rebuilt, now) for now in chain]
    plot = board.easel((0.13, 1, 0, 1), sheets[0].shape, names=_row_names(names))
    frames = [
        frame(
            f"The bottom row is {count(n, 'step')} up and down from the digits.",
            {},
            images=[tiles.image(cells, "ink", plot, 2)],
        )
        for n, cells in enumerate(sheets, start=1)
    ]
    description = "Digits, the same damaged, those rebuilt, and samples that wander away from them."
    return board.figure(description, frames, margin=tiles.margin(top=8, bottom=8))


def pretraining(trials: Sequence[stack.Trial]) -> Figure:
    board, names = tiles.Board(), ("Random start", "Pretrained")
    labels, traces = np.array([trial.labels for trial in trials]), []
    for n, name in enumerate(names):
        scores = np.reshape([trial.accuracies[n] for trial in trials], (-1, stack.SEEDS))
        seeds = points(labels.repeat(stack.SEEDS) * (0.96, 1.04)[n], scores.ravel(), marker(n, 7, opacity=0.5))
        traces += [seeds, line(labels, scores.mean(axis=1), colour(n), name, 3.5)]
    across = log_axis("Labelled digits", 15, 5000) | {"tickvals": stack.LABELS}
    board.add((0, 0.55, 0, 1), across, axis("Test accuracy", range=[0.4, 1], tickformat=".0%"), scores=traces)
    shape = _weight_tiles(np.zeros((stack.TILES, 784)), 6).shape
    plots = [
        board.easel((0.6, 1, low, low + 0.45), shape, f"{name}, then trained")
        for name, low in zip(names, (0.55, 0), strict=True)
    ]
    frames = [
        frame(
            "{:,} labels: {:.1%} from a random start, {:.1%} pretrained.".format(
                trial.labels, *trial.accuracies.mean(axis=1)
            )
            + f" Fine-tuning moved the first layer by {trial.moved:.0%}.",
            {},
            images=[
                tiles.image(_weight_tiles(each, 6), "signed", plot, 2)
                for each, plot in zip(trial.tiles, plots, strict=True)
            ],
            shapes=[playhead(trial.labels)],
        )
        for trial in trials
    ]
    return board.figure("Test accuracy against the number of labels, with and without pretraining.", frames)


def copying(found: autoencoder.Comparison, test: Digits) -> Figure:
    board, labels = tiles.Board(), test.labels[: autoencoder.CODES]
    errors = [each.error for each in found.network]
    curves = [
        line(found.epochs, errors, BLUE, "Autoencoder", 3),
        line([0, autoencoder.EPOCHS], [found.pca.error] * 2, ORANGE, "PCA", 3, "dash"),
    ]
    across = axis("Epoch", range=[0, autoencoder.EPOCHS], fixedrange=True)
    board.add((0.01, 0.29, 0, 0.55), across, axis("Test error", range=[0, 0.08]), curves=curves)

    def digits(codes: np.ndarray) -> list[Trace]:
        """Stretched to fill the panel, since the codes' unit means nothing."""
        x, y = np.round([np.interp(column, padded_range(column), (0, 1)) for column in codes.T], 3)
        return [xy(x[labels == digit], y[labels == digit]) for digit in range(10)]

    for name, left, codes in (("PCA", 0.33, found.pca.codes), ("Autoencoder", 0.675, found.network[0].codes)):
        marks = [
            words(at["x"], at["y"], [str(digit)] * len(at["x"]), textfont={"size": 13, "color": colour(digit)})
            for digit, at in enumerate(digits(codes))
        ]
        bare = {"range": [0, 1], "showticklabels": False, "showgrid": False, "mirror": True}
        board.add((left, left + 0.325, 0, 0.55), axis(f"{name}'s code", **bare), axis(**bare), **{name: marks})
    sheets = [_digit_rows(test.flat[: autoencoder.COPIES], found.pca.copies, each.copies) for each in found.network]
    plot = board.easel((0, 1, 0.58, 1), sheets[0].shape, names=_row_names(["Test digits", "PCA", "Autoencoder"]))
    frames = [
        frame(
            f"Epoch {epoch:.0f}: a pixel's mean squared error is {now.error:.4f}, against PCA's {found.pca.error:.4f}.",
            board.changes(Autoencoder=digits(now.codes)),
            images=[tiles.image(cells, "ink", plot, 2)],
            shapes=[playhead(epoch)],
        )
        for epoch, now, cells in zip(found.epochs, found.network, sheets, strict=True)
    ]
    legend = {"x": 0.02, "y": 0.01, "yanchor": "bottom"}
    description = f"Digits copied by PCA and by an autoencoder, and their codes. {frames[-1]['name']}"
    return board.figure(description, frames, margin=tiles.margin(62, 6, 46), legend=legend)


def _weight_tiles(rows: np.ndarray, across: int) -> np.ndarray:
    return tiles.sheet(tiles.signed(rows.astype(float).reshape(-1, SIDE, SIDE)), across)


def _digit_rows(*rows: np.ndarray) -> np.ndarray:
    return tiles.sheet(tiles.ink(np.vstack(rows).reshape(-1, SIDE, SIDE)), len(rows[0]), 2)


def _row_names(names: list[str]) -> Trace:
    down = (SIDE + 2) * (np.arange(len(names)) + 0.53)
    return words([0] * len(names), down, [f"{name} " for name in names], 16, textposition="middle left")
