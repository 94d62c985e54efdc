"""A name for a call that depends on the content of its arguments, and on nothing else."""

import hashlib
import io
import pickle
from collections.abc import Callable
from typing import Any

import pandas as pd

from ml.data.dataset import digest_of


class _ContentPickler(pickle.Pickler):
    def persistent_id(self, item: object) -> str | None:
        if isinstance(digest := getattr(item, "__dict__", {}).get("digest"), str):  # a data set, or a trained model
            return digest
        return digest_of(item) if isinstance(item, pd.DataFrame) else None


def fingerprint(function: Callable[..., Any], args: tuple[Any, ...]) -> str:
    pickler = _ContentPickler(content := io.BytesIO())
    pickler.fast = True  # no back-references, so equal values give equal bytes
    pickler.dump((function, args))
    return hashlib.sha256(content.getbuffer()).hexdigest()
