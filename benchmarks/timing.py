"""Timing one call: here, or in a fresh process, so that the peak of memory is that call's."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import Any


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    result: Any

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(prepare: Callable[..., Callable[[], Any]], *args: Any) -> Measured:
    """`prepare(*args)` makes the input, and returns the call to time."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_timed, prepare, args).result()


def _timed(prepare: Callable[..., Callable[[], Any]], args: tuple[Any, ...]) -> Measured:
    call, start = prepare(*args), time.perf_counter()
    result = call()
    return Measured(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000, result)
