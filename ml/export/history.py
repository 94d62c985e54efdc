"""The record of how often the locked test rows of one table have been used."""

from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Look:
    """One display of a model's score on a locked test set."""

    digest: str  # of the experiment and the model
    version_1_table_name: str | None = None  # if it was saved in format version 1, whose digests include this name


@dataclass
class TableHistory:
    looks: list[Look] = field(default_factory=list)
    runs: dict[str, str] = field(default_factory=dict)  # digest of a run -> digest of the rows it locked, or ""

    def count_exposing_runs(self, test_set_digest: str) -> int:
        """Count the runs that did not lock this test set, and so trained or scored on its rows."""
        return sum(locked != test_set_digest for locked in self.runs.values())

    def add_look(self, look: Look) -> None:
        if look not in self.looks:
            self.looks.append(look)

    def merge(self, other: Self) -> None:
        self.looks = list(dict.fromkeys([*self.looks, *other.looks]))
        self.runs |= other.runs
