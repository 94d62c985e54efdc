"""The data picker: one data set follows the user to every page that can use it."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import import_settings, own_tables, stage
from components.classroom.room import CLASS, room
from components.controls import control, controls, read, write
from components.jobs import pace_for, run
from components.navigation import (
    EDITED,
    MEANING_KEYS,
    SELECTED,
    SELECTOR,
    UPLOAD,
    choose_dataset,
    is_own,
    remember_query,
)
from components.text import plain
from components.visitors import Query, mine
from ml import DataError
from ml.data import CATALOGUE, Dataset, Filter, Kind, Meaning, Role, arrange, load
from ml.data.decisions import Check
from ml.data.leakage import describe_target_leakage
from ml.data.roles import MOST_CLASSES
from ml.errors import ColumnTypeError, MissingTargetError
from ml.settings import Choice, Entries, Setting, Several, named
from ml.wording import count

type Requirement = Callable[[Dataset], None]
type Selection = Literal["holdout", "repeat", "ignore"]
_pickers = itertools.count()


def current_dataset(
    example: str,
    require: Requirement = Dataset.require_features,
    selection: Selection = "holdout",
    *,
    test_fraction: float | None = None,
    excludes_locked_rows: bool = True,
    checks_leakage: bool = True,
) -> Dataset:
    """The chosen data set, with its controls. If none is chosen, or `require` refuses it, the page's `example`.

    The other parameters apply to supervised pages, whose `require` needs a target.
    selection: how to repeat a selection that was passed on: on the training rows of one "holdout" split, whose
        `test_fraction` is by default that of the link; or in every fold, for which "repeat" sets `Dataset.selector`.
    excludes_locked_rows: False if the page deals with the locked test set itself.
    checks_leakage: False if the page sets a feature aside, and calls `warn_of_leakage` after that.
    """
    key = choose_data(example)
    if key.removeprefix(EDITED).startswith(UPLOAD):
        with stage.current().notices:
            import_settings.doubts(only_numbers=True)
    data = arranged(key)
    try:
        require(data)
    except MissingTargetError:
        _ask_for_target(table_of(key))
        raise
    except DataError as reason:
        stage.notice(f"{reason} Until then, this page shows its example: {CATALOGUE[example].name}.")
        generator_controls(example)
        return table_of(example)
    generator_controls(key)
    selected = _read_selected_features(data)
    if not _needs_target(require, data):
        return _keep_features(data, selected)

    from components import held_out_rows  # it loads scikit-learn, for which unsupervised pages should not wait

    is_generated = bool(_generator_settings(key))
    if excludes_locked_rows:
        data = held_out_rows.exclude_locked_rows(None if is_generated else table_of(key), data)
    if selection != "ignore":
        data = held_out_rows.attach_selector(data)
        if data.selector is None:
            data = _keep_features(data, selected, " If they were chosen by their scores, a test score is optimistic.")
        elif selection == "holdout":
            data = held_out_rows.select_for_holdout(data, test_fraction)
        require(data)
    return warn_of_leakage(data) if checks_leakage and not is_generated else data


def current_table(data: Dataset, example: str) -> Dataset:
    """The table, as it came, from which `current_dataset` made this data."""
    chosen = table_of(st.query_params.get("dataset", example))
    return chosen if chosen.name == data.name else table_of(example)


def is_chosen() -> bool:
    """Whether the user has chosen a data set, so that a page which could simulate its own should use that instead."""
    return "dataset" in st.query_params


def choose_data(example: str) -> str:
    """Show the picker, and return the key of the data set that it rests on."""
    own_tables.read_offered()
    options = {"": f"Example: {CATALOGUE[example].name.removesuffix(' (simulated)')}"}
    options |= {key: data.name for key, data in mine().tables.items()}
    options |= {CLASS: f"{room.table.name} (the presenter's)"} if room and room.table is not None else {}
    options |= {key: entry.name for key, entry in CATALOGUE.items()}
    if is_own(asked := st.query_params.get("dataset", "")) or asked == CLASS:
        options.setdefault(asked, "A table that is no longer here")
    if read(Choice("dataset", "Data", "", options)) != asked:
        choose_dataset(mine().in_use)
    key = st.query_params.get("dataset", "")
    # When the app changes the data or its names, the picker is replaced. A browser that has not yet heard of the change
    # sends the old picker's value with its next click, which would otherwise count as the user's choice.
    picker, offered = st.session_state.get("picker", ("dataset-", {}))
    if (st.session_state.get(picker), offered) != (key, options):
        picker, _ = st.session_state["picker"] = f"dataset-{next(_pickers)}", options

    def choose() -> None:
        if st.session_state[picker] != key:  # Streamlit also calls this for a picker that has been replaced
            mine().in_use = None
            choose_dataset(st.session_state[picker] or None)

    place, keys = stage.sidebar().container(key="dataset"), list(options)
    place.selectbox("Data", keys, keys.index(key), options.__getitem__, key=picker, on_change=choose)
    st.session_state["example"] = example
    return key or example


def generator_controls(key: str) -> None:
    controls(_generator_settings(key), in_view=1)


def arranged(key: str, panel: DeltaGenerator | None = None) -> Dataset:
    """The data set as the user means it. The controls for that go in `panel`, or else one click away."""
    table = table_of(key)
    is_plain = bool(_generator_settings(key)) and panel is None and not st.query_params.keys() & MEANING_KEYS
    with panel or (stage.more() if is_plain else stage.panel("Target and features", "meaning")):
        data = table if is_plain else _arrange(table, _read_meaning(table, control))
        if not 2 <= len(data.classes) <= MOST_CLASSES:
            return data
        help = "The class being looked for. Sensitivity, precision and the ROC curve are about it."
        positive = control(Choice("positive", "Positive class", data.positive, named(data.classes), help=help))
    return data if positive == data.positive else data.derive(positive, chosen_positive=positive)


def arrange_unfiltered(table: Dataset) -> Dataset:
    """Return every row of `table`, with the roles and types of the link."""
    return _arrange(table, replace(_read_meaning(table, read), filters=()))


def table_of(key: str) -> Dataset:
    """A data set as it came, before any choice of roles, types or rows."""
    if key in CATALOGUE:
        return run(load, key, {setting.key: read(setting) for setting in CATALOGUE[key].settings}, pace="inline")
    if key == CLASS:
        if room is None or room.table is None:
            raise DataError("This view needs the presenter's table, which is not shared now. Choose another data set.")
        return room.table
    if key not in mine().tables:
        raise DataError(
            "This view needs a table of your own that is no longer here: a link does not carry one, and the app "
            "forgets it after you leave. Upload it again on the Data page, or choose another data set."
        )
    return mine().tables[key]


def target_setting(table: Dataset) -> Choice[str]:
    options = {"": "None"} | named(list(table.roles))
    return Choice("target", "Target", table.target or "", options, help="The column to predict, or to colour by.")


def features_setting(table: Dataset) -> Several:
    help = "Name some to use only those. Otherwise every column with the feature role is used."
    return Several("features", "Features", (), named(list(table.roles)), placeholder="All", help=help)


def per_column_setting(key: str, choices: type[StrEnum], table: Dataset, also_allowed: str | None = None) -> Entries:
    """Entries such as role=ignored:age."""

    def read_entry(text: str) -> tuple[str, StrEnum]:
        choice, _, column = text.partition(":")
        return column if column == also_allowed else _column_of(table, column), choices(choice)

    expected = f"{' or '.join(choices)}, a colon and the name of a column"
    return Entries(key, key, (), read_entry, lambda entry: f"{entry[1]}:{entry[0]}", expected)


def reversals_setting(table: Dataset) -> Entries:
    """Entries such as undo=missing-code:age. A decision about whole rows names no column."""
    return per_column_setting("undo", Check, table, also_allowed="")


def filters_setting(table: Dataset) -> Entries:
    def read_entry(text: str) -> Filter:
        row_filter = Filter.parse(text)
        _column_of(table, row_filter.column)
        return row_filter

    return Entries("keep", "Filter", (), read_entry, Filter.serialise, "a filter on a column")


def list_named_columns(settings: Query) -> list[str]:
    """Return the columns that the data settings of a link refer to."""
    names = [name for key in ("target", "features") for name in settings.get(key, []) if name]
    names += [text.partition(":")[2] for key in ("role", "type") for text in settings.get(key, [])]
    for text in settings.get("keep", []):
        with suppress(ValueError, TypeError):  # reading the setting reports it
            names.append(Filter.parse(text).column)
    return list(dict.fromkeys([*names, *settings.get(SELECTED, [])]))


def _needs_target(require: Requirement, data: Dataset) -> bool:
    try:
        require(data.without(Role.TARGET))
    except DataError as error:
        return isinstance(error, MissingTargetError)
    return False


def _ask_for_target(table: Dataset) -> None:
    setting, key = target_setting(table), f"target prompt {table.digest}"

    def choose_target() -> None:
        if name := st.session_state[key]:
            write(setting, name)

    st.session_state[key] = None
    st.selectbox(
        f"Which column of “{plain(table.name)}” should be predicted?",
        list(table.roles),
        key=key,
        on_change=choose_target,
        placeholder="Choose the target",
        width=480,
    )


def _read_selected_features(data: Dataset) -> tuple[str, ...]:
    """Return the features that the Features page passed on, and show the button that forgets them."""
    names = read(Several(SELECTED, "Selected", (), named(data.features)))

    def forget() -> None:
        for key in (SELECTED, SELECTOR):
            st.query_params.pop(key, None)

    if names or SELECTOR in st.query_params:
        stage.sidebar().button("Back to all the features", on_click=forget, key="all-features", icon=":material/undo:")
    return names


def _keep_features(data: Dataset, names: tuple[str, ...], caution: str = "") -> Dataset:
    note = f"Uses {len(names):,} of the {count(len(data.features), 'feature')}, as chosen on the Features page."
    return data.with_features(names).with_notes(note + caution) if names else data


def warn_of_leakage(data: Dataset) -> Dataset:
    """Show each warning above the result, and add it to the notes, which the report carries."""
    pace = pace_for(len(data) * len(data.features), 20_000)
    warnings = run(describe_target_leakage, data, pace=pace, doing="Checking for target leakage")
    for warning in warnings:
        stage.notice(warning)
    return data.with_notes(*warnings)


def _arrange(table: Dataset, meaning: Meaning) -> Dataset:
    """Apply `meaning`. A change of type that is refused is taken out of the link, so that it blocks no page."""
    try:
        return run(arrange, table, meaning, pace="inline")
    except ColumnTypeError as error:
        kinds = tuple(entry for entry in meaning.kinds if entry[0] != error.column)
        write(per_column_setting("type", Kind, table), kinds)
        remember_query()
        stage.notice(f"{error} The change was undone.")
        return _arrange(table, replace(meaning, kinds=kinds))


def _read_meaning(table: Dataset, get_value: Callable[[Setting[Any]], Any]) -> Meaning:
    """`get_value` is `control` to draw the target's and the features' widgets, or `read` not to."""
    return Meaning(
        get_value(target_setting(table)),
        get_value(features_setting(table)),
        read(per_column_setting("role", Role, table)),
        read(per_column_setting("type", Kind, table)),
        read(filters_setting(table)),
        read(reversals_setting(table)),
    )


def _generator_settings(key: str) -> tuple[Setting[Any], ...]:
    return CATALOGUE[key].settings if key in CATALOGUE else ()


def _column_of(table: Dataset, name: str) -> str:
    if name not in table.roles:
        raise KeyError(name)
    return name
