"""Remembered results, within a bound on memory."""

import pickle
import secrets
import sys
import threading
from collections import OrderedDict
from dataclasses import fields, is_dataclass
from typing import Any


class Cache:
    """Past `capacity` bytes, the results that were used longest ago are dropped."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.size = capacity, 0
        self._entries: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._lock = threading.RLock()  # a compartment may be collected while it is held

    def __getitem__(self, key: str) -> Any:
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def __setitem__(self, key: str, value: Any) -> None:
        size = size_of(value)
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value, size
                self.size += size
            while self.size > self.capacity and len(self._entries) > 1:
                self.size -= self._entries.popitem(last=False)[1][1]

    def discard(self, prefix: str) -> None:
        """Drop the results whose keys begin so."""
        with self._lock:
            for key in [key for key in list(self._entries) if key.startswith(prefix)]:
                self.size -= self._entries.pop(key)[1]


class Compartment:
    """One user's part of a cache. Many users share its bound, and none can reach another's results."""

    def __init__(self, cache: Cache) -> None:
        self._cache, self._prefix = cache, secrets.token_hex()

    def __getitem__(self, key: str) -> Any:
        return self._cache[self._prefix + key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._cache[self._prefix + key] = value

    def clear(self) -> None:
        self._cache.discard(self._prefix)

    __del__ = clear


def size_of(value: Any) -> int:
    """About how many bytes it holds. Memory that two results share counts twice, which errs on the safe side."""
    if is_dataclass(value):
        return 1000 + sum(size_of(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    if hasattr(value, "select_dtypes"):  # a table; asking each of thousands of columns would be slow
        text = (value.iloc[:, n] for n, dtype in enumerate(value.dtypes) if dtype.kind == "O")
        return 8 * value.size + sum(column.memory_usage(index=False, deep=True) for column in text)
    if hasattr(value, "nbytes"):
        return 200 + value.nbytes
    return sys.getsizeof(value) if isinstance(value, str | bytes | float | int | None) else len(pickle.dumps(value))
