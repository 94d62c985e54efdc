"""A student who speaks Streamlit's websocket protocol. The times leave out drawing, which takes about 45 ms."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from components.classroom.gate import PASSES
from components.visitors import COOKIE

CHARTS = {"plotly_chart", "bidi_component"}


class Student:
    def __init__(self, socket: websockets.ClientConnection, url: str, cookie: str) -> None:
        self.socket, self.url, self.cookie = socket, url, cookie
        self.page = self.query = self.slider_id = self.page_hash = ""
        self.charts: set[bytes] = set()

    async def open(self, page: str, query: str = "") -> float:
        self.page, self.query, self.page_hash = page, query, ""
        return await self.move()

    async def move(self, noise: float | None = None) -> float:
        """Run the page again, or set its slider. Milliseconds until a new chart has come and the script has ended."""
        message = BackMsg()
        rerun = message.rerun_script
        rerun.page_name, rerun.page_script_hash, rerun.query_string = self.page, self.page_hash, self.query
        if noise is not None:
            rerun.widget_states.widgets.add(id=self.slider_id).double_array_value.data.append(noise)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        await asyncio.wait_for(self._answer(), 120)
        return (time.perf_counter() - start) * 1000

    async def follow(self, arrivals: list[float]) -> None:
        """Run again whenever the presenter has moved, as the browser's wiring does, and note when each view is here."""
        address = urlsplit(self.url)
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        writer.write(f"GET /class/events HTTP/1.1\r\nHost: {address.netloc}\r\nCookie: {self.cookie}\r\n\r\n".encode())
        seen = None
        try:
            async for line in reader:
                if line.startswith(b"data:") and seen != line:
                    if seen:
                        await self.move()
                        arrivals.append(time.perf_counter())
                    seen = line
        finally:
            writer.close()

    async def _answer(self) -> None:
        charts = set()
        while True:
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
            element = message.delta.new_element
            kind = element.WhichOneof("type")
            if message.HasField("navigation"):
                self.page_hash = message.navigation.page_script_hash
            elif message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif kind == "slider" and element.slider.id.endswith("-noise"):
                self.slider_id = element.slider.id
            elif kind == "exception":
                raise SystemExit(f"the page raised {element.exception.type}: {element.exception.message}")
            elif kind in CHARTS:
                charts.add(element.SerializeToString())
            elif message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                if not charts - self.charts:
                    raise SystemExit("the script finished without a new chart")
                self.charts = charts
                return


@asynccontextmanager
async def arrive(url: str, link: str = "") -> AsyncIterator[Student]:
    """With the cookie that this join or presenter link would leave."""
    kind, code = link.split("/")[-2:] if link else ("join", "")
    cookie = f"{COOKIE}={secrets.token_urlsafe()}; {PASSES[kind]}={code}"
    address, options = url.replace("http", "ws", 1) + "/_stcore/stream", {"Cookie": cookie}
    protocol = [websockets.Subprotocol("streamlit")]
    async with websockets.connect(
        address, subprotocols=protocol, additional_headers=options, max_size=None, proxy=None, ping_interval=None
    ) as socket:
        yield Student(socket, url, cookie)
