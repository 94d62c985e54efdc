"""The menu, and the settings that follow a user from page to page."""

from copy import copy
from functools import cache
from pathlib import Path
from typing import NoReturn

import streamlit as st

from components.visitors import Query, mine

ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")

# Menu -> URL path -> title. A page's file is pages/<menu>/<path>.py, in lower case and with underscores.
MENU = {
    "Start": {"home": "Home", "data": "Data", "lessons": "Lessons"},
    "Foundations": {
        "regression": "Regression",
        "bias-variance": "Bias and variance",
        "cross-validation": "Cross-validation",
        "metrics": "Metrics",
    },
    "Unsupervised": {
        "explore": "Explore",
        "distances": "Distances",
        "k-means": "K-means",
        "hierarchical": "Hierarchical clustering",
        "curse": "Curse of dimensionality",
        "pca": "Principal components",
        "embeddings": "Embeddings",
    },
    "Supervised": {
        "classifiers": "Classifiers",
        "trees": "Trees",
        "svm": "Support vector machines",
        "ensembles": "Ensembles",
        "features": "Feature selection",
        "higgs": "Finding the Higgs",
    },
    "Neural networks": {
        "perceptron": "Perceptron",
        "network": "Network playground",
        "depth": "Depth",
        "convolution": "Convolution",
        "belief-nets": "Belief nets",
        "sequences": "Sequences",
    },
    "Your analysis": {"compare": "Compare", "predict": "Predict"},
}

TITLES = {path: title for titles in MENU.values() for path, title in titles.items()}
UPLOAD, DRAWING, EDITED = "upload", "drawing", "edited-"  # the user's own tables, as values of `dataset`
EXAMPLES = "example"  # as the value of `dataset`: no chosen data set, so each page shows its own
FOLLOWING = "following"  # in a follower's URL: which of the presenter's views this is. It is no setting.

# The settings that belong to a data set rather than to a page.
SELECTED, SELECTOR = "selected", "selector"  # the features that were passed on, and how they were chosen
MEANING_KEYS = {"target", "features", "role", "type", "keep", "undo"}
DATA_KEYS = {"dataset", "size", "noise", "seed", "positive", "locked", SELECTED, SELECTOR, *MEANING_KEYS}


def file_of(path: str) -> Path:
    menu = next(menu for menu, pages in MENU.items() if path in pages)
    return Path(__file__).parents[1] / f"pages/{menu}/{path}.py".lower().replace("-", "_").replace(" ", "_")


def open_page() -> st.Page:
    """The page that the URL names. Coming to it by the menu brings back its last settings, and the chosen data."""
    pages = {menu: [copy(_page(path)) for path in titles] for menu, titles in MENU.items()}
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · ML Lectern")

    last_queries: dict[str, Query] = st.session_state.setdefault("queries", {})
    wanted = asked = query()
    st.session_state["example"] = None  # until the page shows one
    if asked.get("dataset") == [EXAMPLES]:
        st.session_state["chosen"] = None
        del st.query_params["dataset"], asked["dataset"]
        last_queries.pop(page.url_path, None)
    if arriving := st.session_state.get("page") != page.url_path:
        st.session_state["page"] = page.url_path
        wanted = wanted or last_queries.get(page.url_path, {})
    key = wanted["dataset"][-1] if "dataset" in wanted else st.session_state.get("chosen", mine().in_use)
    is_bare_link_to_own_table = arriving and key in mine().tables and wanted.keys() & DATA_KEYS == {"dataset"}
    if key and "lesson" not in wanted and ("dataset" not in wanted or is_bare_link_to_own_table):
        wanted = _with_data(wanted, key) | asked
    if wanted != asked:
        _put(wanted)
    _remember(wanted)
    return page


def go_to(path: str, settings: Query) -> NoReturn:
    """Open a page with just these settings: neither its last ones nor the chosen data set are added."""
    st.session_state["chosen"] = None
    st.session_state["queries"].pop("" if path == "home" else path, None)
    st.switch_page(file_of(path), query_params=settings)


def is_own(key: str) -> bool:
    return key in (UPLOAD, DRAWING) or key.startswith(EDITED)


def choose_dataset(key: str | None) -> None:
    """Switch to a data set, with the settings it last had. None goes back to each page's own example."""
    wanted = _with_data(query(), key)
    _put(wanted)
    _remember(wanted)


def get_data_settings(key: str) -> Query:
    """Return the settings that this tab last had for a data set, or else those last chosen in any tab."""
    return _get_tab_settings().get(_identify_table(key), mine().meanings.get(key, {}))


def store_data_settings(key: str, settings: Query) -> None:
    mine().meanings[key] = _get_tab_settings()[_identify_table(key)] = settings


def remember_query() -> None:
    """Remember a change that the page has made to the URL since its run began."""
    _remember(query())


def name_dataset(settings: Query) -> Query:
    """Return `settings` as a link for others, who must see the same data whatever table they have chosen."""
    return {"dataset": [st.session_state.get("example") or EXAMPLES]} | settings


def query() -> Query:
    """Every setting in the URL."""
    return {key: st.query_params.get_all(key) for key in st.query_params if key != FOLLOWING}


@cache
def _page(path: str) -> st.Page:
    """Declaring every page anew would be a fifth of a run. A run marks the one that it opens, so it takes copies."""
    return st.Page(file_of(path), title=TITLES[path], url_path=path, default=path == "home")


def _get_tab_settings() -> dict[tuple[str, str], Query]:
    settings: dict[tuple[str, str], Query] = st.session_state.setdefault("data settings", {})
    return settings


def _identify_table(key: str) -> tuple[str, str]:
    """Return `key` with a digest, since a new upload takes the key of the last one."""
    return key, mine().tables[key].digest if key in mine().tables else ""


def _put(settings: Query) -> None:
    mark = {FOLLOWING: [st.query_params[FOLLOWING]]} if FOLLOWING in st.query_params else {}
    st.query_params.from_dict(settings | mark)


def _with_data(query: Query, key: str | None) -> Query:
    data = get_data_settings(key) | {"dataset": [key]} if key else {}
    return data | {name: texts for name, texts in query.items() if name not in DATA_KEYS}


def _remember(query: Query) -> None:
    key = st.session_state["chosen"] = query["dataset"][-1] if "dataset" in query else None
    st.session_state["queries"][st.session_state["page"]] = _with_data(query, None) if key else query
    if key:
        settings = {name: texts for name, texts in query.items() if name in DATA_KEYS}
        if settings != mine().meanings.get(key) and settings != _get_tab_settings().get(_identify_table(key)):
            mine().meanings[key] = settings
        _get_tab_settings()[_identify_table(key)] = settings
    if key in mine().tables:
        mine().in_use = key
