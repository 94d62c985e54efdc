"""What runs inside a worker. Each call returns (True, the result) or (False, the share done so far)."""

import gc
import inspect
import os
import pkgutil
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator
from contextlib import suppress
from importlib import import_module
from typing import Any

import psutil

import ml
from ml.glimpse import Glimpse

_REPORT_EVERY = 0.1  # seconds
_SERVER_POLL_SECONDS = 1.0
_held: list[Generator[float, None, Any]] = []


def exit_with_server(server_pid: int) -> None:
    """Start a thread that ends this process when the server ends, which after SIGKILL nothing else would do."""

    def wait_and_exit() -> None:
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(server_pid)
            while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_SERVER_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()


def warm_up() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C the server ends its workers itself
    if hasattr(os, "nice"):
        os.nice(10)
    load_libraries()


def load_libraries() -> None:
    for topic in pkgutil.iter_modules(ml.__path__, "ml."):
        import_module(topic.name)
    # The pages say in their own words when a fit has not settled.
    warnings.simplefilter("ignore", import_module("sklearn.exceptions").ConvergenceWarning)
    # A forest asks for its tree's signature five times a tree, which is a tenth of a small one's fit.
    for name in ("DecisionTreeClassifier", "DecisionTreeRegressor"):
        constructor = getattr(import_module("sklearn.tree"), name).__init__
        constructor.__signature__ = inspect.signature(constructor)
    gc.freeze()  # so that collections between jobs need not walk through the libraries


def begin(function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[bool, Any]:
    result = function(*args)
    if not isinstance(result, Generator):
        return True, result
    _held[:] = [result]
    return advance(is_first=True)


def advance(is_first: bool = False) -> tuple[bool, Any]:
    work, report_at = _held.pop(), time.monotonic() + _REPORT_EVERY
    try:
        share = next(work)
        is_urgent = is_first and isinstance(share, Glimpse)  # a first picture does not wait for the second
        while not is_urgent and time.monotonic() < report_at:
            share = next(work)
    except StopIteration as end:
        return True, end.value
    _held.append(work)
    return False, share


def drop() -> None:
    _held.clear()
