"""Ensembles, one tree at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from components.figures import scenes
from components.figures.marks import playhead
from components.figures.panels import Grid
from components.figures.rules import rule_bars
from components.figures.scenes import (
    ABOVE_TITLES,
    ACCENT,
    Tiles,
    by_weight,
    error_axis,
    error_lines,
    error_text,
    errors_text,
    frame_axes,
    picture,
    row_traces,
)
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Figure,
    Trace,
    axis,
    colour,
    figure,
    frame,
    label_axis,
    line,
    marker_size,
    points,
    tint,
)
from ml.boundaries import Scene
from ml.data.dataset import sample_rows
from ml.ensembles import METHODS, Boosting, Descent, ForestStudy, History, RuleList
from ml.plane import padded_range
from ml.wording import amount, count

ROWS_IN_A_TILE = 150


def voting(votes: np.ndarray, sizes: np.ndarray, curves: Mapping[str, np.ndarray]) -> Figure:
    """`curves` are the majority's accuracy by size: for independent voters, for these, and for identical ones."""
    voters, cases = votes.shape
    band = max(1, voters // 12)  # the majority's row is thicker, to be seen
    majority = np.tile(votes.mean(axis=0) > 0.5, (band, 1))
    cells = {
        "type": "heatmap",
        "z": np.vstack([votes, np.full((band, cases), np.nan), majority]),
        "colorscale": [[0, colour(4)], [1, "rgba(138,145,156,0.25)"]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 1,
        "showscale": False,
        "hoverinfo": "skip",
    }
    grid, still = Grid(2, 1, (0.1, 0)), {"showgrid": False, "fixedrange": True}
    ticks = {"tickvals": [0, voters - 1, voters + 1.5 * band - 0.5], "ticktext": ["1", str(voters), "majority"]}
    title = f"Red is wrong. The majority errs on {(~majority[0]).sum()} of {cases}."
    grid.add(0, [cells], axis("Case", **still), axis("Voter", autorange="reversed", **ticks, **still), title)

    looks = [(MUTED, 2, "dash"), (ACCENT, 4, "solid"), (MUTED, 2, "dot")]
    traces = [
        line(sizes, accuracy, ink, name, width, dash)
        for (name, accuracy), (ink, width, dash) in zip(curves.items(), looks, strict=True)
    ]
    here = list(curves.values())[1][sizes == voters]
    traces.append(points([voters], here, {"color": ACCENT, "size": 16, "line": {"color": PAPER, "width": 2}}))
    grid.add(1, traces, axis("Voters"), axis("Accuracy of the majority", range=[-0.02, 1.02], tickformat=".0%"))
    legend = {"orientation": "h", "x": 0.55, "y": 1, "yanchor": "bottom"}
    return figure(grid.traces, f"The votes of {voters} voters. {title}", legend=legend, **grid.layout)


def side_by_side(scene: Scene, histories: Mapping[str, History]) -> Figure:
    tiles, traces, shown = Tiles(scene, 3, 2, (0.04, 0.13)), [], sample_rows(len(scene.drawn), ROWS_IN_A_TILE)
    rows, cells = scene.drawn[shown], [list(METHODS).index(key) for key in histories]
    for cell in cells:
        traces += row_traces(scene, rows, named=cell == cells[0], places=tiles.places(cell))

    frames = []
    for step in range(max(map(len, histories.values()))):
        changes, images, titles, results = [], [], [""] * 6, []
        for cell, (key, history) in zip(cells, histories.items(), strict=True):
            tree = min(step, len(history) - 1)
            changes += by_weight(scene, rows, history.seen[tree][shown], 6.5)
            images += [tiles.picture(cell, history.alone[tree]), tiles.picture(cell + 3, history.together[tree])]
            results.append(f"{METHODS[key].lower()} {error_text(scene, history.test_error[tree])}")
            titles[cell], titles[cell + 3] = (
                f"<b>{METHODS[key]}</b>: tree {tree + 1}",
                f"{count(tree + 1, 'tree')} together",
            )
        caption = f"Test {scene.error_name} after {count(step + 1, 'tree')}: {', '.join(results)}."
        frames.append(frame(caption, dict(enumerate([*changes, {"text": titles}])), images=images))
    description = "Bagging, a random forest and boosting: the rows that each tree sees, and the trees together."
    return figure([*traces, tiles.titles([""] * 6)], description, frames=frames, **tiles.axes())


def forest(scene: Scene, study: ForestStudy) -> Figure:
    history, trees = study.history, np.arange(1, len(study.history) + 1)
    grid = _tree_and_sum(scene, "One tree, on its resample", "The vote so far" if scene.classes else "The mean so far")
    curves = [
        line(trees, history.test_error_alone, tint(7, 0.35), "one tree, test", 1.5),
        *error_lines(trees, study.out_of_bag, history.test_error, "out of bag"),
    ]
    grid.add(2, curves, _trees_axis(len(trees)), error_axis(scene))
    frames = [
        frame(
            f"Tree {step + 1} drew {study.share_drawn[step]:.1%} of the rows; alone, its test {scene.error_name} is "
            f"{error_text(scene, history.test_error_alone[step])}. Together: "
            f"{error_text(scene, history.test_error[step])}, "
            f"and out of bag {error_text(scene, study.out_of_bag[step])}.",
            dict(enumerate(by_weight(scene, scene.drawn, history.seen[step], _size(scene)))),
            images=[picture(scene, history.alone[step]), picture(scene, history.together[step], 2)],
            shapes=[playhead(step + 1, 3)],
        )
        for step in range(len(history))
    ]
    description = "One tree of a forest with the rows it drew, the forest so far, and the out-of-bag and test error."
    return figure(grid.traces, description, frames=frames, **_spread(grid), **ABOVE_TITLES)


def out_of_bag(scene: Scene, curves: Mapping[int, np.ndarray], usual: int) -> Figure:
    grid, final = Grid(2, 1, (0.1, 0)), np.array([errors[-1] for errors in curves.values()])
    names = [f"{m}{' (bagging)' * (m == len(scene.columns))}{' (usual)' * (m == usual)}" for m in curves]
    trees = np.arange(1, 1 + len(next(iter(curves.values()))))
    inks = [colour(2 + position) for position in range(len(curves))]
    lines = [line(trees, e, ink, f"m = {m}") for (m, e), ink in zip(curves.items(), inks, strict=True)]
    grid.add(
        0, lines, _trees_axis(len(trees)), error_axis(scene) | {"title": {"text": f"Out-of-bag {scene.error_name}"}}
    )
    texts = [error_text(scene, error) for error in final]
    bars = {"type": "bar", "y": final, "marker": {"color": inks}, "text": texts, "showlegend": False}
    bars |= {"textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    up = error_axis(scene) | {"title": {"text": f"After {count(len(trees), 'tree')}"}}
    grid.add(1, [bars], label_axis(names, "m: columns offered to each split"), up)
    description = f"Out-of-bag {scene.error_name} by number of trees, for m = {', '.join(names)}."
    return figure(grid.traces, description, margin={"l": 70, "r": 12, "t": 32, "b": 46}, **grid.layout)


def adaboost(scene: Scene, boosting: Boosting) -> Figure:
    history, rounds, trees = boosting.history, boosting.rounds, np.arange(1, len(boosting.history) + 1)
    grid = _tree_and_sum(scene, "This tree; area is weight", "The running sum, Σ α h")
    mode = "lines+markers" if len(trees) <= 15 else "lines"
    own = [
        line(trees, rounds.epsilon, colour(4), "ε", 2, mode=mode),
        line(trees, rounds.alpha, colour(2), "α", 2, mode=mode),
    ]
    grid.add(
        2, own, _trees_axis(len(trees)) | {"title": {"text": ""}}, axis("ε and α", rangemode="tozero", automargin=False)
    )
    grid.add(2, error_lines(trees, history.train_error, history.test_error), _trees_axis(len(trees)), error_axis(scene))
    grid.layout["yaxis3"]["domain"], grid.layout["yaxis4"]["domain"] = [0.56, 1], [0, 0.46]

    frames = []
    for step, (epsilon, alpha) in enumerate(zip(rounds.epsilon, rounds.alpha, strict=True)):
        changes = by_weight(scene, scene.drawn, history.seen[step], _size(scene))
        for change, mask in zip(changes, scenes.groups(scene, scene.drawn), strict=True):
            change["marker"]["line"] = {"color": INK, "width": 1.5 * history.is_wrong[step][mask]}
        say = f"α = {alpha:.3f}: its mistakes (outlined) grow × {np.exp(alpha):.3g}" if epsilon else "it decides alone"
        errors = errors_text(scene, history.train_error[step], history.test_error[step])
        frames.append(
            frame(
                f"Round {step + 1}: ε = {epsilon:.3f}, so {say}. {errors}",
                dict(enumerate(changes)),
                images=[picture(scene, history.alone[step]), picture(scene, history.together[step], 2)],
                shapes=[playhead(step + 1, 3), playhead(step + 1, 4)],
            )
        )
    description = "AdaBoost round by round: each tree on its weighted rows, the running sum, epsilon, alpha and error."
    return figure(grid.traces, description, frames=frames, **_spread(grid), **ABOVE_TITLES)


def gradient(scene: Scene, descent: Descent) -> Figure:
    rows, x = scene.drawn, scene.points[scene.drawn, 0]
    grid, dots = Grid(3, 1, (0.075, 0)), {"color": colour(0), "size": _size(scene), "opacity": 0.75}
    across = frame_axes(scene)[0]
    target = f"Probability of {scene.classes[scene.positive]}" if scene.classes else scene.target
    fit = line(descent.x, [], INK, width=3.5, hoverinfo="skip")
    up = axis(target, range=padded_range(np.append(descent.target, descent.fit)), automargin=False)
    grid.add(0, [points(x, descent.target, dots, hoverinfo="skip"), fit], across, up, "The sum so far")
    up = axis("Residual", range=padded_range(descent.residuals), zeroline=True, zerolinecolor=MUTED, automargin=False)
    residuals = [points(x, [], dots, hoverinfo="skip"), line(descent.x, [], colour(4), width=3.5, hoverinfo="skip")]
    grid.add(1, residuals, across, up, "What is left, and the next tree")
    trees, loss = np.arange(len(descent.fit)), "log loss" if scene.classes else "RMSE"
    up = axis("Log loss" if scene.classes else "RMSE", rangemode="tozero", automargin=False)
    grid.add(2, error_lines(trees, descent.train_loss, descent.test_loss), _trees_axis(len(trees) - 1), up)

    digits = 3 - int(np.floor(np.log10(np.ptp(descent.residuals) or 1)))  # enough to draw, and little to send
    frames = [
        frame(
            f"{count(step, 'tree') if step else 'No tree yet, only the mean'}: training {loss} "
            f"{amount(descent.train_loss[step])}, test {amount(descent.test_loss[step])}.",
            {
                trace: {"y": values[step].round(digits)}
                for trace, values in enumerate([descent.fit, descent.residuals, descent.next_tree], start=1)
            },
            shapes=[playhead(step, 3)],
        )
        for step in range(len(trees))
    ]
    description = f"Gradient boosting of {len(rows)} rows: the fit, the residuals with the next tree, and the {loss}."
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return figure(grid.traces, description, frames=frames, legend=legend, **grid.layout)


def term_list(scene: Scene, model: RuleList, chosen: int) -> Figure:
    lines = []
    for term in model.terms:
        favours = scene.positive if term.weight > 0 else 1 - scene.positive
        paint = tint(favours if scene.classes else 4 * (term.weight > 0), 0.4)
        weight = f"{'+' * (term.weight > 0)}{amount(term.weight, model.digits)}"
        if term.rule is None:
            lines.append((term.text, f"add {weight} for each unit", term.importance, paint))
        else:
            lines.append((f"if {term.text}", f"add {weight}; support {term.support:.0%}", term.importance, paint))
    return rule_bars(lines, chosen, "Importance: |weight| × standard deviation")


def _size(scene: Scene) -> float:
    return 0.9 * marker_size(len(scene.drawn))


def _trees_axis(trees: int) -> dict[str, Any]:
    whole = {"dtick": 1} if trees <= 6 else {}
    return axis("Trees", range=[0, 1.02 * trees + 0.2], showgrid=False, fixedrange=True, automargin=False, **whole)


def _tree_and_sum(scene: Scene, tree: str, total: str) -> Grid:
    """The first traces are the rows under the single tree."""
    grid, (across, up) = Grid(3, 1, (0.02, 0)), frame_axes(scene)
    grid.add(0, row_traces(scene, scene.drawn), across, up, tree)
    few = scene.drawn[sample_rows(len(scene.drawn), ROWS_IN_A_TILE)]
    faint: list[Trace] = row_traces(scene, few, 4.5, named=False)
    grid.add(1, faint, across, up | {"title": {"text": ""}, "showticklabels": False}, total)
    return grid


def _spread(grid: Grid) -> dict[str, Any]:
    """Two wide planes, and narrower curves with room for their axis."""
    for name, domain in {"": [0, 0.35], "2": [0.365, 0.715], "3": [0.8, 1], "4": [0.8, 1]}.items():
        if f"xaxis{name}" in grid.layout:
            grid.layout[f"xaxis{name}"]["domain"] = domain
    return grid.layout
