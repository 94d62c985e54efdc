"""The app: its pages inside the shell, on our server."""

import streamlit as st

from components import navigation, server


def shell() -> None:
    from components.shell import show_page  # its components can be declared only once the server runs

    st.set_page_config(layout="wide", page_icon=navigation.ICON)
    show_page()


app = st.App(shell, lifespan=server.lifespan, routes=server.routes(), middleware=server.middleware())
