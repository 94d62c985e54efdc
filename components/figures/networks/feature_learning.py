"""Shallow, deep and boosted models on each set of inputs."""

from collections.abc import Sequence

import numpy as np

from components.figures.marks import playhead
from components.figures.panels import Panels
from components.figures.style import MUTED, Figure, axis, colour, frame, line, log_axis, marker
from ml.networks.feature_learning import EFFICIENCIES, INPUTS, MODELS, SIZES, Round

_DASHES = ("dot", "solid", "dash")


def rejection(rounds: Sequence[Round], most: int) -> Figure:
    """A colour for each set of inputs, and a dash for each model. A frame for each number of events."""
    panels, events = Panels(), [each.events for each in rounds]
    pairs = list(np.ndindex(len(INPUTS), len(MODELS)))
    keys = [line([None], [None], colour(n), name, 5) for n, name in enumerate(INPUTS)]
    keys += [line([None], [None], MUTED, name, 2.5, dash) for name, dash in zip(MODELS, _DASHES, strict=True)]
    across, up = (axis(name, range=[0, 1.01]) for name in ("Signal efficiency", "Background rejection"))
    curves = [line(EFFICIENCIES, [], colour(inputs), dash=_DASHES[model]) for inputs, model in pairs]
    panels.add((0, 0.5, 0, 1), across, up, keys=keys, curves=curves)
    growth = [
        line(events, [each.auc[inputs, model] for each in rounds], colour(inputs), dash=_DASHES[model])
        | {"mode": "lines+markers", "marker": marker(inputs, 7)}
        for inputs, model in pairs
    ]
    across = log_axis("Training events", 0.8 * SIZES[0], 1.25 * most) | {"tickvals": SIZES, "tickformat": ","}
    lowest = min([0.9, *(each.auc.min() for each in rounds)]) - 0.02
    panels.add((0.6, 1, 0, 1), across, axis("Test AUC", range=[lowest, 1]), growth=growth)
    frames = [
        frame(
            f"{each.events:,} events. AUC of shallow, deep, boosted: "
            + "; ".join(
                f"{name.lower()} {a:.2f}, {b:.2f}, {c:.2f}" for name, (a, b, c) in zip(INPUTS, each.auc, strict=True)
            )
            + ".",
            panels.changes(curves=[{"y": each.rejection[pair].round(4)} for pair in pairs]),
            shapes=[playhead(each.events, 2)],
        )
        for each in rounds
    ]
    return panels.figure(
        "Background rejection against signal efficiency, and AUC against the number of events.", frames
    )
