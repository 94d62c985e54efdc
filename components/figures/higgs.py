"""The search for the Higgs boson, from its two processes to a cut."""

from dataclasses import replace

import numpy as np

from components.figures.marks import playhead
from components.figures.panels import Grid
from components.figures.scenes import ABOVE_TITLES, ACCENT, Tiles, picture, row_traces
from components.figures.style import (
    INK,
    MUTED,
    Axis,
    Figure,
    Trace,
    axes_of,
    axis,
    colour,
    figure,
    frame,
    label_axis,
    line,
    line_through,
    points,
    tint,
)
from components.text import score
from ml.boundaries import Scene
from ml.data.dataset import sample_rows
from ml.higgs import Scan, Search, Spectrum, Strengths, Validation
from ml.plane import Plane
from ml.wording import amount, count

EVENTS_DRAWN, EVENTS_IN_A_TILE = 1200, 200
_KINDS = ("background", "signal")
_UNITS = dict.fromkeys(("mZ1", "mZ2", "m4l", "pt4l"), " (GeV)")
type Point = tuple[float, float]


def processes(scene: Scene) -> Figure:
    """Feynman diagrams, with time running to the right."""
    traces: list[Trace] = []
    labels: list[tuple[float, float, str]] = []

    def draw(start: Point, end: Point, ink: str = INK, waves: int = 0, dash: str = "solid") -> None:
        along, step = np.linspace(0, 1, 12 * waves + 2)[:, None], np.subtract(end, start)
        path = start + along * step + 0.11 * np.sin(2 * np.pi * waves * along) * step[::-1] * [-1, 1] / np.hypot(*step)
        traces.append(line_through(path.round(3), ink, width=2.5, dash=dash, hoverinfo="skip"))

    for left, kind in ((0, 1), (7, 0)):
        ink = colour(_label(scene, kind))
        for side, (boson, lepton) in zip((1, -1), [("Z", "e"), ("Z*" if kind else "Z", "μ")], strict=True):
            vertex, end = (left + 3, 0) if kind else (left + 2.2, 0.6 * side), (left + 4.3, 0.85 * side)
            draw((left + 0.5, 1.1 * side), (left + 1.6, 0) if kind else vertex, waves=6 * kind)
            draw(vertex, end, ink, 4)
            labels += [(left + 0.25, 1.1 * side, "g" if kind else "q" if side > 0 else "q̄")]
            labels += [(left + 3.4, (0.85 if kind else 1.2) * side, boson)]
            for spread, charge in ((0.45, "−"), (-0.45, "+")):
                draw(end, (left + 5.3, end[1] + spread))
                labels.append((left + 5.65, end[1] + spread, f"{lepton}<sup>{charge}</sup>"))
        if kind:
            draw((left + 1.6, 0), (left + 3, 0), ink, dash="dash")
            traces.append(points([left + 1.6], [0], {"color": INK, "size": 13}, hoverinfo="skip"))
            labels.append((left + 2.35, 0.4, "<b>H</b>"))
        else:
            draw((left + 2.2, 0.6), (left + 2.2, -0.6))
        labels.append((left + 3, 1.95, "<b>Signal: H → ZZ* → 4ℓ</b>" if kind else "<b>Background: ZZ → 4ℓ</b>"))
    x, y, text = zip(*labels, strict=True)
    traces.append(points(x, y, {}, mode="text", text=text, hoverinfo="skip"))
    return figure(
        traces,
        "Two gluons make a Higgs boson, which decays to two Z bosons and then four leptons; or a quark and an "
        "antiquark make the two Z bosons directly.",
        margin={"l": 60, "r": 60, "t": 0, "b": 0},
        xaxis={"visible": False, "range": [0, 13], "fixedrange": True},
        yaxis={"visible": False, "range": [-1.6, 2.3], "fixedrange": True},
    )


def events(scene: Scene) -> Figure:
    across, up = _plane(scene)
    traces = row_traces(scene, sample_rows(len(scene.y), EVENTS_DRAWN), 5.5, opacity=0.75)
    description = f"Signal and background events by {scene.plane.x_name} and {scene.plane.y_name}."
    return figure(traces, description, xaxis=across, yaxis=up)


def spectrum(scene: Scene, counts: Spectrum, window: tuple[float, float], is_applied: bool) -> Figure:
    bars = [
        {"type": "bar", "x": _centres(counts.edges), "y": heights, "marker": {"color": colour(_label(scene, kind))}}
        | {"name": _KINDS[kind], "showlegend": False}
        for kind, heights in enumerate(counts.counts)
    ]
    band = {"type": "rect", "x0": window[0], "x1": window[1], "y0": 0, "y1": 1, "yref": "y domain", "layer": "below"}
    band |= {"fillcolor": tint(7, 0.3 if is_applied else 0.1), "line": {"color": ACCENT, "width": 1, "dash": "dot"}}
    return figure(
        bars,
        f"Expected events by {counts.column}, with the signal stacked on the background, and the window shaded.",
        "What an experiment would see",
        barmode="stack",
        bargap=0,
        shapes=[band],
        xaxis=axis(_with_unit(counts.column), range=counts.edges[[0, -1]], showgrid=False),
        yaxis=axis("Expected events"),
    )


def strengths(scene: Scene, found: Strengths, chosen: int) -> Figure:
    places, grid, shown = list(range(len(found.names))), Grid(2, 1, (0.1, 0)), found.spectra[chosen]
    bar = {"type": "bar", "orientation": "h", "y": places, "customdata": places, "hovertemplate": "%{x:.3f}"}
    bars = [
        bar | {"x": found.by_window, "name": "window", "marker": {"color": ACCENT}, "width": 0.8},
        bar | {"x": found.by_cut, "name": "one cut", "marker": {"color": MUTED}, "width": 0.4},
    ]
    names = label_axis(found.names, range=[len(places) - 0.5, -0.5], tickfont={"size": 13}, fixedrange=True)
    grid.add(0, bars, axis("AUC of the feature alone", range=[0.5, 1], fixedrange=True), names)
    filled = [_steps(scene, kind, shown.edges, shares) for kind, shares in enumerate(shown.counts)]
    grid.add(1, filled, axis(_with_unit(shown.column), showgrid=False), axis("Share of events"))
    mark = {"type": "rect", "x0": 0.5, "x1": 1, "y0": chosen - 0.5, "y1": chosen + 0.5, "line": {"color": INK}}
    description = f"How well each feature alone parts signal from background. The strongest is {found.names[0]}."
    return figure(grid.traces, description, barmode="overlay", shapes=[mark], **grid.layout)


def first_trees(scene: Scene, found: Search, number_shown: int) -> Figure:
    trees, is_few = min(number_shown, len(found.alone)), number_shown <= 6
    tiles = Tiles(scene, 3, 2, (0.04, 0.12)) if is_few else Tiles(scene, 10, 10, (0.05, 0.08))
    images = [tiles.picture(n, found.alone[n] if is_few else found.alone[n][::3, ::3]) for n in range(trees)]
    words = [
        f"<b>Tree {n + 1}</b>: ε = {epsilon:.2f}, α = {alpha:.2f}"
        for n, (epsilon, alpha) in enumerate(zip(found.rounds.epsilon[:trees], found.rounds.alpha, strict=False))
    ]
    if is_few:
        traces = [
            *(trace for n in range(trees) for trace in tiles.rows(n, EVENTS_IN_A_TILE, 4.5, not n)),
            tiles.titles(words),
        ]
    else:
        errors = tiles.titles([f"{epsilon:.2f}" for epsilon in found.rounds.epsilon[:trees]], 12)
        errors |= {"y": errors["y"] - 0.5, "textposition": "middle center", "hovertext": words, "hoverinfo": "text"}
        traces = [*tiles.rows(0, 0, 6, True), errors]
    return figure(traces, f"The regions of each of the first {count(trees, 'tree')}.", images=images, **tiles.axes())


def averaging(scene: Scene, found: Search) -> Figure:
    grid, last = Grid(3, 1, (0.08, 0)), found.stages[-1]
    rows = row_traces(scene, sample_rows(scene.training, EVENTS_IN_A_TILE), 4.5)
    grid.add(0, rows, *_plane(scene), "The average so far")
    filled = [_steps(scene, kind, last.edges, last.shares[1, kind]) | {"showlegend": False} for kind in (0, 1)]
    up = axis("Share of events", range=[0, 1], automargin=False)
    scores = grid.add(
        1, filled, axis("Score", range=[-1.03, 1.03], showgrid=False, automargin=False), up, "Test scores"
    )
    curves = grid.add(2, _rejection(last), *_rejection_axes(), "ROC")

    frames = []
    for step, stage in enumerate(found.stages):
        changes = {scores + kind: {"y": _held(stage.shares[1, kind]).round(4)} for kind in (0, 1)}
        for side in (0, 1):
            changes[curves + side] = {"x": stage.efficiency[side].round(3), "y": stage.rejection[side].round(3)}
        caption = (
            f"{count(step + 1, 'tree')}: AUC {stage.auc[0]:.3f} on training events, {stage.auc[1]:.3f} on test events."
        )
        frames.append(frame(caption, changes, images=[picture(scene, found.together[step])]))
    description = "The weighted average of the trees so far, the scores that it gives, and its ROC curve."
    return figure(grid.traces, description, frames=frames, **grid.layout, **ABOVE_TITLES)


def validation(scene: Scene, checked: Validation) -> Figure:
    grid, traces = Grid(2, 1, (0.1, 0)), []
    for kind, name in enumerate(_KINDS):
        dots = {"color": colour(_label(scene, kind)), "size": 8, "line": {"color": INK, "width": 1}}
        traces += [
            _steps(scene, kind, checked.edges, checked.shares[1, kind], f"{name}, test"),
            points(_centres(checked.edges), checked.shares[0, kind], dots, f"{name}, training"),
        ]
    grid.add(0, traces, axis("Score", showgrid=False), axis("Share of events", rangemode="tozero"))
    grid.add(1, _rejection(checked), *_rejection_axes())
    description = (
        "Scores of signal and background, with training laid over test, and background rejection against signal "
        f"efficiency. Test AUC {checked.auc[1]:.3f}."
    )
    return figure(grid.traces, description, **grid.layout)


def cutting(scene: Scene, scan: Scan) -> Figure:
    grid, sound = Grid(2, 1, (0.1, 0)), np.where(scan.is_sound, scan.z, np.nan)
    is_known = scan.is_sound[1]
    cuts, z, error = scan.cuts[is_known], scan.z[1, is_known], scan.uncertainty[1, is_known]
    band = line(np.append(cuts, cuts[::-1]), np.append(z + error, (z - error)[::-1]), ACCENT, width=0, fill="toself")
    traces = [
        band | {"fillcolor": tint(7, 0.2), "hoverinfo": "skip"},
        line(scan.cuts, sound[0], MUTED, "training", 3, hoverinfo="skip"),
        line(scan.cuts, sound[1], ACCENT, "test", 3, hoverinfo="skip"),
        points([scan.cuts[scan.best]], [scan.z[0, scan.best]], {"color": INK, "size": 14, "symbol": "star"}, "chosen"),
    ]
    along = axis("Keep scores of at least", range=scan.cuts[[0, -1]], showgrid=False)
    grid.add(0, traces, along, axis("Expected significance (σ)", rangemode="tozero"))
    counts = [
        line(scan.cuts, np.where(left > 0, left, np.nan), colour(_label(scene, kind)), _KINDS[kind], 3)
        for kind, left in enumerate([scan.background[1], scan.signal[1]])
    ]
    grid.add(1, counts, along, axis("Expected events left (test)", type="log", dtick=1))
    frames = [
        frame(
            f"Cut {cut:.3f}: {amount(round(s, 2))} signal over {amount(round(b, 2))} background, "
            + (f"{score(z, 2)} ± {score(error, 2)} σ." if is_sound else "but too few test events pass to judge it."),
            {},
            shapes=[playhead(cut), playhead(cut, 2)],
        )
        for cut, s, b, z, error, is_sound in zip(
            scan.cuts, scan.signal[1], scan.background[1], scan.z[1], scan.uncertainty[1], is_known, strict=True
        )
    ]
    return figure(grid.traces, "Expected significance and events against the cut.", frames=frames, **grid.layout)


def _label(scene: Scene, kind: int) -> int:
    """The class, and so the colour, of the background (0) or the signal (1)."""
    return scene.positive if kind else 1 - scene.positive


def _with_unit(name: str) -> str:
    return name + _UNITS.get(name, "")


def _plane(scene: Scene) -> tuple[Axis, Axis]:
    plane = replace(scene.plane, x_name=_with_unit(scene.plane.x_name), y_name=_with_unit(scene.plane.y_name))
    return axes_of(plane, automargin=False)


def _centres(edges: np.ndarray) -> np.ndarray:
    return (edges[1:] + edges[:-1]) / 2


def _held(heights: np.ndarray) -> np.ndarray:
    """The last height again, for the last edge."""
    return np.append(heights, heights[-1])


def _steps(scene: Scene, kind: int, edges: np.ndarray, heights: np.ndarray, name: str = "") -> Trace:
    label = _label(scene, kind)
    steps = line(edges, _held(heights), colour(label), name or _KINDS[kind], 2, fill="tozeroy", hoverinfo="skip")
    return steps | {"fillcolor": tint(label, 0.35), "line": steps["line"] | {"shape": "hv"}}


def _rejection(checked: Validation) -> list[Trace]:
    return [
        line(checked.efficiency[side], checked.rejection[side], ink, name, 3)
        for side, (ink, name) in enumerate([(MUTED, "training"), (ACCENT, "test")])
    ]


def _rejection_axes() -> tuple[Axis, Axis]:
    return axes_of(Plane("Signal efficiency", "Background rejection", (0, 1.02), (0, 1.02)), automargin=False)
