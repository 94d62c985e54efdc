import asyncio
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from components import jobs, server, visitors
from driving.headless import Tab
from driving.tables import clinic, csv
from ml.data import Dataset


def test_results_from_built_in_data_are_shared_and_an_uploads_are_not():
    tab, before = Tab(), jobs._shared.size
    tab.open("classifiers", seed=4321)
    assert jobs._shared.size > before
    before = jobs._shared.size
    Tab().open("classifiers", seed=4321)
    assert jobs._shared.size == before

    before = tab.open("data") and jobs._shared.size
    tab.upload(csv(clinic(seed=99)))
    for path in ("explore", "hierarchical", "classifiers"):
        assert tab.open(path).charts
    assert jobs._shared.size == before


class ControlledClockLoop(asyncio.SelectorEventLoop):
    now = 0.0

    def time(self):
        return self.now


def run_in_thread(coroutine):
    with ThreadPoolExecutor(1) as thread:  # Playwright may have left a loop running in this one
        return thread.submit(asyncio.run, coroutine, loop_factory=ControlledClockLoop).result()


@pytest.mark.parametrize(("close_code", "timeout_seconds"), [(1001, 5 * 60), (1006, 2 * 60 * 60)])
def test_a_table_expires_five_minutes_after_leaving_and_two_hours_after_a_lost_connection(
    monkeypatch, close_code, timeout_seconds
):
    monkeypatch.setattr(visitors, "visitors", {})
    tables = []

    async def app(scope, receive, send):
        tables.append(
            weakref.ref(visitors.visitors["ann"].belongings.tables.setdefault("upload", Dataset.of(clinic())))
        )
        await receive()

    async def disconnect():
        return {"type": "websocket.disconnect", "code": close_code}

    async def visit():
        scope = {"type": "websocket", "headers": [(b"cookie", f"{visitors.COOKIE}=ann".encode())]}
        await visitors.RecogniseVisitors(app)(scope, disconnect, None)

    async def is_held_after(seconds):
        asyncio.get_running_loop().now += seconds
        for _ in range(2):
            await asyncio.sleep(0)
        return tables[0]() is not None

    async def check():
        await visit()
        assert await is_held_after(timeout_seconds - 1)
        await visit()  # which restarts the timer
        assert await is_held_after(timeout_seconds - 1)
        assert not await is_held_after(2)

    run_in_thread(check())


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", None, "192.0.2.1", "lectern.invalid"])
def test_without_a_classroom_any_address_but_loopback_is_refused(monkeypatch, address):
    monkeypatch.setattr(server.st, "get_option", {"server.address": address}.get)
    with pytest.raises(SystemExit, match="--classroom"):
        server.middleware()
