"""The Data check panel: each inference about the table, with its evidence and a button to reverse it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import streamlit as st

from components import own_tables
from components.controls import read, write
from components.datasets import reversals_setting
from components.table_editors import set_role
from components.text import plain
from ml.data import Dataset, Role
from ml.data.decisions import Check, Decision
from ml.data.reading import ColumnType, Table
from ml.data.uploads import Source
from ml.wording import count

_PAGE_SIZE = 20


class _Entry(NamedTuple):
    key: str
    column: str
    text: str
    is_reversed: bool
    set_reversed: Callable[[bool], None]


def show_data_check(table: Dataset, data: Dataset, upload: tuple[Source, Table] | None) -> None:
    """`data` is `table` as the user has arranged it, and `upload` the file that it was read from, if any."""
    entries = list(_list_reading_entries(*upload)) if upload else []
    for decision in data.decisions:
        text, key = f"{decision.summary}, because {decision.evidence}.", f"{decision.check}-{decision.column}"
        set_reversed = partial(_set_reversed, table, data, decision)
        entries.append(_Entry(key, decision.column or "Rows", text, decision.is_reversed, set_reversed))
    if not entries:
        return
    with st.expander(f"Data check: {count(len(entries), 'decision')}", True, icon=":material/fact_check:"):
        start = 0
        if len(entries) > _PAGE_SIZE:
            starts = range(0, len(entries), _PAGE_SIZE)
            start = st.selectbox("Show", starts, format_func=lambda n: f"{n + 1} to {min(n + _PAGE_SIZE, starts.stop)}")
        for entry in entries[start : start + _PAGE_SIZE]:
            _show_entry(entry)


def _show_entry(entry: _Entry) -> None:
    text = f"~~{plain(entry.text)}~~ Undone." if entry.is_reversed else plain(entry.text)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(entry.column)}**: {text}", width="stretch")
        st.button(
            "Restore" if entry.is_reversed else "Undo",
            f"decision-{entry.key}",
            on_click=entry.set_reversed,
            args=(not entry.is_reversed,),
            type="tertiary",
        )


def _list_reading_entries(source: Source, table: Table) -> Iterator[_Entry]:
    """Yield an entry for each column whose type the reader decided, or for which the user has overruled it."""
    requested = dict(source.options.column_types)

    def set_type(column: str, column_type: ColumnType, is_reversed: bool) -> None:
        others = [entry for entry in requested.items() if entry[0] != column]
        own_tables.reread(source, column_types=(*others, *[(column, column_type)] * is_reversed))

    decisions_by_column = defaultdict(list)
    for decision in table.decisions:
        decisions_by_column[decision.column].append(decision)
    for column in table.frame:
        if column in requested:
            text = "Read as text." if requested[column] == "number" else "Converted from text."
            yield _Entry(f"type-{column}", column, text, True, partial(set_type, column, requested[column]))
        elif decisions := decisions_by_column.get(column):
            text = " ".join(f"{decision.decision} {decision.evidence}" for decision in decisions)
            alternative: ColumnType = "number" if decisions[-1].column_type == "text" else "text"
            yield _Entry(f"type-{column}", column, text, False, partial(set_type, column, alternative))


def _set_reversed(table: Dataset, data: Dataset, decision: Decision, is_reversed: bool) -> None:
    if decision.check is Check.ROLE:
        inferred = table.roles[decision.column]
        alternative = Role.TIME if inferred is Role.FEATURE else Role.FEATURE  # only a birth date is decided a feature
        set_role(table, data, decision.column, alternative if is_reversed else inferred)
        return
    setting, entry = reversals_setting(table), (decision.column, decision.check)
    write(setting, (*(other for other in read(setting) if other != entry), *[entry] * is_reversed))
