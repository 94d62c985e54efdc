"""Explore, select, train, average, validate, cut."""

from functools import partial

import streamlit as st

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, write
from components.figures import higgs as figures
from components.higgs_views.setup import Setup, train
from components.jobs import run
from components.text import score
from ml import higgs
from ml.higgs.significance import FEWEST_BACKGROUND
from ml.settings import Choice, named, scale
from ml.wording import amount, count, format_distinct

FIRST = Choice("first", "Show", 6, {6: "First 6", 100: "First 100"})
LUMINOSITY = scale(
    "luminosity", "Data collected, ×", 1.0, (0.1, 0.2, 0.5, 1.0, 2.0, 4.0, 10.0), help="Multiplies every weight."
)


def show_events(setup: Setup) -> None:
    scene = setup.sample().scene
    column = str(scene.columns[scene.axes[-1]])
    medians = run(higgs.medians, setup.events, column, setup.applied_window, pace="inline")
    background, signal = format_distinct(medians, 3)
    look = f"{'In the window, the' if setup.is_windowed else 'The'} median {column} is {signal} for signal, and "
    look += f"{background} for background"
    has_masses = set(higgs.MASSES) <= set(setup.data.features)
    is_off_shell = column == higgs.MASSES[1] and medians[1] < medians[0] and not setup.is_windowed
    look += ": a Higgs boson is too light for two real Z bosons." if is_off_shell else "."
    hint = "This is" if setup.is_windowed else "Switch on the window to see"
    layout.lead(look, f"{hint} the background that is hard to remove.", setup.data)
    if has_masses:
        chart(figures.processes(scene), "processes", height=0.27)
    spectrum, (left, right) = run(higgs.spectrum, setup.events, setup.mass, pace="inline"), st.columns(2)
    height = 0.66 if has_masses else 0.93
    with left:
        chart(figures.events(scene), "events", height=height)
    with right:
        chart(figures.spectrum(scene, spectrum, setup.window, setup.is_windowed), "spectrum", height=height)

    counts = {}
    for place, window in {"Expected in all": None, "In the window": (setup.mass, *setup.window)}.items():
        b, s = run(higgs.expected_within, setup.events, window, pace="inline")
        counts[f"{place}:"] = f"{score(s, 1)} signal, {score(b, 1)} background"
    layout.measures(counts)
    notes = [f"The scatter plot shows up to {figures.EVENTS_DRAWN:,} events, unweighted."]
    notes.append(f"{spectrum.beyond:.1%} of the events lie outside the spectrum.")
    layout.footnotes(setup.data, [*scene.notes, *notes])


def show_features(setup: Setup) -> None:
    sample = setup.sample(setup.events.data.features)
    found = run(higgs.single_strengths, sample, pace=scenes.pace_of(sample.scene, 20_000))
    setting = Choice("feature", "Feature", found.names[0], named(found.names))
    with stage.sidebar():
        chosen = found.names.index(control(setting))
    best = max(found.by_cut[0], found.by_window[0])
    look = f"Alone, “{found.names[0]}” parts signal from background best, with AUC {best:.3f}."
    layout.lead(look, "Click a bar; then switch on the window, and see what is left to use.", setup.data)
    chart(figures.strengths(sample.scene, found, chosen), "features", on_click=partial(_pick, setting))
    notes = [f"The {len(found.names)} strongest columns; AUC is of unweighted training events."]
    notes.append(f"{found.spectra[chosen].beyond:.1%} of the events lie outside the histogram.")
    layout.footnotes(setup.data, [*sample.scene.notes, *notes])


def show_trees(setup: Setup) -> None:
    sample, found = train(setup)
    with stage.sidebar():
        shown = control(FIRST, buttons=True)
    epsilon = found.rounds.epsilon[:shown]
    layout.lead(
        f"Each tree is crude, and faces the events that those before it got wrong: the weighted error ε is "
        f"{epsilon[0]:.2f} for tree 1, and {epsilon[-1]:.2f} for tree {len(epsilon)}. A coin has 0.50.",
        "Show the first 100." if shown == FIRST.default else "Now average them.",
        setup.data,
    )
    chart(run(figures.first_trees, sample.scene, found, shown, pace="inline"), "trees")
    scenes.footnotes(setup.data, sample.scene, drawn=figures.EVENTS_IN_A_TILE)


def show_average(setup: Setup) -> None:
    sample, found = train(setup)
    first, last = found.stages[0].auc[1], found.stages[-1].auc[1]
    look = f"One tree has a test AUC of {first:.3f}; the weighted average of {len(found.stages)}, {last:.3f}."
    layout.lead(look, "Press Play to add the boxes up, then give the trees better inputs.", setup.data)
    figure = run(figures.averaging, sample.scene, found, pace="inline")
    chart(figure, "average", step="step", start=-1, frames_per_second=8)
    scenes.footnotes(setup.data, sample.scene, drawn=figures.EVENTS_IN_A_TILE)


def show_scores(setup: Setup) -> None:
    sample, found = train(setup)
    checked = run(higgs.validate, sample, found.scores, pace="inline")
    alike = run(higgs.overtraining, sample, found.scores, pace="inline")
    look = (
        "The training dots stray from the test histograms by more than chance: the trees are overtrained."
        if any(p < 0.01 for p in alike)
        else "The training dots follow the test histograms to within chance, so there is no sign of overtraining."
    )
    layout.lead(look, "Change the depth: try 2 and 8.", setup.data)
    chart(figures.validation(sample.scene, checked), "scores", height=0.92)
    names = ["AUC: training", "test", "Kolmogorov–Smirnov p: background", "signal"]
    layout.measures(dict(zip(names, map(score, [*checked.auc, *alike]), strict=True)))
    layout.footnotes(setup.data, sample.scene.notes)


def show_cut(setup: Setup) -> None:
    sample, found = train(setup)
    with stage.sidebar():
        scan = run(higgs.scan_cuts, sample, found.scores, control(LUMINOSITY), pace="inline")
    best, z = scan.best, scan.z[1]
    look = f"The training events choose the cut {scan.cuts[best]:.3f}. "
    if scan.is_sound[1, best]:
        look += f"On the test events it gives {z[best]:.1f} σ, against {z[0]:.1f} σ with no cut; a discovery needs 5."
    else:
        left = count(round(scan.simulated[1, best]), "background event")
        look += f"It leaves {left} in the test half, too few to judge it by: use more events."
    layout.lead(look, "Drag the cut, then change the inputs.", setup.data)
    chart(figures.cutting(sample.scene, scan), "cut", step="cut", start=best, scrub=scan.cuts)
    notes = [
        f"A curve stops where fewer than {FEWEST_BACKGROUND} simulated background events are left.",
        "The band is the uncertainty from the size of the sample; the background is taken as exactly known.",
        f"With no cut, {amount(scan.signal[1, 0])} signal and {amount(scan.background[1, 0])} background are expected.",
    ]
    layout.footnotes(setup.data, [*sample.scene.notes, *notes])


def _pick(setting: Choice[str], click: dict[str, int | None]) -> None:
    if click["item"] is not None:
        write(setting, list(setting.options)[click["item"]])
