"""Taking in a user's own tables. A file that cannot be read replaces nothing."""

import itertools
import re
from dataclasses import replace
from typing import Any

import streamlit as st

from components.cache import size_of
from components.jobs import pace_for, run
from components.navigation import DRAWING, EDITED, UPLOAD, choose_dataset, get_data_settings, store_data_settings
from components.uploads import get_free_bytes, require_room
from components.visitors import forget_mine, mine
from ml import DataError
from ml.data import Dataset
from ml.data.drawing import Stroke, paint
from ml.data.uploads import Source, open_source


def offer(source: Source) -> None:
    """Have this file read by whichever page runs next."""
    mine().offered, mine().refusal = source, None


def reread(source: Source, **options: Any) -> None:
    """Offer `source` again, with these fields of its ReadOptions changed."""
    offer(replace(source, options=replace(source.options, **options)))


def read_offered() -> None:
    own = mine()
    if own.offered is None or own.refusal:
        return
    source = own.offered
    try:
        data, table = run(
            open_source,
            source,
            get_free_bytes(),
            pace=pace_for(len(source.content), 50_000, 10**7),
            doing="Reading the file",
        )
        require_room(size_of(data))  # others may have uploaded meanwhile
    except DataError as error:
        own.refusal = str(error)
        return
    is_reread = own.upload is not None and own.upload[0].content is source.content
    settings = get_data_settings(UPLOAD) if is_reread else {}
    own.upload, own.tables[UPLOAD] = (source, table), data
    own.results.clear()
    own.extras.clear()
    own.snapshots.clear()
    store_data_settings(UPLOAD, settings)
    choose_dataset(UPLOAD)
    own.offered = None  # last, since a click can end this run at any line above


def adopt(key: str, data: Dataset) -> None:
    mine().tables[key] = data
    choose_dataset(key)


def store_edited(key: str, edited: Dataset, replaces: bool) -> str:
    """Switch to `edited`, with the settings of the data set `key`, and return its key.

    Unless it `replaces` that data set, it is stored as a new copy, so that no earlier edits are lost.
    """
    settings, copy_key = get_data_settings(key), key
    if not replaces:
        base_key = EDITED + re.sub(r"-\d+$", "", key.removeprefix(EDITED))
        candidates = ((n, base_key if n == 1 else f"{base_key}-{n}") for n in itertools.count(1))
        number, copy_key = next((n, candidate) for n, candidate in candidates if candidate not in mine().tables)
        name = f"{re.sub(r' \(edited( \d+)?\)$', '', edited.name)} (edited{f' {number}' * (number > 1)})"
    else:
        name = mine().tables[key].name
    mine().tables[copy_key] = edited.derive(name, name=name)
    store_data_settings(copy_key, settings)
    choose_dataset(copy_key)
    return copy_key


def redraw(strokes: list[Stroke]) -> None:
    """Store the drawing and switch to it. One of under two points is removed, which leaves any other table in use."""
    mine().strokes = strokes
    if len(drawing := paint(strokes)) > 1:
        adopt(DRAWING, drawing)
        return
    mine().tables.pop(DRAWING, None)
    if mine().in_use == DRAWING:
        mine().in_use = None
    if st.query_params.get("dataset") == DRAWING:
        choose_dataset(None)


def dismiss_refusal() -> None:
    mine().offered = mine().refusal = None


def forget() -> None:
    forget_mine()
    for key in ("data settings", "cell editor"):
        st.session_state.pop(key, None)
    st.session_state["queries"].clear()
    st.query_params.clear()
    choose_dataset(None)
