"""Selection during the fit: the lasso's path beside ridge's, and the votes of a regularised tree."""

import numpy as np

from components.figures.marks import BLUE, ORANGE, band, cursor, upright
from components.figures.panels import Panels
from components.figures.selection.marks import MOST_ROWS, NAME_MARGIN, bars, rows_axis
from components.figures.style import (
    FAINT,
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    colour,
    first,
    frame,
    line,
    literal,
    log_axis,
    points,
)
from ml.selection.base import ranked
from ml.selection.lasso import LassoSelector
from ml.selection.regularised_tree import RegularisedTreeSelector
from ml.wording import amount, count, listing

MOST_PATHS, _MOST_NAMED = 40, 10


def lasso_paths(lasso: LassoSelector, names: list[str], classes: list[str], positive: int) -> Figure:
    """Of two classes, the selector's weights point to the second. Those drawn point to the positive one."""
    sign = -1 if len(classes) == 2 and positive == 0 else 1
    title = f"Standardised weight, for “{classes[positive][:16]}”" if len(classes) == 2 else "Standardised weight"
    entered, weights, ridge_weights = lasso.entry_order(), sign * lasso.weights_, sign * lasso.ridge_weights_
    shown = np.append(entered, np.setdiff1d(np.arange(len(names)), entered))[:MOST_PATHS]

    def paths(penalties: np.ndarray, weights: np.ndarray, named: bool) -> list[Trace]:
        return [
            line(penalties, weights[:, column].copy(), hovertext=literal(names[column]), hoverinfo="text+y", **style)
            for n, column in enumerate(shown)
            for style in [
                {"colour": colour(n), "name": names[column] if named else None}
                if n < _MOST_NAMED
                else {"colour": MUTED, "width": 1}
            ]
        ]

    def limits_of(*values: np.ndarray) -> tuple[float, float]:
        low, high = min(part.min() for part in values), max(part.max() for part in values)
        return low - 0.05 * (high - low or 1), high + 0.05 * (high - low or 1)

    panels, penalties, chosen = Panels(), lasso.penalties_, lasso.penalties_[lasso.chosen_]
    limits, across = (
        limits_of(weights, ridge_weights),
        log_axis("Penalty, λ", penalties[-1], penalties[0]),
    )
    panels.add(
        (0, 0.37, 0, 1),
        across,
        axis(title, range=limits),
        "Lasso: weights reach zero",
        lasso=paths(penalties, weights, True),
        cursor=cursor(limits),
    )
    panels.add(
        (0.42, 0.68, 0, 1),
        log_axis("Penalty, λ", lasso.ridge_penalties_[-1], lasso.ridge_penalties_[0]),
        axis(range=limits),
        "Ridge: they only shrink",
        ridge=paths(lasso.ridge_penalties_, ridge_weights, False),
    )
    low, high = lasso.errors_ - lasso.standard_errors_, lasso.errors_ + lasso.standard_errors_
    panels.add(
        (0.77, 1, 0, 1),
        across,
        axis("Mean squared error", range=limits_of(low, high)),
        "Cross-validating λ",
        band=band(penalties, low, high, FAINT),
        errors=line(penalties, lasso.errors_, INK),
        chosen=cursor(limits_of(low, high), chosen, ORANGE, "dash"),
        second=cursor(limits_of(low, high)),
    )
    frames = []
    for step in reversed(range(len(penalties))):
        alive = [names[column] for column in entered if lasso.weights_[step, column]]
        kept = f"{count(len(alive), 'feature')}: {listing(alive, 4)}" if alive else "no feature"
        caption = f"λ = {amount(penalties[step], 3)}{', the chosen one,' * (step == lasso.chosen_)} keeps {kept}."
        frames.append(frame(caption, panels.changes(cursor=upright(penalties[step]), second=upright(penalties[step]))))
    description = f"Lasso and ridge weights against the penalty. The lasso keeps {count(len(lasso.kept_), 'feature')}."
    return panels.figure(description, frames, margin={"l": 62, "r": 14, "t": 78 if len(shown) > 5 else 56, "b": 48})


def votes(tree: RegularisedTreeSelector, names: list[str]) -> Figure:
    """Of many features, those shown are the winners, and then the ones that came nearest."""
    gains = np.array([vote.gains for vote in tree.votes_])
    winners = [vote.winner for vote in tree.votes_]
    removed = np.max([vote.rows * vote.gains for vote in tree.votes_], axis=0)
    removed[winners] = np.inf
    shown = np.sort(ranked(removed)[: max(MOST_ROWS, len(set(winners)))])
    panels, rows = Panels(), rows_axis([names[column] for column in shown])
    panels.add(
        (0, 0.55, 0, 1),
        axis("Gain: the impurity that its best cut removes", range=[0, 1.05 * gains.max()]),
        rows,
        "The vote at this split",
        raw=bars(gains[0, shown], FAINT, "Gain"),
        counted=bars(gains[0, shown], BLUE, "Gain that counts"),
        winner=bars([0], ORANGE, "Winner"),
    )
    square = {"symbol": "square", "size": min(24, 270 / len(winners), 270 / len(shown)), "color": ORANGE}
    panels.add(
        (0.6, 1, 0, 1),
        axis("Split", range=[0.4, len(winners) + 0.6], dtick=1 + len(winners) // 12, showgrid=False),
        rows | {"showticklabels": False, "showgrid": True},
        "The winners so far",
        used=points(np.arange(len(winners)) + 1, np.searchsorted(shown, winners), square, hoverinfo="skip"),
    )
    frames = []
    for number, vote in enumerate(tree.votes_):
        winner, strongest = names[vote.winner], ranked(vote.gains)[0]
        if strongest != vote.winner:
            verdict = f"“{names[strongest]}” gains more, but is new; “{winner}” wins."
        else:
            verdict = f"“{winner}” wins {'again' if vote.winner in winners[:number] else 'and joins the set'}."
        changes = panels.changes(
            raw={"x": vote.gains[shown]},
            counted={"x": vote.counted[shown]},
            winner={"x": [vote.counted[vote.winner]], "y": [np.searchsorted(shown, vote.winner)]},
            used=first(number + 1),
        )
        frames.append(frame(f"Split {number + 1}, of {count(vote.rows, 'row')}: {verdict}", changes))
    description = f"A regularised tree uses {count(len(tree.kept_), 'feature')} in {count(len(winners), 'split')}."
    return panels.figure(description, frames, margin=NAME_MARGIN, barmode="overlay")
