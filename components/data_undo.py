"""Undo for changes to the data: cell edits, types, roles, filters, and the choice of table."""

from dataclasses import dataclass

import streamlit as st

from components.navigation import EDITED, MEANING_KEYS, choose_dataset, get_data_settings, is_own, store_data_settings
from components.visitors import Query, mine
from ml.data import Dataset

MAX_UNDO_STEPS = 50
_UNDOABLE_KEYS = {"positive", *MEANING_KEYS}


@dataclass(frozen=True)
class DataSnapshot:
    key: str | None  # of the chosen data set
    settings: Query
    edited_tables: dict[str, Dataset]  # they are small, unlike an upload


def show_undo_button() -> None:
    """Record the state of the data if it has changed, and offer to go back to the one before."""
    settings = {key: st.query_params.get_all(key) for key in _UNDOABLE_KEYS if key in st.query_params}
    edited_tables = {key: table for key, table in mine().tables.items() if key.startswith(EDITED)}
    snapshot, snapshots = DataSnapshot(st.query_params.get("dataset"), settings, edited_tables), mine().snapshots
    # Another tab's settings are no change, so compare with the last snapshot that this tab took.
    if not snapshots or (snapshot != snapshots[-1] and _summarise(snapshot) != st.session_state.get("data snapshot")):
        snapshots[:] = [*snapshots[-MAX_UNDO_STEPS:], snapshot]
    st.session_state["data snapshot"] = _summarise(snapshot)
    st.button("Undo the last change", "undo-data", on_click=_undo, disabled=len(snapshots) < 2, icon=":material/undo:")


def _summarise(snapshot: DataSnapshot) -> object:
    """Return what identifies `snapshot` without holding its tables."""
    return snapshot.key, snapshot.settings, [table.digest for table in snapshot.edited_tables.values()]


def _undo() -> None:
    own = mine()
    if len(own.snapshots) < 2:
        return
    own.snapshots.pop()
    snapshot = own.snapshots[-1]
    own.tables = {
        key: table for key, table in own.tables.items() if not key.startswith(EDITED)
    } | snapshot.edited_tables
    key, own.in_use = snapshot.key, None
    if key and is_own(key) and key not in own.tables:
        key = None
    if key:
        others = {name: texts for name, texts in get_data_settings(key).items() if name not in _UNDOABLE_KEYS}
        store_data_settings(key, others | snapshot.settings)
    choose_dataset(key)
    if snapshot.key is None:  # the page's example keeps its settings in the URL alone
        st.query_params.update(snapshot.settings)
