"""How much one split varies, and why the winner of a contest is flattered."""

import numpy as np

from components.figures.foundations.validation import HELD_OUT, ROLE_COLOURS, ROWS_DRAWN, roles_of
from components.figures.marks import ORANGE, area, band, cursor, diagonal, dotted_line, spot, upright, within, xy
from components.figures.panels import LEFT, RIGHT, Panels
from components.figures.style import (
    Figure,
    axis,
    first,
    frame,
    hidden,
    marker,
    points,
    tint,
)
from ml.data.dataset import sample_rows
from ml.plane import padded_range
from ml.validation import Contest, Optimism, Reshuffles
from ml.wording import amount, count


def reshuffle_player(contest: Contest, chosen: Reshuffles, everyone: list[Reshuffles]) -> Figure:
    panels, rows = Panels(), sample_rows(len(contest.y), ROWS_DRAWN)
    limits = padded_range(np.quantile([each.scores for each in everyone], [0, 0.97], axis=1))
    # A dot for each split, piled up in its bin. One beyond the axis lands in the last bin.
    width = (limits[1] - limits[0]) / 30
    bins = np.minimum((chosen.scores - limits[0]) // width, 29)
    x, y = limits[0] + (bins + 0.5) * width, np.tril(bins[:, None] == bins).sum(axis=1)
    panels.add(
        (0, 0.56, 0, 0.84),
        axis(f"{contest.metric} on the test rows", range=limits, showgrid=False),
        axis("Splits", range=[0, max(25, y.max() + 1)]),
        pile=points(x, y, marker(HELD_OUT, 11), hoverinfo="skip"),
        newest=spot(ORANGE),
    )
    roles, edges = roles_of(chosen.splits, rows), np.arange(len(rows) + 1)
    ribbon = [area(edges, [], str(shade)) for _, shade in ROLE_COLOURS[1:]]
    for stripes in ribbon:
        stripes["line"]["shape"] = "hv"
    panels.add((0, 0.56, 0.91, 1), hidden(0, len(rows)), hidden(), "This split: the test rows are green", ribbon=ribbon)
    shares, (low, middle, high) = (
        np.array([each.share for each in everyone]),
        np.transpose([each.middle for each in everyone]),
    )
    panels.add(
        (0.66, 1, 0, 1),
        axis("Share kept for testing", tickvals=shares, tickformat=".0%", range=padded_range(shares), showgrid=False),
        axis(contest.metric, range=limits),
        "Where 8 splits in 10 fall",
        band=band(shares, low, high, tint(HELD_OUT, 0.25)),
        middle=dotted_line(shares, middle, HELD_OUT),
        cursor=cursor(limits, chosen.share),
    )
    frames = [
        frame(
            f"Split {n + 1}: {contest.metric} {amount(score, 3)} on {count(len(chosen.splits[n].test), 'test row')}. "
            f"So far from {amount(chosen.scores[: n + 1].min(), 3)} to {amount(chosen.scores[: n + 1].max(), 3)}.",
            panels.changes(
                pile=first(n + 1),
                newest=xy([x[n]], [y[n]]),
                ribbon=[{"y": 1 * (np.append(roles[n], 0) == role)} for role in (1, 2)],
            ),
        )
        for n, score in enumerate(chosen.scores)
    ]
    return panels.figure(f"The test score of one model over {len(frames)} random splits.", frames)


def optimism_player(contest: Contest, result: Optimism) -> Figure:
    panels, (validation, test), metric = Panels(), result.typical, contest.metric
    tried, errors = np.arange(len(test)) + 1, padded_range(result.typical)
    panels.add(
        RIGHT,
        axis("Candidates tried", dtick=1, range=[0.6, tried[-1] + 0.4], showgrid=False),
        axis(f"The winner's {metric}", range=errors),
        "Typical scores",
        gap=band(tried, validation, test, tint(4, 0.15)),
        test=dotted_line(tried, test, 4, "on fresh test rows"),
        validation=dotted_line(tried, validation, HELD_OUT, "on the rows that chose it"),
        cursor=cursor(errors),
    )
    limits = padded_range(np.quantile([result.validation, result.test], [0, 0.97]))
    panels.add(
        LEFT,
        axis(f"{metric} on the rows that chose it", range=limits, showgrid=False),
        axis(f"{metric} on fresh test rows", range=limits, showgrid=False),
        f"The winners of {result.test.shape[1]} contests",
        above=area(
            [limits[0], limits[1], limits[0]],
            [limits[0], limits[1], limits[1]],
            tint(4, 0.1),
            "worse than promised",
            fill="toself",
        ),
        even=diagonal(limits),
        winners=points([], [], marker(0, 8, opacity=0.6), hoverinfo="skip"),
    )
    frames = [
        frame(
            f"Best of {n + 1}: it promises {amount(validation[n], 3)} and delivers {amount(test[n], 3)}. "
            f"It does worse than promised in {result.flattered[n]:.0%} of contests.",
            panels.changes(
                cursor=upright(n + 1), winners=xy(within(result.validation[n], limits), within(result.test[n], limits))
            ),
        )
        for n in range(len(tried))
    ]
    return panels.figure("The winner's validation and test scores, as more candidates compete.", frames)
