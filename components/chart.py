"""The one chart. It keeps its place in the page, plays frames with no trip to the server, and reports the mouse."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from components.controls import read, write
from components.figures.style import THEMED, Figure, as_json
from components.navigation import FOLLOWING
from components.server import PLOTLY_PATH
from ml.settings import Number

_SCRIPT = "".join(Path(__file__).with_name(f"{name}.js").read_text("utf-8") for name in ("frames", "pointer", "chart"))
_mount = st.components.v2.component("chart", js=_SCRIPT, isolate_styles=False)
_MAX_LINKED_STEP = 999  # a link past the last frame shows that frame, since a corrected result can have fewer
type Handler = Callable[[Any], None]


def chart(
    figure: Figure,
    key: str,
    *,
    height: float | None = None,
    step: str | None = None,
    start: int = 0,
    keep_step: bool = False,
    frames_per_second: float = 30,
    play_from: int | None = None,
    growing: bool = False,
    scrub: Iterable[float] | None = None,
    on_click: Handler | None = None,
    on_lasso: Handler | None = None,
    on_stroke: Handler | None = None,
    on_drag: Handler | None = None,
) -> int:
    """Draw a figure, and return the frame that it rests on.

    height: a share of what the window has left under the heading; by default all that a player does not need.
    step: the URL key that holds the frame, if the figure has frames; `start` is the frame shown without it.
    keep_step: the frame is a parameter, such as an angle, so it stays when the result changes. Otherwise a new result
        goes back to `start`, unless the player is rewound, or is scrubbed to an x that is still the same.
    play_from: a new figure plays by itself from this frame to the last, unless the URL holds a frame.
    growing: more frames are on their way (see `jobs.live`), so the URL is left alone until they have come.
    scrub: an x for each frame; dragging across the first plot then shows the frame whose x is nearest.
    on_click: gets {"x", "y", "item", "plot"}: item is the `customdata` of the point under the mouse, or None,
        and plot names the panel ("xy", "x2y2"…).
    on_lasso: gets the `customdata` of the points inside it.
    on_stroke: gets the [x, y] points along which the mouse was dragged.
    on_drag: gets {"x", "y", "item"} when a point of the first plot that has `customdata` is dropped somewhere new.
    """
    key = f"chart-{key}"
    handlers = {"click": on_click, "lasso": on_lasso, "stroke": on_stroke, "drag": on_drag}
    position = last = len(figure.get("frames", [None])) - 1
    scrub = None if scrub is None else list(map(float, scrub))
    if step and not growing:
        setting = Number(step, "Step", range(last + 1)[start], 0, max(last, _MAX_LINKED_STEP), 1)
        requested, handlers["step"] = read(setting), partial(_write_step, setting)
        position = min(requested, last)
        if requested and step in st.query_params and not keep_step:
            captions = tuple(frame["name"] for frame in figure["frames"])
            meaning = scrub[position] if scrub and play_from is None else hash(captions)
            if _is_step_stale(step, (key, requested), meaning):
                del st.query_params[step]
                position = setting.default
    listening = {event: handler for event, handler in handlers.items() if handler}
    data = {
        "figure": as_json(figure),
        "library": PLOTLY_PATH,
        "themed": THEMED,
        "height": height or (0.88 if step else 1.0),
        "position": position,
        "framesPerSecond": frames_per_second,
        "playFrom": None if step and step in st.query_params else play_from,
        "growing": growing,
        "scrub": scrub,
        "listening": list(listening),
    }
    callbacks: dict[str, Any] = {
        f"on_{event}_change": partial(_relay, key, event, call) for event, call in listening.items()
    }
    _mount(key=key, data=data, **callbacks)
    return position


def _is_step_stale(step: str, source: tuple[str, int], meaning: float) -> bool:
    """Return whether the URL key `step` was set for another result than the one that `meaning` identifies.

    `source` is the chart's key and its position. A lesson step or a presenter's view sets a position anew.
    """
    origin = (*source, *(st.query_params.get(key) for key in ("lesson", "at", FOLLOWING)))
    known_origin, known_meaning = _get_step_origins().get(step, (None, None))
    if known_origin != origin:
        _get_step_origins()[step] = origin, meaning
    return known_origin == origin and known_meaning != meaning


def _write_step(setting: Number[int], position: int) -> None:
    _get_step_origins().pop(setting.key, None)
    write(setting, position)


def _get_step_origins() -> dict[str, tuple[object, object]]:
    """Return, by URL key, where each player's position came from and the result that it was set for."""
    return st.session_state.setdefault("step origins", {})


def _relay(key: str, event: str, handler: Handler) -> None:
    if (value := st.session_state[key].get(event)) is not None:
        handler(value)
