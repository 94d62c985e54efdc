"""The part of the Data page that takes a file in, and shows how it was read."""

from typing import Any

import streamlit as st

from components import own_tables, stage
from components.number_table import build_exact_formats
from components.text import plain
from components.uploads import take_upload
from components.visitors import mine
from ml.data import ReadOptions, Table
from ml.data.uploads import Source
from ml.wording import count

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
DAY_FIRST = {True: "Day first: 31/12/2020", False: "Month first: 12/31/2020"}
LONG_ROWS = {False: "Drop them", True: "Keep their first cells"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean",
}


def uploader() -> None:
    """The file uploader and the box to paste in, then any refusal or doubt about the last file."""

    def take_text() -> None:
        own_tables.offer(Source(st.session_state["pasted"].encode(), "Pasted table"))

    left, right = st.columns([5, 1], vertical_alignment="center")
    label = "Your own table: CSV or other text, Excel, ODS, Parquet, SPSS, Stata or SAS. It is kept in memory only."
    take_upload(left, label, lambda content, name: own_tables.offer(Source(content, name)))
    with right.popover("Paste", icon=":material/content_paste:", width="stretch"), st.form("paste", True, border=False):
        st.text_area("Cells copied from a spreadsheet, with their headings", key="pasted", height=200, width=420)
        st.form_submit_button("Use this table", on_click=take_text)

    own = mine()
    if own.offered and own.refusal:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(plain(f"{own.offered.name}: {own.refusal} The data in use is unchanged."), icon=":material/error:")
            st.button("Dismiss", on_click=own_tables.dismiss_refusal, icon=":material/close:")


def doubts(*, only_numbers: bool = False) -> None:
    """Show the open ambiguities of the uploaded file, or only those that change its numbers, each with its answers."""
    if (upload := mine().upload) is None:
        return
    source, table = upload
    for number, doubt in enumerate(table.doubts):
        if only_numbers and not doubt.changes_numbers:
            continue
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f":orange[:material/help:] {plain(doubt.question)}", width="stretch")
            for label, value in doubt.choices.items():
                st.button(
                    plain(label),
                    f"doubt-{number}-{label}",
                    on_click=own_tables.reread,
                    args=(source,),
                    kwargs={doubt.option: value},
                )


def show_layout_controls() -> None:
    """Show the choice of the uploaded file's sheet and of its orientation."""
    if (upload := mine().upload) is None:
        return
    source, table = upload
    st.session_state["read-transpose"] = bool(source.options.transpose)
    with stage.sidebar():
        if len(table.sheets) > 1:
            _override("Sheet", "sheet", {name: name for name in table.sheets}, source, table.options)
        st.toggle(
            "Samples are in columns",
            key="read-transpose",
            help="Transposes the file, as a gene expression matrix needs.",
            on_change=lambda: own_tables.reread(source, transpose=st.session_state["read-transpose"]),
        )


def reading() -> None:
    """The raw lines beside the parsed table, what was changed, and a way to overrule each guess."""
    own = mine()
    source, table = (own.offered, None) if own.offered else own.upload or (None, None)
    if source is None:
        st.info("Upload or paste a table, and this view shows its raw lines beside what was read from them.")
        return
    _overrides(source, table.options if table else ReadOptions())
    if table is None:
        st.info("This file could not be read as it is. The settings in the sidebar may help.")
    else:
        _account(table)


def _account(table: Table) -> None:
    left, right = st.columns(2)
    left.caption("The file's first lines")
    left.code("\n".join(table.raw_lines) or "This format has no lines of text.", None, line_numbers=True, height=250)
    right.caption("The first rows read from them")
    right.dataframe(
        table.frame, column_config=build_exact_formats(table.frame), hide_index=True, height=250, placeholder="–"
    )
    st.markdown(
        "\n".join(f"- {plain(note)}" for note in table.notes) or "The file was read as it is, with nothing changed."
    )
    if len(table.changes):
        st.caption(f"Every row dropped, cell blanked and name changed: {count(len(table.changes), 'change')}")
        st.dataframe(table.changes, hide_index=True, placeholder="")


def _overrides(source: Source, settled: ReadOptions) -> None:
    def typed(option: str, convert: Any) -> dict[str, Any]:
        key = f"read-{option}"
        return {"key": key, "on_change": lambda: own_tables.reread(source, **{option: convert(st.session_state[key])})}

    with stage.sidebar():
        _override("Separator", "separator", SEPARATORS, source, settled)
        _override("Decimal mark", "decimal", DECIMALS, source, settled)
        st.session_state["read-header_row"] = source.options.header_row
        found = "Automatic" + ("" if settled.header_row is None else f": {settled.header_row or 'none'}")
        help = "The line that holds the columns' names, or 0 if none does."
        st.number_input(
            "Header row", 0, None, None, placeholder=found, help=help, **typed("header_row", lambda row: row)
        )
        st.session_state["read-missing"] = " ".join(source.options.missing)
        help = "Values that stand for a missing cell, with spaces between them."
        st.text_input(
            "Extra missing codes", placeholder="-999", help=help, **typed("missing", lambda text: tuple(text.split()))
        )
        _override("Encoding", "encoding", ENCODINGS, source, settled)
    with stage.more():
        _override("Dates", "day_first", DAY_FIRST, source, settled)
        _override("Rows with too many cells", "keep_long_rows", LONG_ROWS, source, settled)


def _override(label: str, option: str, choices: dict[Any, str], source: Source, settled: ReadOptions) -> None:
    key, chosen, found = f"read-{option}", getattr(source.options, option), choices.get(getattr(settled, option))
    labels = {"auto": "Automatic" + (f": {found}" if found and chosen is None else "")} if option != "sheet" else {}
    st.session_state[key] = chosen if chosen in choices else "auto" if labels else settled.sheet

    def reread() -> None:
        own_tables.reread(source, **{option: st.session_state[key] if st.session_state[key] in choices else None})

    st.selectbox(label, [*labels, *choices], format_func=(labels | choices).__getitem__, key=key, on_change=reread)
