"""Any view as a link, a QR code or a step of a lesson."""

import io
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from components.classroom.following import presents
from components.classroom.room import room
from components.clipboard import show_copy_button
from components.lessons import editor
from components.lessons.course import MINE, PRESENTING
from components.navigation import is_own, name_dataset, query
from components.server import BASE_PATH, is_loopback, list_public_origins


def show(page: str) -> None:
    """A closed panel, which costs nothing until it is opened."""
    panel = st.sidebar.expander("Share this view", key="sharing", icon=":material/share:", on_change="rerun")
    if not panel.open:
        return
    settings = {key: texts for key, texts in query().items() if key != PRESENTING.key}
    if settings.get("lesson") == [MINE]:
        settings = {key: texts for key, texts in settings.items() if key not in ("lesson", "at", "answer")}
    if "lesson" not in settings:  # a step has its own data
        settings = name_dataset(settings)
    with panel:
        show_link(f"{'' if page == 'home' else page}?{urlencode(settings, doseq=True)}".removesuffix("?"), "view")
        if is_own(settings.get("dataset", [""])[-1]):
            st.warning("This view needs your own table, which a link does not carry. Others must bring the same one.")
        st.markdown("**Make it a step of a lesson**")
        editor.offer_to_add(page)


def select_network() -> None:
    """Let the presenter choose the address in the links, if the machine is on several networks."""

    def save_choice() -> None:
        assert room
        room.origin = st.session_state["network"]

    origins, current = list_public_origins(), _get_link_origin()
    if len(origins) > 1 and current in origins:
        labels = {origin: f"{adapter_name}: {urlsplit(origin).hostname}" for origin, adapter_name in origins.items()}
        st.session_state["network"] = current
        st.selectbox("Network", list(labels), format_func=labels.__getitem__, key="network", on_change=save_choice)


def show_link(view: str = "", key: str = "join") -> None:
    """In a classroom the link lets its holder in."""
    link = f"{_get_link_origin()}{BASE_PATH}{f'/join/{room.code}' if room else ''}/{view}".removesuffix("/")
    st.code(link, None, wrap_lines=True)
    show_copy_button("Copy link", link, key)
    try:
        segno.make_qr(link, "L").save(picture := io.BytesIO(), "png", scale=16, border=3)
        st.image(picture.getvalue(), width="stretch")
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.")
    if is_loopback(urlsplit(link).hostname or ""):
        st.caption("It opens only on a machine that runs ML Lectern itself. For a class, start with `--classroom`.")


def _get_link_origin() -> str:
    """Return this page's origin, unless it is loopback in a classroom or the presenter has chosen a network."""
    url = urlsplit(st.context.url or "http://localhost")
    page_origin, is_local = f"{url.scheme}://{url.netloc}", is_loopback(url.hostname or "")
    if room is None or not (is_local or presents()):
        return page_origin
    origins = list_public_origins()
    if room.origin in origins and (is_local or page_origin in origins):  # a proxy's origin is never replaced
        return room.origin
    return next(iter(origins)) if is_local else page_origin
