"""A set of lassoed points as a short text, so that a link can carry it."""

import base64
import zlib

import numpy as np

from ..data.dataset import digest_of


def as_text(chosen: list[int], rows: np.ndarray, table: str) -> str:
    """`chosen` are positions in `rows`, the rows that were drawn of the table that has this digest."""
    marks = np.packbits(np.isin(np.arange(len(rows)), chosen))
    return _stamp(rows, table) + base64.urlsafe_b64encode(zlib.compress(marks.tobytes(), wbits=-15)).decode().rstrip(
        "="
    )


def from_text(text: str, rows: np.ndarray, table: str) -> np.ndarray:
    """The positions again. A ValueError if the text is damaged, or is of other rows."""
    if not text.startswith(stamp := _stamp(rows, table)):
        raise ValueError("these are other rows")
    try:
        packed = base64.urlsafe_b64decode(text.removeprefix(stamp) + "==")
        marks = zlib.decompressobj(wbits=-15).decompress(packed, len(rows))
    except zlib.error as error:
        raise ValueError("the text is damaged") from error
    return np.flatnonzero(np.unpackbits(np.frombuffer(marks, np.uint8))[: len(rows)])


def _stamp(rows: np.ndarray, table: str) -> str:
    return digest_of(table, rows)[:6]
