"""The digests of saved analyses in format version 1, which hashed the `repr` of Python objects.

The strings in this module are part of that format. They must not follow a rename.
"""

import hashlib

import numpy as np
import pandas as pd

from ..data import Dataset, Kind, Role
from ..evaluation.design import Design
from ..selection import Recipe


def compute_table_digest(table: Dataset) -> str:
    return _hash(_encode_frame(table.frame))


def compute_look_digest(data: Dataset, design: Design, model: str, table_name: str) -> str:
    """Return the digest of a look at the test set of `design`, which was made from `data` in the file `table_name`."""
    plan = design.plan
    settings = [  # name, value, default
        ("scheme", plan.scheme, None),
        ("folds", int(plan.folds), 5),
        ("repeats", plan.repeats, 1),
        ("seed", plan.seed, 0),
        ("keep_best", plan.keep_best, None),
        ("tuned", plan.tuned, False),
        ("balanced", plan.balanced, False),
        ("locked", plan.locked, False),
        ("shuffled", plan.shuffled, False),
    ]
    entries = [f"'{name}': {value!r}" for name, value, default in settings if value != default]
    if plan.selection:
        entries.append(f"'selection': {_format_selector(plan.selection)}")
    data_digest = _compute_data_digest(data, design, table_name)
    return _hash(repr(data_digest), "{" + ", ".join(entries) + "}", repr(model))[:16]


def _compute_data_digest(data: Dataset, design: Design, table_name: str) -> str:
    """Digest the columns in use, then chain one digest for each step that dropped, sorted or shuffled the rows."""
    roles = {name: role for name, role in data.roles.items() if role is not Role.IGNORED}
    frame = data.frame[list(roles)].copy()
    numeric_features = [name for name in data.features if data.kinds[name] is not Kind.CATEGORY]
    frame[numeric_features] = data.X[numeric_features].astype(float)
    if not data.classes:
        frame[data.target] = data.y
    role_reprs = (f"{name!r}: <Role.{role.value.upper()}: '{role.value}'>" for name, role in roles.items())
    digest = _hash(repr(table_name), "{" + ", ".join(role_reprs) + "}", _encode_frame(frame), repr(data.classes))

    def chain(*parts: str | bytes) -> str:
        return _hash(repr(digest), _hash(*parts).encode())

    filters = {f"with no “{data.target}”": frame[data.target].notna()}
    if weight := data.column_for(Role.WEIGHT):
        filters["of weight zero"] = frame[weight] > 0
    for reason, is_kept in filters.items():
        mask = is_kept[frame.index].to_numpy()
        if dropped_count := int((~mask).sum()):
            note = f"Left out {dropped_count:,} {'row' if dropped_count == 1 else 'rows'} {reason}."
            digest, frame = chain(_encode_array(mask), repr(note)), frame[mask]
    if design.plan.scheme == "time":
        digest = chain(_encode_array(frame.index.get_indexer(design.data.frame.index)), repr(""))
    if design.plan.shuffled:
        permutation = np.random.default_rng([design.plan.seed, 1]).permutation(len(frame))
        digest = chain(repr("target of"), _encode_array(permutation))
    return digest


def _format_selector(selector: Recipe) -> str:
    return (
        f"Recipe(method={selector.method!r}, k={selector.k!r}, threshold={selector.threshold!r}, "
        f"model={selector.model!r}, candidates={selector.candidates!r}, moves={selector.moves!r}, "
        f"draws={selector.draws!r}, rule={selector.rule!r}, discount={selector.discount!r})"
    )


def _encode_frame(frame: pd.DataFrame) -> bytes:
    parts = [repr([list(frame.columns), [dtype.name for dtype in frame.dtypes]]).encode()]
    for values in (frame.index, *(column for _, column in frame.items())):
        is_numpy = isinstance(values.dtype, np.dtype) and values.dtype.kind != "O"
        parts.append((values if is_numpy else pd.util.hash_pandas_object(values)).to_numpy().tobytes())
    return b"".join(parts)


def _encode_array(array: np.ndarray) -> bytes:
    return f"({array.shape}, dtype('{array.dtype.name}'))".encode() + array.tobytes()


def _hash(*parts: str | bytes) -> str:
    """Return the SHA-256 of `parts`, with a null byte after each string."""
    return hashlib.sha256(
        b"".join(part if isinstance(part, bytes) else f"{part}\0".encode() for part in parts)
    ).hexdigest()
