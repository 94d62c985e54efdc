"""The current step, at the top of the sidebar: its words, its question, and the way on."""

from html import escape
from pathlib import Path

import streamlit as st

from components import stage
from components.classroom import following, voting
from components.controls import control, read, write
from components.lessons.course import PRESENTING, REVEALED, Place
from components.lessons.format import OWN_KEYS
from components.navigation import go_to, query

_PRESENTER_STYLE = f"<style>{Path(__file__).with_name('presenter.css').read_text(encoding='utf-8')}</style>"
_HIDE_CAPTIONS = "<style>.lectern-chart:not(:focus-within, :active) .caption { visibility: hidden; }</style>"
_HIDE_DATA_PICKER = "<style>.st-key-dataset { display: none; }</style>"


def show(place: Place) -> None:
    step, steers, total = place.step, not following.is_following(), len(place.lesson.steps)
    with st.sidebar.container(key="lesson"):
        if steers:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                if st.button("Previous", disabled=place.number == 1, help="Page Up, or ←"):
                    place.go(-1)
                if st.button("Next", disabled=place.number == total, type="primary", help="Page Down, or →"):
                    place.go(1)
                st.caption(f"{place.number} of {total}")
        st.html(f"<h2>{escape(step.title)}</h2>{_paragraph(step.text)}{_paragraph(step.question, 'question')}")
        if step.choices:
            voting.show_poll(place, read(REVEALED))
        if step.answer and read(REVEALED):
            st.html(_paragraph(step.answer, "answer"))
        elif step.answer and steers:
            st.button("Show the answer", on_click=write, args=(REVEALED, True))
    stage.current().featured = dict.fromkeys(step.controls, st.sidebar.container())
    stage.current().is_asking = bool(step.choices) and place.is_untouched
    if stage.current().is_asking:  # a player's caption states the result, as the page's first sentence does
        st.html(_HIDE_CAPTIONS)
    if read(PRESENTING):
        st.html(_PRESENTER_STYLE)
        if "dataset" not in step.controls:
            st.html(_HIDE_DATA_PICKER)
        stage.current().only_featured = True


def show_foot(place: Place) -> None:
    """Under the page's controls."""
    if following.is_following():
        return
    stage.current().only_featured = False
    voting.show_restart_button(place)
    with st.sidebar.container(horizontal=True, vertical_alignment="center"):
        control(PRESENTING)
        if st.button("End lesson", type="tertiary"):
            go_to(
                st.session_state["page"] or "home",
                {key: texts for key, texts in query().items() if key not in OWN_KEYS},
            )


def _paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""
