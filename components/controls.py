"""Widgets whose only store is the URL, so that any view is a link."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import streamlit as st

from components import stage
from components.text import plain
from ml.settings import SEED, Choice, Day, Number, Setting, Several, Switch, Text


def control[T](setting: Setting[T], *, buttons: bool = False, prefix: str = "", resets: Iterable[str] = ()) -> T:
    """Show the setting's widget, and return its value.

    buttons: lay out a short choice as a row of them.
    resets: the keys of settings that go back to their defaults when this one is changed.
    """
    key = prefix + setting.key
    value = read(setting, prefix)
    now = stage.current()
    if key in now.drawn or (now.only_featured and key not in now.featured):
        return value
    now.drawn[key] = setting.label
    if now.is_folded and key not in now.featured:
        return value

    shown: Any = list(value) if isinstance(value, tuple) else value
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown

    def change() -> None:
        before = st.query_params.get_all(key)
        write(setting, st.session_state[key], prefix)
        if st.query_params.get_all(key) != before:  # Streamlit also calls this for a widget that has just gone
            for other in resets:
                st.query_params.pop(other, None)

    label = plain(setting.label)
    common: dict[str, Any] = {"key": key, "help": plain(setting.help) or None, "on_change": change}
    place: Any = now.featured.get(key, st)
    match setting:
        case Number(low=low, high=high, step=step, typed=True):
            place.number_input(label, low, high, shown, step, format="%d" if isinstance(step, int) else "%g", **common)
        case Number(low=low, high=high, step=step):
            place.slider(
                label, low, high, shown, step, format="%d" if isinstance(step, int) else _format(step), **common
            )
        case Choice(options=options) if buttons:
            labels = {option: plain(text) for option, text in options.items()}
            common |= {"required": True, "label_visibility": "collapsed"}
            place.segmented_control(label, list(options), default=shown, format_func=labels.__getitem__, **common)
        case Choice(options=options) if setting.ordered and len(options) > 1:
            place.select_slider(label, list(options), shown, format_func=options.__getitem__, **common)
        case Choice(options=options):
            place.selectbox(label, list(options), list(options).index(shown), format_func=options.__getitem__, **common)
        case Several(options=options):
            common |= {"max_selections": setting.most, "placeholder": setting.placeholder, "select_all": False}
            place.multiselect(label, list(options), shown, format_func=options.__getitem__, **common)
        case Text():
            place.text_input(label, shown, **common)
        case Day():
            place.date_input(label, shown, date.min, date.max, **common)
        case Switch():
            place.toggle(label, shown, **common)
    return value


def controls(settings: Iterable[Setting[Any]], prefix: str = "", in_view: int = 2) -> dict[str, Any]:
    """Values by key. The first few controls go in the sidebar, and the rest under "More settings"."""
    values = {}
    for position, setting in enumerate(settings):
        with stage.sidebar() if position < in_view else stage.more():
            values[setting.key] = control(setting, prefix=prefix)
    return values


def seed() -> int:
    with stage.more():
        return control(SEED)


def read[T](setting: Setting[T], prefix: str = "") -> T:
    """The setting's value in the URL, or else its default."""
    key = prefix + setting.key
    if not (texts := st.query_params.get_all(key)):
        return setting.default
    try:
        value = setting.parse(texts)
    except ValueError as expected:
        if (key, *texts) not in _once_good():
            stage.notice(
                f"The link sets {key} to “{', '.join(texts)[:60]}”, which is not {expected}. The default is used."
            )
        del st.query_params[key]
        return setting.default
    _once_good().add((key, *texts))
    return value


def write[T](setting: Setting[T], value: T, prefix: str = "") -> None:
    """Put a value in the URL. Call it from a callback, so that the run which follows sees it from its start."""
    if texts := setting.spell(value):
        st.query_params.update({prefix + setting.key: texts})
        _once_good().add((prefix + setting.key, *texts))
    else:
        st.query_params.pop(prefix + setting.key, None)


def _once_good() -> set[tuple[str, ...]]:
    """Keys with values that no link is to blame for: another choice outdates them, as a new table does a column."""
    found: set[tuple[str, ...]] = st.session_state.setdefault("once good", set())
    return found


def _format(step: float) -> str:
    """As many decimals as the step has."""
    decimals = len(f"{step:.12f}".rstrip("0").partition(".")[2])
    return f"%.{decimals}f" if 1e-6 <= step < 1e6 else "%.3g"
