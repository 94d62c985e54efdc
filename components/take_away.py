"""The code behind a result, written only when it is asked for."""

from collections.abc import Callable

import streamlit as st

from components.clipboard import show_copy_button
from ml.export import Script


def show_code(write_script: Callable[..., Script], *args: object) -> None:
    """A closed panel, which costs nothing until it is opened. Then it shows `write_script(*args)`."""
    panel = st.expander("Python code for this result", key="code", icon=":material/code:", on_change="rerun")
    if panel.open:
        with panel:
            script = write_script(*args)
            offer("Script, notebook and table", script.archive, f"{script.name}.zip", "application/zip", "code-zip")
            show_copy_button("Copy code", script.python(), "code")
            st.code(script.python())


def offer(label: str, make: Callable[[], str | bytes], name: str, mime: str, key: str | None = None) -> None:
    """A file that is made only on the click."""
    st.download_button(label, make, name, mime, key, on_click="ignore", icon=":material/download:")
