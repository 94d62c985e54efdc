"""The parts that make the pages look alike. Text passed to them is shown as typed, unless it is said to be Markdown."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import stage
from components.controls import control
from components.text import plain
from ml.data import Dataset
from ml.data.export import to_csv
from ml.settings import Choice


class View(NamedTuple):
    label: str
    explanation: Sequence[str]
    show: Callable[[], None]


def show_views(title: str, views: dict[str, View]) -> None:
    """A page whose views have nothing in common but its heading."""
    key, place = heading(title, {key: view.label for key, view in views.items()})
    explain(place, *views[key].explanation)
    views[key].show()


def heading(title: str, views: dict[str, str] | None = None) -> tuple[str, DeltaGenerator]:
    """The title and a button for each view. Returns the chosen view, and the place for `explain`."""
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(title, anchor=False)
        if not views:
            return "", st.empty()
        return control(Choice("view", "View", next(iter(views)), views), buttons=True, resets=["step"]), st.empty()


def explain(place: DeltaGenerator, *parts: str) -> None:
    """The idea and its formulas, one click away. The parts are our own Markdown, with LaTeX between dollar signs."""
    place.popover("Explain", icon=":material/function:").markdown("\n\n".join(parts))


def formula(latex: str) -> str:
    return f"$$\n{latex}\n$$"


def lead(look: str, try_this: str = "", data: Dataset | None = None) -> None:
    """One sentence on what to look at, and one on what to try, after the name of the data."""
    name = f"<b>{escape(data.name)}.</b> " if data is not None else ""
    if stage.current().is_asking:  # what the result shows is often the answer
        look = "Make a guess first."
    st.html(f'<p class="lectern-lead">{name}{escape(look)} <span>{escape(try_this)}</span></p>')


def measures(values: dict[str, str]) -> None:
    """A line of named numbers."""
    items = "".join(f"<span>{escape(name)} <b>{escape(value)}</b></span>" for name, value in values.items())
    st.html(f'<p class="lectern-measures">{items}</p>')


def table(cells: pd.DataFrame) -> None:
    """A few rows of text or ready-formatted numbers, large enough for the back row."""
    head = "".join(f'<th scope="col">{escape(str(name))}</th>' for name in [cells.index.name or "", *cells.columns])
    rows = (
        f'<tr><th scope="row">{escape(str(name))}</th>{"".join(f"<td>{escape(str(cell))}</td>" for cell in row)}</tr>'
        for name, row in zip(cells.index, cells.to_numpy(object), strict=True)
    )
    markup = f'<table class="lectern-table"><tr>{head}</tr>{"".join(rows)}</table>'
    st.html(f'<div class="lectern-scroll" tabindex="0">{markup}</div>')


def footnotes(data: Dataset | None, notes: Iterable[str] = ()) -> None:
    """Every sample, dropped row and filled cell, then the data's credit."""
    about_data = [*data.notes, *notes, f"Data: {data.origin}"] if data is not None else notes
    st.caption(plain(" ".join(dict.fromkeys(about_data))))


def download(label: str, make: Callable[[], pd.DataFrame], name: str) -> None:
    """A CSV file, made only when it is asked for."""
    st.download_button(
        label, lambda: to_csv(make()), f"{name}.csv", "text/csv", on_click="ignore", icon=":material/download:"
    )
