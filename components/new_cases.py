"""Cases to predict: typed in, or from a second file."""

from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from components import stage
from components.controls import control
from components.jobs import pace_for, run
from components.text import plain
from components.uploads import get_free_bytes, take_upload
from components.visitors import mine
from ml.data import Dataset, Kind, ReadOptions
from ml.data.uploads import Source, open_source
from ml.evaluation.cases import list_column_types, typical_case
from ml.settings import Choice, Day, Number, Setting, Several, named, step_for

_TYPED_AT_FIRST, _MOST_ALL_TYPED = 8, 12
_MOST_LABELS = 200
_CASES = "cases"
_URL_KEYS = {  # by field of ReadOptions
    "separator": "cases-separator",
    "decimal": "cases-decimal",
    "header_row": "cases-header_row",
    "transpose": "cases-transpose",
    "keep_long_rows": "cases-keep_long_rows",
    "day_first": "cases-day_first",
}


def typed_case(data: Dataset, place: Any) -> tuple[pd.DataFrame, list[str]]:
    """One row, and notes on it. A feature that is not typed in keeps its typical value."""
    case, names = dict(run(typical_case, data, pace="inline")), data.features
    if len(names) > _MOST_ALL_TYPED:
        setting = Several("typed", "Features to type in", (), named(names), 30, f"The first {_TYPED_AT_FIRST}")
        with stage.sidebar():
            names = list(control(setting)) or names[:_TYPED_AT_FIRST]
    cells = place.columns(2)
    for position, name in enumerate(name for name in names if case[name] is not None):
        with cells[position % 2]:
            value = control(_setting(data, name, case[name]))
        case[name] = pd.Timestamp(value) if isinstance(value, date) else None if value == "" else value
    others = len(data.features) - len(names)
    return pd.DataFrame([case]), [f"The other {others:,} features are at their median or commonest label."] * (
        others > 0
    )


def uploaded_cases(table: Dataset, data: Dataset) -> tuple[Dataset, tuple[str, ...]] | None:
    """Return the second file and the notes on its reading. Features get the types of `data`; the rest stay as typed.

    The file belongs to `table`, from which `data` was arranged, and is dropped when another table takes its place.
    """
    extras = mine().extras
    take_upload(stage.sidebar(), "New cases", lambda *file: extras.update({_CASES: (table.digest, Source(*file))}))
    table_digest, source = extras.get(_CASES, (None, None))
    if table_digest != table.digest:
        extras.pop(_CASES, None)
        return None
    first = table.read_options

    def read(**options: Any) -> Any:
        """Read with the features' own names first, and again if the file spells some of them differently."""
        names, pace = data.features, pace_for(len(source.content), 50_000, 10**7)
        for _ in range(2):
            types = list_column_types(data, names)
            asked = replace(
                source, options=ReadOptions(missing=first.missing, column_types=types, infer_types=False, **options)
            )
            cases, account = run(open_source, asked, get_free_bytes(), 1, pace=pace, doing="Reading the file")
            names = list(cases.roles)
        return cases, account

    cases, account = read()
    answers: dict[str, Any] = {}
    if len(account.sheets) > 1:
        with stage.sidebar():
            answers["sheet"] = control(Choice("cases-sheet", "Sheet", account.options.sheet, named(account.sheets)))
        cases, account = read(**answers)
    for doubt in account.doubts:
        labels, settled = {value: label for label, value in doubt.choices.items()}, getattr(first, doubt.option)
        st.warning(plain(doubt.question), icon=":material/help:")
        setting = Choice(
            _URL_KEYS[doubt.option], "Read it as", settled if settled in labels else next(iter(labels)), labels
        )
        answers[doubt.option] = control(setting, buttons=True)
    cases, account = read(**answers)
    return cases, account.notes


def _setting(data: Dataset, name: str, typical: Any) -> Setting[Any]:
    key, column = f"value:{name}", data.frame[name]
    if data.kinds[name] is Kind.DATE:
        return Day(key, name, typical.date())
    if data.kinds[name] is Kind.CATEGORY:
        labels = sorted(column.value_counts().index[:_MOST_LABELS], key=column.cat.categories.get_loc)
        return Choice(key, name, typical, named(labels) | {"": "(missing)"})
    return Number(key, name, typical, -1e300, 1e300, step_for(column.max() - column.min() or 1), typed=True)
