"""Folds, the recipe at work, and validation curves."""

import numpy as np

from components.figures.foundations.examples import dots
from components.figures.marks import ORANGE, area, cursor, dotted_line, spot, strands, upright, within, words, xy
from components.figures.panels import LEFT, RIGHT, WHOLE, Box, Panels
from components.figures.style import (
    FAINT,
    INK,
    MUTED,
    Axis,
    Figure,
    Trace,
    axes_of,
    axis,
    colour,
    first,
    frame,
    hidden,
    label_axis,
    line,
    marker,
    marker_size,
    points,
    tint,
)
from ml.data.dataset import sample_rows
from ml.evaluation import Split
from ml.plane import Range
from ml.validation import RECIPE, Contest, Search, Step, steps
from ml.wording import amount, count

ROWS_DRAWN = 200
_TRAINING, HELD_OUT = 0, 2  # their colours
ROLE_COLOURS = [[0, FAINT], [0.5, tint(_TRAINING, 0.45)], [1, colour(HELD_OUT)]]


def strip_notes(contest: Contest) -> list[str]:
    return [f"The picture of the splits shows a random {ROWS_DRAWN} rows."] * (len(contest.y) > ROWS_DRAWN)


def recipe_player(result: Search) -> Figure:
    panels, contest, splits = Panels(), result.contest, result.folds.splits
    rows = sample_rows(len(contest.y), ROWS_DRAWN)
    text = [str(n).rjust(2, "\u2007") + "\u2003" * (depth + 1) + said for n, (depth, said) in enumerate(RECIPE, 1)]
    panels.add(
        (0, 0.28, 0, 1),
        hidden(),
        hidden(12.5, 0.5),
        marker=area([0, 1, 1, 0], [], tint(1, 0.4), fill="toself"),
        recipe=words([0.01] * 12, list(range(1, 13)), text, 16, textposition="middle right"),
    )
    outline = line([-0.5, len(rows) - 0.5, len(rows) - 0.5, -0.5, -0.5], [], INK, hoverinfo="skip")
    panels.add(
        (0.36, 1, 0.73, 1),
        hidden(-0.5, len(rows) - 0.5),
        _split_axis(len(splits)),
        folds=_strip(splits, rows),
        outline=outline,
    )
    box = (0.72 if contest.examples else 0.36, 1, 0, 0.68)
    _add_errors(panels, box, result)
    if examples := contest.examples:
        size = min(9, marker_size(len(rows)))
        panels.add(
            (0.36, 0.64, 0, 0.68),
            *axes_of(examples.plane),
            rows=points(examples.x[rows], examples.y[rows], marker(_TRAINING, size, opacity=0.6), hoverinfo="skip"),
            sticks=line([], [], colour(HELD_OUT), width=2),
            held=points([], [], marker(HELD_OUT, size + 3), hoverinfo="skip"),
            curve=line(examples.grid[::3], [], ORANGE, width=3),
        )
    frames = [frame(_said(result, step), panels.changes(**_at_step(result, step, rows))) for step in steps(result)]
    description = f"The recipe of cross-validation, line by line. It picks {contest.name(result.best)}."
    return panels.figure(description, frames, margin={"l": 2, "r": 14, "t": 32, "b": 48})


def validation_curve(result: Search) -> Figure:
    panels, contest = Panels(), result.contest
    errors = _add_errors(panels, RIGHT if contest.examples else WHOLE, result)
    if examples := contest.examples:
        panels.add(
            LEFT,
            *axes_of(examples.plane),
            rows=dots(examples),
            curve=line(examples.grid, [], ORANGE, "refit to all rows", 4),
        )
    frames = []
    for n, (training, validation) in enumerate(zip(result.training, result.validation, strict=True)):
        changes = {
            "cursor": upright(n),
            "scores": xy([n] * len(result.by_split), within(result.by_split[:, n], errors)),
        }
        if examples and (curves := result.curves[-1]) is not None:
            changes["curve"] = {"y": within(curves[n], examples.plane.y_range)}
        verdict = " This is the final model." * (n == result.best)
        caption = (
            f"{contest.metric} at {contest.name(n)}: {amount(training)} in training, {amount(validation)} held out."
        )
        frames.append(frame(caption + verdict, panels.changes(**changes)))
    return panels.figure(f"Training and held-out error. The least held out is at {contest.name(result.best)}.", frames)


def folds(result: Search, key: np.ndarray, key_name: str) -> Figure:
    """`key` sorts and colours the rows: their class, group or place in time."""
    panels, splits, scores = Panels(), result.folds.splits, result.by_split[:, 0]
    rows = sample_rows(len(key), ROWS_DRAWN)
    rows = rows[np.argsort(key[rows], kind="stable")]
    across = axis(
        f"Rows, by {key_name}", range=[-0.5, len(rows) - 0.5], showticklabels=False, showgrid=False, fixedrange=True
    )
    legend = [
        points([None], [None], {"color": shade, "symbol": "square", "size": 14}, name)
        for name, (_, shade) in zip(["unused", "training", "held out"], ROLE_COLOURS, strict=True)
    ]
    is_all_used = all(len(split.train) + len(split.test) == len(key) for split in splits)
    panels.add(
        (0, 0.7, 0, 0.91), across, _split_axis(len(splits)), folds=_strip(splits, rows), legend=legend[is_all_used:]
    )
    runs = np.unique(key[rows], return_inverse=True)[1]
    shades = [colour((1, 3, 7, 8, 6)[run % 5]) for run in runs] if key.dtype.kind == "i" else runs
    ribbon = {"type": "bar", "y": [1] * len(rows), "width": 1, "hoverinfo": "skip", "showlegend": False}
    panels.add(
        (0, 0.7, 0.94, 1),
        hidden(-0.5, len(rows) - 0.5),
        label_axis(["Rows"], range=[0, 1], tickvals=[0.5], showline=False, fixedrange=True),
        ribbon=ribbon | {"marker": {"color": shades, "line": {"width": 0}, "colorscale": [[0, FAINT], [1, ORANGE]]}},
    )
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": scores,
        "y": np.arange(len(scores)) + 1,
        "name": "",
        "showlegend": False,
    }
    panels.add(
        (0.74, 1, 0, 0.91),
        axis(result.contest.metric, rangemode="tozero"),
        hidden(len(splits) + 0.5, 0.5),
        scores=bars | {"marker": {"color": colour(HELD_OUT), "line": {"width": 0}}},
        pooled=cursor((0.5, len(splits) + 0.5), result.validation[0], INK, "dash", "all held-out rows together"),
    )
    return panels.figure(f"Which rows each of {count(len(splits), 'split')} holds out, and its score.")


def roles_of(splits: list[Split], rows: np.ndarray) -> np.ndarray:
    return np.array([np.isin(rows, split.train) + 2 * np.isin(rows, split.test) for split in splits])


def _strip(splits: list[Split], rows: np.ndarray) -> Trace:
    gaps = {"xgap": int(len(rows) <= 80), "ygap": 2 * (len(splits) <= 15)}
    style = {"colorscale": ROLE_COLOURS, "zmin": 0, "zmax": 2, "showscale": False, "hoverinfo": "skip"}
    return {"type": "heatmap", "z": roles_of(splits, rows), "y0": 1, **style, **gaps}


def _split_axis(splits: int) -> Axis:
    ticks = {"tickvals": list(range(1, splits + 1, 1 + (splits - 1) // 5))}
    return axis("Split", range=[splits + 0.5, 0.5], showgrid=False, showline=False, fixedrange=True, **ticks)


def _error_range(result: Search) -> Range:
    """Room for the stiffest model, but not for a flexible one gone wild."""
    return 0, 1.7 * max(result.validation[0], result.validation.min() * 1.2) or 1


def _add_errors(panels: Panels, box: Box, result: Search) -> Range:
    contest, errors, places = result.contest, _error_range(result), np.arange(len(result.validation))
    panels.add(
        box,
        label_axis(contest.values, f"{contest.parameter}: stiff → flexible", tickangle=0),
        axis(contest.metric, range=errors),
        cursor=cursor(errors, -1, MUTED),
        scores=points([], [], marker(HELD_OUT, 7, opacity=0.45), "one split"),
        training=dotted_line(places, result.training, _TRAINING, "training rows"),
        validation=dotted_line(places, within(result.validation, errors), HELD_OUT, "held-out rows"),
        winner=spot(ORANGE, "best", [result.best], [result.validation[result.best]], "star")
        | {"marker": {"color": ORANGE, "symbol": "star", "size": 20}},
    )
    return errors


def _at_step(result: Search, step: Step, rows: np.ndarray) -> dict[str, Trace]:
    line_, candidate, split = step.line, step.candidate, step.split
    averaged = len(result.validation) if line_ >= 10 else (candidate or 0) + (line_ == 9)
    scored = len(result.by_split) * (line_ in (8, 9)) if split is None else split + (line_ == 7)
    changes = {
        "marker": {"y": line_ + np.array([-0.5, -0.5, 0.5, 0.5])},
        "outline": {"y": [] if split is None else split + np.array([0.5, 0.5, 1.5, 1.5, 0.5])},
        "cursor": upright(-1 if candidate is None else candidate),
        "scores": xy([candidate] * scored, within(result.by_split[:scored, candidate or 0], _error_range(result))),
        "training": first(averaged),
        "validation": first(averaged),
        "winner": first(int(line_ >= 11)),
    }
    examples, curves = result.contest.examples, result.curves[-1 if split is None else split]
    if examples is None or curves is None:
        return changes
    plane, curve = examples.plane, curves[candidate or 0]
    if line_ in (6, 7, 12):
        changes["curve"] = {"y": within(curve[::3], plane.y_range)}
    if split is not None and line_ >= 4:
        held = np.intersect1d(result.folds.splits[split].test, rows)
        x, y = within(examples.x[held], plane.x_range), within(examples.y[held], plane.y_range)
        changes["held"] = xy(x, y)
        if line_ == 7:
            predicted = within(np.interp(x, examples.grid, curve), plane.y_range)
            changes["sticks"] = xy(strands(np.column_stack([x, x])), strands(np.column_stack([y, predicted])))
    return changes


def _said(result: Search, step: Step) -> str:
    contest, splits = result.contest, result.folds.splits
    candidate, number = step.candidate or 0, step.split or 0
    name, split, metric = contest.name(candidate), splits[number], contest.metric_in_a_sentence
    preparing = "Centre and scale x" if contest.examples else "Prepare the features"
    sentences = [
        f"Try {contest.parameter} {', '.join(map(str, contest.values))}.",
        f"Take {name}.",
        f"Take split {number + 1} of {len(splits)}.",
        f"Hold out {count(len(split.test), 'row')}.",
        f"{preparing}, going only by the {len(split.train):,} training rows.",
        f"Fit {name} to those {len(split.train):,} rows.",
        f"With {name}, split {number + 1} has {metric} {amount(result.by_split[number, candidate])}, held out.",
        f"All {len(splits)} splits are done.",
        f"Over all the held-out predictions, {name} has {metric} {amount(result.validation[candidate])}.",
        "Every setting has its score.",
        f"The least held-out error is at {name}. Training error would pick {contest.name(result.training_pick)}.",
        f"The final model has {name}, and learns from all {len(contest.y):,} rows.",
    ]
    return f"Line {step.line}. {sentences[step.line - 1]}"
