"""Keep held-out rows unseen on every supervised page: the locked test set, and the test rows of a selection."""

import streamlit as st

from components.controls import read
from components.jobs import pace_for, run
from components.navigation import SELECTOR
from components.table_history import record_run
from ml.data import Dataset
from ml.evaluation import TEST_SHARE
from ml.evaluation.design import LOCKED_SHARE, Design, Plan, make_design
from ml.export.digests import compute_json_digest, compute_row_digest
from ml.selection import Recipe
from ml.selection.refitting import select_on_training_rows
from ml.settings import SEED, Entries, Switch
from ml.wording import count

LOCKED = Switch(
    "locked", "Lock a test set away", False, help=f"{LOCKED_SHARE:.0%} of the rows, which no page trains or scores on."
)
_SELECTOR = Entries(SELECTOR, "Selection", (), Recipe.parse, Recipe.spell, "a method of selection with its settings")


def compute_test_set_digest(design: Design) -> str:
    return compute_row_digest(design.data, design.lock().test) if design.plan.locked else ""


def exclude_locked_rows(table: Dataset | None, data: Dataset) -> Dataset:
    """Return `data` without its locked test set, if any, and record this page's run in the history of `table`."""
    test_set_digest = ""
    if read(LOCKED):
        pace = pace_for(len(data) * len(data.features), 100_000)
        data, test_set_digest = run(_drop_test_set, data, read(SEED), pace=pace)
    if table is not None:
        record_run(table, compute_json_digest([st.session_state["page"], data.target]), test_set_digest)
    return data


def attach_selector(data: Dataset) -> Dataset:
    """Return `data` with the selection method that the Features page passed on, for each split to repeat."""
    if not (selectors := read(_SELECTOR)):
        return data
    selectors[-1].selector(data)  # which raises DataError now if it does not suit this target
    return data.derive(selectors[-1], selector=selectors[-1])


def select_for_holdout(data: Dataset, test_fraction: float | None) -> Dataset:
    """Return the features that `data.selector` keeps on this page's training rows."""
    test_fraction = test_fraction or read(TEST_SHARE)
    return run(select_on_training_rows, data, test_fraction, read(SEED), pace="long", doing="Selecting features")


def _drop_test_set(data: Dataset, seed: int) -> tuple[Dataset, str]:
    design = make_design(data, Plan(seed=seed, locked=True))
    locked_rows = design.data.frame.index[design.lock().test]
    note = f"Left out the {count(len(locked_rows), 'row')} of the test set that the Compare page has locked."
    return data.take(~data.frame.index.isin(locked_rows), note), compute_test_set_digest(design)
