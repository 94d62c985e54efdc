"""Bring a table, check how it was read, and say what its columns mean. Or draw one."""

from dataclasses import replace

import streamlit as st

from components import import_settings, layout, own_tables, stage, table_editors
from components.cell_editor import show_cell_editor
from components.chart import chart
from components.controls import control
from components.data_check import show_data_check
from components.data_undo import show_undo_button
from components.datasets import arranged, choose_data, generator_controls, table_of
from components.figures.drawing import canvas
from components.jobs import pace_for, run
from components.navigation import DRAWING, UPLOAD, file_of
from components.number_table import build_exact_formats
from components.text import plain
from components.visitors import mine
from ml.data import Dataset
from ml.data.drawing import CLASSES, Stroke, paint
from ml.data.editing import can_edit
from ml.data.findings import findings
from ml.settings import Choice, Number, Switch, named
from ml.wording import count

EXAMPLE = "penguins"
COLUMNS_SHOWN = 200
VIEWS = {"table": "Table", "columns": "Types and roles", "reading": "How it was read", "draw": "Draw"}
BRUSH = Choice("brush", "Class", "A", named(CLASSES))
SPREAD = Number("spread", "Spread", 0.3, 0.0, 1.0, 0.05, help="How widely points scatter around the mouse.")


def show_table(data: Dataset) -> None:
    target = f"The target is “{data.target}”." if data.target else "There is no target."
    hint = "The Data check, under the table, lists what was inferred." * bool(data.decisions)
    layout.lead(f"{count(len(data), 'row')} and {count(len(data.features), 'feature')}. {target}", hint, data)
    with st.container():  # always there, so that a new warning does not remount the grid below it
        for finding in run(findings, data, pace=pace_for(data.frame.size, 20_000), doing="Checking the table"):
            st.markdown(f":orange[:material/warning:] {plain(finding)}")
    with stage.sidebar():
        editing = can_edit(table_of(key)) and control(Switch("edit", "Edit the cells", False))
    if editing:
        show_cell_editor(key, table_of(key))
    else:
        shown = data.frame.iloc[:, :COLUMNS_SHOWN]
        st.dataframe(
            shown, column_config=build_exact_formats(shown), hide_index=True, height=300, placeholder="–", lazy=True
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        for path, label in {
            "explore": "Explore it",
            "hierarchical": "Cluster it",
            "classifiers": "Classify it",
            "compare": "Compare models",
        }.items():
            st.page_link(file_of(path), label=label, icon=":material/arrow_forward:")
        st.space("stretch")
        layout.download("Download the cleaned table", lambda: data.frame, "table")
    show_data_check(table_of(key), data, mine().upload if key == UPLOAD else None)
    upload = mine().upload
    notes = []
    if upload and key == UPLOAD:  # the reader's own notes say the same as the table's, and more
        notes, data = [*upload[1].notes], replace(data, notes=data.notes[len(table_of(key).notes) :])
    if len(data.roles) > COLUMNS_SHOWN:
        notes.append(f"Shows the first {COLUMNS_SHOWN} of the {len(data.roles):,} columns.")
    layout.footnotes(data, notes)


def show_canvas() -> None:
    strokes = mine().strokes
    with stage.sidebar():
        st.caption("Class to paint")
        brush, spread = control(BRUSH, buttons=True), control(SPREAD)
        with st.container(horizontal=True):
            st.button("Undo", on_click=own_tables.redraw, args=(strokes[:-1],), disabled=not strokes)
            st.button("Clear", on_click=own_tables.redraw, args=([],), disabled=not strokes)

    def add(path: list[list[float]]) -> None:
        own_tables.redraw([*mine().strokes, Stroke(brush, tuple((x, y) for x, y in path), spread)])

    drawing = paint(strokes)
    look = "Drag the mouse to paint points."
    if strokes:
        use = "is now on every page" if st.query_params.get("dataset") == DRAWING else "is not in use"
        look = f"Your drawing has {count(len(drawing), 'point')}, and {use}."
    layout.lead(look, "Paint two classes or more, then open Classifiers.")
    colour = sorted({*drawing.classes, brush}).index(brush)
    chart(canvas(drawing, colour), "canvas", height=1.08, on_stroke=add)


view, explanation = layout.heading("Data", VIEWS)
layout.explain(
    explanation,
    "Models learn to predict the **target** from the **features**. An **identifier** names the rows in charts and "
    "downloads. Rows that share a **group** (one patient, say) are never split between training and test. With a "
    "**time** column, models are tested on the latest rows. A **weight** column is set aside, and an **ignored** one "
    "plays no part.",
    "Your table is held in the server's memory, for this browser alone. It is never written to disk, and is forgotten "
    "five minutes after you close your last tab, or two hours after a lost connection.",
)
own_tables.read_offered()
if view != "draw":
    import_settings.uploader()
if mine().has_own_data:  # before anything that can raise DataError
    with stage.more():
        st.button("Forget my data", icon=":material/delete:", on_click=own_tables.forget)

if view == "draw":
    show_canvas()
elif view == "reading":
    import_settings.doubts()
    import_settings.show_layout_controls()
    import_settings.reading()
else:
    key = choose_data(EXAMPLE)
    generator_controls(key)
    if key == UPLOAD:
        import_settings.doubts()
        import_settings.show_layout_controls()
    panel = stage.sidebar().container()
    table_editors.filter_editor(table_of(key))  # before the filter is applied, since it may keep no row
    try:
        data = arranged(key, panel)
    finally:
        with stage.sidebar():
            show_undo_button()
    if view == "table":
        show_table(data)
    else:
        layout.lead("Each column's type and role is a guess.", "Double-click one to change it.", data)
        table_editors.columns_editor(table_of(key), data)
        layout.footnotes(data)
