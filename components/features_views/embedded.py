"""Embedded methods, which select while they fit."""

from components import layout, stage
from components.chart import chart
from components.controls import control, read
from components.features_views import shared
from components.features_views.running import outcomes
from components.features_views.single import show_ranking
from components.figures.selection import embedded as figures
from components.figures.selection.marks import MOST_ROWS
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import run
from ml import DataError
from ml.selection.methods import DISCOUNT, EMBEDDED, RULE, Recipe
from ml.selection.trials import Setup, attempt
from ml.settings import Choice
from ml.wording import count, listing

METHOD = Choice("embedded", "Method", "lasso", EMBEDDED)


def show_embedded() -> None:
    setup = shared.current("diabetes" if read(METHOD) == "lasso" else "planted")
    with stage.sidebar():
        method = control(METHOD, resets=["step"])
    if method == "forest":
        with stage.sidebar():
            recipe = Recipe("forest", shared.choose_k(len(setup.columns)))
        note = (
            "Importance is a feature's share of the impurity that 100 trees remove. It favours those with many values."
        )
        show_ranking(setup, recipe, [note])
    else:
        (_show_lasso if method == "lasso" else _show_tree)(setup)


def _show_lasso(setup: Setup) -> None:
    with stage.sidebar():
        recipe = Recipe("lasso", rule=control(RULE, resets=["step"]))
    model, data = shared.model_in_sidebar(setup), setup.design.data

    def paths() -> Figure:
        final = run(attempt, setup.design, recipe, model, None)
        return figures.lasso_paths(final.selector, list(map(str, final.columns)), data.classes, setup.positive)

    with first_look(data, "the paths, before their choice is scored", paths):
        chosen, everything = outcomes(model, (setup.design, recipe), (setup.design, None))
    lasso, names = chosen.final.selector, list(map(str, chosen.final.columns))
    order = [names[column] for column in lasso.entry_order()]
    look = f"As λ falls, features enter in the order {listing(order)}." if order else "No feature ever gets a weight."
    layout.lead(look, "Drag across the lasso's plot.", data)
    figure, penalties = figures.lasso_paths(lasso, names, data.classes, setup.positive), lasso.penalties_[::-1]
    start = len(penalties) - 1 - lasso.chosen_
    chart(figure, "lasso", height=0.8, step="step", start=start, frames_per_second=6, scrub=penalties)
    shared.report(setup, recipe, chosen, everything)
    notes = ["The band is one standard error. The model is refitted, with no lasso penalty, to the features kept."]
    if data.classes:
        many = " Each line is the length of a feature's weights for all the classes." * (len(data.classes) > 2)
        notes.append(f"The classes are fitted as 0/1 columns, by squared error.{many}")
    if not lasso.weights_[lasso.chosen_].any():
        notes.append("The chosen λ keeps no feature. A model needs one, so the first to enter is used.")
    if len(names) > figures.MOST_PATHS:
        notes.append(f"Only the first {figures.MOST_PATHS} features to enter are drawn.")
    shared.footnotes(setup, model, notes)
    shared.show_kept_features(chosen)


def _show_tree(setup: Setup) -> None:
    with stage.sidebar():
        recipe = Recipe("tree", discount=control(DISCOUNT, resets=["step"]))
    model = shared.model_in_sidebar(setup)
    chosen, ordinary = outcomes(model, (setup.design, recipe), (setup.design, Recipe("tree", discount=1.0)))
    tree = chosen.final.selector
    if not tree.votes_:
        raise DataError("No cut of any feature makes the rows purer, so the tree has no split. Try another method.")
    look = f"It uses {count(len(chosen.kept), 'feature')}, where an ordinary tree uses {len(ordinary.kept)}."
    layout.lead(f"A new feature must win by a margin. {look}", "Press Play.", setup.design.data)
    upsets = [number for number, vote in enumerate(tree.votes_) if vote.gains.max() > 1.001 * vote.gains[vote.winner]]
    figure = figures.votes(tree, list(map(str, chosen.final.columns)))
    chart(figure, "votes", height=0.8, step="step", start=upsets[0] if upsets else 0, frames_per_second=0.8)
    shared.report(setup, recipe, chosen, ordinary, f"The ordinary tree's {count(len(ordinary.kept), 'feature')}")
    notes = [f"The tree grows level by level, to depth {tree.depth}."]
    notes += ["Only the winners and their nearest rivals are drawn."] * (len(setup.columns) > MOST_ROWS)
    shared.footnotes(setup, model, notes)
    shared.show_kept_features(chosen)
