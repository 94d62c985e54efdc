"""Penalties, dropout and augmentation, each beside the network that goes without."""

from dataclasses import replace

import numpy as np

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.figures.networks import cures as figures
from components.jobs import run
from ml.boundaries import Scene
from ml.depth import cures
from ml.networks.digits import DIGITS_CREDIT, TEST
from ml.networks.playground import UNITS_DRAWN, Run, play
from ml.networks.presets import DROPOUT, PENALTIES
from ml.settings import Choice, Number, scale

PENALTY = (
    "A penalty makes large weights costly, so the network bends only where many rows ask it to:",
    layout.formula(
        r"\text{loss} + \lambda \sum |w| \;\text{(L1)}, \quad \text{loss} + \tfrac12 \lambda \sum w^2 \;\text{(L2)}"
    ),
    "L2's pull fades as a weight nears zero, so it only shrinks. L1 pulls just as hard all the way, so a weight that "
    "earns less than $\\lambda$ ends at exactly zero.",
)
THINNING = (
    "For each training row, every hidden unit is silenced with probability $p$, and the rest are scaled up:",
    layout.formula(r"\tilde h = \frac{m}{1 - p}\, h, \qquad m \sim \text{Bernoulli}(1 - p)"),
    "No unit can rely on another being there. To predict, nothing is silenced, which comes close to averaging all the "
    "thinned networks, and always gives the same answer.",
)
AUGMENTATION = (
    "A digit that is moved a little is still the same digit. So every time a training image is used, it is moved "
    "afresh: new examples, at no cost in labels. The test images are never changed.",
)
_MASKS = 30


def show_penalty() -> None:
    with stage.sidebar():
        kind = control(Choice("penalty", "Penalty", "l1", {"l1": "L1", "l2": "L2"}), buttons=True)
        strength = control(scale("strength", "Strength", 0.003 if kind == "l1" else 0.01, PENALTIES[1:]))
    scene, runs = _without_and_with(**{kind: strength})
    layout.lead(_gap(runs, kind.upper()), "Compare the weights under L1 and L2, then overdo the strength.")
    figure = figures.penalised(scene, runs, f"{kind.upper()} of {strength:g}")
    chart(figure, "penalty", step="step", start=-1, frames_per_second=15)
    layout.footnotes(None, [_about(scene, runs[0]), "Weights beyond ±2 are counted in the end bins."])


def show_dropout() -> None:
    with stage.sidebar():
        rate = control(replace(DROPOUT, default=0.5))
    scene, runs = _without_and_with(dropout=rate)
    layout.lead(_gap(runs, "dropout"), "Step on for a new mask: each row trains a different network.")
    masks = runs[1].network.dropout_masks(rate, _MASKS, np.random.default_rng(seed()))
    chart(figures.dropout(scene, runs, masks), "dropout", step="step", frames_per_second=2)
    layout.footnotes(None, [_about(scene, runs[0]), f"The first {UNITS_DRAWN} units of each layer are drawn."])


def show_augmentation() -> None:
    with stage.sidebar():
        rows = control(scale("digits", "Training digits", 300, (50, 100, 300, 1000)))
        most = control(Number("pixels", "Largest move, in pixels", 2, 1, 8, 1))
    found = run(cures.augment, rows, most, seed(), doing="Training", public=True)
    (fit, test), (moved_fit, moved_test) = found.accuracies[:, -1]
    layout.lead(
        f"From {rows:,} digits the network scores {fit:.0%} on those and {test:.1%} on new ones. Moving them about as "
        f"it trains makes that {moved_fit:.0%} and {moved_test:.1%}.",
        "Move them too far.",
    )
    chart(figures.augmentation(found), "augmentation")
    layout.footnotes(None, [f"A 784-64-10 network, tested on {TEST:,} digits that are never moved.", DIGITS_CREDIT])


def _without_and_with(**cure: float) -> tuple[Scene, list[Run]]:
    scene = run(cures.few_noisy_rows, seed(), pace="inline", public=True)
    designs = cures.large_network(seed()), cures.large_network(seed(), **cure)
    return scene, [run(play, scene, design, doing="Training", public=True) for design in designs]


def _gap(runs: list[Run], cure: str) -> str:
    (fit, test), (cured_fit, cured_test) = (each.moments[-1].losses for each in runs)
    return (
        f"Left alone, the loss ends at {fit:.2f} on the training rows and {test:.2f} on new ones. With {cure}, "
        f"{cured_fit:.2f} and {cured_test:.2f}."
    )


def _about(scene: Scene, found: Run) -> str:
    return (
        f"{found.network.parameters:,} parameters, trained on {scene.training} simulated points of two noisy moons and "
        f"tested on {len(scene.y) - scene.training}."
    )
