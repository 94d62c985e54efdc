"""Edit the cells of a small table. The edits go to a copy of the user's own, and the original stays."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from components import own_tables
from components.navigation import EDITED
from components.number_table import build_exact_formats
from components.text import plain
from components.visitors import mine
from ml import DataError
from ml.data import Dataset
from ml.data.editing import edit, editable

_STATE_KEY = "cell editor"


@dataclass
class _EditorState:
    """The grid keeps `base` and its own record of edits, since new data would reset its scroll position."""

    base: Dataset
    key: str  # of the data set that the grid now shows: `base` itself, or its edited copy
    result: Dataset
    widget_key: str = field(default_factory=lambda: f"cells-{secrets.token_hex(4)}")


def show_cell_editor(key: str, table: Dataset) -> None:
    state: _EditorState | None = st.session_state.get(_STATE_KEY)
    if (
        state is None
        or (state.key, state.result.digest) != (key, table.digest)
        or state.widget_key not in st.session_state
    ):
        state = st.session_state[_STATE_KEY] = _EditorState(table, key, table)
    st.data_editor(
        frame := editable(state.base),
        column_config=build_exact_formats(frame),
        hide_index=True,
        num_rows="dynamic",
        key=state.widget_key,
        on_change=_apply_edits,
        args=(state,),
        height=330,
        placeholder="–",
    )


def _apply_edits(state: _EditorState) -> None:
    changes = st.session_state[state.widget_key]
    if state is not st.session_state.get(_STATE_KEY) or not (any(changes.values()) or state.result is not state.base):
        return  # Streamlit also calls this for an editor that has just gone
    try:
        edited = edit(state.base, changes["edited_rows"], changes["added_rows"], changes["deleted_rows"])
    except DataError as error:
        st.toast(plain(str(error)))
        del st.session_state[_STATE_KEY]
        return
    # Only a copy that is still as this grid shows it may be replaced; another tab may have edited it since.
    is_own_copy = state.key.startswith(EDITED) and mine().tables.get(state.key) is state.result
    state.key = own_tables.store_edited(state.key, edited, replaces=is_own_copy)
    state.result = mine().tables[state.key]
