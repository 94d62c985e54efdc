"""The look that all figures share: colours, traces, axes and frames."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import orjson

from ml.plane import Plane
from ml.wording import shorten_distinct

type Figure = dict[str, Any]
type Trace = dict[str, Any]
type Axis = dict[str, Any]

# Stand-ins that the chart swaps for the colours of the light or dark theme.
INK, PAPER = "#010101", "#fefefe"
THEMED = {INK: "--st-text-color", PAPER: "--st-background-color"}
MUTED, FAINT = "#8a919c", "rgba(138,145,156,0.22)"

# The first ten are after Okabe and Ito's, which colour-blind eyes tell apart. With seven markers they make 140 pairs.
COLOURS = [
    *("#1f83d0", "#e68a00", "#00a57c", "#cc6fa8", "#d5442c", "#5fc0ee", "#b5a800", "#8062d6", "#96603a", "#7d8794"),
    *("#7fd034", "#e51fc8", "#3344c4", "#ff9f94", "#14696e", "#f5cd1b", "#a11a4b", "#2fdcc0", "#bfa6f5", "#54721c"),
]
MARKERS = ["circle", "triangle-up", "square", "diamond", "triangle-down", "pentagon", "star"]
MARKER_CODES = [0, 5, 1, 2, 6, 13, 17]  # the same markers, by the numbers that Plotly has for them
_SAME_AREA = {"triangle-up": 1.3, "triangle-down": 1.3, "square": 0.9, "star": 1.2}
_MAX_LEGEND_LENGTH = 30
DIVERGING = [[0, "#1f6fb5"], [0.5, "#f4f4f2"], [1, "#c8402a"]]


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def rgb(index: int) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour(index)[1:]))


def tint(index: int, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*rgb(index), opacity)


def marker(index: int, size: float = 8, **more: Any) -> dict[str, Any]:
    """A class's one colour and one symbol."""
    symbol = MARKERS[index % len(MARKERS)]
    return {"color": colour(index), "symbol": symbol, "size": size * _SAME_AREA.get(symbol, 1), **more}


def marker_size(points: int) -> float:
    return 15 if points <= 40 else 9 if points <= 250 else 7.5 if points <= 700 else 6


def literal(text: object, most: int | None = 60) -> str:
    """Text that Plotly shows as typed, cut to `most` characters. It would read tags, entities and %{templates}."""
    text = " ".join(str(text).split())
    escaped = html.escape(text if most is None or len(text) <= most else text[: most - 1] + "…", quote=False)
    return escaped.translate({ord("%"): "&#37;", ord("$"): "&#36;", ord("#"): "&#35;"})


def escape_labels(labels: Iterable[object], max_length: int) -> list[str]:
    """Apply `literal` to labels that are shown together, so that truncation keeps them distinct."""
    return [literal(label, None) for label in shorten_distinct(labels, max_length)]


def escape_webgl_labels(labels: Iterable[object], max_length: int) -> list[str]:
    """Escape labels for a 3-D scene, which decodes no entities: a word joiner breaks up tags and templates instead."""
    labels = shorten_distinct(labels, max_length)
    return [label.replace("<", "<\u2060").replace("%{", "%\u2060{") for label in labels]


def points(x: Any, y: Any, marker: dict[str, Any], name: str | None = None, **more: Any) -> Trace:
    """Markers. They enter the legend if they have a name."""
    return _scatter(x, y, name) | {"mode": "markers", "marker": marker} | more


def points_at(places: np.ndarray, marker: dict[str, Any], name: str | None = None, **more: Any) -> Trace:
    """The same, from rows of (x, y)."""
    return points(places[:, 0], places[:, 1], marker, name, **more)


def line(
    x: Any, y: Any, colour: str = INK, name: str | None = None, width: float = 2.5, dash: str = "solid", **more: Any
) -> Trace:
    """A line, broken wherever there is a NaN. It enters the legend if it has a name."""
    return _scatter(x, y, name) | {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}} | more


def line_through(places: np.ndarray, colour: str = INK, name: str | None = None, **more: Any) -> Trace:
    """The same, from rows of (x, y)."""
    return line(places[:, 0], places[:, 1], colour, name, **more)


def axis(title: str = "", /, **more: Any) -> Axis:
    lines = {"gridcolor": FAINT, "linecolor": MUTED, "showline": True, "zeroline": False, "exponentformat": "power"}
    return {"title": {"text": literal(title), "standoff": 6}, "automargin": True, **lines, **more}


def label_axis(labels: Sequence[object], title: str = "", most: int = 24, **more: Any) -> Axis:
    """Labels at positions 0, 1, 2…, so that Plotly cannot take "10" for a number or "10-12" for a date."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": escape_labels(labels, most)}
    return axis(title, **{"type": "linear", "showgrid": False, "range": [-0.5, len(labels) - 0.5]} | ticks | more)


def hidden(low: float = 0, high: float = 1) -> Axis:
    return {"visible": False, "range": [low, high], "fixedrange": True}


def log_axis(title: str, low: float, high: float) -> Axis:
    decades = np.log10(high / low)
    ticks = {"dtick": int(np.ceil(decades / 5))} if decades > 1.5 else {"dtick": "D2"}
    return axis(title, type="log", range=np.log10([low, high]), minorloglabels="complete", **ticks)


def on(plot: int) -> dict[str, str]:
    """Ties a shape, a note or an image to the plot with this number."""
    suffix = plot if plot > 1 else ""
    return {"xref": f"x{suffix}", "yref": f"y{suffix}"}


def axes_of(plane: Plane, **more: Any) -> tuple[Axis, Axis]:
    """Across and up."""
    still: Axis = {"showgrid": False} | more
    return axis(plane.x_name, range=plane.x_range, **still), axis(plane.y_name, range=plane.y_range, **still)


def plane_axes(plane: Plane, **more: Any) -> dict[str, Any]:
    """The same, for a figure of one plot."""
    return dict(zip(["xaxis", "yaxis"], axes_of(plane, **more), strict=True))


def figure(
    traces: list[Trace], description: str, title: str = "", frames: list[dict[str, Any]] | None = None, **layout: Any
) -> Figure:
    """`description` is the text alternative: what someone who cannot see the chart should be told."""
    defaults = {
        "meta": description,
        "font": {"size": 15, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "margin": {"l": 56, "r": 12, "t": 32, "b": 46},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant", "maxheight": 64},
        "hoverlabel": {"namelength": -1},
    }
    if title:
        defaults["title"] = {
            "text": f"<b>{literal(title, 90)}</b>",
            "font": {"size": 16},
            "x": 0.5,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 8},
        }
    layout["legend"] = {"bgcolor": "rgba(0,0,0,0)"} | layout.get(
        "legend", defaults["legend"]
    )  # or it hides the top tick
    return {"data": _shorten_legend(traces), "layout": defaults | layout} | ({"frames": frames} if frames else {})


def as_json(figure: Figure) -> str:
    return orjson.dumps(figure, lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY).decode()


def frame(caption: str, changes: dict[int, Trace], **layout: Any) -> dict[str, Any]:
    """One step of a player: what differs from the figure, by position of trace. `first(n)` is one such change."""
    return {"name": caption, "traces": list(changes), "data": list(changes.values()), "layout": layout}


def first(count: int) -> Trace:
    """Show only a trace's first points, so that a growing line is sent once and not with every frame."""
    return {"meta": {"first": count}}


def _scatter(x: Any, y: Any, name: str | None) -> Trace:
    legend = {"name": "", "showlegend": False} if name is None else {"name": literal(name, None), "showlegend": True}
    return {"type": "scatter", "x": x, "y": y, **legend}


def _shorten_legend(traces: list[Trace]) -> list[Trace]:
    """Truncate the long names of `traces` together, so that their legend entries stay distinct."""
    names = {trace["name"]: html.unescape(trace["name"]) for trace in traces if trace.get("name")}
    long_names = {escaped: name for escaped, name in names.items() if len(name) > _MAX_LEGEND_LENGTH}
    shortened = dict(zip(long_names, escape_labels(long_names.values(), _MAX_LEGEND_LENGTH), strict=True))
    return [trace | {"name": shortened[trace["name"]]} if trace.get("name") in shortened else trace for trace in traces]
