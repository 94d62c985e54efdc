"""Distances: what is near depends on the columns' scales, and on the formula."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.clusters import choose_k
from components.controls import control, seed, write
from components.datasets import current_dataset
from components.figures import clusters
from components.figures import distances as figures
from components.jobs import pace_for, run, run_each
from components.text import plain, score
from ml import DataError
from ml.clustering import DISTANCE, DISTANCES
from ml.clustering.nearness import AllPairs, Pair, all_pairs, pair, rescaled
from ml.data import RESCALING, Dataset
from ml.settings import Choice, Number, Setting
from ml.wording import amount

VIEWS = {"rescaling": "Rescaling", "pair": "Two rows", "balls": "Unit balls", "heat-map": "Heat map"}
VIEW = Choice("view", "View", "rescaling", VIEWS)
CENTRE = [Number(f"dot-{name}", f"The dot's {name}", at, -3.0, 3.0, 0.1) for name, at in [("x1", 1.5), ("x2", 0.8)]]
ROWS_LISTED = 1000
RESCALINGS = [
    r"**z-score:** $(x - \bar x) / s$. Its range is not fixed. **0 to 1:** $(x - \min) / (\max - \min)$.",
    r"**Median and MAD:** $(x - \operatorname{median}) / \operatorname{MAD}$, which outliers hardly move.",
    r"**Logarithm:** $\ln x$, for positive numbers. It changes a column's shape, and turns ratios into differences.",
    "The **adjusted Rand index** (ARI) is 1 when the clusters are the known classes, and about 0 by chance.",
]
BALLS = [
    "A **unit ball** holds the points within distance 1 of a centre. Three distances belong to Minkowski's family:",
    layout.formula(r"d_p(x, y) = \Big( \sum_j |x_j - y_j|^p \Big)^{1/p}"),
    "Their balls are alike everywhere. Canberra's shrink near zero, and Pearson's sees only the direction from the "
    "origin. In two columns the binary, correlation and Spearman distances take too few values to have a shape.",
]


def choose_rescaling(default: str) -> str:
    with stage.sidebar():
        return control(replace(RESCALING, default=default))


def row_setting(data: Dataset, key: str, position: int) -> Setting[int]:
    """A row, by its place in the table counted from 1."""
    label, default = f"{key.capitalize()} row", min(position, len(data))
    if len(data) > ROWS_LISTED:
        return Number(key, label, default, 1, len(data), 1, typed=True, help="Its place among the rows in use.")
    return Choice(key, label, default, dict(enumerate(data.row_names(), 1)))


def show_rescaling(data: Dataset) -> None:
    rescaling, k = choose_rescaling("z"), choose_k(10)
    calls = [(data, method, k, seed()) for method in RESCALING.options]
    results = dict(zip(RESCALING.options, run_each(rescaled, calls, doing="Clustering"), strict=True))
    for method in ("none", rescaling):
        if isinstance(results[method], DataError):
            raise results[method]
    before, after = results["none"], results[rescaling]
    panels = {"As it is": before} | ({} if rescaling == "none" else {RESCALING.options[rescaling]: after})
    name, share = before.spreads.largest
    then = "" if rescaling == "none" else f"; rescaled, no column makes over {after.spreads.largest[1]:.1%}"
    layout.lead(f"“{name}” makes {share:.1%} of the squared distances{then}.", "Try the other rescalings.", data)
    left, right = st.columns([5, 3])
    with left:
        chart(figures.boxes({title: found.spreads for title, found in panels.items()}), "boxes")
    with right:
        chart(figures.rescaled_maps(panels), "maps")
    if not np.isnan(before.agreement):
        scores = {RESCALING.options[key]: getattr(found, "agreement", np.nan) for key, found in results.items()}
        layout.measures({"ARI:": ""} | {title: score(value, 2) for title, value in scores.items()})
    plane = after.map.plane
    maps = f"The maps show k-means' clusters; the last is over {plane.x_name} and {plane.y_name}."
    refusals = [str(found).partition(" Choose")[0] for found in results.values() if isinstance(found, DataError)]
    layout.footnotes(data, [maps, *after.notes, *after.spreads.notes, *refusals])


def distance_table(found: Pair) -> str:
    lines = ["| Distance | Formula | Value | Rank |", "|---|---|--:|--:|"]
    for key, entry in DISTANCES.items():
        value = f"**{amount(found.distances[key])}**"
        if key == "spearman":
            value += f" (1 − ρ = {amount(found.one_minus_rho)})"
        lines.append(f"| {entry.name} | ${entry.formula}$ | {value} | {found.ranks.get(key, '–')} |")
    return "\n".join(lines)


def show_pair(data: Dataset) -> None:
    with stage.sidebar():
        first, second = (control(row_setting(data, key, n)) - 1 for n, key in enumerate(["first", "second"], 1))
    rescaling, names = choose_rescaling("none"), data.row_names(np.array([first, second]))
    found = run(pair, data, rescaling, first, second, seed(), pace=pace_for(len(data) * len(data.features), 20_000))
    low, high = min(found.ranks.values(), default=1), max(found.ranks.values(), default=1)
    rank = f"{low:,}" if low == high else f"anywhere from {low:,} to {high:,}"
    look = f"Among the neighbours of {names[0]}, {names[1]} ranks {rank}, depending on the distance."
    if low == high:
        look = f"Among the neighbours of {names[0]}, {names[1]} ranks {rank} by every distance."
    layout.lead(look if first != second else "A row is at no distance from itself.", "Choose other rows.", data)
    left, right = st.columns([2, 3])
    with left:
        chart(figures.two_rows(found, names, "Value" if rescaling == "none" else RESCALING.options[rescaling]), "pair")
    right.markdown(distance_table(found))
    layout.footnotes(data, ["Rank 1 is the nearest.", *found.notes])


def move_dot(click: dict[str, Any]) -> None:
    for setting, value in zip(CENTRE, (click["x"], click["y"]), strict=True):
        write(setting, float(np.clip(round(value, 1), setting.low, setting.high)))


def show_balls() -> None:
    with stage.sidebar():
        x, y = map(control, CENTRE)
    layout.lead(
        "Each outline is at distance 1 from the centre.", "Slide through p, and click the maps to move the dot."
    )
    left, right = st.columns([3, 2])
    with left:
        start = figures.POWERS.index(1.5)
        chart(figures.unit_balls(), "balls", height=0.95, step="power", start=start, frames_per_second=4)
    with right:
        chart(figures.fields((x, y)), "fields", height=1.08, on_click=move_dot)
    if x == y == 0:
        layout.footnotes(None, ["The origin has no direction, so the Pearson distance from it is undefined."])


def open_pair(data: Dataset, found: AllPairs, rescaling: str, click: dict[str, Any]) -> None:
    rows = found.map.rows[found.tree.order]
    for key, place in [("first", click["y"]), ("second", click["x"])]:
        write(row_setting(data, key, 1), int(rows[np.clip(round(place), 0, len(rows) - 1)]) + 1)
    write(RESCALING, rescaling)
    write(VIEW, "pair")


def show_heat_map(data: Dataset) -> None:
    with stage.sidebar():
        distance = control(DISTANCE)
    rescaling = choose_rescaling("none")
    found = run(all_pairs, data, rescaling, distance, seed(), pace=pace_for(len(data) * len(data.features), 3000))
    k = choose_k(min(10, found.tree.distinct))
    likeness = found.like_euclidean(k)
    verdict = "the same as" if likeness == 1 else f"not the same (ARI {score(likeness, 2)}) as"
    look = "Bright blocks are groups of near rows."
    if distance != "euclidean":
        look = f"The clusters are {verdict} the Euclidean ones."
    layout.lead(look, "Change the distance, or click a cell to open that pair.", data)
    left, right = st.columns([3, 2])
    with left:
        on_click = partial(open_pair, data, found, rescaling)
        chart(figures.heat_map(found, distance, k), "heat-map", height=1.05, on_click=on_click)
    with right:
        chart(clusters.cluster_map(found.map, found.tree.cut(k)), "map", height=1.05)
    layout.footnotes(data, ["The clusters are from average linkage.", *found.notes])


view, explanation = layout.heading("Distances", VIEWS)
formulas = [f"**{plain(entry.name)}:** $\\displaystyle {entry.formula}$" for entry in DISTANCES.values()]
layout.explain(explanation, *{"rescaling": RESCALINGS, "balls": BALLS}.get(view, formulas))
if view == "balls":
    show_balls()
elif view == "rescaling":
    show_rescaling(current_dataset("wine"))
else:
    (show_pair if view == "pair" else show_heat_map)(current_dataset("students"))
