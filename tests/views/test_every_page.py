"""Each view of each page either draws, or says why it cannot. `Tab` checks every run for tracebacks and NaN.

Every page meets every table, and has every control put to both ends, in `make sweep`. `make test` runs a fixed share.
"""

import pytest

from components.navigation import MENU
from driving.tables import awkward, csv
from ml.data import CATALOGUE

PATHS = [path for pages in MENU.values() for path in pages if path not in ("home", "lessons")]
FIRST_PAGES = ("data", "explore", "hierarchical", "classifiers")
ORDINARY = ("ordinary", "markup", "magnitudes", "rare class")
LARGE = ("mnist", "khan", "digits", "higgs", "sunspots-monthly", "fifty classes")
VARIANTS = {
    "explore": [{"plot": plot} for plot in ("box", "violin", "bar")],
    "classifiers": [{"plane": plane} for plane in ("pair", "slice", "pca")],
}
BLANK = ("canvas", "key")  # a sheet to paint on, and a legend
QUICK = ("regression", "metrics", "distances", "trees", "perceptron")
OF_DATA_ALONE = [path for path in PATHS if path not in ("curse", "depth", "convolution", "belief-nets")]


def case(*values, is_quick):
    return pytest.param(*values, marks=[] if is_quick else pytest.mark.sweep)


def pairs(tables, one_in):
    """The quick ones lie on diagonals, so that each table and each page has its turn."""
    return [
        case(table, path, is_quick=path == "explore" if table in LARGE else (row + column) % one_in == 0)
        for row, table in enumerate(tables)
        for column, path in enumerate(OF_DATA_ALONE)
    ]


def is_empty(figure):
    def has_marks(trace):
        return any(value is not None for axis in ("x", "y", "z", "dimensions") for value in trace.get(axis, []))

    changes = (trace for frame in figure.get("frames", []) for trace in frame["data"])
    is_diagram = figure["layout"].get("images") or len(figure["layout"].get("annotations", [])) > 10
    return not (any(map(has_marks, [*figure["data"], *changes])) or is_diagram)


def check(tab, *where):
    assert tab.charts or tab.app.dataframe or tab.app.info or tab.errors or "annot" in tab.text, where
    assert not [key for key, figure in tab.charts.items() if key not in BLANK and is_empty(figure)], where


def ends_of(widget):
    match widget.type:
        case "slider" | "number_input":
            return [end for end in (widget.min, widget.max) if end is not None and abs(end) < 1e15]
        case "toggle" | "checkbox":
            return [not widget.value]
        case "text_input":
            return ["", "?"]
    options = list(getattr(widget.format_func, "__self__", widget.options))  # the values behind the labels
    if widget.type == "multiselect":
        return [options[:1], options[: widget.max_selections or None]]
    return [options[0], options[-1]]


@pytest.mark.parametrize("path", PATHS)
def test_each_view_opens_on_its_example(tab, path):
    for view in tab.each_view(path):
        check(tab, view)
        assert not tab.errors + tab.notices, view


@pytest.mark.parametrize(("key", "path"), pairs(CATALOGUE, 17))
def test_a_built_in_data_set_is_drawn_with_its_credit_or_explained(tab, key, path):
    tab.open(path, dataset=key)
    if path in FIRST_PAGES:
        assert not tab.errors
        assert CATALOGUE[key].credit in tab.text or "shows its example" in tab.notices
    for view in tab.each_view(path, dataset=key):
        check(tab, view)


@pytest.mark.parametrize(("name", "path"), pairs(awkward(), 10))
def test_an_awkward_table_is_drawn_or_explained(tab, name, path):
    def check_view(view):
        check(tab, view)
        if name in ORDINARY and path in FIRST_PAGES:
            assert not tab.errors + tab.notices, view

    assert not tab.upload(csv(awkward()[name])).errors
    for view in tab.each_view(path):
        check_view(view)
    for settings in VARIANTS.get(path, []):
        tab.open(path, settings)
        check_view(settings)


@pytest.mark.parametrize("path", [case(path, is_quick=path in QUICK) for path in PATHS])
def test_each_control_can_be_put_to_both_ends(tab, path):
    """In the first view that has it."""
    tried = {None, "view"}
    for view in tab.each_view(path):
        start = tab.query | {"seed": 0}  # never bare, or the page would bring back its last settings
        for key in [widget.key for widget in tab.widgets if widget.key not in tried]:
            tried.add(key)
            for end in ends_of(tab.app.get_by_key(key)):
                check(tab.set(key, end), view, key, end)
                tab.open(path, start)
