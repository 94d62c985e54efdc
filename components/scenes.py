"""Choosing which columns a lesson's model sees, and which two are drawn."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from components import layout, stage
from components.controls import control, read, seed, write
from components.jobs import Pace, pace_for, run
from ml.boundaries import Scene, best_column, best_pair, set_scene
from ml.data import Dataset
from ml.evaluation import TEST_SHARE
from ml.settings import Choice, Number, named

_MAX_LINKED_RULE = 999  # a link past the last rule shows that rule
SLICE = (
    "The picture is a slice: the other features are held at typical values, so a point on another colour can be right."
)


def choose_scene(data: Dataset, prefer: str = "", columns: int = 2, only_drawn: bool = False) -> Scene:
    """With this many `columns` drawn.

    `prefer` is "pair" or "slice". Without it the model sees just the columns drawn, unless that leaves out text.
    """
    with stage.more():
        share = control(TEST_SHARE)
    numeric, pace = data.numeric_features, pace_for(len(data) * len(data.features), 100_000)
    if not columns:
        return run(set_scene, data, (), share, seed(), pace=pace)
    whole = not (only_drawn and numeric)
    if whole and len(numeric) >= columns < len(data.features):
        default = prefer or ("pair" if len(numeric) == len(data.features) else "slice")
        options = {"pair": "Only the columns drawn", "slice": f"All {len(data.features):,} features"}
        with stage.sidebar():
            whole = control(Choice("plane", "The model sees", default, options)) == "slice"
    best = run(best_pair if columns == 2 else best_column, data, share, seed(), pace="inline")
    with stage.sidebar():
        axes = choose_axes(data, best, columns)
    data = data if whole else data.with_features(axes)
    return run(set_scene, data, axes, share, seed(), pace=pace)


def choose_axes(data: Dataset, defaults: list[str], columns: int) -> tuple[str, ...]:
    if len(data.numeric_features) <= columns:
        return tuple(data.numeric_features)
    options, cells = named(data.numeric_features), st.columns(columns)
    with cells[0]:
        across = control(Choice("x", "Across", defaults[0], options))
    if columns == 1:
        return (across,)
    with cells[1]:
        up = control(Choice("y", "Up", defaults[across != defaults[1]], options))
    return tuple(dict.fromkeys([across, up]))


def pace_of(scene: Scene, inline_below: int = 0) -> Pace:
    return pace_for(scene.training * len(scene.columns), inline_below, 20_000)


def choose_rule(rules: int) -> tuple[int, Number[int]]:
    """The position of the chosen rule, and the setting that a click on the list should write."""
    setting = Number("rule", "Rule", 1, 1, rules, 1, help="The list shows ten at a time.")
    if read(replace(setting, high=max(rules, _MAX_LINKED_RULE))) > rules:
        write(setting, rules)
    with stage.sidebar():
        return control(setting) - 1 if rules > 1 else 0, setting


def pick_rule(setting: Number[int], click: dict[str, float]) -> None:
    if click["y"] is not None:
        write(setting, min(max(round(click["y"]) + 1, setting.low), setting.high))


def footnotes(data: Dataset, scene: Scene, notes: Iterable[str] = (), drawn: int | None = None) -> None:
    drawn, tested = min(drawn or scene.training, len(scene.drawn)), len(scene.y) - scene.training
    sizes = (
        f"{scene.training:,} training rows{f' ({drawn} drawn)' * (drawn < scene.training)} and {tested:,} test rows."
    )
    layout.footnotes(data, [*[SLICE] * scene.is_slice, sizes, *scene.notes, *notes])
