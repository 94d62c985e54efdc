"""A decision tree: its diagram beside its boxes, the search for one cut, and error against size."""

from collections import defaultdict

import numpy as np

from components.figures import scenes
from components.figures.marks import playhead
from components.figures.panels import Grid
from components.figures.regions import NUMBER_SCALE
from components.figures.rules import rule_bars, shorten_rule
from components.figures.scenes import ACCENT, errors_text, frame_axes, picture, row_traces
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Figure,
    Trace,
    axis,
    colour,
    escape_labels,
    figure,
    first,
    frame,
    label_axis,
    line,
    line_through,
    literal,
    marker_size,
    points,
    points_at,
    tint,
)
from ml.boundaries import Scene
from ml.data.dataset import sample_rows
from ml.trees import CutSearch, Growth, Leaf, Sweep
from ml.trees.cuts import Scan
from ml.wording import amount, count, format_distinct

_ROOM_FOR_A_QUESTION = 0.15  # of the diagram's width


def growing(scene: Scene, growth: Growth) -> Figure:
    cuts, depth = growth.cuts, max(1, *(node.place[1] for node in growth.nodes))
    grid, gap = Grid(2, 1, (0.08, 0)), np.full((1, 2), np.nan)
    bare = {"showgrid": False, "showline": False, "showticklabels": False, "automargin": False}
    across = axis("Yes goes left. A node shows its training rows.", range=[-0.03, 1.03], **bare)
    grid.add(0, _diagram(scene, growth), across, axis(range=[1.08 * depth, -0.14 * depth], **bare))
    walls = np.vstack([gap, *(part for cut in cuts for part in (cut.ends, gap))])
    lines = [
        line_through(walls, INK, width=2 if len(cuts) < 30 else 1, hoverinfo="skip"),
        line([], [], ACCENT, width=6),
    ]
    wall = grid.add(1, [*lines, *row_traces(scene, scene.drawn)], *frame_axes(scene))

    frames = []
    for position, step in enumerate(growth.steps):
        made, total = step.leaves - 1, growth.steps[-1].leaves - 1
        changes = {0: first(6 * made), 2: first(1 + 2 * made), 3: first(made), wall: first(1 + 3 * made)}
        if not made:
            caption = f"No cut yet: every row gets the answer {growth.nodes[0].verdict}."
        elif made > position:
            caption = f"The whole tree, with {total:,} cuts" + f"; the diagram stops at {len(cuts)}" * (
                total > len(cuts)
            )
            caption += "."
        else:
            cut = cuts[made - 1]
            node, (x, y) = growth.nodes[cut.node], cut.ends.T
            changes |= {1: {"x": [node.place[0]], "y": [node.place[1]]}, wall + 1: {"x": x, "y": y}}
            before, after = format_distinct([node.impurity, cut.impurity_after], 3)
            caption = f"Cut {made} of {total}: {cut.column} {cut.answer}? Impurity {before} → {after}."
        caption += " " + errors_text(scene, step.train_error, step.test_error)
        frames.append(frame(caption, changes, images=[picture(scene, step.picture, 2)]))
    description = f"A tree with {count(growth.steps[-1].leaves, 'leaf', 'leaves')}, beside the boxes that it cuts."
    legend = {"orientation": "h", "x": 0.54, "y": 1, "yanchor": "bottom", "maxheight": 36}
    margin = {"l": 4, "r": 12, "t": 36, "b": 46}
    return figure(grid.traces, description, frames=frames, legend=legend, margin=margin, **grid.layout)


def cut_search(scene: Scene, search: CutSearch, scan: Scan) -> Figure:
    grid, rows = Grid(2, 1, (0.09, 0)), scene.drawn
    span, size = [0, 1.12 * search.before], marker_size(len(rows))
    levels = [
        line(search.box[scan.side], [search.before] * 2, MUTED, "before the cut", 2, "dash", hoverinfo="skip"),
        line(search.box[scan.side], [search.chosen_after] * 2, INK, "the tree's choice", 1.5, "dot", hoverinfo="skip"),
        line(scan.cuts, scan.after, ACCENT, "after", 3.5, hoverinfo="skip"),
        points([], [], {"color": ACCENT, "size": 16, "line": {"color": PAPER, "width": 2}}),
    ]
    along = axis(f"Cut at {scan.column} =", range=search.box[scan.side], showgrid=False)
    grid.add(0, levels, along, axis(search.measure, range=span))
    inside = np.flatnonzero(search.inside)
    others = row_traces(scene, rows[~search.inside[rows]], size, False, opacity=0.15)
    grid.add(1, [*others, *row_traces(scene, inside[sample_rows(len(inside), len(rows))], size)], *frame_axes(scene))

    frames = []
    for label, cut, rows_below, below, above, after in zip(
        scan.cut_labels, scan.cuts, scan.rows_below, scan.below, scan.above, scan.after, strict=True
    ):
        wall = search.box.copy()
        wall[scan.side] = cut
        shapes = [
            scenes.outline(search.box, 2) | {"line": {"color": MUTED, "width": 1.5}},
            scenes.outline(wall, 2) | {"type": "line", "line": {"color": ACCENT, "width": 4}},
        ]
        caption = (
            f"At or below {label}: {count(rows_below, 'row')}, impurity {amount(below, 3)}. "
            f"Above: {len(inside) - rows_below:,}, impurity {amount(above, 3)}. Weighted by rows: {amount(after, 3)}."
        )
        frames.append(frame(caption, {3: {"x": [cut], "y": [after]}}, shapes=shapes))
    description = f"{search.measure} after each cut along {scan.column}. The least is {amount(scan.after.min(), 3)}."
    return figure(grid.traces, description, frames=frames, **grid.layout)


def size_sweep(scene: Scene, sweep: Sweep) -> Figure:
    train, test = np.transpose([(step.train_error, step.test_error) for step in sweep.outcomes])
    grid, steps = Grid(2, 1, (0.09, 0)), np.arange(len(train))
    along = label_axis(sweep.labels, f"{sweep.name} (larger trees to the right)", tickfont={"size": 13})
    grid.add(0, scenes.error_lines(steps, train, test), along, scenes.error_axis(scene))
    grid.add(1, row_traces(scene, scene.drawn), *frame_axes(scene))
    frames = [
        frame(
            f"{sweep.name} {label}: {count(step.leaves, 'leaf', 'leaves')}. "
            + errors_text(scene, step.train_error, step.test_error),
            {},
            images=[picture(scene, step.picture, 2)],
            shapes=[playhead(position)],
        )
        for position, (label, step) in enumerate(zip(sweep.labels, sweep.outcomes, strict=True))
    ]
    margin = {"l": 70, "r": 12, "t": 36, "b": 46}
    description = f"Training and test {scene.error_name} by {sweep.name.lower()}, beside each tree's regions."
    return figure(grid.traces, description, frames=frames, **grid.layout, margin=margin)


def leaf_list(scene: Scene, leaves: list[Leaf], chosen: int) -> Figure:
    def paint(leaf: Leaf) -> str:
        return tint(int(leaf.prediction), 0.4) if scene.classes else "rgba(138,145,156,0.35)"

    lines = [(f"if {leaf.condition}", f"then {leaf.verdict}", leaf.training_rows, paint(leaf)) for leaf in leaves]
    return rule_bars(lines, chosen, "Training rows that meet the rule")


def _diagram(scene: Scene, growth: Growth) -> list[Trace]:
    """Edges, a halo for the latest cut, nodes and questions, each in the order in which they appear."""
    nodes, places = growth.nodes, np.array([node.place for node in growth.nodes])
    edges = [end for node in nodes[1:] for end in (nodes[node.parent].place, node.place, (np.nan, np.nan))]
    size = float(np.clip(min(400 / (len(growth.cuts) + 1), 150 / max(places[:, 1].max(), 1)), 6, 38))
    paint = (
        {"color": [colour(int(node.prediction)) for node in nodes]}
        if scene.classes
        else {"color": [node.prediction for node in nodes], "colorscale": NUMBER_SCALE}
        | {"cmin": scene.y.min(), "cmax": scene.y.max()}
    )
    tips = [
        f"{literal(shorten_rule(node.rule, 110), None)}<br>{count(node.rows, 'row')}, "
        f"impurity {amount(node.impurity, 3)}: {literal(node.verdict)}"
        for node in nodes
    ]
    sizes = [f"{node.rows / 1000:.0f}k" if node.rows >= 10_000 else str(node.rows) for node in nodes]
    inside: Trace = {"mode": "markers+text", "text": sizes, "textfont": {"color": "#000", "size": min(14, size * 0.5)}}

    asked = places[[cut.node for cut in growth.cuts]]
    questions, written = [], defaultdict[int, list[float]](list)
    short_names, long_names = (escape_labels((cut.column for cut in growth.cuts), length) for length in (12, 24))
    labels = escape_labels((cut.answer for cut in growth.cuts), 14)
    answers = [
        cut.answer if cut.answer.startswith("≤") else label for cut, label in zip(growth.cuts, labels, strict=True)
    ]
    for index, (x, depth) in enumerate(asked):
        has_room = size > 15 and all(abs(other - x) >= _ROOM_FOR_A_QUESTION for other in written[depth])
        written[depth] += [x] * has_room
        name = (short_names if depth > 1 else long_names)[index]
        questions.append(f"{name}<br>{answers[index]}" if has_room else "")
    words = {
        "mode": "markers+text",
        "text": questions,
        "textposition": "top center",
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    return [
        line_through(np.reshape(edges, (-1, 2)), MUTED, width=1.5, hoverinfo="skip"),
        points([], [], {"color": ACCENT, "size": size + 12}, hoverinfo="skip"),
        points_at(places, paint | {"size": size}, hovertext=tips, hoverinfo="text", **(inside if size > 18 else {})),
        points_at(asked, {"size": size, "opacity": 0}, textfont={"size": 14 if size > 30 else 12, "shadow": "auto"})
        | words,
    ]
