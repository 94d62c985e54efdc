import os
from pathlib import Path

import pytest
from playwright.sync_api import Error

from driving.browser import Window, chromium, server, streamlit

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def browser():
    try:
        with chromium() as launched:
            yield launched
    except Error as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Chromium did not start: {error}")


@pytest.fixture(scope="session")
def url():
    with server(streamlit(ROOT / "app.py"), ROOT) as (address, _):
        yield address


@pytest.fixture
def window(browser, url):
    opened = Window(browser, url)
    yield opened
    opened.close()
