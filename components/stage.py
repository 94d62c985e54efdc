"""The places that every page has: notices, progress, and the sidebar with its "More settings".

They are made in a fixed order on each run, so a chart keeps its place, and is not redrawn, when one of them fills.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.text import plain

_STYLE = f"<style>{Path(__file__).with_name('stage.css').read_text(encoding='utf-8')}</style>"


@dataclass
class Stage:
    notices: DeltaGenerator
    progress: DeltaGenerator
    badge: DeltaGenerator  # floats in a corner
    wiring: DeltaGenerator  # unseen
    drawn: dict[str, str] = field(default_factory=dict)  # the controls on the page so far: key -> label
    featured: dict[str, DeltaGenerator] = field(default_factory=dict)  # by key: places that a lesson has for controls
    began: float = field(default_factory=time.monotonic)
    only_featured: bool = False
    is_asking: bool = False  # a lesson has put a question, and nothing has been tried yet
    is_folded: bool = False  # inside a closed panel
    meanwhile: Callable[[], None] | None = None  # called again and again while the page waits for a job

    @cached_property
    def sidebar(self) -> tuple[DeltaGenerator, DeltaGenerator]:
        return st.sidebar.container(), st.sidebar.container()

    @cached_property
    def more(self) -> DeltaGenerator:
        return self.sidebar[1].expander("More settings", key="more", on_change="rerun")


_stage: ContextVar[Stage] = ContextVar("stage")
current = _stage.get


def set_up() -> None:
    st.html(_STYLE)
    notices, progress, badge, wiring = (st.container(key=key) for key in ("notices", "progress", "badge", "wiring"))
    _stage.set(Stage(notices, progress.empty(), badge, wiring))


def sidebar() -> DeltaGenerator:
    """For the three to five controls that are in view."""
    return current().sidebar[0]


def more() -> AbstractContextManager[None]:
    """For the controls that are one click away."""
    return _inside(current().more)


def panel(label: str, key: str) -> AbstractContextManager[None]:
    """The same, among the controls in view."""
    return _inside(sidebar().expander(label, key=key, on_change="rerun"))


@contextmanager
def _inside(expander: Any) -> Iterator[None]:
    """While it is closed its controls are read but not drawn, which spares both the server and the browser."""
    now = current()
    was_folded, now.is_folded = now.is_folded, not expander.open
    try:
        with expander:
            yield
    finally:
        now.is_folded = was_folded


def notice(sentence: str) -> None:
    current().notices.warning(plain(sentence), icon=":material/info:")
