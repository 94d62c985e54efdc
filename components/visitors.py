"""What belongs to one user: their tables, and every result computed from them.

It is held in memory under a cookie, not in Streamlit's session, so that it outlives a reload, a link or a nap.
"""

import asyncio
import gc
import secrets
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from components.cache import Cache, Compartment

if TYPE_CHECKING:
    from components.data_undo import DataSnapshot
    from components.lessons.format import Lesson
    from ml.data import Dataset, Table
    from ml.data.drawing import Stroke
    from ml.data.uploads import Source
    from ml.export.history import TableHistory

COOKIE = "ml-lectern-visitor"
KEPT_AFTER_LEAVING = 5 * 60  # seconds, from the closing of their last tab
KEPT_AFTER_DROPPING = 2 * 60 * 60  # seconds, if the connection was lost instead
_GOING_AWAY = 1001  # the code with which a browser closes the websockets of a page that is left

type Query = dict[str, list[str]]
_private = Cache(1_000_000_000)


@dataclass
class Belongings:
    tables: dict[str, Dataset] = field(default_factory=dict)  # by their `dataset` value in links
    meanings: dict[str, Query] = field(default_factory=dict)  # each data set's latest settings
    in_use: str | None = None  # the table that a new tab starts with
    upload: tuple[Source, Table] | None = None
    offered: Source | None = None  # a file that is not read yet, or could not be
    refusal: str | None = None
    strokes: list[Stroke] = field(default_factory=list)
    histories: dict[str, TableHistory] = field(default_factory=dict)  # by the digest of their table
    extras: dict[str, Any] = field(default_factory=dict)  # other data of theirs, such as a file of cases to predict
    snapshots: list[DataSnapshot] = field(default_factory=list)  # for undo; the last is the current state
    lesson: Lesson | None = None
    results: Compartment = field(default_factory=lambda: Compartment(_private))

    @property
    def has_own_data(self) -> bool:
        return bool(self.tables or self.offered or self.extras)


@dataclass
class Visitor:
    belongings: Belongings = field(default_factory=Belongings)
    connections: int = 0
    sessions: set[str] = field(default_factory=set)  # Streamlit's, one a tab or reload
    farewell: asyncio.TimerHandle | None = None


visitors: dict[str, Visitor] = {}


def mine() -> Belongings:
    return _visitor().belongings


def forget_mine() -> None:
    _visitor().belongings = Belongings(lesson=mine().lesson)


def release_uploads() -> None:
    """Drop Streamlit's own hold on this tab's uploaded files, which would otherwise pile up until the tab closes."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


@cache
def collect_less() -> None:
    """Once the libraries are loaded. Each search of them for garbage would stall a whole class."""
    gc.freeze()
    gc.set_threshold(20_000)


def _collect() -> None:
    gc.unfreeze()  # the first visitor's session was frozen with the libraries
    gc.collect()


def _visitor() -> Visitor:
    known = visitors.get(st.context.cookies.get(COOKIE, ""))
    if known and (context := get_script_run_ctx()):
        known.sessions.add(context.session_id)
    return known or st.session_state.setdefault("visitor", Visitor())  # without cookies, a session is a visitor


def _forget(name: str) -> None:
    visitor = visitors.pop(name)
    # Streamlit would keep a closed tab's session, with the tables that it showed, until some other tab closes.
    for session in visitor.sessions:
        runtime.get_instance().close_session(session)
    if visitor.belongings.has_own_data:
        asyncio.get_running_loop().call_later(1, _collect)


class RecogniseVisitors:
    """Give each browser its cookie, and forget a visitor some time after their last websocket closes."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = HTTPConnection(scope).cookies.get(COOKIE) if "headers" in scope else None
        if scope["type"] == "websocket" and name:
            await self._attend(name, scope, receive, send)
            return

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and not name:
                headers = MutableHeaders(scope=message)
                # A 304 has no content type, and is what a restarted browser gets for a page in its cache.
                if "text/html" in headers.get("content-type", HTTPConnection(scope).headers.get("accept", "")):
                    headers.append("set-cookie", f"{COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        await self.app(scope, receive, send_with_cookie)

    async def _attend(self, name: str, scope: Scope, receive: Receive, send: Send) -> None:
        visitor, patience = visitors.setdefault(name, Visitor()), KEPT_AFTER_DROPPING
        visitor.connections += 1
        if visitor.farewell:
            visitor.farewell.cancel()

        async def watch() -> Message:
            nonlocal patience
            message = await receive()
            if message.get("code") == _GOING_AWAY:
                patience = KEPT_AFTER_LEAVING
            return message

        try:
            await self.app(scope, watch, send)
        finally:
            visitor.connections -= 1
            if not visitor.connections:
                visitor.farewell = asyncio.get_running_loop().call_later(patience, _forget, name)
