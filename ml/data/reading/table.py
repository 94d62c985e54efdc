"""What goes into the reader, and what comes out."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

# A category is cleaned: trimmed, with one spelling for each label and its missing marks blanked. Text is as typed.
type ColumnType = Literal["number", "date", "category", "text"]


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides. None means: work it out."""

    separator: str | None = None  # "," ";" "\t" "|", or " " for runs of whitespace
    decimal: str | None = None  # "." or ","
    header_row: int | None = None  # the line or sheet row that holds the names, from 1; 0 for no header
    encoding: str | None = None
    missing: tuple[str, ...] = ()  # extra missing codes; "-999" also matches -999.0
    sheet: str | None = None
    day_first: bool | None = None
    transpose: bool | None = None  # True if the file has its samples in columns
    text_columns: tuple[str, ...] = ()  # kept exactly as typed
    column_types: tuple[tuple[str, ColumnType], ...] = ()  # by name; cells that do not parse become missing
    infer_types: bool = True  # if False, every column that is not in `column_types` is kept exactly as typed
    keep_long_rows: bool | None = None  # whether to keep rows that have more cells than there are names

    def get_requested_types(self) -> dict[str, ColumnType]:
        """Return the requested type by column name. `text_columns` takes precedence over `column_types`."""
        return dict(self.column_types) | dict.fromkeys(self.text_columns, "text")


NO_OVERRIDES = ReadOptions()


@dataclass(frozen=True)
class Doubt:
    """A true ambiguity. The table was read one way, and an option settles it."""

    question: str
    option: str  # the field of ReadOptions that settles it
    choices: dict[str, object]  # label -> value, the assumed one first
    changes_numbers: bool = True  # False if the answer changes only the column names


@dataclass(frozen=True)
class ColumnDecision:
    """An inference about one column that the user can reverse.

    `ReadOptions.text_columns` reverses a conversion, and `ReadOptions.column_types` a decision to keep text.
    """

    column: str
    decision: str  # a sentence
    evidence: str  # a sentence with counts and examples
    column_type: ColumnType = "number"  # the type that the column was given


@dataclass(frozen=True)
class Table:
    """A table, with an account of how it was read."""

    frame: pd.DataFrame
    notes: tuple[str, ...]  # a sentence for each kind of thing changed or assumed
    changes: pd.DataFrame  # line, column, was, change: each row dropped, cell blanked and name changed
    doubts: tuple[Doubt, ...]
    options: ReadOptions  # as settled
    raw_lines: tuple[str, ...]  # the start of the file
    sheets: tuple[str, ...]
    decisions: tuple[ColumnDecision, ...] = ()
