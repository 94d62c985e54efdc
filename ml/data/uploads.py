"""A user's file, read and ready for the pages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import pandas as pd

from ..wording import listing
from .dataset import Dataset
from .reading import ColumnDecision, ReadOptions, Table, infer_column_types, read_table
from .reading.limits import DEFAULT_MAX_MEMORY_BYTES
from .roles import Role

PREVIEW_ROWS = 100


@dataclass(frozen=True)
class Source:
    """The file as it came, kept so that it can be read again another way."""

    content: bytes = field(repr=False)
    name: str
    options: ReadOptions = field(default_factory=ReadOptions)


def open_source(
    source: Source, max_memory_bytes: int = DEFAULT_MAX_MEMORY_BYTES, min_row_count: int = 2
) -> tuple[Dataset, Table]:
    """The data set, and the account of its reading. That keeps only the first rows, so the table is held once."""
    table = read_table(
        source.content, source.name, source.options, max_memory_bytes=max_memory_bytes, min_row_count=min_row_count
    )
    questions = [f"Not yet answered: {doubt.question}" for doubt in table.doubts if doubt.changes_numbers]
    data = Dataset.of(table.frame, source.name, "Your own file.").with_notes(*_describe(table.decisions), *questions)
    data = data.derive(table.options, read_options=table.options)
    return data, replace(table, frame=table.frame.head(PREVIEW_ROWS).copy())


def open_frame(frame: pd.DataFrame) -> Dataset:
    """Return `frame` as a data set, with the types and roles that it would get as an uploaded file."""
    frame, decisions = infer_column_types(frame)
    return Dataset.of(frame).with_notes(*_describe(decisions))


def infer_roles(frame: pd.DataFrame) -> dict[str, Role]:
    """Return the role of each column of `frame`, as the Data page infers it. Each is a string enum."""
    return dict(open_frame(frame).roles)


def _describe(decisions: Iterable[ColumnDecision]) -> list[str]:
    """Return a note for each kind of decision that changed a column's numbers."""
    names_by_decision = defaultdict(list)
    for decision in decisions:
        if decision.column_type == "number":
            names_by_decision[decision.decision].append(decision.column)
    return [f"{listing(names)}: {decision}" for decision, names in names_by_decision.items()]
