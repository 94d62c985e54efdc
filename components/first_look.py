"""On a large table, a quicker picture stands in while the real one is being computed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from math import inf
from time import monotonic

import streamlit as st

from components import layout, stage
from components.chart import chart
from components.figures.style import Figure
from ml import DataError
from ml.data import Dataset

_PATIENCE = 1.0  # seconds
_LARGE = 120_000  # cells. On less, the real picture would follow so soon that the page would only flicker


@contextmanager
def meanwhile(data: Dataset, show: Callable[[], None]) -> Iterator[None]:
    """On a large table, call `show` once a second for as long as the jobs inside keep the page waiting."""
    now, due = stage.current(), monotonic() + _PATIENCE

    def tick() -> None:
        nonlocal due
        if monotonic() > due:
            due = inf  # `show` may wait for jobs of its own
            show()
            due = monotonic() + _PATIENCE

    now.meanwhile = tick if len(data) * len(data.features) > _LARGE else None
    try:
        yield
    finally:
        now.meanwhile = None


@contextmanager
def first_look(data: Dataset, what: str, figure: Callable[[], Figure]) -> Iterator[None]:
    """Show this figure until the jobs inside end. `what` says what it is of."""
    place = st.empty()

    @cache
    def show_once() -> None:
        with suppress(DataError):  # the real work will say what is wrong, if anything is
            quick = figure()
            with place.container():
                # The label goes second, since a lesson's question holds back the first sentence.
                layout.lead("The full result is on its way.", f"A first look: {what}.", data)
                chart(quick, "first-look", height=0.88)

    try:
        with meanwhile(data, show_once):
            yield
    finally:
        place.empty()
