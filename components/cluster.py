"""The same jobs on a Dask cluster, if `--scheduler` names one. `on_worker.py` is the other end."""

import os
import pickle
import secrets
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from components import on_worker
from components.launcher import SCHEDULER
from components.workers import OUT_OF_MEMORY, Job, Ticket, WorkerLostError
from ml import DataError

ADDRESS = os.environ.get(SCHEDULER)
_LOOK_EVERY = 0.2  # seconds
_tickets: list[Ticket] = []  # of the jobs that are on the cluster


def start_job(function: Callable[..., Any], args: tuple[Any, ...], ticket: Ticket) -> Job:
    return (ClusterJob if ADDRESS else Job)(function, args, ticket)


def connect() -> None:
    """Stop the server from starting, with the reason, if the cluster cannot be used."""
    try:
        _client()
    except ImportError:
        raise SystemExit('--scheduler needs the dask extra. In a clone, run: pip install ".[dask]"') from None
    except OSError, ValueError:
        raise SystemExit(f"No Dask scheduler answers at {ADDRESS}. Start one with: dask scheduler") from None


@cache
def _client() -> Any:
    import dask
    from distributed import Client

    # A table travels with its job, so that no worker holds the only copy.
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "2 GB"})
    return Client(ADDRESS, timeout=10, set_as_default=False)


class ClusterJob(Job):
    """A job on the worker that Dask chooses, which is polled for progress."""

    def _join_queue(self, ticket: Ticket) -> Ticket:
        _tickets.append(ticket)
        return ticket

    def _perform(self, function: Callable[..., Any], args: tuple[Any, ...], ticket: Ticket) -> Any:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            ahead = sum(other.owner == ticket.owner for other in _tickets[: _tickets.index(ticket)])
            failed, value = pickle.loads(self._follow(pickle.dumps((function, args)), priority=-ahead))
        except KilledWorker:
            raise WorkerLostError from None
        except OSError, FutureCancelledError:
            _client.cache_clear()
            raise DataError("The connection to the cluster was lost. Try again when its scheduler is back.") from None
        except ImportError:
            raise DataError("A worker of the cluster lacks ML Lectern, or its --preload flag.") from None
        finally:
            _tickets.remove(ticket)
        if failed:
            raise DataError(OUT_OF_MEMORY) if isinstance(value, MemoryError) else value
        return value

    def _follow(self, call: bytes, priority: int) -> bytes:
        from distributed import Event

        def perform(*args: Any) -> bytes:  # nested, and given bytes, so that the scheduler needs none of our code
            return import_module("components.on_worker").perform(*args)

        if _client().status != "running":
            _client.cache_clear()
        client, name = _client(), secrets.token_hex()
        future = client.submit(perform, name, call, key=f"job-{name}", priority=priority)
        try:
            while not future.done():
                try:
                    future.exception(_LOOK_EVERY)  # `result(timeout)` would time out the transfer too, and repeat it
                except TimeoutError:
                    self._check()
                    self._poll_progress(client, future.key, name)
            return future.result()
        finally:
            if not future.done():
                future.cancel()
                client.run(on_worker.stop, name, on_error="ignore")
            future.release()  # now, not at the next collection: Dask would recompute the result if its worker died
            if client.status == "running":
                Event(name, client).clear()

    def _poll_progress(self, client: Any, task_key: str, name: str) -> None:
        if addresses := [address for address, keys in client.processing().items() if task_key in keys]:
            for share in client.run(on_worker.share_of, name, workers=addresses, on_error="ignore").values():
                if share is not None:
                    self._started_at, self.share = self._started_at or time.monotonic(), pickle.loads(share)
