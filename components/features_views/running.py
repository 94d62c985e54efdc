"""Running selections. One that would take long says so first, and one that is running can be cancelled."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import streamlit as st

from components import stage
from components.jobs import Pace, pace_for, run, run_all
from components.text import plain
from components.workers import TIME_LIMIT
from ml.evaluation.design import Design
from ml.selection.methods import WRAPPERS, Recipe, linear_model
from ml.selection.trials import Outcome, Setup, attempt, calls_for, outcome_of, seconds_a_subset, subsets_needed
from ml.selection.wrappers import MOST_SUBSETS
from ml.wording import amount

PATIENCE = 60  # seconds of computing, beyond which the user is asked first
_WORTH_CANCELLING = 2
type Offer = tuple[str, Callable[[], None]]  # a button's label, and what it does


def outcomes(model: str, *trials: tuple[Design, Recipe | None]) -> list[Outcome]:
    """Every fold of every trial is a job of its own, so they use all the workers."""
    calls = [call for design, recipe in trials for call in calls_for(design, recipe, model)]
    has_wrapper = any(recipe and recipe.method in WRAPPERS for _, recipe in trials)
    pace = pace_of(trials[0][0], has_wrapper)
    attempts = iter(run_all(attempt, calls, pace=pace, doing="Selecting"))
    return [outcome_of(design, list(islice(attempts, design.fits + 1))) for design, _ in trials]


def pace_of(design: Design, has_wrapper: bool = False) -> Pace:
    return "long" if has_wrapper else pace_for(len(design.data) * len(design.data.features), 0, 50_000)


def seconds_for(setup: Setup, recipe: Recipe) -> float:
    """Of one selection, roughly."""
    if not (subsets := subsets_needed(setup, recipe)):
        return 0
    return subsets * run(
        seconds_a_subset, setup.design, recipe.model or linear_model(setup.design.data), doing="Timing the model"
    )


def ask_first(setup: Setup, recipes: Sequence[Recipe], repeats: int, offer: Offer | None = None) -> float:
    """Ends the page's run if these selections are too long to start unasked, or were cancelled. Else, their seconds."""
    costs, subsets = ([measure(setup, recipe) for recipe in recipes] for measure in (seconds_for, subsets_needed))
    seconds, question = repeats * sum(costs), _question(setup, recipes)
    place = st.empty()  # even with nothing to ask, or the last question would stay on screen during the work
    if not _answers().get(question, seconds <= PATIENCE):
        is_possible = max(subsets) <= MOST_SUBSETS and max(costs) < TIME_LIMIT
        sentences = (
            f"{'Cancelled. ' * (question in _answers())}This would score {sum(subsets):,} subsets, {repeats} times "
            f"over: about {_duration(seconds)} of computing{'' if is_possible else ', which is too long to run'}. "
            "Fewer features or a simpler model would be quicker."
        )
        box = place.container()
        box.info(plain(sentences), icon=":material/schedule:")
        with box.container(horizontal=True):
            if offer:
                st.button(offer[0], on_click=offer[1], type="primary", key="offer")
            if is_possible:
                st.button("Run it anyway", on_click=_answers().update, args=[{question: True}], key="anyway")
        st.stop()
    return seconds


@contextmanager
def consent(setup: Setup, recipes: Sequence[Recipe], offer: Offer | None = None) -> Iterator[None]:
    """Ask first if need be, and show a button that cancels for as long as the work inside goes on."""
    seconds, place = ask_first(setup, recipes, setup.design.fits + 1, offer), stage.sidebar().empty()
    if seconds > _WORTH_CANCELLING:
        refusal = {_question(setup, recipes): False}
        place.button("Cancel the search", on_click=_answers().update, args=[refusal], key="cancel")
    try:
        yield
    finally:
        place.empty()


def _question(setup: Setup, recipes: Sequence[Recipe]) -> tuple[str, ...]:
    return setup.design.data.digest, *map(repr, recipes)


def _answers() -> dict[tuple[str, ...], bool]:
    return st.session_state.setdefault("searches", {})


def _duration(seconds: float) -> str:
    units = [("days", 86_400), ("hours", 3600), ("minutes", 60)]
    unit, length = next((unit for unit in units if seconds > 2 * unit[1]), ("seconds", 1))
    return f"{amount(seconds / length, 2)} {unit}"
