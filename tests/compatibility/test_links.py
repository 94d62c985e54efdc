"""Each page accepts every URL key and value, and offers every download, that it had in release 0.1.0."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

from driving.recording import record_page

LINES = (Path(__file__).with_name("releases") / "0.1.0" / "links.jsonl").read_text(encoding="utf-8").splitlines()
LINKS = [json.loads(line) for line in LINES]


def is_accepted(value, settings):
    for setting in settings:
        with suppress(ValueError):
            setting.parse([value])
            return True
    return False


@pytest.mark.parametrize("path", dict.fromkeys(link["page"] for link in LINKS))
def test_a_page_keeps_its_url_keys_values_and_downloads(tab, path):
    for link in [link for link in LINKS if link["page"] == path]:
        tab.app.session_state["code"] = True
        with record_page() as page:
            tab.open(path, link["query"])
        assert "The link sets" not in tab.notices, link["query"]
        assert link["settings"].keys() <= page.settings.keys(), link["query"]
        for key, values in link["settings"].items():
            assert [value for value in values if not is_accepted(value, page.settings[key])] == [], (link["query"], key)
        for file_name, parts in link["downloads"].items():
            assert file_name in page.downloads, link["query"]
            assert [part for part in page.list_download_parts(file_name) if part in parts] == parts, file_name
