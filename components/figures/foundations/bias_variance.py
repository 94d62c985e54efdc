"""Refits, and the parts of their error."""

import numpy as np

from components.figures.marks import BLUE, cursor, dotted_line, strands, upright, within
from components.figures.panels import LEFT, RIGHT, Box, Panels
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    Trace,
    axes_of,
    axis,
    frame,
    label_axis,
    line,
    log_axis,
    marker_size,
    points,
    tint,
)
from ml.bias_variance import Decomposition
from ml.plane import Range, padded_range
from ml.wording import amount, format_distinct

_FILLS = {
    "noise": "rgba(138,145,156,0.45)",
    "bias²": tint(0, 0.65),
    "bias² + noise": tint(0, 0.65),
    "variance": tint(1, 0.7),
}


def refits(result: Decomposition) -> Figure:
    panels, errors, places = Panels(), _error_range(result), np.arange(len(result.complexities))
    labels = [f"{value:g}" if value >= 0.01 else f"{value:.0e}".replace("-0", "-") for value in result.complexities]
    across = label_axis(labels, f"{result.family.complexity}: stiff → flexible", range=padded_range(places))
    across |= {key: across[key][:: 1 + sum(map(len, labels)) // 18] for key in ("tickvals", "ticktext")}
    panels.add(
        RIGHT,
        across | {"tickangle": 0},
        axis("Mean squared error", range=errors),
        "The error, in parts",
        parts=_stack(places, result.terms(), errors),
        measured=points(places, within(result.measured, errors), {"color": INK, "size": 7}, "measured error"),
        cursor=cursor(errors),
    )
    fits = _add_refits(panels, result, LEFT)
    frames = [frame(_caption(result, n), panels.changes(cursor=upright(n), **fits[n])) for n in range(len(places))]
    return panels.figure(f"Bias and variance by complexity. {_caption(result, result.best)}", frames)


def along_x(result: Decomposition) -> Figure:
    panels, plane, (x, parts) = Panels(), result.sets.plane, result.along_x()
    errors = 0, 1.5 * _error_range(result)[1]
    fits = _add_refits(panels, result, (0, 1, 0.48, 1), is_above=True)
    panels.add(
        (0, 1, 0, 0.44),
        axes_of(plane)[0],
        axis("Squared error", range=errors),
        parts=_stack(x, dict.fromkeys(parts, 0 * x), errors),
    )
    frames, x_labels = [], format_distinct(x, 3)
    for n in range(len(result.complexities)):
        peaks = [
            f"{name} is largest at {x_labels[part[n].argmax()]}" for name, part in parts.items() if name != "noise"
        ]
        changes = panels.changes(parts=[{"y": within(part[n], errors)} for part in parts.values()], **fits[n])
        frames.append(frame(f"{_setting(result, n)}: {'; '.join(peaks)}.", changes))
    return panels.figure("The refits, and under them the parts of the error at each x.", frames)


def double_descent(result: Decomposition) -> Figure:
    panels, x = Panels(), doublings(result)
    scale = _get_error_scale(result)
    errors = (
        max(min(scale / 20, result.total.min() / 2), 1e-6 * scale),
        max(10 * scale, min(2 * result.total.max(), 1e6 * scale)),
    )
    ticks = {"tickvals": [-3, -2, -1, 0, 1, 2, 3], "ticktext": ["⅛", "¼", "½", "1", "2", "4", "8"]}
    panels.add(
        RIGHT,
        axis("Waves for each training point", range=padded_range(x), showgrid=False, **ticks),
        log_axis("Mean squared error", *errors),
        "Test error",
        threshold=cursor(errors, 0, MUTED, "dash", "as many waves as points"),
        total=dotted_line(x, result.total, 4),
        cursor=cursor(errors),
    )
    fits = _add_refits(panels, result, LEFT)
    frames = [frame(_caption(result, n), panels.changes(cursor=upright(x[n]), **fits[n])) for n in range(len(x))]
    return panels.figure("The test error against the number of waves, on both sides of a perfect fit.", frames)


def doublings(result: Decomposition) -> np.ndarray:
    """Where each number of waves lies on the axis of `double_descent`."""
    return np.log2(result.complexities / result.threshold)


def _get_error_scale(result: Decomposition) -> float:
    """Return a typical error from the data alone, which is the same for every model."""
    return 0.6 if result.sets.truth is not None else 1.3 * float(result.sets.test_y.var() or 1)


def _error_range(result: Decomposition) -> Range:
    """Cover the stiffest model's error and the bottom of the U, in whole scales so that the axis seldom moves."""
    scale = _get_error_scale(result)
    return 0, scale * max(float(np.ceil(max(result.total[0], 1.25 * result.total.min()) / scale)), 1)


def _stack(x: np.ndarray, parts: dict[str, np.ndarray], limits: Range) -> list[Trace]:
    return [
        line(
            x,
            within(part, limits),
            _FILLS[name],
            name,
            0,
            stackgroup="error",
            fillcolor=_FILLS[name],
            legendrank=2000 + n,
        )
        for n, (name, part) in enumerate(parts.items())
    ]


def _add_refits(panels: Panels, result: Decomposition, box: Box, is_above: bool = False) -> list[dict[str, Trace]]:
    """The panel, and what changes in it at each complexity."""
    sets, shown = result.sets, result.curves.shape[1]
    across, up = axes_of(sets.plane)
    grid = within(sets.grid, sets.plane.x_range)
    x, y = (sets.x[0], sets.y[0]) if sets.truth is not None else (sets.test_x, sets.test_y[0])
    panels.add(
        box,
        across | {"title": {"text": ""}, "showticklabels": False} if is_above else across,
        up,
        "" if is_above else f"{shown} of the {len(sets.x)} refits",
        rows=points(x, y, {"color": MUTED, "size": min(8, marker_size(len(x)) - 2)}, hoverinfo="skip"),
        fits=line(strands(np.tile(grid, (shown, 1))), [], tint(1, 0.5), "refit", 1.2, hoverinfo="skip"),
        truth=[] if sets.truth is None else [line(grid, sets.truth, INK, "truth", 3, "dash")],
        average=line(grid, [], BLUE, "average", 4),
    )
    curves, average = within(result.curves, sets.plane.y_range), within(result.average, sets.plane.y_range)
    return [{"fits": {"y": strands(fits)}, "average": {"y": mean}} for fits, mean in zip(curves, average, strict=True)]


def _setting(result: Decomposition, position: int) -> str:
    return f"{result.family.complexity} {amount(result.complexities[position])}"


def _caption(result: Decomposition, position: int) -> str:
    parts = " + ".join(
        f"{f'({name})' if '+' in name else name} {amount(term[position], 3)}" for name, term in result.terms().items()
    )
    total, measured = (amount(values[position], 3) for values in (result.total, result.measured))
    return f"{_setting(result, position)}: {parts} = {total}. Measured on unseen points: {measured}."
