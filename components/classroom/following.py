"""A student's side: keeping up with the presenter, and going off to explore."""

import streamlit as st

from components import stage
from components.classroom.gate import is_presenter
from components.classroom.room import View, room
from components.navigation import FOLLOWING, go_to, query

_SHOWN = "the presenter's view"  # in the session: the last that was opened here, or None while exploring
_NOT_YET = View(-1, "", {})


def presents() -> bool:
    return room is not None and is_presenter(room, st.context.cookies)


def is_following() -> bool:
    return st.session_state.get(_SHOWN) is not None


def seen() -> int:
    return (st.session_state.get(_SHOWN) or _NOT_YET).version


def keep_up(page: str) -> None:
    """Open the presenter's latest view. A student who changes anything has gone off to explore."""
    if room is None or presents():
        return
    # A reload or a long disconnection starts a new session, and then only the URL says that it is a follower's.
    starts_following = FOLLOWING in st.query_params or (page == "home" and not query())
    shown, latest = st.session_state.setdefault(_SHOWN, _NOT_YET if starts_following else None), room.view
    if shown and (shown.version != latest.version or _lags(page, latest)):
        st.session_state[_SHOWN] = latest
        go_to(latest.page, latest.query | {FOLLOWING: [str(latest.version)]})
    if shown and (page, query()) != (shown.page, shown.query):
        st.session_state[_SHOWN] = None

    with stage.current().badge:
        if not is_following():
            st.query_params.pop(FOLLOWING, None)
            st.button("Rejoin the class", on_click=_follow, args=[_NOT_YET], type="primary", icon=":material/group:")
            return
        st.button("Following. Explore on my own", on_click=_follow, args=[None], icon=":material/cast:")
    if latest.is_private:
        stage.notice("The presenter is showing a table of their own, which they have not shared.")


def _lags(page: str, latest: View) -> bool:
    """Whether the browser spoke before it had heard of this view. Going by the menu clears the mark."""
    mark = st.query_params.get(FOLLOWING)
    return mark is not None and (mark, page) != (str(latest.version), latest.page)


def _follow(view: View | None) -> None:
    st.session_state[_SHOWN] = view
