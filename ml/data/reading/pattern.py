"""What a row of data looks like in this table, so that other rows can be told from it."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from .grid import Grid, Kind, Row

COMMENT = re.compile(r"(?:#+|//|%)(?:\s|$)|##|@(?i:relation|attribute|data)\b")  # the last are Weka's
VALUE_KINDS: tuple[Kind, ...] = ("number", "date", "duration")


@dataclass(frozen=True)
class Pattern:
    sample: list[Row]
    filled: int  # how many cells a row usually fills
    typed: dict[int, Kind]  # the columns of numbers, dates or durations

    @classmethod
    def of(cls, grid: Grid, start: int = 0) -> Pattern:
        """Learn from the rows from `start` on. The middle of a long table is far from any title or footer."""
        middle = max(start, len(grid) // 2 - 50)
        rows = grid.rows(middle, middle + 100)
        if not any(row.filled for row in rows):
            rows = grid.rows(start, start + 100)
        rows = [row for row in rows if row.filled]
        rows = [row for row in rows if not COMMENT.match(row.first)] or rows
        split = [row for row in rows if row.filled > 1]
        if (grid.separator and grid.width > 1) or len(split) > min(2, len(rows) / 2):
            rows = split or rows
        typed = {}
        for index in range(len(grid.judged)):
            kinds = Counter(row.kinds[index] for row in rows)
            kind = max(VALUE_KINDS, key=kinds.__getitem__)
            if kinds[kind] and kinds[kind] >= kinds["word"]:
                typed[index] = kind
        return cls(rows, median_high([row.filled for row in rows] or [0]), typed)

    def values(self, row: Row) -> int:
        """How many numbers and dates the row has where they belong."""
        return sum(row.kinds[index] == kind for index, kind in self.typed.items())

    def misfits(self, row: Row) -> int:
        """How many cells it has that are something else, where a number or a date belongs."""
        return sum(row.kinds[index] not in (kind, "missing", "censored") for index, kind in self.typed.items())

    def is_wide(self, row: Row) -> bool:
        return row.filled >= max(self.filled / 2, min(2, self.filled), 1)

    def known_labels(self, row: Row) -> int:
        """How many of its words also occur in other rows. A copy of the row does not count: headers get repeated."""
        others = [other.cells for other in self.sample if other.cells != row.cells]
        return sum(
            row.kinds[index] == "word" and index not in self.typed and any(cells[index] == cell for cells in others)
            for index, cell in enumerate(row.cells)
        )
