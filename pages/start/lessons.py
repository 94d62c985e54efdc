"""The two lectures as lessons, a search through their steps, and a lesson of one's own."""

import streamlit as st

from components import layout, stage
from components.controls import control
from components.lessons import editor
from components.lessons.course import MINE, Place, lesson_named
from components.lessons.format import TRACKS, Lesson, track
from components.navigation import file_of
from components.take_away import offer
from components.text import plain
from ml.settings import Choice, Text
from ml.wording import count

TRACK = Choice("track", "Lesson", TRACKS[0], {key: track(key).title for key in TRACKS} | {MINE: "My lesson"})
TOPIC = Text("topic", "Search all lessons by topic", "")


def link_to(place: Place) -> None:
    label = f":primary[{place.number}\\. {plain(place.step.title)}]"
    st.page_link(file_of(place.step.page), label=label, query_params=place.query)


def places_in(key: str) -> list[Place]:
    lesson = lesson_named(key) or Lesson("")
    return [Place(key, lesson, number + 1) for number in range(len(lesson.steps))]


def show_links(places: list[Place]) -> None:
    length = -(-len(places) // 3)
    for position, column in enumerate(st.columns(3, gap="xsmall")):
        with column.container(gap=None):
            for place in places[position * length : (position + 1) * length]:
                link_to(place)


def show_search(topic: str) -> None:
    found = {key: [place for place in places_in(key) if place.step.mentions(topic)] for key in TRACK.options}
    layout.lead(f"{count(sum(map(len, found.values())), 'step mentions', 'steps mention')} “{topic}”.")
    for key, places in found.items():
        if places:
            st.subheader(plain(TRACK.options[key]), anchor=False)
            show_links(places)


def show_own() -> None:
    if not (places := places_in(MINE)):
        st.info(
            "On any page, open “Share this view” in the sidebar and add the view as a step. Or open a lesson's file."
        )
        return
    lesson = places[0].lesson
    layout.lead(f"{count(len(places), 'step')}, kept only while you are here.", "Download the lesson to keep it.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.session_state["lesson title"] = lesson.title
        st.text_input("Title", key="lesson title", on_change=lambda: editor.rename(st.session_state["lesson title"]))
        offer("Download the lesson", lesson.to_toml, "lesson.toml", "application/toml")
    revision = hash(repr(lesson.steps))
    for index, place in enumerate(places):
        with st.container(horizontal=True, vertical_alignment="center"):
            link_to(place)
            st.space("stretch")
            editor.show_step_buttons(lesson.steps, index, revision)


layout.heading("Lessons")
with stage.sidebar():
    topic = control(TOPIC)
editor.offer_to_open()
if topic.strip():
    show_search(topic)
elif (key := control(TRACK, buttons=True)) == MINE:
    show_own()
else:
    layout.lead(
        "Open a step, then go on with Next, the arrow keys or a clicker.", "“Presenter view” enlarges the type."
    )
    show_links(places_in(key))
    offer("Download this lesson, to adapt it", track(key).to_toml, f"{key}.toml", "application/toml")
