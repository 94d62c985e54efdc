"""Where scores come from: two Gaussians, a column of a table, or a model's out-of-fold predictions."""

import numpy as np
from scipy.special import ndtr

from ..data import Dataset, Role
from ..data.columns import as_numbers
from ..errors import DataError
from ..evaluation import Curve, curve
from ..evaluation.design import Plan, make_design
from ..evaluation.scoring import pooled
from ..evaluation.validation import positive_of, predict_fold
from ..exploration.distributions import bin_edges
from ..models import MODELS
from ..progress import Work
from ..wording import count
from .sweep import Sweep

POPULATION = 10_000
_CUTS = 100
_MOST_ROWS, _MOST_CELLS = 20_000, 2_000_000


def gaussian_sweep(separation: float = 2.0) -> Sweep:
    """Background from N(0, 1) and as much signal from N(separation, 1). The counts are expected ones, not draws."""
    cuts = np.arange(-80, 161) / 20
    thresholds = np.concatenate([[np.inf], np.arange(8000, -4001, -1) / 1000, [-np.inf]])
    tp, fp = (POPULATION / 2 * ndtr(mean - thresholds) for mean in (separation, 0))
    densities = np.exp(-((cuts - [[separation], [0]]) ** 2) / 2) / np.sqrt(2 * np.pi)
    note = f"Simulated: the counts expected among {POPULATION:,} cases, from N(0, 1) and N({separation:g}, 1)."
    return Sweep(
        "Score", ("signal", "background"), Curve(thresholds, tp, fp), cuts, cuts, densities, (note,), separation
    )


def column_sweep(data: Dataset, column: str, flip: bool = False) -> Sweep:
    """A higher value counts as more positive, or with `flip` a lower one. It is never flipped unasked."""
    data = data.labelled()
    scores = as_numbers(data.frame[column])
    known = np.isfinite(scores)
    notes = [f"Left out {count(int((~known).sum()), 'row')} with no “{column}”."] * (not known.all())
    return _sweep(data, (-scores if flip else scores)[known], data.y[known], "−" * flip + column, notes)


def model_sweep(data: Dataset, model: str, seed: int = 0) -> Work[Sweep]:
    """Each row is scored by a model that was fitted without it."""
    data = data.labelled().sample(min(_MOST_ROWS, _MOST_CELLS // len(data.features)), seed)
    design, parts = make_design(data.without(Role.WEIGHT), Plan(seed=seed)), []
    for fold in range(design.fits):
        yield fold / design.fits
        parts.append(predict_fold(design, model, fold))
    found = pooled(parts)
    notes = [*design.notes, *found.notes, f"{len(found.y):,} rows are scored, each out of fold ({design.fits} folds)."]
    return _sweep(data, found.values[:, positive_of(data)], found.y, f"{MODELS[model].name}: score", notes)


def _sweep(data: Dataset, scores: np.ndarray, y: np.ndarray, name: str, notes: list[str]) -> Sweep:
    is_positive = y == positive_of(data)
    if weight := data.column_for(Role.WEIGHT):
        notes = [*notes, f"Every row counts once here, whatever its “{weight}”."]
    if is_positive.all() or not is_positive.any():
        raise DataError(
            f"A threshold needs scores both for “{data.positive}” and for another class. "
            "Choose other scores, or another positive class."
        )
    edges = bin_edges(scores, int(np.clip(2 * len(scores) ** (1 / 3), 10, 50)))
    edges[-1] = max(edges[-1], scores.max() + 0.01 * np.ptp(edges))  # so that the last cut accepts nothing
    heights = [np.histogram(scores[rows], edges, density=True)[0] for rows in (is_positive, ~is_positive)]
    # Even steps make dragging smooth, and quantiles reach in where the scores are crowded.
    crowded = np.quantile(scores, np.linspace(0, 1, _CUTS + 1), method="nearest")
    cuts = np.union1d(np.linspace(edges[0], edges[-1], _CUTS + 1), crowded)
    others = [label for label in data.classes if label != data.positive]
    return Sweep(
        name,
        (data.positive, others[0] if len(others) == 1 else "the rest"),
        curve(is_positive, scores),
        cuts,
        edges.repeat(2)[1:-1],
        np.repeat(heights, 2, axis=1),
        (*data.notes, *notes),
    )
