"""app.py only builds an st.App, so AppTest runs this instead."""

import streamlit as st

from app import shell

st.set_option("client.showErrorDetails", "full")  # so that a failing test says why
st.session_state.update(more=True, meaning=True)  # open the panels, so that their controls are drawn
shell()
