"""The features that a selection keeps, as lists for the screen, a download and the report."""

from dataclasses import replace

import pandas as pd

from ..evaluation.design import Design
from ..models.catalogue import DUMMY
from ..progress import Work
from .methods import Recipe
from .trials import Outcome, attempt


def compute_kept_features(design: Design) -> Work[list[str]]:
    """Run the selection of `design` on all rows outside its locked test set, and return the kept columns' names.

    A one-hot column is named "feature = label". With no selection, every column is kept.
    """
    plan, rows = design.plan, design.lock().train
    recipe = plan.selection or (None if plan.keep_best is None else Recipe("f", plan.keep_best))
    unlocked = Design(design.data.take(rows), replace(plan, locked=False), design.notes)
    final = yield from attempt(unlocked, recipe, DUMMY, None)
    return [str(column) for column in final.kept]


def build_kept_table(outcome: Outcome) -> pd.DataFrame:
    """Return a row for each kept column. If the method ranks columns, they have their scores, the highest first."""
    final, fold_fractions = outcome.final, outcome.shares
    table = pd.DataFrame(
        {
            "feature": outcome.kept,
            "fraction of folds": [fold_fractions.get(name, 0.0) for name in outcome.kept],
        }
    )
    if len(final.scores) != len(final.columns):
        return table
    scores = dict(zip(final.columns, final.scores, strict=True))
    return table.assign(score=[scores[column] for column in final.kept]).sort_values(
        "score", ascending=False, kind="stable"
    )
