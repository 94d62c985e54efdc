"""Dendrograms: cut, played merge by merge, side by side, and beside a heat map."""

from collections.abc import Callable
from typing import Any

import numpy as np

from components.figures import style
from components.figures.clusters import bare_axes, cluster_points, row_names, shades
from components.figures.panels import Grid
from components.figures.style import (
    FAINT,
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    colour,
    figure,
    line,
    literal,
    points,
    points_at,
)
from components.text import score
from ml.clustering import LINKAGES, Tree
from ml.clustering.comparison import Comparison
from ml.clustering.layout import Crown, Map, crown, lineages
from ml.clustering.table import HeatMap
from ml.wording import count

type Namer = Callable[[np.ndarray], list[str]]  # from leaves to their names
_NAMED_UP_TO = 50


def dendrogram(tree: Tree, k: int, height: float, names: Namer) -> Figure:
    top = crown(tree)
    tips = _tip_names(top, names)
    traces = [
        *_branches(top, tree.cut(k) - 1, k),
        _tips(top, tree.cut(k) - 1, tips),
        line([-0.5, len(tips) - 0.5], [height] * 2, INK, width=1.5, dash="dash", hoverinfo="y"),
    ]
    description = f"Dendrogram of {len(tree):,} rows, cut at height {height:.3g} into {count(k, 'cluster')}."
    return figure(traces, description, xaxis=_leaf_axis(top, tips), yaxis=_height_axis(tree), hovermode="closest")


def merges(tree: Tree, drawn: Map, leaves: np.ndarray, names: Namer, divisive: bool) -> Figure:
    """The tree growing beside the map, from the leaves up or from the root down. `leaves` are those on the map."""
    top = crown(tree)
    tips, steps, labels = _tip_names(top, names), len(top.x), lineages(tree, len(top.x) + 1)
    x, y = (_broken(corners[::-1] if divisive else corners) for corners in (top.x, top.y))
    grid = Grid(2, 1, (0.09, 0))
    branches = [
        line(x, y, FAINT, width=1.5),
        line(x, y, INK, width=1.5),
        line([], [], INK, width=5),
        _tips(top, labels[0], tips),
    ]
    grid.add(
        0,
        [trace | {"hoverinfo": "skip"} for trace in branches[:3]] + branches[3:],
        _leaf_axis(top, tips),
        _height_axis(tree),
    )
    size = style.marker_size(len(leaves))
    dots = points_at(drawn.points, {"size": size}, hovertext=[literal(name) for name in drawn.names], hoverinfo="text")
    ring = {"symbol": "circle-open", "size": size + 7, "color": INK, "line": {"width": 1.5}}
    grid.add(1, [dots, points([], [], ring, hoverinfo="skip"), *row_names(drawn)], *style.axes_of(drawn.plane))

    frames = []
    for step in range(steps + 1):
        k = step + 1 if divisive else steps + 1 - step
        alone = np.bincount(labels[k - 1])[labels[k - 1]] == 1
        colours = np.where(alone, -1, labels[k - 1])
        changes: dict[int, Trace] = {
            1: style.first(5 * step),
            3: {"marker": shades(colours[top.tip_rows])},
            4: {"marker": shades(colours[leaves])},
        }
        caption = f"At the start there {'is' if k == 1 else 'are'} {count(k, 'cluster')}."
        if step:
            parted = step if divisive else k  # this step undoes or makes the merge that is this far from the last
            changes[2] = {"x": top.x[-parted], "y": top.y[-parted]}
            changes[5] = dict(zip("xy", drawn.points[labels[parted][leaves] == parted].T, strict=True))
            caption = _step_caption(tree, parted, names, divisive) + f" {count(k, 'cluster')} now."
        frames.append(style.frame(caption, changes))
    description = f"The tree of {len(tree):,} rows, one {'split' if divisive else 'merge'} at a time, beside the rows."
    return figure(grid.traces, description, frames=frames, **grid.layout)


def linkage_maps(comparison: Comparison, k: int) -> Figure:
    """Each linkage's k clusters, on the same map."""
    grid, real, drawn = Grid(4, 2, (0.02, 0.12)), len(comparison.data), comparison.map
    for cell, (linkage, tree) in enumerate(comparison.trees.items()):
        colours = tree.cut(k) - 1
        made_up = points_at(
            drawn.points[real:], {"symbol": "x", "size": 9, "color": [colour(n) for n in colours[real:]]}
        )
        traces = [*cluster_points(drawn, colours[:real], 0.75 * style.marker_size(real)), made_up]
        grid.add(cell, traces, *bare_axes(drawn.plane), _verdict(comparison, linkage, k))
    description = f"The {k} clusters that each linkage finds, over {drawn.plane.x_name} and {drawn.plane.y_name}."
    return figure(grid.traces, description, margin={"l": 4, "r": 4, "t": 28, "b": 4}, **grid.layout)


def linkage_trees(comparison: Comparison, k: int) -> Figure:
    grid = Grid(4, 2, (0.04, 0.12))
    for cell, (linkage, tree) in enumerate(comparison.trees.items()):
        title = LINKAGES[linkage].name + (f": {count(tree.inversions, 'inversion')}" if tree.inversions else "")
        grid.add(
            cell, _branches(crown(tree), tree.cut(k) - 1, k, 1.2), {"visible": False}, _height_axis(tree, ""), title
        )
    return figure(
        grid.traces, "The dendrogram of each linkage.", margin={"l": 30, "r": 4, "t": 28, "b": 8}, **grid.layout
    )


def two_directions(comparison: Comparison, most: int) -> Figure:
    """A bottom-up tree beside the top-down one, each above its map, as k rises."""
    grid, drawn, parts = Grid(2, 2, (0.08, 0.07)), comparison.map, []
    for cell, (linkage, tree) in enumerate(comparison.trees.items()):
        top, labels = crown(tree), lineages(tree, most)
        traces = [
            line(_broken(top.x), _broken(top.y), MUTED, width=1.2),
            line([0, len(top.x)], [0, 0], INK, width=1.5, dash="dash"),
        ]
        title = f"{'Top down' if linkage == 'diana' else 'Bottom up'}: {LINKAGES[linkage].name}"
        start = grid.add(cell, [*traces, _tips(top, labels[0], [])], {"visible": False}, _height_axis(tree), title)
        x_axis, y_axis = style.axes_of(drawn.plane)
        y_axis["title"]["text"] = literal(drawn.plane.y_name.partition(" (")[0], 20)
        dots = points_at(drawn.points, {"size": 0.85 * style.marker_size(len(tree))}, hoverinfo="skip")
        grid.add(cell + 2, [dots], x_axis, y_axis)
        parts.append((tree, top, labels, start))
    frames = []
    for k in range(1, most + 1):
        changes: dict[int, Trace] = {}
        for tree, top, labels, start in parts:
            changes[start + 1] = {"y": [tree.height_for(k)] * 2}
            changes[start + 2] = {"marker": shades(labels[k - 1][top.tip_rows])}
            changes[start + 3] = {"marker": shades(labels[k - 1])}
        up, down = ("/".join(map(str, sorted(np.bincount(labels[k - 1]), reverse=True))) for _, _, labels, _ in parts)
        verdict = "the same clusters" if comparison.same_clusters(k) else "different clusters"
        frames.append(style.frame(f"k = {k}: {verdict}. Sizes {up} bottom up, and {down} top down.", changes))
    return figure(grid.traces, "An agglomerative and a divisive tree of the same rows.", frames=frames, **grid.layout)


def heat_map(tree: Tree, k: int, heat: HeatMap, names: Namer, centred: bool, unit: str) -> Figure:
    top, grid = crown(tree), Grid(1, 2, (0, 0))
    tips = _tip_names(top, names)
    reach = {"zmid": 0, "colorscale": style.DIVERGING} if centred else {"colorscale": "Viridis"}
    bar = {"title": {"text": unit, "side": "right"}, "thickness": 12, "len": 0.7, "y": 0, "yanchor": "bottom"}
    cells = {
        "type": "heatmap",
        "z": heat.values.T,
        "colorbar": bar,
        "hovertemplate": "%{y}: %{z:.3g}<extra></extra>",
        **reach,
    }
    columns = style.label_axis(heat.columns, tickfont={"size": min(15, 300 // len(heat.columns) + 1)})
    grid.add(1, [cells], _leaf_axis(top, tips), columns)
    branches = [*_branches(top, tree.cut(k) - 1, k), _tips(top, tree.cut(k) - 1, tips)]
    grid.add(0, branches, {"matches": "x", "visible": False}, _height_axis(tree))
    grid.layout["yaxis"]["domain"], grid.layout["yaxis2"]["domain"] = [0, 0.7], [0.71, 1]
    return figure(
        grid.traces, f"Heat map of {len(heat.columns)} columns, with the rows in the dendrogram's order.", **grid.layout
    )


def _branches(top: Crown, colours: np.ndarray, k: int, width: float = 0) -> list[Trace]:
    """One trace a colour: merges below the cut take their cluster's, and those above it grey."""
    owner = colours[top.merge_rows]
    owner[len(owner) - (k - 1) :] = -1
    width = width or (3 if len(owner) <= _NAMED_UP_TO else 1.5)
    return [
        line(
            _broken(top.x[owner == n]),
            _broken(top.y[owner == n]),
            colour(n) if n >= 0 else MUTED,
            width=width,
            hoverinfo="skip",
        )
        for n in np.unique(owner).tolist()
    ]


def _broken(corners: np.ndarray) -> np.ndarray:
    return np.column_stack([corners, np.full(len(corners), np.nan)]).ravel()


def _tips(top: Crown, colours: np.ndarray, names: list[str]) -> Trace:
    tips = len(top.tip_rows)
    marker = shades(colours[top.tip_rows]) | {"size": 12 if tips <= 35 else 5}
    hover: dict[str, Any] = {"hovertext": [literal(name) for name in names], "hoverinfo": "text" if names else "skip"}
    return points(np.arange(tips), np.zeros(tips), marker, cliponaxis=False, **hover)


def _tip_names(top: Crown, names: Namer) -> list[str]:
    return [
        name if size == 1 else f"{size:,} rows" for name, size in zip(names(top.tip_rows), top.tip_sizes, strict=True)
    ]


def _leaf_axis(top: Crown, names: list[str]) -> dict[str, Any]:
    if len(names) <= _NAMED_UP_TO:
        font = {"size": 15 if len(names) <= 20 else 12 if len(names) <= 35 else 9}
        return style.label_axis(
            names, most=18, tickangle=-90 if len(names) > 12 else -45, tickfont=font, showline=False
        )
    rows = top.tip_sizes.sum()
    title = (
        f"{rows:,} rows" + (f" in {len(names)} bundles" if rows > len(names) else "") + " (point at one for its name)"
    )
    return style.label_axis([], title, range=[-0.5, len(names) - 0.5], showline=False)


def _height_axis(tree: Tree, title: str = "Height") -> dict[str, Any]:
    highest = float(tree.heights.max()) or 1
    return axis(title, range=[-0.03 * highest, 1.08 * highest], showgrid=False, nticks=6)


def _step_caption(tree: Tree, from_last: int, names: Namer, divisive: bool) -> str:
    first, second = (
        names(np.array([node]))[0] if node < len(tree) else f"a cluster of {tree.sizes[node]:,}"
        for node in sorted(tree.children[-from_last], key=lambda node: tree.sizes[node])
    )
    height, total = f"{tree.heights[-from_last]:.3g}", f"{len(tree) - 1:,}"
    if divisive:
        return f"Split {from_last:,} of {total}: {first} leaves {second}, at diameter {height}."
    return f"Merge {len(tree) - from_last:,} of {total}: {first} joins {second}, at height {height}."


def _verdict(comparison: Comparison, linkage: str, k: int) -> str:
    agreement = comparison.agreement(linkage, k)
    return LINKAGES[linkage].name + ("" if np.isnan(agreement) else f": ARI {score(agreement, 2)}")
