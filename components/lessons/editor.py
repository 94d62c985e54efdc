"""A lesson of one's own: adding the current view to it, and keeping it as a file."""

from dataclasses import replace

import streamlit as st

from components import stage
from components.lessons.format import MOST_CHOICES, MOST_STEPS, OWN_KEYS, Lesson, Step, read_lesson
from components.navigation import TITLES, query
from components.uploads import take_upload
from components.visitors import mine
from ml import DataError
from ml.wording import count

_ADDED_COUNT = "added step count"  # key in the session state


def offer_to_add(page: str) -> None:
    """A form that makes a step of the view as it is now. It keeps its text until a step is added."""
    settings = {key: texts for key, texts in query().items() if key not in OWN_KEYS}
    labels = {key: label for key, label in stage.current().drawn.items() if key != "view"}
    form_key = f"new step {st.session_state.setdefault(_ADDED_COUNT, 0)}"  # a new key gives an empty form
    with st.form(form_key, enter_to_submit=False, border=False):
        title = st.text_input("Title", placeholder=TITLES[page], key=f"{form_key} title") or TITLES[page]
        text = st.text_area("What to say", height=68, key=f"{form_key} text")
        question = st.text_input("A question, if any", key=f"{form_key} question")
        lines = st.text_area("Choices to vote on, one a line", height=68, key=f"{form_key} choices").splitlines()
        answer = st.text_input("Its answer", key=f"{form_key} answer")
        shown = st.multiselect(
            "Controls in the presenter view", list(labels), format_func=labels.__getitem__, key=f"{form_key} controls"
        )
        is_submitted = st.form_submit_button("Add to my lesson", key=f"lesson-edit-{form_key}")
    lesson, choices = mine().lesson or Lesson("My lesson"), [line.strip() for line in lines if line.strip()]
    if is_submitted and (len(lesson.steps) >= MOST_STEPS or len(choices) > MOST_CHOICES):
        st.error(f"A lesson can have {MOST_STEPS} steps, and a question {MOST_CHOICES} choices.")
    elif is_submitted:
        step = Step(title, page, settings, shown, text, question, choices, answer)
        st.session_state[_ADDED_COUNT] += 1
        mine().lesson = replace(lesson, steps=(*lesson.steps, step))
        st.rerun()
    elif st.session_state[_ADDED_COUNT] and lesson.steps:
        st.success(f"Your lesson has {count(len(lesson.steps), 'step')}. Download it on the Lessons page to keep it.")


def offer_to_open() -> None:
    """The file's steps go after any that the user already has, so that none is lost."""

    def take(content: bytes, name: str) -> None:
        opened, own = read_lesson(content), mine().lesson
        kept = tuple(step for step in own.steps if step not in opened.steps) if own else ()
        if len(kept + opened.steps) > MOST_STEPS:
            raise DataError(f"With your {count(len(kept), 'step')}, the lesson would have more than {MOST_STEPS}.")
        mine().lesson = replace(opened, steps=kept + opened.steps)
        st.query_params["track"] = "mine"

    take_upload(stage.sidebar(), "Open a lesson", take, "toml")


def rename(title: str) -> None:
    mine().lesson = replace(mine().lesson or Lesson(title), title=title)


def show_step_buttons(steps: tuple[Step, ...], index: int, revision: int) -> None:
    """Show "Move up" and "Remove". `revision` changes with `steps`, so a click on an outdated button is dropped."""
    key = f"lesson-edit-{revision}-{index}"
    st.button("Move up", f"{key}-up", on_click=_move_step, args=(steps, index, index - 1), disabled=not index)
    st.button("Remove", f"{key}-remove", on_click=_move_step, args=(steps, index, None))


def _move_step(shown_steps: tuple[Step, ...], index: int, new_index: int | None) -> None:
    """Move a step, or remove it if `new_index` is None. Do nothing if the lesson no longer has `shown_steps`."""
    if (lesson := mine().lesson) and lesson.steps == shown_steps:
        steps = list(shown_steps)
        step = steps.pop(index)
        if new_index is not None:
            steps.insert(new_index, step)
        mine().lesson = replace(lesson, steps=tuple(steps))
