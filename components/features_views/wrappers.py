"""Wrappers: searches among subsets, and the importance that sums over them."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.controls import control, write
from components.features_views import shared
from components.features_views.running import PATIENCE, consent, outcomes, seconds_for
from components.figures.selection import wrappers as figures
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import run
from components.text import score
from ml.selection import ImportanceSelector, SearchSelector
from ml.selection.importance import weight
from ml.selection.methods import DRAWS, MOVES, SEARCHES, Recipe
from ml.selection.trials import Attempt, Setup, attempt
from ml.selection.wrappers import CANDIDATES
from ml.settings import Choice, Number, Switch, named
from ml.wording import count, listing

SEARCH = Choice("search", "Search", "forward", SEARCHES)
ANY_SIZE = Switch("any-size", "Let it choose how many", False, help="It goes through every size, and keeps the best.")
_MOST_EXACT, _FIRST_DRAWS = 14, 10


def show_search() -> None:
    setup = shared.current("planted")
    candidates = _choose_candidates(setup, CANDIDATES)
    with stage.sidebar():
        search = control(SEARCH, resets=["step"])
        k = 0 if control(ANY_SIZE, resets=["step"]) else shared.choose_k(candidates)
    with stage.more():
        moves = control(MOVES) if search == "climbing" else MOVES.default
    model = shared.model_in_sidebar(setup, setup.judge)
    recipe = Recipe(search, k, model=model, candidates=candidates, moves=moves)
    offer = ("Use random hill-climbing", partial(write, SEARCH, "climbing"))
    with consent(setup, [recipe], None if search == "climbing" else offer):
        chosen, everything = outcomes(model, (setup.design, recipe), (setup.design, Recipe("f", candidates)))

    selector = chosen.final.selector
    tried = f"{len(selector.tried_):,} of the {count(2**candidates - 1, 'subset')}"
    layout.lead(f"It scores {tried}, and keeps {listing(chosen.kept)}.", "Press Play.", setup.design.data)
    figure, steps = (
        figures.search(selector, _names(chosen.final), *shared.scale_of(setup)),
        figures.steps_shown(selector),
    )
    start, speed = steps.index(selector.best_), max(1.2, len(steps) / 10)
    chart(figure, "search", height=0.8, step="step", start=start, frames_per_second=speed)
    shared.report(setup, recipe, chosen, everything)
    notes = [
        f"The search's own score, {score(selector.best_.score)}, is from inner folds and is the best of many, so it "
        "tends to be optimistic."
    ]
    if len(steps) < len(selector.steps_) or len(selector.tried_) > figures.MOST_DOTS:
        notes.append("The chart shows a sample of this long search.")
    shared.footnotes(setup, model, notes + _notes(setup, selector))
    shared.show_kept_features(chosen)


def show_importance() -> None:
    setup = shared.current("planted")
    candidates = _choose_candidates(setup, 10)
    with stage.sidebar():
        draws, k = control(replace(DRAWS, default=200), resets=["step"]), shared.choose_k(candidates)
    model = shared.model_in_sidebar(setup, setup.judge)
    recipe = Recipe("importance", k, model=model, candidates=candidates, draws=draws)
    whole = replace(recipe, k=1, draws=None)
    has_exact = candidates <= _MOST_EXACT and seconds_for(setup, whole) < PATIENCE / 2

    def quick() -> Figure:
        first = run(attempt, setup.design, replace(recipe, draws=_FIRST_DRAWS), model, None)
        return figures.importance(_names(first), first.selector.importances_, None)

    with consent(setup, [recipe]), first_look(setup.design.data, f"{_FIRST_DRAWS} random subsets", quick):
        chosen, everything = outcomes(model, (setup.design, recipe), (setup.design, Recipe("f", candidates)))
        exact = (
            run(attempt, setup.design, whole, model, None, pace="long", doing="Summing").selector if has_exact else None
        )

    sampled, names = chosen.final.selector, _names(chosen.final)
    cost = f"{count(draws, 'draw')} cost {len(sampled.known_) - 1:,} of the {count(2**candidates - 1, 'subset')}"
    layout.lead(f"FI sums what is lost when a feature leaves a subset. {cost}.", "Press Play.", setup.design.data)
    figure = figures.importance(names, sampled.importances_, exact and exact.importances_[0])
    chart(figure, "importance", height=0.8, step="step", start=-1, frames_per_second=8)
    shared.report(setup, recipe, chosen, everything)
    notes = [f"F(S) is the {shared.scale_of(setup)[0]} on inner folds, and F of no feature is chance."]
    if exact is None:
        notes.append("The exact sum would take too long, so only the random version is shown.")
    else:
        with st.expander("The terms of the exact sum"):
            _show_terms(exact, names)
    shared.footnotes(setup, model, notes + _notes(setup, sampled))
    shared.show_kept_features(chosen)


def _show_terms(exact: ImportanceSelector, names: list[str]) -> None:
    leader = names[exact.importances_[0].argmax()]
    i, F = names.index(control(Choice("of", "Feature", leader, named(names)))), exact.known_.__getitem__
    subsets = sorted((S for S in exact.known_ if i in S), key=lambda S: (len(S), sorted(S)))
    terms = [
        (", ".join(names[n] for n in sorted(S)), F(S), F(S - {i}), weight(F, S, i), F(S) - F(S - {i})) for S in subsets
    ]
    st.dataframe(pd.DataFrame(terms, columns=["S", "F(S)", "F(S without it)", "W", "F(S) × W"]), hide_index=True)
    layout.measures({f"FI, the sum of {count(len(terms), 'term')}": score(exact.importances_[0, i])})


def _choose_candidates(setup: Setup, default: int) -> int:
    if (most := min(len(setup.columns), CANDIDATES)) <= 2:
        return most
    help = "Of more features than this, a filter first keeps those of highest F, which can lose an interaction."
    with stage.more():
        return control(Number("candidates", "Features searched", min(default, most), 2, most, 1, help=help))


def _names(found: Attempt) -> list[str]:
    return [str(found.columns[position]) for position in found.selector.candidates_]


def _notes(setup: Setup, selector: SearchSelector | ImportanceSelector) -> list[str]:
    notes = []
    if (searched := len(selector.candidates_)) < len(setup.columns):
        notes.append(
            f"“All” means the {searched} of {len(setup.columns):,} columns with the highest F: no other is tried."
        )
    if selector.unfitted_:
        notes.append(f"The model could not be fitted to {count(selector.unfitted_, 'subset')}, which count as chance.")
    return notes
