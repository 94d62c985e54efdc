"""K-means: played step by step, its local optima, the choice of k, its profiles, its rivals and its stability."""

from typing import Any

import numpy as np

from components.figures import style
from components.figures.clusters import RING, bare_axes, dots, row_names, shades, true_to_scale
from components.figures.panels import Grid
from components.figures.point_clouds import rounded
from components.figures.style import INK, MUTED, PAPER, Figure, Trace, axis, colour, figure, line, points
from components.text import score
from ml.clustering.contrasts import Contrasts
from ml.clustering.k_means import Step
from ml.clustering.layout import Map
from ml.clustering.partitions import Partitions
from ml.clustering.quality import aligned
from ml.clustering.rivals import Rivals
from ml.clustering.stability import STABLE, Stability
from ml.clustering.walk import Optima, cells
from ml.plane import padded_range
from ml.wording import amount, count

COLUMNS_PROFILED = 13


def steps(drawn: Map, first: np.ndarray, history: list[Step]) -> Figure:
    """The run beside its inertia. The first frame has only the first centres; assignments and moves then alternate."""
    k, grid, plain = len(first), Grid(2, 1, (0.1, 0)), np.full(len(drawn.points), -1)
    paths = np.array([first, *(step.centres for step in history[1::2])])
    areas = [
        line([], [], MUTED, width=1, fill="toself", fillcolor=style.tint(j, 0.13), hoverinfo="skip") for j in range(k)
    ]
    trail = {"mode": "lines+markers", "marker": {"size": 6, "color": INK}, "hoverinfo": "skip"}
    trails = [line(paths[:, j, 0], paths[:, j, 1], INK, width=2) | trail for j in range(k)]
    big = shades(np.arange(k)) | {"size": 22, "line": {"color": INK, "width": 3}}
    centres = style.points_at(first, big, hoverinfo="skip")
    rows = dots(drawn, plain) | {"hoverinfo": "skip"}
    x_axis, y_axis = true_to_scale(drawn.plane) if np.ptp(drawn.points[:, 1]) else style.axes_of(drawn.plane)
    grid.add(0, [*areas, rows, *trails, centres, *row_names(drawn)], x_axis, y_axis)
    inertias = [step.inertia for step in history]
    curve = line(np.arange(1, len(history) + 1), inertias, INK, mode="lines+markers", hoverinfo="skip")
    across = axis("Step", range=[0, len(history) + 0.5], tickformat="d", nticks=min(6, len(history) + 1))
    falling = grid.add(1, [curve], across, axis("Inertia", range=[0, 1.08 * max(inertias, default=0) or 1]))
    grid.split(2.2, 1)

    frames = []
    for number, step in enumerate([Step(first, plain, 0), *history]):
        changes: dict[int, Trace] = {k + 1 + j: style.first(1 + number // 2) for j in range(k)}
        changes |= {k: {"marker": shades(step.labels)}, falling: style.first(number)}
        changes[2 * k + 1] = dict(zip("xy", step.centres.T, strict=True))
        if number % 2:  # a move leaves the cells as they were, as it does the colours
            outlines = [rounded(np.vstack([cell, cell[:1]])) for cell in cells(step.centres, drawn.plane)]
        changes |= {j: dict(zip("xy", outlines[j].T, strict=True)) for j in range(k if number else 0)}
        frames.append(style.frame(_step_caption(history, number), changes))
    description = f"K-means with {count(k, 'centre')} on {len(plain)} rows, step by step, beside its falling inertia."
    return figure(grid.traces, description, frames=frames, **grid.layout)


def optima(found: Optima) -> Figure:
    grid, best, drawn = Grid(3, 1, (0.07, 0)), found.inertias[0], found.map
    grid.add(0, [dots(drawn, found.labels[0], 0.9)], *style.axes_of(drawn.plane), "The best run")
    x_axis, y_axis = style.axes_of(drawn.plane)
    grid.add(1, [dots(drawn, found.labels[0], 0.9)], x_axis, y_axis | {"title": {"text": ""}}, "The ringed run")
    runs = np.arange(1, len(found.inertias) + 1)
    ends = [points(runs, found.inertias, {"color": MUTED, "size": 6}, hoverinfo="y"), points([], [], RING)]
    across, up = (
        axis("Runs, the best first", range=padded_range(runs)),
        axis("Inertia", range=padded_range(found.inertias)),
    )
    grid.add(2, ends, across, up, "Where each run ends")
    frames = []
    for run, times, labels in zip(found.runs, found.counts, found.labels, strict=True):
        inertia, moved = found.inertias[run], int((labels != found.labels[0]).sum())
        verdict = (
            f"{amount(100 * (inertia / (best or 1) - 1), 2)}% above the best, with {count(moved, 'row')} elsewhere"
        )
        caption = (
            f"{count(times, 'run ends', 'runs end')} at inertia {amount(inertia)}: {verdict if run else 'the best'}."
        )
        frames.append(style.frame(caption, {1: {"marker": shades(labels)}, 3: {"x": [run + 1], "y": [inertia]}}))
    description = f"{len(runs)} runs of k-means end in {count(found.distinct, 'optimum', 'optima')}."
    return figure(grid.traces, description, frames=frames, **grid.layout)


def sweep(found: Partitions) -> Figure:
    """The elbow above the silhouette, beside the clusters for each k."""
    grid, drawn, ks = Grid(2, 2, (0.1, 0.06)), found.map, list(found.by_k)
    along = {"range": [0.6, ks[-1] + 0.4], "dtick": 1, "showgrid": False}
    curve: dict[str, Any] = {"mode": "lines+markers", "marker": {"size": 9}, "hoverinfo": "y"}
    elbow = line(ks, [found.by_k[k].inertia for k in ks], colour(0), **curve)
    widths = line(list(found.silhouettes), list(found.silhouettes.values()), colour(1), **curve)
    ring = points([], [], RING, hoverinfo="skip", cliponaxis=False)
    top, low, high = 1.1 * found.total, min(0, *found.silhouettes.values()), max(found.silhouettes.values())
    grid.add(0, [elbow, ring], axis(showticklabels=False, **along), axis("Inertia", range=[0, top]))
    grid.add(2, [widths, ring], axis("Clusters, k", **along), axis("Silhouette", range=[low, 1.15 * high + 0.01]))
    labels = np.zeros(len(drawn.rows), int)
    grid.add(1, [dots(drawn, labels), *row_names(drawn)], *style.axes_of(drawn.plane))
    grid.layout["yaxis3"]["domain"] = [0, 1]

    frames = []
    for k, partition in found.by_k.items():
        labels = aligned(partition.labels[drawn.rows] - 1, labels)  # so that colours hold still as k rises
        caption = f"k = {k}: inertia {amount(partition.inertia)}, or {partition.inertia / found.total:.0%} of the total"
        changes: dict[int, Trace] = {1: {"x": [k], "y": [partition.inertia]}, 4: {"marker": shades(labels)}}
        if k > 1:
            changes[3] = {"x": [k], "y": [found.silhouettes[k]]}
            caption += f"; silhouette {score(found.silhouettes[k])}"
        frames.append(style.frame(caption + ".", changes))
    description = f"Inertia and silhouette for k up to {ks[-1]}. The silhouette is highest at k = {found.best_k}."
    return figure(grid.traces, description, frames=frames, **grid.layout)


def profiles(found: Contrasts) -> Figure:
    """Each cluster's means, written in the table's units and coloured by how far they are from the overall mean."""
    shown = found.telling(COLUMNS_PROFILED)
    means, gaps = np.vstack([found.means, found.overall]), np.vstack([found.gaps, 0 * found.overall])
    tiles = {
        "type": "heatmap",
        "z": gaps[:, shown].T,
        "text": [[style.literal(found.spell(mean, n)) for mean in means[:, n]] for n in shown],
        "texttemplate": "%{text}",
        "textfont": {"size": 16 if len(means) <= 9 else 11},
        "hovertemplate": "%{y}: %{text}<extra></extra>",
        "colorbar": {"title": {"text": "Standard deviations from the mean", "side": "right"}, "thickness": 12},
        "colorscale": style.DIVERGING,
        "zmin": -2,
        "zmax": 2,
        "xgap": 2,
        "ygap": 2,
    }
    word = "cluster " if len(means) <= 7 else ""
    heads = [*(f"{word}{n} ({size:,})" for n, size in enumerate(found.sizes, 1)), f"all ({found.sizes.sum():,})"]
    return figure(
        [tiles],
        f"The mean of {count(len(shown), 'column')} in each of {count(len(found.sizes), 'cluster')}.",
        xaxis=style.label_axis(heads, side="top", showline=False),
        yaxis=style.label_axis([found.columns[n] for n in shown], range=[len(shown) - 0.5, -0.5], showline=False),
        margin={"l": 56, "r": 12, "t": 32, "b": 4},
    )


def rivals(rows: list[Rivals]) -> Figure:
    """A row of maps for each table. DBSCAN's noise is grey."""
    grid = Grid(3, len(rows), (0.02, 0.1))
    for row, found in enumerate(rows):
        for place, (method, labels) in enumerate(found.labels.items()):
            agreement = found.agreements[method]
            title = method + (
                f": {count(labels.max() + 1, 'cluster')}" if np.isnan(agreement) else f": ARI {score(agreement, 2)}"
            )
            grid.add(3 * row + place, [dots(found.map, labels, 0.85)], *bare_axes(found.map.plane), title)
    description = "The clusters of k-means, a Gaussian mixture and DBSCAN, on the same rows."
    return figure(grid.traces, description, margin={"l": 4, "r": 4, "t": 28, "b": 4}, **grid.layout)


def stability(found: Stability) -> Figure:
    grid, (trials, k) = Grid(2, 1, (0.1, 0)), found.jaccard.shape
    aside = np.linspace(-0.22, 0.22, trials)
    strips = [points(j + aside, found.jaccard[:, j], style.marker(j, 8, opacity=0.7), hoverinfo="y") for j in range(k)]
    bar = {"symbol": "line-ew", "size": min(50, 200 / k), "line": {"color": INK, "width": 3}}
    means = points(np.arange(k), found.jaccard.mean(axis=0), bar, hoverinfo="y")
    enough = line([-0.5, k - 0.5], [STABLE] * 2, MUTED, width=1.5, dash="dash", hoverinfo="skip")
    clusters = style.label_axis(range(1, k + 1), "Cluster")
    overlap = axis("Overlap with its match (Jaccard)", range=[0, 1.04])
    grid.add(0, [enough, *strips, means], clusters, overlap, "Does it come back in a resample?")
    nulls = points(aside, found.null_silhouettes, {"color": MUTED, "size": 9}, hoverinfo="y")
    real = points([1], [found.silhouette], {"color": INK, "size": 24, "symbol": "star", "line": {"color": PAPER}})
    height = axis("Silhouette", range=[0, 1.15 * max(found.silhouette, *found.null_silhouettes, 0.01)])
    tables = style.label_axis([f"{trials} with no clusters", "This table"])
    grid.add(1, [nulls, real | {"hoverinfo": "y"}], tables, height, "Is it clearer than no structure?")
    description = f"{found.stable} of {k} clusters are stable; {found.beaten_by} tables with no clusters score as well."
    return figure(grid.traces, description, **grid.layout)


def _step_caption(history: list[Step], number: int) -> str:
    if not number:
        return "The first centres. No row has a cluster yet." if history else "Click among the rows."
    step, opening = history[number - 1], f"Round {(number + 1) // 2}"
    closing = f"Inertia {amount(step.inertia)}."
    if empty := len(step.centres) - len(np.unique(step.labels)):
        closing += f" {count(empty, 'centre has', 'centres have')} no rows."
    if number == 1:
        return f"{opening}, assign: each row joins its nearest centre. {closing}"
    if number % 2 == 0:
        cut_short = " The player stops here, unsettled." * (number == len(history))
        return f"{opening}, move: each centre goes to the mean of its rows. {closing}{cut_short}"
    if changed := int((step.labels != history[number - 2].labels).sum()):
        return f"{opening}, assign: {count(changed, 'row changes', 'rows change')} cluster. {closing}"
    return f"{opening}, assign: no row changes cluster, so the run has settled. {closing}"
