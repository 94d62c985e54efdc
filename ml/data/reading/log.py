"""The account of a reading: notes, single changes, doubts, and the options as they were settled."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .table import ColumnDecision, Doubt, ReadOptions

CHANGES = pa.schema({"line": pa.int64(), "column": pa.string(), "was": pa.string(), "change": pa.string()})
NO_CHANGES = CHANGES.empty_table()


class Log:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.doubts: dict[str, Doubt] = {}
        self.decisions: list[ColumnDecision] = []
        self._subjects: dict[str, list[str]] = defaultdict(list)
        self._changes = [NO_CHANGES]

    def settle(self, **options: Any) -> None:
        self.options = replace(self.options, **options)

    def note(self, sentence: str, *subjects: str) -> None:
        """Say a sentence once, however often it comes up, and end it with all its subjects."""
        self._subjects[sentence].extend(subjects)

    def ask(self, question: str, option: str, choices: dict[str, object], changes_numbers: bool = True) -> None:
        """Raise a doubt. One answer settles an option for the whole table, so only the first is kept."""
        if option not in self.doubts:
            self.doubts[option] = Doubt(question, option, choices, changes_numbers)
            self.note(question)

    def change(self, lines: Sequence[int] | np.ndarray, column: str, was: Any, change: str) -> None:
        count = len(lines)
        self._changes.append(pa.table([lines, pa.repeat(column, count), was, pa.repeat(change, count)], schema=CHANGES))

    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"{sentence}: {_listed(subjects)}." if subjects else sentence
            for sentence, subjects in self._subjects.items()
        )

    def changes(self) -> pd.DataFrame:
        return pa.concat_tables(self._changes).combine_chunks().sort_by("line").to_pandas()


def quoted(text: str) -> str:
    """Text from the file, short enough for a sentence."""
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"


def _listed(subjects: list[str], shown: int = 5) -> str:
    rest = f" and {len(subjects) - shown:,} more" if len(subjects) > shown else ""
    return ", ".join(subjects[:shown]) + rest
