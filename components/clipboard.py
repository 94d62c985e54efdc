"""A Copy button. `client.disableDataExport` removes the one that `st.code` has."""

from pathlib import Path

import streamlit as st

_mount = st.components.v2.component(
    "clipboard",
    html='<button class="lectern-copy" aria-live="polite"></button>',
    js=Path(__file__).with_name("clipboard.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def show_copy_button(label: str, text: str, key: str) -> None:
    _mount(key=f"copy-{key}", data={"label": label, "text": text})
