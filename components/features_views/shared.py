"""What the views share: the data, the controls that recur, and how an outcome is reported."""

from collections.abc import Iterable

import pandas as pd
import streamlit as st

from components import layout, stage
from components.controls import control, seed
from components.datasets import current_dataset, is_chosen
from components.jobs import run
from components.navigation import SELECTED, SELECTOR, choose_dataset
from components.number_table import show_number_table
from components.text import score
from ml.data import CATALOGUE, Dataset
from ml.data.generators import PLANTED
from ml.evaluation.scoring import METRICS
from ml.models import MODELS, models_for, task_of
from ml.selection import Recipe
from ml.selection.judging import chance_of, metric_of
from ml.selection.kept_features import build_kept_table
from ml.selection.trials import Outcome, Setup, set_up
from ml.settings import Choice, Number, Several, named
from ml.wording import count

_MOST_KEPT = 50


def current(example: str) -> Setup:
    return run(set_up, current_dataset(example, Dataset.require_outcome, "ignore"), seed(), doing="Preparing the table")


def choose_model(data: Dataset, default: str, label: str = "Model", key: str = "model") -> str:
    options = {key: model.name for key, model in models_for(task_of(data)).items()}
    return control(Choice(key, label, default, options, help="It is set up as on the Compare page."))


def choose_k(columns: int, default: int = 4, label: str = "Features to keep") -> int:
    if columns == 1:
        return 1
    return control(Number("k", label, min(default, columns - 1), 1, min(columns, _MOST_KEPT), 1), resets=["step"])


def choose_ticks(data: Dataset) -> tuple[str, ...]:
    """Until the expert has chosen, the table's first few features: a choice that has not seen the target."""
    first = tuple(data.features[: min(4, max(len(data.features) - 1, 1))])
    setting = Several("tick", "The expert's features", (), named(data.features), placeholder=f"The first {len(first)}")
    return control(setting) or first


def scale_of(setup: Setup) -> tuple[str, float]:
    """The name of the score, and what chance gets."""
    data = setup.design.data
    return METRICS[metric_of(data)].name.replace("Balanced", "balanced"), chance_of(data)


def report(setup: Setup, recipe: Recipe | None, outcome: Outcome, rival: Outcome, rival_name: str = "") -> None:
    """A choice's held-out score beside a rival's (by default, that of all the features), and a button to use it."""
    data = setup.design.data
    values = {
        f"Held-out {scale_of(setup)[0]}, {len(outcome.kept):,} kept": score(outcome.score),
        rival_name or f"All {count(len(rival.kept), 'feature')}": score(rival.score),
    }
    if data.origin == CATALOGUE["planted"].credit:
        found = sum(not set(carriers).isdisjoint(outcome.kept) for carriers in PLANTED)
        values["Planted signals found"] = f"{found} of {len(PLANTED)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        layout.measures(values)
        if set(outcome.features) <= set(data.features):  # one that the expert made exists only here
            _offer_to_use(data, outcome.features, recipe)


def show_kept_features(outcomes: Outcome | dict[str, Outcome]) -> None:
    """Show every feature that one method kept, or each of several by name, and offer the list as a download."""
    if isinstance(outcomes, Outcome):
        table = build_kept_table(outcomes)
    else:
        tables = {method: build_kept_table(outcome) for method, outcome in outcomes.items()}
        table = pd.concat(tables, names=["method"]).reset_index("method")
    st.subheader("Selected features", anchor=False)
    show_number_table(table, 3, hide_index=True)
    layout.download("Download the selected features", lambda: table, "selected-features")


def _offer_to_use(data: Dataset, features: list[str], recipe: Recipe | None) -> None:
    wanted = {SELECTED: features, SELECTOR: [recipe.spell()] if recipe else []}
    example = next(
        (key for key, entry in CATALOGUE.items() if entry.credit == data.origin and entry.name == data.name), None
    )

    def use() -> None:
        if example and not is_chosen():
            st.query_params["dataset"] = example
        elif example and st.query_params["dataset"] != example:  # this page could not use the chosen data
            choose_dataset(example)
        st.query_params.pop(SELECTOR, None)
        st.query_params.update({key: texts for key, texts in wanted.items() if texts})

    is_used = all(st.query_params.get_all(key) == texts for key, texts in wanted.items())
    help = "The other pages get only these." + " Those that score repeat the selection on their training rows." * bool(
        recipe
    )
    label = "In use on other pages" if is_used else "Use these features"
    st.button(label, on_click=use, key="use", help=help, disabled=is_used)


def footnotes(setup: Setup, model: str, notes: Iterable[str] = (), repeated: bool = True) -> None:
    design = setup.design
    how = f"Held-out scores are by {design.fits}-fold cross-validation, with the model “{MODELS[model].name}”."
    again = ["Each fold selects again from its own training rows; the features named are those chosen on all rows."]
    layout.footnotes(design.data, [how, *again * repeated, *notes, *design.notes])


def model_in_sidebar(setup: Setup, default: str = "") -> str:
    with stage.sidebar():
        return choose_model(setup.design.data, default or setup.model)
