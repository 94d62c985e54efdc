"""Straight lines over their examples: by hand, against other structures, predicting, and pulled by an outlier."""

import numpy as np

from components.figures.foundations.cost import contours
from components.figures.foundations.examples import dots
from components.figures.marks import BLUE, GREEN, ORANGE, RED, band, cursor, diagonal, spot, strands, upright, words
from components.figures.panels import LEFT, RIGHT, Panels
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    axes_of,
    axis,
    frame,
    hidden,
    line,
    literal,
    marker,
    marker_size,
    points,
    tint,
)
from ml.evaluation import Split
from ml.plane import padded_range
from ml.regression import Examples, Landscape, Line, Structure
from ml.regression.least_squares import Outliers
from ml.wording import MAX_DIGITS, amount


def by_hand(land: Landscape, mine: Line, best: Line) -> Figure:
    examples, panels = land.examples, Panels()
    x, y, ends = examples.x[examples.drawn], examples.y[examples.drawn], np.array(examples.plane.x_range)
    panels.add(
        RIGHT,
        *axes_of(land.plane),
        "The cost of every line",
        contours=contours(land),
        mine=spot(ORANGE, None, [mine.intercept], [mine.slope]),
    )
    panels.add(
        LEFT,
        *axes_of(examples.plane),
        "One line, and its misses",
        sticks=line(
            strands(np.column_stack([x, x])), strands(np.column_stack([y, mine(x)])), tint(4, 0.6), "residual", 1.5
        ),
        best=line(ends, best(ends), MUTED, "least squares", 1.5, "dash", visible="legendonly"),
        line=line(ends, mine(ends), ORANGE, "your line", 4),
        rows=dots(examples),
    )
    return panels.figure(f"Your line has an RMSE of {amount(mine.rmse)}; least squares has {amount(best.rmse)}.")


def structures(examples: Examples, split: Split, fitted: list[Structure]) -> Figure:
    panels, (across, up) = Panels(), axes_of(examples.plane)
    size, drawn = min(10, marker_size(len(examples.drawn))), examples.drawn
    train, test = (np.intersect1d(rows, drawn) for rows in (split.train, split.test))
    for position, structure in enumerate(fitted):
        is_first = position == 0
        panels.add(
            (0.34 * position, 0.34 * position + 0.32, 0, 1),
            across,
            up if is_first else up | {"title": {"text": ""}, "showticklabels": False},
            structure.name,
            train=points(examples.x[train], examples.y[train], marker(0, size), "training row" if is_first else None),
            test=points(examples.x[test], examples.y[test], marker(2, size), "test row" if is_first else None),
            curve=line(examples.grid, structure.curve, ORANGE, width=4),
        )
    return panels.figure("The same examples as a tree's steps, a network's curve and a straight line.")


def prediction(examples: Examples, fit: Line, new: float) -> Figure:
    panels, plane = Panels(), examples.plane
    reach = np.array(padded_range(np.append(plane.x_range, new)))
    grid, answer = np.linspace(reach[0], reach[1], 40), float(fit(np.array(new)))
    heights = padded_range(np.append(examples.y, answer))
    panels.add(
        (0.43, 1, 0, 0.8),
        axis(plane.x_name, range=reach, showgrid=False),
        axis(plane.y_name, range=heights, showgrid=False),
        "A model answers for any x",
        band=band(grid, fit(grid) - fit.margin(grid), fit(grid) + fit.margin(grid), tint(1, 0.14)),
        beyond=line(reach, fit(reach), ORANGE, width=2, dash="dot"),
        line=line(examples.grid[[0, -1]], fit(examples.grid[[0, -1]]), ORANGE, width=4),
        rows=dots(examples),
        guide=line([new, new, reach[0]], [heights[0], answer, answer], INK, width=1.5, dash="dash"),
        answer=spot(RED if fit.extrapolates(new) else INK, None, [new], [answer], "diamond"),
    )
    rows = examples.drawn[np.argsort(-examples.y[examples.drawn])]
    bars = {
        "type": "bar",
        "y": examples.y[rows],
        "marker": {"color": BLUE, "line": {"width": 0}},
        "name": "",
        "showlegend": False,
    }
    panels.add(
        (0, 0.35, 0, 0.8),
        axis("Rows, in order", showticklabels=False, showgrid=False),
        axis(plane.y_name),
        "A report knows only its rows",
        bars=bars | {"hovertext": [literal(name) for name in examples.data.row_names(rows)]},
    )
    chain = [
        f"{len(examples.y):,} examples",
        "→",
        "least squares",
        "→",
        "<b>h</b>",
        "",
        f"x = {amount(new, MAX_DIGITS)}",
        "→",
        "<b>h</b>",
        "→",
        f"<b>{amount(answer)}</b>",
    ]
    panels.add((0, 1, 0.9, 1), hidden(), hidden(), chain=words([0.5], [0.6], ["\u2003".join(chain)], 21))
    return panels.figure(
        f"The line predicts {amount(answer)} at {amount(new)}.", margin={"l": 62, "r": 14, "t": 4, "b": 48}
    )


def outliers(examples: Examples, fit: Line, sweep: Outliers) -> Figure:
    panels, name = Panels(), examples.y_name
    moved = sweep.rows[: max(1, len(examples.drawn) // 30)]
    still = np.setdiff1d(examples.drawn, sweep.rows)
    predicted, size = fit(examples.x), min(11, marker_size(len(still)))
    heights = padded_range(np.append(examples.y, examples.y[moved] + sweep.shifts[-1]))
    errors = 0, 1.08 * sweep.rmse.max()
    panels.add(
        RIGHT,
        axis(f"Added to the outlier's {name}", range=padded_range(sweep.shifts)),
        axis("Error", range=errors),
        "Two scores of one line",
        rmse=line(sweep.shifts, sweep.rmse, RED, "RMSE", 4),
        mae=line(sweep.shifts, sweep.mae, GREEN, "MAE", 4, "dash"),
        cursor=cursor(errors),
    )
    panels.add(
        LEFT,
        axis(f"Predicted {name}", range=padded_range(predicted), showgrid=False),
        axis(f"Actual {name}", range=heights, showgrid=False),
        "Predicted against actual",
        perfect=diagonal(heights, "no error"),
        rows=points(predicted[still], examples.y[still], marker(0, size)),
        outlier=points(predicted[moved], examples.y[moved], marker(1, size + 3), "outlier"),
    )
    frames = [
        frame(
            f"{amount(shift, 3)} added: RMSE {amount(rmse)}, MAE {amount(mae)}.",
            panels.changes(cursor=upright(shift), outlier={"y": examples.y[moved] + shift}),
        )
        for shift, rmse, mae in zip(sweep.shifts, sweep.rmse, sweep.mae, strict=True)
    ]
    return panels.figure("As an outlier moves away, RMSE rises faster than MAE.", frames)
