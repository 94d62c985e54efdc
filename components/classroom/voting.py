"""The vote on a lesson step's question: a ballot for each student, and the tally for the presenter."""

from html import escape

import streamlit as st

from components.classroom.following import presents
from components.classroom.presenting import is_steering
from components.classroom.room import CLASS, Poll, PollKey, room
from components.classroom.sessions import get_voter_id
from components.lessons.course import MINE, REVEALED, Place
from components.text import plain


def show_poll(position: Place, is_revealed: bool) -> None:
    """Show the step's poll. Outside a class, or in a student's own lesson, it only records the user's guess."""
    poll = _get_poll(position)
    if not (room and presents()):
        _show_ballot(poll, position.step.choices, is_revealed)
        return
    if is_revealed and is_steering() and (poll.votes or room.followers):  # a rehearsal closes nothing
        poll.is_closed = True
    _show_tally(poll, position.step.choices)


def show_restart_button(position: Place) -> None:
    """Let the presenter discard a closed poll."""
    if position.step.choices and is_steering() and (poll := _get_poll(position)).is_closed:
        st.sidebar.button("Restart the closed vote", on_click=_restart_poll, args=[poll], help="Clears the tally.")


def _get_poll(position: Place) -> Poll:
    lesson_key = CLASS if position.key == MINE and presents() else position.key
    polls: dict[PollKey, Poll] = room.polls if room and lesson_key != MINE else st.session_state.setdefault("polls", {})
    return polls.setdefault((lesson_key, position.number, position.step.question, *position.step.choices), Poll())


def _show_ballot(poll: Poll, choices: list[str], is_revealed: bool) -> None:
    voter_id, key = get_voter_id(), f"vote-{poll.id}"
    st.session_state[key] = poll.votes.get(voter_id)  # so that a ticked choice is always a counted one
    st.radio(
        "Your answer",
        range(len(choices)),
        None,
        lambda index: plain(choices[index]),
        key,
        on_change=lambda: poll.cast_vote(voter_id, st.session_state.get(f"vote-{poll.id}")),
        disabled=poll.is_closed or is_revealed,
        label_visibility="collapsed",
    )


@st.fragment(run_every=1)
def _show_tally(poll: Poll, choices: list[str]) -> None:
    tally = poll.count_votes()
    rows = "".join(
        f'<li style="--share: {tally[index] / (tally.total() or 1):.0%}">{escape(choice)} <b>{tally[index]}</b></li>'
        for index, choice in enumerate(choices)
    )
    st.html(f'<ul class="lectern-tally" aria-label="Answers so far">{rows}</ul>')


def _restart_poll(poll: Poll) -> None:
    assert room
    if poll.is_closed:
        poll.restart()
        st.query_params.pop(REVEALED.key, None)
        room.refresh_followers()
