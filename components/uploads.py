"""Taking a file from the user, within the server's bound on memory."""

import os
from collections.abc import Callable

import psutil
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import stage
from components.cache import size_of
from components.launcher import UPLOAD_MEMORY
from components.visitors import release_uploads, visitors
from ml import DataError

_WHILE_READ = 5  # times a file's size
_ALWAYS_TAKEN = 100_000  # bytes, so that a full server can still open a lesson or a saved analysis


def take_upload(place: DeltaGenerator, label: str, take: Callable[[bytes, str], None], kind: str | None = None) -> None:
    """An uploader that hands each file's content and name to `take`, and is then empty again."""
    taken = f"{label}: files taken"
    key = f"file-{st.session_state.setdefault(taken, 0)}-{label}"

    def on_change() -> None:
        if hasattr(file := st.session_state[key], "getvalue"):  # a browser that lags names one already taken
            st.session_state[taken] += 1
            try:
                require_room(_WHILE_READ * file.size * (file.size > _ALWAYS_TAKEN))
                take(file.getvalue(), file.name)
            except DataError as refusal:
                st.session_state["upload refused"] = f"{file.name}: {refusal}"
            release_uploads()

    place.file_uploader(label, kind, key=key, on_change=on_change)
    if refusal := st.session_state.pop("upload refused", None):
        stage.notice(refusal)


def get_free_bytes() -> int:
    """Return the room that is left for all users' files and tables, to two digits so that cache keys stay stable."""
    bound = 1e6 * float(os.environ.get(UPLOAD_MEMORY, psutil.virtual_memory().total / 4e6))
    everyone = [visitor.belongings for visitor in list(visitors.values())]
    held = sum(size_of([each.tables, each.upload, each.offered, each.extras]) for each in everyone)
    return int(float(f"{max(bound - held, 0):.2g}"))


def require_room(size: int) -> None:
    """Refuse to hold so many more bytes, if all users' files and tables would then pass the bound."""
    if size and size > (free_bytes := get_free_bytes()):
        raise DataError(
            f"It needs about {size / 1e6:,.0f} MB of memory, and the server has {free_bytes / 1e6:,.0f} MB "
            "left for uploads. Try a smaller file, or try again later. Nothing has been changed."
        )
