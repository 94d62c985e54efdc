"""What surrounds every page: the lesson, the class, and the one place that shows a DataError."""

from pathlib import Path

import streamlit as st

from components import navigation, sharing, stage
from components.classroom import following, presenting, shared_table
from components.classroom.gate import EVENTS_PATH
from components.classroom.room import room
from components.lessons import panel
from components.lessons.course import Place, current_place
from components.text import plain
from components.visitors import collect_less
from ml.errors import DataError, MissingTargetError

_mount = st.components.v2.component("wiring", js=Path(__file__).with_name("wiring.js").read_text(encoding="utf-8"))


def show_page() -> None:
    page = navigation.open_page()
    path = page.url_path or "home"
    stage.set_up()
    table = shared_table.get_shared_table()
    following.keep_up(path)
    presenting.claim_steering()
    place = current_place()
    _wire(place)
    if place:
        panel.show(place)
    presenting.publish(path, place)
    try:
        page.run()
    except MissingTargetError as error:  # the page has asked for one
        st.info(plain(str(error)))
    except DataError as error:
        st.error(plain(str(error)), icon=":material/error:")
    presenting.publish(path, place)  # the page may have mended its settings, or taken in a table
    shared_table.register_reader(table)
    if place:
        panel.show_foot(place)
    presenting.show_desk()
    if path not in ("home", "lessons"):
        sharing.show(path)
    collect_less()


def _wire(place: Place | None) -> None:
    if not (place or room):
        return
    follows = following.is_following()
    data = {
        "turns": bool(place) and not follows,
        "events": EVENTS_PATH if follows else None,
        "seen": following.seen(),
        "step": f"{place.key}-{place.number}" if place else None,
    }
    with stage.current().wiring:
        heard = _mount(key="wiring-events", data=data, on_turn_change=lambda: None, on_moved_change=lambda: None)
    if place and heard.turn in (1, -1):
        place.go(heard.turn)
