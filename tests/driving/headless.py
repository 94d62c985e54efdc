"""The whole app in this process, with no browser."""

import html
import json
import os
import re
from pathlib import Path

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from components.navigation import file_of

SCRIPT = Path(__file__).with_name("script.py")
WIDGETS = ("slider", "select_slider", "selectbox", "multiselect", "toggle", "number_input", "button_group", "radio")


class Tab:
    """One user's tab. Every run is checked: no traceback, no NaN on screen, and each figure is valid Plotly."""

    def __init__(self):
        self.app = AppTest.from_file(str(SCRIPT), default_timeout=900).run()

    def open(self, path, query=None, **settings):
        """Follow a link; with no settings, come by the menu."""
        self.app.switch_page(os.path.relpath(file_of(path), SCRIPT.parent))
        self.app.query_params = {
            key: [str(item) for item in value] if isinstance(value, list) else str(value)
            for key, value in ((query or {}) | settings).items()
        }
        return self.run()

    def each_view(self, path, query=None, **settings):
        """Open the page, then press each of its views' buttons in turn. Yields their labels."""
        self.open(path, query, **settings)
        labels = [label for group in self.app.get("button_group") if group.key == "view" for label in group.options]
        yield labels[0] if labels else ""
        for label in labels[1:]:
            self.set("view", label)
            yield label

    def upload(self, content, name="table.csv"):
        self.open("data", view="table").app.file_uploader[0].set_value((name, content, "text/csv"))
        return self.run()

    def press(self, label):
        [button] = [button for button in self.app.button if _unescaped(button.label).startswith(label)]
        button.click()
        return self.run()

    def give(self, label, content, name):
        """Upload a file to the uploader that has this label."""
        [uploader] = [uploader for uploader in self.app.file_uploader if uploader.label == label]
        uploader.set_value((name, content, "application/octet-stream"))
        return self.run()

    def caption(self, chart):
        """Of the frame that a player rests on."""
        return self.charts[chart]["frames"][self.positions[chart]]["name"]

    def set(self, key, value):
        """Move the widget that has this key."""
        self.app.get_by_key(self.app.session_state["picker"][0] if key == "dataset" else key).set_value(value)
        return self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, [
            line for error in self.app.exception for line in [error.message, *error.stack_trace]
        ]
        self.charts, self.positions = {}, {}
        for element in self.app.get("bidi_component"):
            if "-chart-" not in element.proto.id:
                continue
            key, data = element.proto.id.partition("-chart-")[2], json.loads(element.proto.json)
            self.charts[key], self.positions[key] = json.loads(data["figure"]), data["position"]
            _validate(self.charts[key])
        words = " ".join([self.text, *(self.words_of(key) for key in self.charts)])
        assert not re.search(r"(?<!“)\b(nan|inf)\b", words, re.IGNORECASE), words
        return self

    def words_of(self, chart):
        """A chart's text alternative, titles and captions."""
        layout = self.charts[chart]["layout"]
        titles = [
            part.get("title", {}).get("text", "") for part in [layout, *layout.values()] if isinstance(part, dict)
        ]
        captions = [frame["name"] for frame in self.charts[chart].get("frames", [])]
        return " ".join(
            [layout["meta"], *titles, *(note.get("text", "") for note in layout.get("annotations", [])), *captions]
        )

    @property
    def widgets(self):
        """The controls that a link can set, apart from the data picker."""
        typed = [box for box in self.app.text_input if box.key and " " not in box.key]
        widgets = [widget for kind in WIDGETS for widget in self.app.get(kind)]
        return [*(widget for widget in widgets if not str(widget.key).startswith("dataset-")), *typed]

    @property
    def query(self):
        return {
            key: value[0] if isinstance(value, list) and len(value) == 1 else value
            for key, value in self.app.query_params.items()
        }

    @property
    def errors(self):
        return " ".join(_unescaped(element.value) for element in self.app.error)

    @property
    def notices(self):
        return " ".join(_unescaped(element.value) for element in self.app.warning)

    @property
    def text(self):
        """The words on the page, outside its charts and widgets."""
        markdown = [
            _unescaped(element.value) for kind in ("markdown", "caption", "info") for element in self.app.get(kind)
        ]
        pages = [
            html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]+>", " ", element.proto.body))
            for element in self.app.get("html")
        ]
        return " ".join(" ".join([*pages, *markdown, self.errors, self.notices]).split())


def _validate(figure):
    go.Figure(figure["data"], figure["layout"])
    for frame in figure.get("frames", [])[-1:]:
        kinds = (figure["data"][position]["type"] for position in frame["traces"])
        go.Figure([trace | {"type": kind} for trace, kind in zip(frame["data"], kinds, strict=True)], frame["layout"])


def _unescaped(markdown):
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", markdown).replace("\u2060", "")
