"""The saved analysis: its settings and its table's digests, as JSON. It holds no row, no result and no model."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..data import Dataset
from ..errors import DataError
from ..wording import listing
from . import version_1
from .digests import compute_column_digests, compute_table_digest
from .history import Look, TableHistory

FORMAT, VERSION = "ml-lectern-analysis", 2
MAX_FILE_BYTES = 10_000_000


@dataclass(frozen=True)
class SavedAnalysis:
    table_name: str
    table_digest: str
    column_digests: dict[str, str] | None  # None if it was saved in format version 1
    settings: dict[str, list[str]]  # as in a link
    history: TableHistory

    def to_json(self) -> str:
        document = {
            "format": FORMAT,
            "version": VERSION,
            "table_name": self.table_name,
            "table_digest": self.table_digest,
            "columns": self.column_digests,
            "settings": self.settings,
            "looks": [{"digest": look.digest, "table_name": look.version_1_table_name} for look in self.history.looks],
            "runs": self.history.runs,
        }
        return json.dumps(document, indent=2, ensure_ascii=False) + "\n"

    def matches(self, table: Dataset) -> bool:
        compute_digest = version_1.compute_table_digest if self.column_digests is None else compute_table_digest
        return compute_digest(table) == self.table_digest

    def find_table(self, tables: Mapping[str, Dataset], required_columns: Collection[str]) -> str:
        """Return the key of the table that it was saved with, or else of one that has `required_columns`."""
        for key, table in tables.items():
            if self.matches(table):
                return key
        if candidates := [key for key, table in tables.items() if table.roles.keys() >= set(required_columns)]:
            return max(candidates, key=lambda key: tables[key].name == self.table_name)
        causes = [
            f" “{table.name}” has no column {listing([name for name in required_columns if name not in table.roles])}."
            for table in tables.values()
        ]
        raise DataError(
            f"That analysis was saved with the table “{self.table_name}”, which is not here.{''.join(causes)} "
            "Upload that table on the Data page, then open the analysis again."
        )

    def describe_differences(self, table: Dataset) -> str:
        """Return how `table` differs from the one that it was saved with, or "" if they are equal."""
        if self.matches(table):
            return ""
        summary = f"This analysis was saved with a table “{self.table_name}” that differs from “{table.name}”"
        if (saved := self.column_digests) is None:
            return (
                f"{summary}, so its scores may differ. The file has changed, or is now read differently; format "
                "version 1 does not record which columns differ."
            )
        current = compute_column_digests(table)
        differences = {
            "Other values or types in": [name for name in saved if current.get(name, saved[name]) != saved[name]],
            "Missing columns:": [name for name in saved if name not in current],
            "New columns:": [name for name in current if name not in saved],
        }
        details = [f"{label} {listing(names, 8)}." for label, names in differences.items() if names]
        return f"{summary}, so its scores may differ. {' '.join(details) or 'The columns are in another order.'}"


def read_analysis(content: bytes) -> SavedAnalysis:
    """Parse a saved analysis of any released format version, or raise DataError."""
    try:
        document = json.loads(content) if len(content) <= MAX_FILE_BYTES else None
    except ValueError, RecursionError:
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError("That file is not a saved analysis. Choose a JSON file that was saved from this page.")
    try:
        match document.get("version"):
            case 1:
                return _parse_version_2(_migrate_version_1(document))
            case 2:
                return _parse_version_2(document)
    except KeyError, TypeError:
        raise DataError(
            "That saved analysis is damaged: its table, settings or looks are missing or of the wrong type."
        ) from None
    raise DataError(
        f"That analysis has format version {str(document.get('version'))[:20]}, and this app reads versions up to "
        f"{VERSION}. Open it in the version of ML Lectern that saved it."
    )


def _migrate_version_1(document: dict[str, Any]) -> dict[str, Any]:
    looks = [{"digest": digest, "table_name": document["table_name"]} for digest in _parse_texts(document["looks"])]
    return document | {"columns": None, "looks": looks, "runs": {}}


def _parse_version_2(document: dict[str, Any]) -> SavedAnalysis:
    looks = [
        Look(_parse_text(look["digest"]), None if look["table_name"] is None else _parse_text(look["table_name"]))
        for look in document["looks"]
    ]
    settings = {key: _parse_texts(texts) for key, texts in dict.items(document["settings"])}
    return SavedAnalysis(
        _parse_text(document["table_name"]),
        _parse_text(document["table_digest"]),
        None if document["columns"] is None else _parse_digests(document["columns"]),
        {key: texts for key, texts in settings.items() if texts},
        TableHistory(looks, _parse_digests(document["runs"])),
    )


def _parse_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, not {type(value).__name__}")
    return value.encode(errors="replace").decode()  # JSON can hold lone surrogates, which UTF-8 cannot


def _parse_texts(value: object) -> list[str]:
    if not isinstance(value, list):
        raise TypeError(f"expected a list, not {type(value).__name__}")
    return [_parse_text(item) for item in value]


def _parse_digests(value: Any) -> dict[str, str]:
    return {_parse_text(key): _parse_text(digest) for key, digest in dict.items(value)}
