"""Who may enter the classroom, and the stream that tells students when the presenter moves."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from urllib.parse import quote

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from components.classroom.room import Listener, Room
from components.visitors import COOKIE

BASE_PATH = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
EVENTS_PATH = f"{BASE_PATH}/class/events"
PASSES = {"join": "ml-lectern-student", "present": "ml-lectern-presenter"}  # a link's first word -> its cookie
_HEARTBEAT = 15  # seconds; a proxy would close a stream that is silent for long


def is_presenter(room: Room, cookies: Mapping[str, str]) -> bool:
    return _matches(cookies.get(PASSES["present"], ""), room.secret)


class Gate:
    """A link with the code or the secret leaves a cookie. Without one, every request and websocket is refused."""

    def __init__(self, app: ASGIApp, room: Room) -> None:
        self.app, self.room = app, room

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp | None = self.app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        if answer is None and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            refusal = "This class is closed to you. Open the link, or scan the QR code, that your lecturer shows."
            await (answer or PlainTextResponse(refusal, 403))(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp | None:
        path, is_http = str(request.scope["path"]), request.scope["type"] == "http"
        kind, given, page, *_ = [*path.removeprefix(f"{BASE_PATH}/").split("/"), "", ""]
        if kind in PASSES and is_http:
            right, given = (self.room.code, given.lower()) if kind == "join" else (self.room.secret, given)
            return self._admit(request, PASSES[kind], right, page) if _matches(given, right) else None
        if not (
            _matches(request.cookies.get(PASSES["join"], ""), self.room.code)
            or is_presenter(self.room, request.cookies)
        ):
            return None
        if path != EVENTS_PATH or not is_http:
            return self.app
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        visitor_id = request.cookies.get(COOKIE) or secrets.token_urlsafe()
        return StreamingResponse(self._versions(visitor_id), 200, headers, "text/event-stream")

    def _admit(self, request: HTTPConnection, cookie: str, value: str, page: str) -> Response:
        target = f"{BASE_PATH}/{quote(page, safe='')}?{request.scope['query_string'].decode('latin-1')}"
        response = RedirectResponse(target.removesuffix("?"), 303, {"Cache-Control": "no-store"})
        response.set_cookie(cookie, value, 24 * 60 * 60, secure=request.url.scheme == "https", httponly=True)
        return response

    async def _versions(self, visitor: str) -> AsyncIterator[str]:
        self.room.listeners.add(listener := Listener(visitor, asyncio.get_running_loop()))
        try:
            while True:
                listener.news.clear()
                yield f"retry: 500\ndata: {self.room.view.version}\n\n"
                with suppress(TimeoutError):
                    await asyncio.wait_for(listener.news.wait(), _HEARTBEAT)
        finally:
            self.room.listeners.discard(listener)


def _matches(given: str, right: str) -> bool:
    return secrets.compare_digest(given.encode(), right.encode())
