"""The parts of the Data page that change a table: its roles and types, and its rows."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from components import stage
from components.controls import read, write
from components.datasets import (
    arrange_unfiltered,
    features_setting,
    filters_setting,
    per_column_setting,
    target_setting,
)
from components.jobs import run
from components.text import plain
from ml.data import Dataset, Filter, Kind, Role
from ml.data.columns import as_category, kind_of
from ml.data.editing import describe_columns
from ml.data.filters import EPOCH_ORDINAL, convert_days_to_date

LABELS_OFFERED = 5000


def columns_editor(table: Dataset, data: Dataset) -> None:
    """A line for each column, in which its type and role can be changed."""
    overview = run(describe_columns, data, pace="inline")
    # A fresh editor after each change, even a refused one, so that it holds only the latest.
    key = f"columns-{data.digest}-{st.session_state.setdefault('column changes', 0)}"

    def apply() -> None:
        for row, changes in st.session_state[key]["edited_rows"].items():
            st.session_state["column changes"] += 1
            name = overview["column"].iloc[int(row)]
            if "type" in changes:
                _set_for_column("type", Kind, table, name, changes["type"])
            if "role" in changes:
                set_role(table, data, name, Role(changes["role"]))

    choose = st.column_config.SelectboxColumn
    st.data_editor(
        overview,
        hide_index=True,
        disabled=[name for name in overview if name not in ("type", "role")],
        column_config={
            "type": choose("type ▾", options=list(Kind), required=True),
            "role": choose("role ▾", options=list(Role), required=True),
        },
        key=key,
        on_change=apply,
    )


def filter_editor(table: Dataset) -> None:
    """In the sidebar: choose columns, then the labels or the range to keep in each."""
    setting = filters_setting(table)
    rules = {rule.column: rule for rule in read(setting)}

    def choose_columns() -> None:
        write(setting, tuple(rules.get(name, Filter(name)) for name in st.session_state["filtered"]))

    def change(rule: Filter) -> None:
        write(setting, tuple((rules | {rule.column: rule}).values()))

    with stage.sidebar().expander("Filter rows", bool(rules)):
        st.session_state["filtered"] = list(rules)
        st.multiselect(
            "By",
            list(table.roles),
            key="filtered",
            on_change=choose_columns,
            placeholder="Choose columns",
            select_all=False,
        )
        typed = arrange_unfiltered(table) if rules else table
        for name, rule in rules.items():
            column = rule.select_column(table, typed)
            if rule.labels or (typed.kinds[name] is Kind.CATEGORY and not rule.has_bounds):
                _select_labels(as_category(column), rule, change)
            else:
                _select_bounds(kind_of(column.dtype) is Kind.DATE, rule, change)


def _select_labels(column: pd.Series, rule: Filter, change: Callable[[Filter], None]) -> None:
    key = f"filter-labels-{rule.column}"
    st.session_state[key] = list(rule.labels)
    st.multiselect(
        plain(f"{rule.column} is"),
        list(dict.fromkeys([*column.cat.categories[:LABELS_OFFERED], *rule.labels])),
        key=key,
        placeholder="Anything",
        on_change=lambda: change(Filter(rule.column, tuple(st.session_state[key]))),
    )


def _select_bounds(is_date: bool, rule: Filter, change: Callable[[Filter], None]) -> None:
    def change_bound(side: str, key: str) -> None:
        if isinstance(bound := st.session_state[key], date):
            bound = bound.toordinal() - EPOCH_ORDINAL + 0.99999 * (side == "high")  # to the end of the last day
        change(replace(rule, **{side: bound}))

    sides = [("low", f"{rule.column} from", rule.low), ("high", "to", rule.high)]
    for container, (side, label, bound) in zip(st.columns(2), sides, strict=True):
        key = f"filter-{side}-{rule.column}"
        common: dict[str, Any] = {"value": None, "key": key, "on_change": change_bound, "args": (side, key)}
        # The URL is the only store, so the box is set from it on every run.
        st.session_state[key] = convert_days_to_date(bound) if is_date and bound is not None else bound
        if is_date:
            container.date_input(plain(label), min_value=date.min, max_value=date.max, **common)
        else:
            container.number_input(plain(label), format="%g", **common)


def set_role(table: Dataset, data: Dataset, name: str, role: Role) -> None:
    if role is Role.TARGET or name == data.target:
        write(target_setting(table), name if role is Role.TARGET else "")
    if role is not Role.TARGET:
        _set_for_column("role", Role, table, name, role)
    if features := read(features_setting(table)):
        others = tuple(feature for feature in features if feature != name)
        write(features_setting(table), (*others, name) if role is Role.FEATURE else others)


def _set_for_column(key: str, choices: type[Kind] | type[Role], table: Dataset, name: str, choice: str) -> None:
    setting = per_column_setting(key, choices, table)
    write(setting, (*(entry for entry in read(setting) if entry[0] != name), (name, choices(choice))))
