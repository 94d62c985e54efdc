"""PCA: an axis turned by hand, the scree plot, the biplot, loadings, rebuilt rows, and columns against components."""

from typing import Any

import numpy as np

from components.figures import style
from components.figures.clusters import RING, row_names, true_to_scale
from components.figures.panels import Grid
from components.figures.point_clouds import cloud, rounded, scene
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    colour,
    figure,
    line,
    line_through,
    literal,
    points,
)
from components.text import score
from ml.clustering.layout import Map
from ml.clustering.nearness import unit_ball
from ml.plane import Plane, padded_range
from ml.projection.colouring import Colouring
from ml.projection.keeping import Kept
from ml.projection.reconstruction import Reconstruction
from ml.projection.table import TableComponents
from ml.projection.turning import Turning
from ml.wording import amount, count

ARROWS = 13
BARS = 10
_ARROW = colour(4)


def reach_of(found: Turning) -> float:
    return 1.08 * float(np.linalg.norm(found.points, axis=1).max())


def turning(found: Turning, x_name: str, y_name: str) -> Figure:
    """Each point is tied to its foot on the axis. The feet and the ties are one trace, which keeps frames light."""
    grid, reach, size = Grid(2, 1, (0.1, 0)), reach_of(found), style.marker_size(len(found.points))
    feet = {
        "size": np.tile([0, 0.8 * size, 0], len(found.points)),
        "color": colour(1),
        "opacity": 1,
        "line": {"width": 0},
    }
    ties = line([], [], MUTED, width=1, mode="lines+markers", marker=feet, hoverinfo="skip")
    handle = {"size": [0, 20], "color": INK, "opacity": 1}
    rod = line([], [], INK, width=2, mode="lines+markers", marker=handle, hoverinfo="skip", cliponaxis=False)
    rows = style.points_at(found.points, style.marker(0, size, opacity=0.8), hoverinfo="skip")
    plane = Plane(f"{x_name}, centred", f"{y_name}, centred", (-reach, reach), (-reach, reach))
    grid.add(0, [rod, rows, ties], *true_to_scale(plane))
    curves = [
        line([0, 180], [found.total] * 2, MUTED, "all the variance", width=1.5, dash="dash", hoverinfo="skip"),
        line(found.angles, found.variances, colour(1), hoverinfo="skip"),
        points([], [], RING, hoverinfo="skip", cliponaxis=False),
    ]
    angles = axis("Angle of the axis (degrees)", range=[0, 180], dtick=45)
    grid.add(1, curves, angles, axis("Variance along the axis", range=[0, 1.05 * found.total]))
    grid.split(5, 4)

    frames, across = [], (found.best + len(found.angles) // 2) % len(found.angles)
    for step, (angle, variance) in enumerate(zip(found.angles, found.variances, strict=True)):
        ends = np.outer([-reach, reach], found.direction(step))
        paths = rounded(np.stack([found.points, found.feet(step), np.nan * found.points], axis=1).reshape(-1, 2), 3)
        changes: dict[int, Trace] = {
            0: {"x": ends[:, 0], "y": ends[:, 1]},
            2: {"x": paths[:, 0], "y": paths[:, 1]},
            5: {"x": [angle], "y": [variance]},
        }
        verdict = {found.best: " This is PC1, the widest.", across: " This is PC2, the narrowest."}.get(step, "")
        caption = (
            f"At {angle:.0f}° the axis keeps {variance / found.total:.1%} of the variance; the grey ties lose the rest."
        )
        frames.append(style.frame(caption + verdict, changes))
    description = (
        f"An axis turns through the points, and their variance along it peaks at {found.angles[found.best]:.0f}°."
    )
    return figure(grid.traces, description, frames=frames, **grid.layout)


def scree(found: TableComponents, marked: list[int]) -> Figure:
    shares = found.shares[:BARS]
    numbers = np.arange(1, len(shares) + 1)
    bars = {
        "type": "bar",
        "x": numbers,
        "y": shares,
        "customdata": found.variances[:BARS],
        "marker": {"color": [colour(7) if n in marked else MUTED for n in range(len(shares))]},
        "text": [f"{share:.1%}" if len(shares) <= 5 else f"{100 * share:.0f}" for share in shares],
        "textposition": "outside",
        "constraintext": "none",
        "hovertemplate": "PC%{x}: variance %{customdata:.4g}<extra></extra>",
        "showlegend": False,
    }
    totals = numbers[1:], shares.cumsum()[1:]  # from the first, it would strike through that bar's label
    running = line(*totals, INK, "running total", width=1.5, mode="lines+markers", hoverinfo="y")
    title = "Component" + (f" (first {BARS} of {len(found.shares):,})" if len(found.shares) > BARS else "")
    return figure(
        [running, bars],
        f"Scree plot: the first two components have {shares[0]:.1%} and {shares[1]:.1%} of the variance.",
        xaxis=axis(title, dtick=1, tickangle=0),
        yaxis=axis("Share of the variance", range=[0, 1.08], tickformat=".0%"),
        showlegend=True,
    )


def biplot(found: TableComponents, shown: list[int], colouring: Colouring, names: list[str], arrows: bool) -> Figure:
    """Scores on two or three components. Arrows are loadings times each component's deviation, stretched to fit."""
    scores, titles = found.scores[:, shown], [found.names[n] for n in shown]
    columns = found.leading_columns(shown, ARROWS if arrows else 0)
    tips = found.loadings[columns][:, shown] * np.sqrt(found.variances[shown])
    tips = tips * abs(scores).max() / abs(tips).max(initial=1e-300) * 0.9
    labels = [found.columns[n] for n in columns]
    traces, everything = cloud(scores, colouring, names, style.marker_size(len(scores))), np.vstack([scores, tips])
    description = f"{len(scores):,} rows on {' and '.join(titles)}."
    if len(shown) == 3:
        x, y, z = np.stack([0 * tips, tips], axis=1).reshape(-1, 3).T
        text = [part for label in style.escape_webgl_labels(labels, 18) for part in ("", label)]
        rays = line(x, y, _ARROW, width=4, mode="lines+text", text=text, textfont={"color": _ARROW}, hoverinfo="skip")
        axes = scene([f"PC{n + 1} ({found.shares[n]:.0%})" for n in shown], [padded_range(v) for v in everything.T])
        margin = {"l": 0, "r": 0, "t": 32, "b": 0}
        return figure([*traces, rays | {"type": "scatter3d", "z": z}], description, scene=axes, margin=margin)
    plane = Plane.around(1.15 * everything, titles[0], titles[1])
    x_axis, y_axis = style.axes_of(plane, zeroline=True, zerolinecolor=style.FAINT)
    named = row_names(Map(found.rows, scores, names, plane))
    return figure([*traces, *named, *_arrows(tips, labels, plane)], description, xaxis=x_axis, yaxis=y_axis)


def circle(found: TableComponents, shown: list[int]) -> Figure:
    columns = found.leading_columns(shown, ARROWS)
    plane = Plane(f"Correlation with PC{shown[0] + 1}", f"Correlation with PC{shown[1] + 1}", (-1.2, 1.2), (-1.2, 1.2))
    arrows = _arrows(found.correlations[columns][:, shown], [found.columns[n] for n in columns], plane)
    x_axis, y_axis = (each | {"zeroline": True, "zerolinecolor": style.FAINT} for each in true_to_scale(plane))
    traces = [line_through(unit_ball(2).round(3), MUTED, width=1.5, hoverinfo="skip"), *arrows]
    return figure(traces, "Each column's correlation with two components.", xaxis=x_axis, yaxis=y_axis)


def loadings(found: TableComponents, shown: list[int], part: str) -> Figure:
    """`part` is loadings, correlations or contributions."""
    columns, components = found.leading_columns(shown, ARROWS), sorted({*range(min(found.kept, 4)), *shown})
    values, is_share = getattr(found, part)[columns][:, components], part == "contributions"
    tiles = {
        "type": "heatmap",
        "z": values,
        "text": [[literal(f"{value:.0%}") if is_share else score(value, 2) for value in row] for row in values],
        "texttemplate": "%{text}",
        "textfont": {"size": 16},
        "hovertemplate": "%{y}, %{x}: %{z:.4f}<extra></extra>",
        "colorscale": style.DIVERGING,
        "zmid": 0,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    names = [found.columns[n] for n in columns]
    return figure(
        [tiles],
        f"The {part} of {len(columns)} columns on {len(components)} components.",
        part.capitalize(),
        xaxis=style.label_axis([f"PC{n + 1}" for n in components], showline=False),
        yaxis=style.label_axis(names, most=18, range=[len(names) - 0.5, -0.5], showline=False),
    )


def rebuilt(found: Reconstruction, side: int, centred: bool) -> Figure:
    """The rows above their reconstructions: as pictures of this `side`, or if that is 0 as a table of colours."""
    low, high = found.original.min(), found.original.max()
    if centred:
        low, high = -max(-low, high), max(-low, high)

    def picture(rows: np.ndarray) -> np.ndarray:
        shades = np.clip(np.round(99 * (rows - low) / ((high - low) or 1)), 0, 99).astype(np.uint8)
        if not side:
            return shades
        tiles = np.pad(shades.reshape(2, -1, side, side), [(0, 0), (0, 0), (0, 1), (0, 1)])
        return np.block([list(row) for row in tiles])

    grid = Grid(2, 2, (0.11, 0.09))
    scale = "Greys" if side else style.DIVERGING if centred else "Viridis"
    for cell, title in [(0, "The rows"), (2, "Rebuilt")]:
        cells = {"type": "heatmap", "z": picture(found.original), "zmin": 0, "zmax": 99, "colorscale": scale}
        if side:
            x_axis: dict[str, Any] = {"visible": False, "constrain": "domain"}
            y_axis: dict[str, Any] = x_axis | {"autorange": "reversed", "scaleanchor": "x2" if cell else "x"}
        else:
            font = {"size": 13 if len(found.columns) <= 15 else 9}
            x_axis = style.label_axis(found.columns, most=14, showticklabels=bool(cell), tickfont=font, showline=False)
            ends = [len(found.names) - 0.5, -0.5]
            y_axis = style.label_axis(found.names, most=14, range=ends, tickfont={"size": 12}, showline=False)
        grid.add(cell, [cells | {"showscale": False, "hoverinfo": "skip"}], x_axis, y_axis, title)
    curve = line(found.counts, found.kept, colour(7), mode="lines+markers", hoverinfo="y")
    ring = points([], [], RING, hoverinfo="skip", cliponaxis=False)
    across = axis("Components", range=padded_range(found.counts), nticks=min(6, len(found.counts)))
    grid.add(1, [curve, ring], across, axis("Variance kept", range=[0, 1.03], tickformat=".0%"))
    grid.layout["yaxis3"]["domain"], grid.layout["xaxis3"]["domain"] = [0, 1], [0.72, 1]
    grid.layout["xaxis"]["domain"] = grid.layout["xaxis2"]["domain"] = [0, 0.61]
    frames = [
        style.frame(
            f"{count(k, 'component keeps', 'components keep')} {kept:.1%} of the variance."
            if k
            else "With no component, every row is the mean row.",
            {1: {"z": picture(rows)}, 3: {"x": [k], "y": [kept]}},
        )
        for k, kept, rows in zip(found.counts, found.kept, found.rebuilt, strict=True)
    ]
    return figure(grid.traces, "Some rows, and the same rebuilt from a few components.", frames=frames, **grid.layout)


def kept(found: Kept) -> Figure:
    grid, ks = Grid(2, 1, (0.1, 0)), np.array(found.counts)
    names = {"columns": "the best k columns", "components": "the first k components"}
    across = axis("k", type="log", tickvals=ks, range=[-0.05, np.log10(ks[-1]) + 0.05])
    for cell, (values, unit) in enumerate([(found.scores, 1), (found.seconds, 1000)]):
        everything = None if cell else f"all {count(found.width, 'column')}"
        level = [unit * values["all"].mean()] * 2
        traces = [line([0.8, 1.2 * ks[-1]], level, MUTED, everything, width=1.5, dash="dash", hoverinfo="y")]
        for n, (way, name) in enumerate(names.items()):
            spread = {"array": unit * values[way].std(axis=0, ddof=1), "thickness": 1.5, "visible": not cell}
            curve = line(ks, unit * values[way].mean(axis=0), colour(n), None if cell else name, error_y=spread)
            traces.append(curve | {"mode": "lines+markers", "marker": style.marker(n, 9), "hoverinfo": "y"})
        up = (
            axis("Time to train and test (ms)", rangemode="tozero")
            if cell
            else axis(f"{found.metric} on held-out rows")
        )
        grid.add(cell, traces, across, up)
    grid.split(3, 2)
    best = amount(found.scores["all"].mean(), 3)
    return figure(grid.traces, f"{found.metric} and time against k. With every column it is {best}.", **grid.layout)


def _arrows(tips: np.ndarray, labels: list[str], plane: Plane) -> list[Trace]:
    """Arrows from the origin. Their labels are moved up or down until none covers another."""
    if not labels:
        return []
    x, y = np.stack([0 * tips, tips, np.nan * tips], axis=1).reshape(-1, 2).T
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 13, 0] * len(tips), "color": _ARROW, "opacity": 1}
    width, height = np.ptp(plane.x_range), np.ptp(plane.y_range)
    places = tips + np.sign(tips) * [0, 0.03 * height]
    outwards = np.argsort(abs(places[:, 1]))
    for position, n in enumerate(outwards):
        for earlier in sorted(outwards[:position], key=lambda other: abs(places[other, 1])):
            across, up = abs(places[n] - places[earlier])
            if across < 0.012 * width * min(16, len(labels[n])) * 1.5 and up < 0.042 * height:
                places[n, 1] = places[earlier, 1] + np.copysign(0.0421 * height, tips[n, 1])
    font = {"color": _ARROW, "size": 15 if len(labels) <= 8 else 13, "weight": 600}
    text: dict[str, Any] = {"mode": "text", "text": style.escape_labels(labels, 16), "textfont": font}
    return [
        line(x, y, _ARROW, width=2, mode="lines+markers", marker=heads | {"line": {"width": 0}}, hoverinfo="skip"),
        style.points_at(places, {}, hoverinfo="skip", cliponaxis=False, **text),
    ]
