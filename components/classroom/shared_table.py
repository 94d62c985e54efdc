"""Sharing the presenter's table with the class, and revoking access to it."""

from typing import TYPE_CHECKING

import streamlit as st

from components import jobs, stage
from components.classroom import sessions
from components.classroom.room import CLASS, room
from components.navigation import EDITED
from components.visitors import Belongings, mine, visitors

if TYPE_CHECKING:
    from ml.data import Dataset

_EDITED_COPY = EDITED + CLASS  # the start of the key of each edited copy


def start_sharing(table: Dataset) -> None:
    assert room
    if table is not room.table:
        stop_sharing()
        room.table = table


def stop_sharing() -> None:
    """Remove the table from the room, with its download buttons, its edited copies and its cached results."""
    assert room
    room.table = None
    reader_ids, room.table_reader_ids = room.table_reader_ids, set()
    for session_id in list(reader_ids):
        sessions.revoke_downloads(session_id)
    for user_data in _list_user_data():
        for tables in (user_data.tables, *(snapshot.edited_tables for snapshot in user_data.snapshots)):
            for key in [key for key in tables if key.startswith(_EDITED_COPY)]:
                del tables[key]
        if user_data.in_use not in user_data.tables:
            user_data.in_use = None
    jobs.class_results.clear()
    if room.view.query.get("dataset") == [CLASS]:
        room.show("home", {}, is_private=True)


def get_shared_table() -> Dataset | None:
    """Return the shared table. Sharing stops once its owner has forgotten or replaced it, or has expired."""
    if room is None or (shared := room.table) is None:
        return None
    if not any(table is shared for user_data in _list_user_data() for table in list(user_data.tables.values())):
        stop_sharing()
    return room.table


def register_reader(table: Dataset | None) -> None:
    """If this page showed the shared `table`, make it subject to `stop_sharing`."""
    if room and table is not None and st.query_params.get("dataset", "").startswith((CLASS, _EDITED_COPY)):
        room.table_reader_ids.add(sessions.get_session_id())
        with stage.current().wiring:
            _rerun_when_revoked(table.digest)


@st.fragment(run_every=2)
def _rerun_when_revoked(digest: str) -> None:
    """Poll the room, since a student who is exploring gets no events from it."""
    if (table := get_shared_table()) is None or table.digest != digest:
        st.rerun()


def _list_user_data() -> list[Belongings]:
    return [mine(), *(visitor.belongings for visitor in list(visitors.values()))]
