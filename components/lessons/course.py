"""Where a user is in a lesson. Like any setting, that is in the URL."""

from dataclasses import dataclass

import streamlit as st

from components import stage
from components.classroom.room import CLASS, room
from components.controls import read
from components.lessons.format import TRACKS, Lesson, Step, track
from components.navigation import go_to, query
from components.visitors import Query, mine
from ml.settings import Number, Switch

MINE = "mine"
PRESENTING = Switch("present", "Presenter view", False, help="Large type, and only this step's controls.")
REVEALED = Switch("answer", "Answer", False)


@dataclass(frozen=True)
class Place:
    key: str
    lesson: Lesson
    number: int  # from 1

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def query(self) -> Query:
        return self.step.settings | {"lesson": [self.key], "at": [str(self.number)]}

    @property
    def is_untouched(self) -> bool:
        return {key: texts for key, texts in query().items() if key != PRESENTING.key} == self.query

    def go(self, steps: int) -> None:
        """Open the step so many further on, if there is one."""
        if 1 <= (number := self.number + steps) <= len(self.lesson.steps):
            place = Place(self.key, self.lesson, number)
            go_to(place.step.page, place.query | ({PRESENTING.key: ["true"]} if read(PRESENTING) else {}))


def lesson_named(key: str) -> Lesson | None:
    return track(key) if key in TRACKS else {MINE: mine().lesson, CLASS: room.lesson if room else None}.get(key)


def current_place() -> Place | None:
    if (key := st.query_params.get("lesson")) is None:
        return None
    if not (lesson := lesson_named(key)) or not lesson.steps:
        stage.notice("This link is to a step of a lesson that is not here. Open its file on the Lessons page.")
        return None
    return Place(key, lesson, read(Number("at", "Step", 1, 1, len(lesson.steps), 1)))
