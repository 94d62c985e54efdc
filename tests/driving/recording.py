"""Record the public interface of a running page: the URL keys that it reads and the downloads that it offers."""

import inspect
import io
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

import pandas as pd
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.state import QueryParamsProxy

from ml.settings import Choice, Number, Several, Switch, spelling


@dataclass
class PageRecording:
    settings: dict = field(default_factory=dict)  # URL key -> every Setting that the page read under that key
    downloads: dict = field(default_factory=dict)  # file name -> content, or a function that returns it

    def download(self, file_name):
        content = self.downloads[file_name]
        content = content() if callable(content) else content
        return content.encode() if isinstance(content, str) else content

    def list_download_parts(self, file_name):
        """Return the columns of a CSV file or the members of a zip file; other formats have no parts."""
        if file_name.endswith(".csv"):
            return list(pd.read_csv(io.BytesIO(self.download(file_name)), nrows=0).columns)
        return zipfile.ZipFile(io.BytesIO(self.download(file_name))).namelist() if file_name.endswith(".zip") else []


@contextmanager
def record_page():
    """Yield a PageRecording that is filled by every run of the app inside the block."""
    recording, get_all, create_button = PageRecording(), QueryParamsProxy.get_all, DeltaGenerator._download_button

    def record_setting(query_params, key):
        if (setting := inspect.currentframe().f_back.f_locals.get("setting")) is not None:
            recording.settings.setdefault(key, []).append(setting)
        return get_all(query_params, key)

    def record_download(container, **arguments):
        recording.downloads[arguments["file_name"]] = arguments["data"]
        return create_button(container, **arguments)

    with (
        patch.object(QueryParamsProxy, "get_all", record_setting),
        patch.object(DeltaGenerator, "_download_button", record_download),
    ):
        yield recording


def list_url_values(setting):
    """Return every option of `setting` as it appears in a URL, or the bounds of a number."""
    match setting:
        case Choice(options=options) | Several(options=options):
            return [spelling(option) for option in options]
        case Switch():
            return ["true", "false"]
        case Number(low=low, high=high):
            return [spelling(low), spelling(high)]
    return []
