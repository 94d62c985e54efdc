"""Polynomials, penalised fits and the logistic curve, over their examples."""

import numpy as np

from components.figures.foundations.examples import dots
from components.figures.foundations.matrix import add_matrix, cells
from components.figures.marks import GREEN, ORANGE, RED, area, band, cursor, dotted_line, upright, within
from components.figures.panels import LEFT, RIGHT, Panels
from components.figures.style import (
    INK,
    MUTED,
    Figure,
    axes_of,
    axis,
    frame,
    line,
    log_axis,
    points,
    tint,
)
from ml.regression import Examples, LogisticCurve, PenaltyPath, Polynomials
from ml.wording import amount


def polynomials(examples: Examples, fits: Polynomials) -> Figure:
    panels, errors = Panels(), (0, 1.15 * max(examples.y.std(), np.nan_to_num(fits.left_out[0])))
    panels.add(
        RIGHT,
        axis("Degree", range=[0.5, fits.degrees[-1] + 0.5], dtick=1, showgrid=False, tickangle=0),
        axis("RMSE", range=errors),
        "Error by degree",
        training=dotted_line(fits.degrees, fits.training, 0, "training"),
        left_out=dotted_line(fits.degrees, within(fits.left_out, errors), 2, "leave one out"),
        cursor=cursor(errors),
    )
    _add_fit(panels, examples)
    frames = [
        frame(
            f"Degree {degree}: RMSE {amount(training)} on the training rows, {amount(left_out)} on rows left out.",
            panels.changes(cursor=upright(degree), curve={"y": within(curve, examples.plane.y_range)}),
        )
        for degree, curve, training, left_out in zip(
            fits.degrees, fits.curves, fits.training, fits.left_out, strict=True
        )
    ]
    return panels.figure("Polynomials of rising degree, with their training and leave-one-out errors.", frames)


def penalties(examples: Examples, path: PenaltyPath) -> Figure:
    panels, risks, x = Panels(), (0, 1.08 * path.risk.max()), np.log10(path.strengths)
    panels.add(
        (0.62, 1, 0.5, 1),
        axis("log₁₀ λ", range=[x[0], x[-1]], showgrid=False),
        axis("Risk", range=risks),
        "Risk = error + penalty",
        error=area(x, path.error, tint(0, 0.5), "mean squared error"),
        penalty=band(x, path.error, path.risk, tint(3, 0.8), "penalty C(w)"),
        total=line(x, path.risk, INK, "risk R"),
        cursor=cursor(risks),
    )
    sizes, reach = abs(path.weights), examples.y.std()
    bars = {
        "type": "bar",
        "x": np.arange(sizes.shape[1]) + 1,
        "marker": {"color": ORANGE},
        "name": "",
        "showlegend": False,
    }
    panels.add(
        (0.62, 1, 0, 0.3),
        axis("Power of x", dtick=1, tickangle=0, range=[0.4, sizes.shape[1] + 0.6]),
        log_axis("|weight|", reach / 1000, max(sizes.max(), reach) * 2) | {"dtick": 2},
        weights=bars,
    )
    _add_fit(panels, examples)
    frames = [
        frame(
            f"λ = {amount(path.strengths[n], 2)}: error {amount(path.error[n])} + penalty {amount(path.penalty[n])} = "
            f"risk {amount(path.risk[n])}. Weights in use: {np.count_nonzero(sizes[n])} of {sizes.shape[1]}.",
            panels.changes(
                cursor=upright(x[n]),
                weights={"y": sizes[n].astype(np.float32)},
                curve={"y": within(path.curves[n], examples.plane.y_range)},
            ),
        )
        for n in range(len(x))
    ]
    return panels.figure("The fit, both terms of the risk and the weights, as the penalty grows.", frames)


def logistic(examples: Examples, fit: LogisticCurve) -> Figure:
    panels, plane, (no, yes) = Panels(), examples.plane, examples.classes
    heights = -0.08, 1.08
    panels.add(
        (0, 0.6, 0, 1),
        axes_of(plane)[0],
        axis(f"Probability of {plane.y_name}", range=heights, showgrid=False),
        accepted=area([], [-1, 2, 2, -1], tint(1, 0.14), "called positive", fill="toself"),
        squares=line(examples.grid, fit.squares, GREEN, "least-squares cubic", 2, "dash"),
        shares=points(
            fit.shares[:, 0], fit.shares[:, 1], {"color": MUTED, "symbol": "x", "size": 10}, "observed share"
        ),
        curve=line(examples.grid, fit.probability, INK, "logistic", 4),
        rows=dots(examples, 13),
        cut=line(plane.x_range, [0.5, 0.5], RED, "cut", 2),
    )
    add_matrix(panels, (0.73, 1, 0.2, 0.85), (yes, no))
    far = plane.x_range[int(fit.theta[1] >= 0)]
    frames = [
        frame(
            f"Cut at {cut:.2f}: {counts[:, 0].sum():,.0f} rows are called “{yes}”, and {counts.trace():,.0f} of all "
            f"{counts.sum():,.0f} are right. The curve has not moved.",
            panels.changes(cut={"y": [cut, cut]}, accepted={"x": [edge, edge, far, far]}, **cells(counts)),
        )
        for cut, edge, counts in zip(fit.cuts, fit.boundaries, fit.matrices, strict=True)
    ]
    return panels.figure(f"The fitted probability of {plane.y_name}, and the classes that each cut gives.", frames)


def _add_fit(panels: Panels, examples: Examples) -> None:
    panels.add(
        LEFT, *axes_of(examples.plane), "The fit", rows=dots(examples), curve=line(examples.grid, [], ORANGE, width=4)
    )
