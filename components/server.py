"""The web server around the pages: who may connect, what it serves, and its start and end."""

import ipaddress
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from components import cluster, workers
from components.classroom.adapters import list_adapter_addresses
from components.classroom.gate import BASE_PATH, Gate
from components.classroom.room import room
from components.download_guard import DownloadGuardMiddleware
from components.visitors import RecogniseVisitors

PLOTLY_PATH = f"{BASE_PATH}/library/plotly-{version('plotly')}.js"


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    os.environ.update(workers.ONE_THREAD)  # before NumPy loads: a class's small jobs gain nothing from more
    MultiPartParser.spool_max_size = 0  # no limit, so that an upload is never spooled to disk
    if not cluster.ADDRESS:
        workers.pool.start()
    links = [f"URL: {_origin(st.get_option('server.address'))}{BASE_PATH}"]
    if room:
        origins = list_public_origins()
        links = [
            f"Students join at {origin}{BASE_PATH}/join/{room.code}{adapter_name and f' ({adapter_name})'}"
            for origin, adapter_name in origins.items()
        ]
        links.append(f"Present at {next(iter(origins))}{BASE_PATH}/present/{room.secret} (keep this link to yourself)")
    print("\n  ".join(["", "ML Lectern is running.", *links, "Stop it with Ctrl+C.\n"]), flush=True)
    yield
    workers.pool.stop()


def routes() -> list[Route]:
    return [Route(PLOTLY_PATH, _plotly)]


def middleware() -> list[Middleware]:
    if not room and not is_loopback(address := st.get_option("server.address") or "0.0.0.0"):
        raise SystemExit(
            f"ML Lectern has no log-in, so it will not listen on {address}. "
            "To open it to a network behind a join code, run: ml-lectern --classroom"
        )
    if cluster.ADDRESS:
        cluster.connect()
    # Streamlit applies allowedHosts to its websocket only; this extends it to pages and uploads.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=st.get_option("server.allowedHosts") or ["*"])
    gate = [Middleware(Gate, room)] if room else []
    return [
        hosts,
        Middleware(RefuseOtherSites),
        *gate,
        Middleware(RecogniseVisitors),
        Middleware(DownloadGuardMiddleware),
    ]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def list_public_origins() -> dict[str, str]:
    """Map each origin at which others can reach the server to its adapter's name, the most likely first."""
    if (address := st.get_option("server.address")) not in ("0.0.0.0", "::"):
        return {_origin(address): ""}
    return {_origin(host): name for host, name in (list_adapter_addresses() or {"127.0.0.1": ""}).items()}


class RefuseOtherSites:
    """Turn away requests made by another site's page. Streamlit would ask an outside service before it did."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        origin = headers.get("origin")
        if (
            origin is None
            or urlsplit(origin).netloc == headers.get("host")
            or origin in st.get_option("server.corsAllowedOrigins")
        ):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse("Requests from other sites are refused.", 403)(scope, receive, send)


async def _plotly(request: Request) -> FileResponse:
    # "identity" keeps it from being compressed anew for each browser, which would stall everyone else.
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "identity"}
    return FileResponse(
        str(files("plotly") / "package_data" / "plotly.min.js"), headers=headers, media_type="text/javascript"
    )


def _origin(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
