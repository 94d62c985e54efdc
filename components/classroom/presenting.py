"""The presenter's side: steering the class, and deciding whether it may see their table."""

from typing import TYPE_CHECKING

import streamlit as st

from components import sharing, stage
from components.classroom import sessions, shared_table
from components.classroom.following import presents
from components.classroom.room import CLASS, room
from components.lessons.course import MINE, PRESENTING, Place
from components.navigation import is_own, query
from components.visitors import mine

if TYPE_CHECKING:
    from ml.data import Dataset

_IS_SECONDARY = "is a secondary tab"  # key in the session state


def is_steering() -> bool:
    return room is not None and presents() and room.steering_session_id == sessions.get_session_id()


def claim_steering() -> None:
    """Steer the class from this tab, unless another was doing so when it opened. Then offer to take over."""
    if room is None or not presents() or is_steering():
        return
    holder_id = room.steering_session_id
    if st.session_state.get(_IS_SECONDARY) or (holder_id and sessions.is_connected(holder_id)):
        st.session_state[_IS_SECONDARY] = True
        stage.current().badge.button(
            "Present from this tab", on_click=_take_steering, type="primary", help="The class does not follow this tab."
        )
    else:
        _take_steering()


def publish(page: str, place: Place | None) -> None:
    """Show the class this view. One of a table that is not shared stays here, since its settings name columns."""
    table = shared_table.get_shared_table()
    if room is None or not is_steering():
        return
    settings = {key: texts for key, texts in query().items() if key != PRESENTING.key}
    if place and place.key == MINE:
        room.lesson, settings["lesson"] = place.lesson, [CLASS]
    if not is_own(st.query_params.get("dataset", "")):
        room.show(page, settings)
    elif table is not None and _own_table() is table:
        room.show(page, settings | {"dataset": [CLASS]})
    elif room.view.query.get("dataset") == [CLASS]:
        room.show("home", {}, is_private=True)
    else:
        room.show(room.view.page, room.view.query, is_private=True)


def show_desk() -> None:
    if room is None or not presents():
        return
    with st.sidebar:
        _show_followers()
        if st.button("Invite the class", icon=":material/qr_code:"):
            _show_invitation()
        if (table := _own_table()) is not None and table is not room.table:
            label = "Share my table with the class"
            st.button(label, on_click=shared_table.start_sharing, args=[table], help="Students can download it.")
        if room.table is not None:
            st.button("Stop sharing my table", on_click=shared_table.stop_sharing)


@st.dialog("Join the class")
def _show_invitation() -> None:
    with st.container(width=380):  # so that the whole QR code fits a screen 720 pixels high
        sharing.select_network()
        sharing.show_link()


@st.fragment(run_every=2)
def _show_followers() -> None:
    assert room
    st.markdown(f":material/group: **{room.followers}** following")


def _own_table() -> Dataset | None:
    return mine().tables.get(st.query_params.get("dataset", ""))


def _take_steering() -> None:
    assert room
    room.steering_session_id = sessions.get_session_id()
