"""Serve a download only to the browser that asked for it. Streamlit serves it to anyone who has its URL."""

from collections import deque

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from components.visitors import COOKIE

_MAX_GRANT_COUNT = 10_000  # a browser fetches its download as soon as it is granted


class DownloadGuardMiddleware:
    """Note which browser's websocket was sent the URL of each download, and refuse that URL to any other."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.grants: deque[tuple[str | None, str]] = deque(maxlen=_MAX_GRANT_COUNT)  # cookie, file id

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._record_grants(scope, receive, send)
        elif scope["type"] == "http" and "/media/" in scope["path"]:
            await self._guard_response(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _record_grants(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_and_record(message: Message) -> None:
            if b"/media/" in (content := message.get("bytes") or b""):
                url = ForwardMsg.FromString(content).backend_operation_response.deferred_file.url
                self.grants.append(_build_grant(scope, url))
            await send(message)

        await self.app(scope, receive, send_and_record)

    async def _guard_response(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = False

        async def send_if_granted(message: Message) -> None:
            nonlocal is_refused
            if message["type"] == "http.response.start":
                is_download = "content-disposition" in Headers(raw=message["headers"])
                if is_refused := is_download and _build_grant(scope, scope["path"]) not in self.grants:
                    await PlainTextResponse("File not found", 404)(scope, receive, send)
            if not is_refused:
                await send(message)

        await self.app(scope, receive, send_if_granted)


def _build_grant(scope: Scope, url: str) -> tuple[str | None, str]:
    return HTTPConnection(scope).cookies.get(COOKIE), url.rpartition("/")[2]
