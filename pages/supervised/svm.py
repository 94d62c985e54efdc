"""Support vector machines: the widest margin, the few rows that hold it, and kernels."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, read, seed, write
from components.datasets import current_dataset
from components.figures import margins
from components.jobs import Pace, run, run_all
from components.text import score
from ml.data import Dataset
from ml.data.dataset import digest_of
from ml.margins import GAMMA, KERNELS, C, Edit, Effect, Machine, Margin, effect_of_edits, fit_margin, lift, within_reach
from ml.margins.kernels import GAMMAS, STRENGTHS
from ml.margins.validation import cross_validated, validation_map
from ml.settings import Choice, Entries

VIEWS = {"margin": "Margin", "tuning": "C and gamma", "lift": "Lift", "kernels": "Kernels"}
EXAMPLES = {"margin": "two-blobs", "lift": "circles"}
KERNEL = Choice("kernel", "Kernel", "linear", {key: kernel.name for key, kernel in KERNELS.items()})
UNSETTLED = "The solver reached its limit of iterations before it settled. Lower C."


def pace_of(machine: Machine) -> Pace:
    is_quick = machine.c <= 30 and (machine.kernel != "poly" or machine.gamma <= 1)
    return scenes.pace_of(scene, 1000 * is_quick)


def edits_setting() -> Entries:
    """A row's number alone deletes it; with x and y it moves. Edits made to other rows or axes have another key."""

    def read_edit(text: str) -> Edit:
        row, *place = text.split(",")
        if not place:
            return Edit(int(row))
        x, y = np.asarray_chkfinite(place, float)
        return Edit(int(row), (float(x), float(y)))

    def write_edit(edit: Edit) -> str:
        return ",".join([str(edit.row), *(f"{value:.8g}" for value in edit.to or ())])

    key = "edit-" + digest_of(scene.X[scene.train], scene.axes)[:6]
    return Entries(key, "Edits", (), read_edit, write_edit, "a row's number, with or without a place")


def describe(effect: Effect) -> tuple[str, str]:
    if effect.before is None or effect.edit is None:
        held = f"{len(effect.now.support):,} ringed rows of {len(effect.kept):,}"
        return f"The {held} alone hold the margin up.", "Drag a point, or click one to delete it: does it matter?"
    if effect.is_refused:
        return "That is the last row of its class, so it stays.", "Try dragging it."
    was = "was" if effect.edit.row in effect.before.support else "was not"
    look = f"The row you {'moved' if effect.edit.to else 'deleted'} {was} a support vector"
    if effect.edit.to:
        look += f", and now it {'is' if effect.edit.row in effect.now.support else 'is not'}"
    if effect.mattered:
        return f"{look}: the margin moved.", "Try a row that has no ring."
    return f"{look}: the margin did not move.", "Try a row on a dashed line."


def show_measures(fit: Margin, more: dict[str, str]) -> list[str]:
    accuracies = {"Training accuracy": score(fit.train_accuracy), "Test accuracy": score(fit.test_accuracy)}
    layout.measures({"Support vectors": f"{len(fit.support):,}"} | more | accuracies)
    is_sampled = len(scene.drawn) < scene.training
    return [*["Every support vector is drawn too."] * is_sampled, *[UNSETTLED] * (not fit.is_settled)]


def show_margin() -> list[str]:
    with stage.sidebar():
        machine = Machine(control(KERNEL), control(C))
        machine = replace(machine, gamma=control(GAMMA)) if machine.kernel in ("poly", "rbf") else machine
    setting = edits_setting()
    edits = read(setting)
    with stage.sidebar().container(horizontal=True):
        st.button("Undo", on_click=write, args=(setting, edits[:-1]), disabled=not edits)
        st.button("Reset", on_click=write, args=(setting, ()), disabled=not edits)

    def delete(click: dict[str, Any]) -> None:
        if click["item"] is not None:
            write(setting, (*read(setting), Edit(click["item"])))

    def move(drop: dict[str, Any]) -> None:
        write(setting, (*read(setting), Edit(drop["item"], (drop["x"], drop["y"]))))

    effect = run(effect_of_edits, scene, machine, edits, pace=pace_of(machine), doing="Training")
    layout.lead(*describe(effect), data)
    chart(margins.margin(scene, effect.now, effect), "margin", height=0.95, on_click=delete, on_drag=move)
    notes = show_measures(effect.now, {"Margin width, 2 / ‖w‖": score(effect.now.width)})
    return [*notes, "The width is in standard deviations, as scaled before any edit."]


def show_tuning() -> list[str]:
    def pick(click: dict[str, float]) -> None:
        write(C, STRENGTHS[int(np.clip(round(click["y"]), 0, len(STRENGTHS) - 1))])
        write(GAMMA, GAMMAS[int(np.clip(round(click["x"]), 0, len(GAMMAS) - 1))])

    with stage.sidebar():
        machine = Machine("rbf", control(C), control(GAMMA))
    fit = run(fit_margin, scene, machine, pace=pace_of(machine), doing="Training")
    introduction, (left, right) = st.container(), st.columns(2)
    with left:
        chart(margins.margin(scene, fit), "boundary", height=0.92)
    scores = run(validation_map, data, scene, seed(), pace=scenes.pace_of(scene), doing="Cross-validating")
    with introduction:
        c, gamma = STRENGTHS[scores.best[0]], GAMMAS[scores.best[1]]
        look = f"The radial kernel, {scene.subject}, validates best at C = {c:g} and gamma = {gamma:g}."
        layout.lead(look, "Click the map: bottom left underfits, and the right edge memorises.", data)
    with right:
        chart(margins.validation(scores, machine.c, machine.gamma), "map", height=0.92, on_click=pick)
    return [*show_measures(fit, {}), *scores.notes]


def show_lift() -> list[str]:
    with stage.sidebar():
        c = control(C)
    machines = [Machine(key, c) for key in ("linear", "lift", "rbf")]
    lifted = run(lift, scene, c, pace=pace_of(machines[1]))
    accuracies, notes = run(cross_validated, data, scene, machines, seed(), pace=scenes.pace_of(scene))
    look = f"A straight line gets {accuracies[0]:.0%} right; a flat plane among the lifted points, {accuracies[1]:.0%}."
    layout.lead(look, "Press Play, and drag to turn the picture.", data)
    left, right = st.columns([3, 2])
    with left:
        chart(margins.lifting(scene, lifted), "lift", height=0.8, step="step", start=-1, frames_per_second=15)
    with right:
        fit = run(fit_margin, scene, machines[1], pace=pace_of(machines[1]))
        chart(margins.margin(scene, fit), "below", height=0.85)
    names = ["Cross-validated accuracy: linear", "lifted", "radial"]
    layout.measures(dict(zip(names, map(score, accuracies), strict=True)))
    return [*notes, *[UNSETTLED] * (not fit.is_settled), "x and y are the two columns, standardised."]


def show_kernels() -> list[str]:
    with stage.sidebar():
        c, gamma = control(C), control(GAMMA)
    calls = [(scene, Machine(key, c, gamma)) for key in KERNELS]
    fits = dict(zip(KERNELS, run_all(fit_margin, calls, pace=pace_of(Machine("poly", c, gamma))), strict=True))
    look = f"The kernels can draw a line, any circle, a cubic curve, and any shape at all. Each is {scene.subject}."
    layout.lead(look, "Try Circles, XOR and Spirals.", data)
    chart(margins.kernels(scene, fits), "kernels")
    return [UNSETTLED] * (not all(fit.is_settled for fit in fits.values()))


view, explanation = layout.heading("Support vector machines", VIEWS)
layout.explain(
    explanation,
    "The machine looks for the widest empty street between the classes, and pays $C$ for each step that a row "
    "trespasses. With $y_i = \\pm 1$ and standardised columns:",
    layout.formula(r"\min_{w, b}\; \tfrac12 \lVert w \rVert^2 + C \sum_i \max(0,\, 1 - y_i f(x_i))"),
    "The street lies between the dashed lines, $f = \\pm 1$, and is $2 / \\lVert w \\rVert$ wide. Only rows on it, in "
    "it or beyond it have $\\alpha_i > 0$. They are the support vectors, and there can be any number of them.",
    layout.formula(r"f(x) = b + \sum_i \alpha_i y_i K(x_i, x)"),
    "Rows enter only through $K$, a dot product in a larger space whose coordinates never have to be computed.",
    "\n".join(f"- {kernel.name}: $K(a, b) = {kernel.formula}$" for kernel in KERNELS.values()),
)
data = current_dataset(EXAMPLES.get(view, "moons"), Dataset.require_classes)
offered = scenes.choose_scene(data, only_drawn=view == "lift")
scene = run(within_reach, offered, pace="inline")
if scene.training < offered.training:
    stage.notice(f"{scene.notes[-1]} Trees and ensembles cope better with long tables.")
show = {"margin": show_margin, "tuning": show_tuning, "lift": show_lift, "kernels": show_kernels}[view]
scenes.footnotes(data, scene, show())
