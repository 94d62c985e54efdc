"""A kernel on its way across a waveform or a picture, and what sharing its weights saves."""

import numpy as np

from components.figures.marks import BLUE, GREEN, ORANGE, spot, strands, words, xy
from components.figures.networks import tiles
from components.figures.networks.wiring import box, columns, pairs, path, units
from components.figures.panels import Panels
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    colour,
    frame,
    hidden,
    label_axis,
    line,
    log_axis,
    marker,
    tint,
)
from components.text import score
from ml.convolution.sliding import Slide
from ml.plane import padded_range
from ml.wording import amount

MOST_STOPS = 900
_IN_A_ROW = 7


def stops(found: Slide) -> list[tuple[int, int]]:
    """The cells of the map that the player visits: whole rows, but not all of them if there are many."""
    rows, across = found.map.shape
    return [(row, column) for row in range(0, rows, -(-found.map.size // MOST_STOPS)) for column in range(across)]


def over_picture(found: Slide, pool: int) -> Figure:
    board = tiles.Board()

    def hang(left: float, right: float, name: str, cells: np.ndarray, palette: tiles.Palette) -> dict[str, object]:
        title = f"{name}, {cells.shape[1]} × {cells.shape[0]}"
        return board.hang((left, right, 0, 1), cells, palette, title, max(1, 400 // max(cells.shape)))

    both = tiles.signed(np.append(found.map, found.pooled)[None])[0]  # on one scale
    images = [
        hang(0, 0.3, "Input", tiles.ink(found.padded), "ink"),
        hang(0.53, 0.82, "Map", both[: found.map.size].reshape(found.map.shape), "signed"),
        hang(0.84, 1, "Pooled", both[found.map.size :].reshape(found.pooled.shape), "signed"),
    ]
    down, across = np.indices((3, 3)).reshape(2, -1) + 0.5
    at, ends = strands(np.arange(4).repeat(2).reshape(4, 2)), strands(np.tile([0, 3], (4, 1)))
    rules = [line(at, ends, GREEN, hoverinfo="skip"), line(ends, at, GREEN, hoverinfo="skip")]
    board.easel((0.32, 0.51, 0, 1), (3, 3), "Window × kernel", rules=rules, products=words(across, down, [], 16))
    frames = []
    for row, column in stops(found):
        window, block = found.window(row, column), (row // pool, column // pool)
        products = [f"{a:.2f}<br><b>× {amount(b)}</b>" for a, b in zip(window.flat, found.kernel.flat, strict=True)]
        shapes = [box(column * found.stride, row * found.stride, 3, 3, 1, GREEN), box(column, row, 1, 1, 2, GREEN)]
        if block[0] < len(found.pooled) and block[1] < found.pooled.shape[1]:
            shapes.append(box(block[1], block[0], 1, 1, 3, GREEN))
        text = f"Row {row + 1}, column {column + 1}: the nine products add up to {score(found.map[row, column], 2)}."
        frames.append(frame(text, board.changes(products={"text": products}), shapes=shapes))
    description = "A 3 by 3 kernel on a picture, the map that it makes, and that map pooled."
    return board.figure(description, frames, images=images, margin=tiles.margin(bottom=8))


def over_wave(found: Slide, pool: int) -> Figure:
    panels, [wave], [outputs], [pooled] = Panels(), found.padded, found.map, found.pooled
    centres = np.arange(len(outputs)) * found.stride + 1
    blocks = centres[: len(pooled) * pool].reshape(-1, pool).mean(axis=1)
    rows = [("Input", np.arange(len(wave)), wave, 0), ("Map", centres, outputs, 1), ("Pooled", blocks, pooled, 3)]
    for n, (name, x, y, shade) in enumerate(rows):
        across = axis("Time" * (n == 2), range=[-1, len(wave)], showticklabels=n == 2, fixedrange=True)
        trace = line(x, y, colour(shade), mode="lines+markers", marker=marker(shade, 6))
        up = axis(name, range=padded_range(1.1 * np.append(outputs if n else wave, 0)))
        panels.add((0, 1, 0.69 - 0.345 * n, 0.99 - 0.345 * n), across, up, **{name: [spot(GREEN), trace]})
    frames = []
    for n, (centre, output) in enumerate(zip(centres, outputs, strict=True)):
        [window] = found.window(0, n)
        terms = " + ".join(f"{score(a, 2)} × {amount(b)}" for a, b in zip(window, found.kernel[0], strict=True))
        changes = panels.changes(Input=xy(centre + np.arange(-1, 2), window), Map=xy([centre], [output]))
        lit = box(centre - 1.5, 0, 3, 1, 1, GREEN) | {"yref": "y domain", "fillcolor": tint(2, 0.12)}
        frames.append(frame(f"{terms} = {score(output, 2)}", changes, shapes=[lit]))
    return panels.figure("A kernel of three weights on a waveform, the map that it makes, and that map pooled.", frames)


def wiring(kernel: int, counts: dict[str, int], side: int) -> Figure:
    """The diagrams are of a short row of inputs; the counts are of a whole image."""
    panels, places = Panels(), columns([_IN_A_ROW + kernel - 1, _IN_A_ROW])
    ends = pairs(*places)
    offset = np.subtract.outer(np.arange(len(places[0])), np.arange(_IN_A_ROW)).ravel()
    for n, name in enumerate(counts):
        body = {f"units{n}": units(np.vstack(places), size=20)}
        panels.add((0.21 * n, 0.21 * n + 0.17, 0, 1), hidden(-0.1, 1.1), hidden(), name, **body)
    shapes = [path(ends, 1, MUTED, 1), path(ends[(offset >= 0) & (offset < kernel)], 2, MUTED, 2)]
    shapes += [path(ends[offset == n], 3, colour(n), 3) for n in range(kernel)]
    values = list(counts.values())
    bars: Trace = {"type": "bar", "x": [0, 1, 2], "y": values, "text": [f"<b>{value:,}</b>" for value in values]}
    bars |= {"textposition": "outside", "marker": {"color": [MUTED, BLUE, ORANGE]}, "textfont": {"color": INK}}
    across, up = label_axis(["Dense", "Local", "Conv."]), log_axis("Parameters", 1, 1e13)
    panels.add((0.68, 1, 0, 1), across, up, f"For a {side} × {side} image", bars=bars)
    description = "Dense, local and convolutional wiring. In the last, edges of one colour share a weight."
    return panels.figure(description, shapes=shapes, margin=tiles.margin())
