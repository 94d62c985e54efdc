"""The user's record of each table's locked test set."""

from components.jobs import run
from components.visitors import mine
from ml.data import Dataset
from ml.export.digests import SHORT_DIGEST_LENGTH, compute_json_digest, compute_table_digest
from ml.export.history import TableHistory


def get_table_digest(table: Dataset) -> str:
    return run(compute_table_digest, table, pace="inline")


def get_history(table: Dataset) -> TableHistory:
    return mine().histories.setdefault(get_table_digest(table), TableHistory())


def record_run(table: Dataset, run_digest: str, test_set_digest: str) -> None:
    """Record that scores were shown for `table`, with the test set `test_set_digest` locked, or "" for none."""
    get_history(table).runs[compute_json_digest([run_digest, test_set_digest])[:SHORT_DIGEST_LENGTH]] = test_set_digest
