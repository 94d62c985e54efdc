"""A learning curve."""

import numpy as np

from components.figures.marks import band, cursor, dotted_line, upright
from components.figures.panels import WHOLE, Panels
from components.figures.style import Figure, axis, frame, log_axis, tint
from ml.evaluation.learning import LearningCurve
from ml.evaluation.scoring import METRICS, mean_of_known
from ml.plane import padded_range
from ml.wording import amount


def learning(result: LearningCurve, metric: str) -> Figure:
    """The mean over the folds, in a band from their least to their greatest."""
    panels, sizes, name = Panels(), result.sizes, METRICS[metric].name
    sides = {"training rows": (0, result.training[metric]), "held-out rows": (2, result.held_out[metric])}
    means = [mean_of_known(scores) for _, scores in sides.values()]
    perfect = METRICS[metric].bounds[METRICS[metric].sign > 0]
    # A model of a handful of rows can be wildly wrong, and would flatten the rest of the curve.
    usual = np.concatenate([means[0], means[1][len(sizes) // 3 :], [perfect]])
    reach = 2.5 * np.nanmax(abs(usual - perfect))
    limits = padded_range(np.append(usual, np.clip(means[1], perfect - reach, perfect + reach)))
    panels.add(
        WHOLE,
        log_axis("Experience: training rows", sizes[0] / 1.08, sizes[-1] * 1.08) | {"tickvals": sizes},
        axis(f"Performance: {name}", range=limits),
        bands=[band(sizes, np.fmin.reduce(each), np.fmax.reduce(each), tint(n, 0.15)) for n, each in sides.values()],
        lines=[dotted_line(sizes, mean, n, side) for mean, (side, (n, _)) in zip(means, sides.items(), strict=True)],
        cursor=cursor(limits),
    )
    frames = [
        frame(
            f"{size:,} training rows: {name} {amount(training, 3)} on them, {amount(held_out, 3)} on rows held out.",
            panels.changes(cursor=upright(size)),
        )
        for size, training, held_out in zip(sizes, *means, strict=True)
    ]
    return panels.figure(f"{name} against the number of training rows.", frames)
