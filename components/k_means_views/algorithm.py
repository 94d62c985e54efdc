"""The algorithm itself: one run played step by step, and the local optima of many."""

from dataclasses import replace
from functools import partial
from math import isfinite
from typing import Any

import numpy as np

from components import layout, stage
from components.chart import chart
from components.clusters import choose_k
from components.controls import control, read, seed, write
from components.figures import k_means as figures
from components.jobs import pace_for, run
from ml.clustering.walk import RUNS, START, board, first_centres, local_optima, walk
from ml.data import Dataset
from ml.settings import Entries, Number
from ml.wording import count

type Point = tuple[float, float]
MOST_CENTRES = 10
ATTEMPT = Number("attempt", "Attempt", 1, 1, 30, 1, help="Each attempt draws other first centres.")
STEP = Number("step", "Step", 0, 0, 0, 1)


def _point(text: str) -> Point:
    x, y = map(float, text.split(","))
    if not isfinite(x + y):
        raise ValueError(text)
    return x, y


CENTRES = Entries("centre", "Centres", (), _point, lambda at: f"{at[0]:.9g},{at[1]:.9g}", "two numbers and a comma")


def show_steps(data: Dataset, rescaling: str) -> None:
    with stage.sidebar():
        start = control(START)
    k = MOST_CENTRES if start == "clicked" else choose_k(MOST_CENTRES)
    found = run(board, data, rescaling, k, seed(), pace=pace_for(len(data) * len(data.features), 20_000))
    X, plane, clicked = found.map.points, found.map.plane, []
    if start == "clicked":
        (left, right), (bottom, top) = plane.x_range, plane.y_range
        clicked = [(x, y) for x, y in read(CENTRES) if left <= x <= right and bottom <= y <= top][:MOST_CENTRES]
        stage.sidebar().button("Remove the centres", on_click=write, args=(CENTRES, ()), disabled=not clicked)
        first = np.array(clicked).reshape(-1, 2)
        try_this = "Click to add a centre, then press Play."
    else:
        with stage.sidebar():
            first = first_centres(X, found.most_clusters, start, control(ATTEMPT))
        try_this = "Press Play, or click the plot to place the first centres yourself."

    history = walk(X, first) if len(first) else []
    rounds = count((len(history) + 1) // 2, "round")
    look = f"The lines trace each centre through {rounds} of assigning and moving." if history else "No centre yet."
    layout.lead(look, try_this, data)
    chart(
        figures.steps(found.map, first, history),
        "steps",
        height=0.95,
        step=STEP.key,
        start=-1,
        frames_per_second=max(1.5, len(history) / 15),
        on_click=partial(_add_centre, clicked),
    )
    layout.footnotes(data, found.notes)


def show_optima(data: Dataset, rescaling: str) -> None:
    k = choose_k(MOST_CENTRES)
    with stage.sidebar():
        start = control(replace(START, options={key: START.options[key] for key in ("random", "plus-plus")}))
    found = run(local_optima, data, rescaling, k, start, seed(), doing="Clustering")
    if found.distinct > 1:
        look = f"{RUNS} runs settle in {found.distinct} different optima, and {found.counts[0]} of them find the best."
    else:
        look = f"All {RUNS} runs settle in the same clusters."
    layout.lead(look, "Compare random rows with k-means++." if found.distinct > 1 else "Try a larger k.", data)
    chart(figures.optima(found), "optima", height=0.95, step="optimum", start=-1, frames_per_second=1.5)
    layout.footnotes(data, found.notes)


def _add_centre(clicked: list[Point], click: dict[str, Any]) -> None:
    if click["plot"] == "xy":
        write(START, "clicked")
        write(CENTRES, (*clicked[1 - MOST_CENTRES :], (click["x"], click["y"])))
        write(STEP, 0)
