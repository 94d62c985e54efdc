"""The curse of dimensionality, on simulated points."""

import streamlit as st

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.figures import dimensions as figures
from components.jobs import run
from ml.dimensions import bunching, darts, decay, volumes
from ml.dimensions.bunching import CLOUD, DIMENSIONS
from ml.dimensions.noise import NOISE_COLUMNS, SHAPE
from ml.settings import Number, Switch, scale
from ml.wording import amount

VIEWS = {"ball": "Ball", "volume": "Volume", "distances": "Distances", "neighbours": "Neighbours"}
SIMULATED = "Simulated by ML Lectern."
VOLUME = [
    "The ball that just fits a cube of side 1 has radius ½, and volume",
    layout.formula(r"V_d = \frac{\pi^{d/2}}{\Gamma(d/2 + 1)} \left(\tfrac12\right)^d"),
    "**Monte Carlo** estimates it as the share of random points that land in the ball. If none of $n$ does, we know "
    "only that the volume is below about $3 / n$.",
    "Points in the corners are not outliers: in many dimensions they are nearly all the points.",
]
BUNCHING = [
    "A squared distance is a sum of one term for each column:",
    layout.formula(r"\lVert x - y \rVert^2 = \sum_{j=1}^d (x_j - y_j)^2"),
    r"With independent columns its mean grows as $d$ but its spread only as $\sqrt d$, so all distances come to look "
    "alike. Columns of noise swamp the few terms that matter, and the nearest points are then near by chance. The "
    "remedy is to select or extract features first.",
]


def show_ball() -> None:
    with stage.sidebar():
        points = control(scale("points", "Points", 1000, (50, 100, 200, 500, 1000, 2000)))
    flat, solid = (darts(d, points, seed()) for d in (2, 3))
    look = f"One more dimension, and the share of points in the corners goes from {1 - flat[1].mean():.0%} to "
    layout.lead(f"{look}{1 - solid[1].mean():.0%}.", "Drag the cube to turn it.")
    for column, key, thrown in zip(st.columns(2), ["square", "cube"], [flat, solid], strict=True):
        with column:
            chart(figures.ball_in_cube(*thrown), key, height=1.08)
    layout.footnotes(None, [SIMULATED])


def show_volume() -> None:
    with stage.sidebar():
        points = control(scale("throws", "Random points", 10_000, (100, 1000, 10_000, 100_000, 500_000)))
        logarithmic = control(Switch("log", "Logarithmic axis", True))
    found = run(volumes, points, seed())
    last = found.dimensions[found.hits > 0][-1]
    layout.lead(f"The cube is soon almost all corners: no point hits the ball beyond d = {last}.", "Throw more points.")
    figure, places = figures.volumes(found, logarithmic), list(found.dimensions)
    chart(figure, "volume", height=0.95, step="dimension", start=9, frames_per_second=3, scrub=places)
    layout.footnotes(None, [SIMULATED])


def show_distances() -> None:
    with stage.sidebar():
        points, cloud = control(scale("sample", "Points", 500, (50, 100, 200, 500, 1000))), control(CLOUD)
    found = run(bunching, points, cloud, seed())
    flat, most = (amount(found.ratios[DIMENSIONS.index(d)], 2) for d in (2, DIMENSIONS[-1]))
    look = f"Everything becomes about equally far: nearest / farthest goes from {flat} at d = 2 to {most}."
    layout.lead(look, "Press Play.")
    chart(
        figures.bunching(found),
        "distances",
        height=0.95,
        step="width",
        keep_step=True,
        start=DIMENSIONS.index(100),
        frames_per_second=2,
    )
    layout.footnotes(None, [f"Euclidean distances between all pairs of {points:,} points.", SIMULATED])


def show_neighbours() -> None:
    with stage.sidebar():
        shape = control(SHAPE)
        points = control(scale("training", "Training points", 200, (50, 100, 200, 500, 1000)))
        k = control(Number("voters", "Neighbours, k", 9, 1, 25, 2)) | 1  # odd, so that a vote cannot tie
    with stage.more():
        asked = control(Number("star", "The starred test point", 1, 1, 20, 1))
    found, start = run(decay, shape, points, k, seed()), NOISE_COLUMNS.index(30)
    clean, noisy = found.accuracies[[0, start]]
    look = f"With 30 columns of noise, k-NN's accuracy goes from {clean:.0%} to {noisy:.0%}."
    layout.lead(f"The star is tied to its nearest points. {look}", "Slide back to none.")
    chart(
        figures.decay(found, asked - 1),
        "neighbours",
        height=0.95,
        step="added",
        keep_step=True,
        start=start,
        frames_per_second=1.5,
    )
    layout.footnotes(None, [f"Every column has variance 1. Scored on {len(found.test)} new points.", SIMULATED])


view, explanation = layout.heading("Curse of dimensionality", VIEWS)
layout.explain(explanation, *(VOLUME if view in ("ball", "volume") else BUNCHING))
{"ball": show_ball, "volume": show_volume, "distances": show_distances, "neighbours": show_neighbours}[view]()
