"""Digests that are written to saved analyses.

Each is a SHA-256 of JSON and little-endian numbers, so it depends on no library's hashing and on no Python name.
"""

import hashlib
import json

import numpy as np
import pandas as pd

from ..data import Dataset, Kind
from ..data.columns import kind_of
from ..evaluation.design import Design

SHORT_DIGEST_LENGTH = 16


def compute_json_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def compute_column_digest(column: pd.Series) -> str:
    """Digest the type and the cells of `column`, whatever its dtype's width, time unit or order of categories."""
    column_type, labels = kind_of(column.dtype), []
    if column_type is Kind.CATEGORY:
        values, uniques = pd.factorize(column)
        labels = uniques.astype("str").tolist()
    elif column_type is Kind.DATE:
        values = column.to_numpy("datetime64[us]").view("int64")
    else:
        values = column.to_numpy(float, na_value=0.0) + 0.0  # adding zero turns -0.0 into 0.0
    cells = values.astype("<f8" if column_type is Kind.NUMBER else "<i8").tobytes() + column.isna().to_numpy().tobytes()
    return compute_json_digest([column_type.value, labels, hashlib.sha256(cells).hexdigest()])[:SHORT_DIGEST_LENGTH]


def compute_column_digests(table: Dataset) -> dict[str, str]:
    return {name: compute_column_digest(column) for name, column in table.frame.items()}


def compute_table_digest(table: Dataset) -> str:
    """Digest the column names and every cell of `table`, but not the name of its file."""
    return compute_json_digest(list(compute_column_digests(table).items()))


def compute_row_digest(data: Dataset, rows: np.ndarray | slice = slice(None)) -> str:
    """Digest the positions that `rows` of `data` have in the original table."""
    return hashlib.sha256(data.frame.index[rows].to_numpy("<i8").tobytes()).hexdigest()[:SHORT_DIGEST_LENGTH]


def compute_experiment_digest(table_digest: str, design: Design, models: list[str]) -> str:
    """Digest everything that determines the scores of `models`. A setting that is off is omitted, so that adding a
    setting in a later release changes no digest."""
    data, plan = design.data, design.plan
    description = {
        "table": table_digest,
        "rows": compute_row_digest(data),
        "roles": {name: role.value for name, role in data.roles.items()},
        "types": {name: column_type.value for name, column_type in data.kinds.items()},
        "models": models,
        "scheme": plan.scheme,
        "folds": int(plan.folds),
        "repeats": plan.repeats,
        "seed": plan.seed,
        "best": plan.keep_best,
        "selector": plan.selection and plan.selection.spell(),
        "tuned": plan.tuned,
        "balanced": plan.balanced,
        "locked": plan.locked,
        "shuffled": plan.shuffled,
    }
    return compute_json_digest({key: value for key, value in description.items() if value})[:SHORT_DIGEST_LENGTH]
