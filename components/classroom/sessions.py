"""What the classroom needs from Streamlit's runtime. A session is one tab, until it is reloaded."""

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from components.visitors import COOKIE


def get_session_id() -> str:
    context = get_script_run_ctx()
    assert context
    return context.session_id


def get_voter_id() -> str:
    """Identify the browser by its cookie, or by its session if it has none."""
    return st.context.cookies.get(COOKIE) or get_session_id()


def is_connected(session_id: str) -> bool:
    return runtime.get_instance().is_active_session(session_id)


def revoke_downloads(session_id: str) -> None:
    """Invalidate the download buttons that a session shows, without waiting for its next run."""
    media_files = runtime.get_instance().media_file_mgr
    media_files.clear_session_refs(session_id)
    media_files.remove_orphaned_files()
