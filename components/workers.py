"""Warm, low-priority processes that do the heavy work, so that one user's fit delays nobody's page."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import loky

from components import worker_process
from ml import DataError

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"], "1"
) | {"PJRT_NPROC": "1", "JAX_PLATFORMS": "cpu"}
TIME_LIMIT = 10 * 60  # seconds, from when a job gets its worker
OUT_OF_MEMORY = "The job ran out of memory. Use fewer rows or features."
_WORKER_LOST = "The worker process died twice during this job. Run it again, or use fewer rows or features."
_RETURN_WITHIN = 0.3  # seconds for which a job that nobody awaits goes on, in case its page is only running again
_KILL_AFTER = 2.0  # and for which a step that cannot be interrupted goes on, since a new worker takes as long
_always_finished: set[Callable[..., Any]] = set()


class WorkerLostError(DataError):
    """The worker died on both attempts at a job. The error is never cached, so the same call starts the job again."""

    def __init__(self, message: str = _WORKER_LOST) -> None:
        super().__init__(message)


class _IdleWorkerLostError(Exception):
    """The worker was dead before the job reached it."""


def always_finish(function: Callable[..., Any]) -> None:
    """Let this function's jobs go on when nobody watches: for set-up that the next user would have to begin again."""
    _always_finished.add(function)


@dataclass(frozen=True, eq=False)
class Ticket:
    """A place in the queue for a worker."""

    long: bool
    owner: Hashable = None  # whose share of the workers it counts against


class Pool:
    """Each worker is an executor of its own, since killing one process of a shared executor fails all its jobs."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._all: set[loky.ProcessPoolExecutor] = set()
        self._idle: list[loky.ProcessPoolExecutor] = []
        self._queue: list[Ticket] = []
        self._served: list[Ticket] = []
        self._started = False
        self._changed = threading.Condition()

    def start(self) -> None:
        with self._changed:
            if not self._started:
                self._started = True
                threading.Thread(target=self._hire, args=[self.size], daemon=True).start()

    def stop(self) -> None:
        with self._changed:
            self._started, self._idle = False, []
            everyone, self._all = self._all, set()
        for worker in everyone:
            worker.shutdown(kill_workers=True)

    def enqueue(self, ticket: Ticket) -> Ticket:
        with self._changed:
            self._queue.append(ticket)
        return ticket

    @contextmanager
    def borrow(self, ticket: Ticket, check: Callable[[], None]) -> Iterator[loky.ProcessPoolExecutor]:
        """Wait in turn for a worker, calling `check` meanwhile."""
        self.start()
        with self._changed:
            try:
                while not self._idle or self._next() is not ticket:
                    self._changed.wait(0.1)
                    check()
            finally:
                self._queue.remove(ticket)
                self._changed.notify_all()
            worker = self._idle.pop()
            self._served.append(ticket)
        try:
            yield worker
        finally:
            with self._changed:
                self._served.remove(ticket)
                self._release(worker)

    def replace(self, worker: loky.ProcessPoolExecutor) -> None:
        with self._changed:
            self._all.discard(worker)
        worker.shutdown(wait=False, kill_workers=True)
        threading.Thread(target=self._hire, args=[1], daemon=True).start()

    def _next(self) -> Ticket | None:
        """The first ticket of whoever has the fewest workers. Long jobs leave one worker for short ones."""
        is_room_for_long = sum(ticket.long for ticket in self._served) < self.size - 1
        shares = Counter(ticket.owner for ticket in self._served)
        waiting = (ticket for ticket in self._queue if is_room_for_long or not ticket.long)
        return min(waiting, key=lambda ticket: shares[ticket.owner], default=None)

    def _hire(self, number: int) -> None:
        for _ in range(number):  # one after another, so that the first is ready soon
            with self._changed:
                if not (self._started and threading.main_thread().is_alive()):
                    return
                # loky would take a large generator's memory for a leak, and restart the process that holds it.
                environment = ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": str(2**60)}
                worker = loky.ProcessPoolExecutor(
                    1, initializer=worker_process.exit_with_server, initargs=(os.getpid(),), env=environment
                )
                self._all.add(worker)
                try:
                    ready = worker.submit(worker_process.warm_up)
                except RuntimeError:  # the interpreter began to exit after the check above
                    return
            wait([ready])
            with self._changed:
                self._release(worker)

    def _release(self, worker: loky.ProcessPoolExecutor) -> None:
        if worker in self._all:
            self._idle.append(worker)
        self._changed.notify_all()


pool = Pool(min(max(loky.cpu_count(), 2), 4) + 1)


class Job:
    """One call of a function in a worker. It goes on for as long as someone is watching."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...], ticket: Ticket) -> None:
        self.outcome: Future[Any] = Future()
        self.share: float | None = None
        self.asked_at = time.monotonic()
        self._started_at: float | None = None
        self._watchers: list[object] = [function] if function in _always_finished else []
        self._left_at = self.asked_at
        threading.Thread(target=self._drive, args=[function, args, self._join_queue(ticket)], daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._started_at is not None

    @contextmanager
    def watched(self) -> Iterator[None]:
        self._watchers.append(watcher := object())
        try:
            yield
        finally:
            self._left_at = time.monotonic()
            self._watchers.remove(watcher)

    def linger(self, seconds: float) -> None:
        """Go on unwatched for this long, for a watcher that means to come straight back."""
        self._left_at = time.monotonic() + seconds

    def _join_queue(self, ticket: Ticket) -> Ticket:
        return pool.enqueue(ticket)

    def _drive(self, function: Callable[..., Any], args: tuple[Any, ...], ticket: Ticket) -> None:
        try:
            self.outcome.set_result(self._perform_with_retry(function, args, ticket))
        except Exception as error:
            self.outcome.set_exception(error)

    def _perform_with_retry(self, function: Callable[..., Any], args: tuple[Any, ...], ticket: Ticket) -> Any:
        """Run the job, and once more from its start if its worker dies."""
        with suppress(WorkerLostError):
            return self._perform(function, args, ticket)
        self.share = self._started_at = None
        return self._perform(function, args, self._join_queue(ticket))

    def _perform(self, function: Callable[..., Any], args: tuple[Any, ...], ticket: Ticket) -> Any:
        """Make one attempt. Workers that died while idle are replaced and skipped, even if that is all of them."""
        for skipped_count in range(pool.size + 1):
            if skipped_count:
                self._started_at = None
                self._join_queue(ticket)
            with suppress(_IdleWorkerLostError), pool.borrow(ticket, self._check) as worker:
                return self._run_on_worker(worker, function, args)
        raise WorkerLostError("New worker processes die as they start. See the server's log.")

    def _run_on_worker(
        self, worker: loky.ProcessPoolExecutor, function: Callable[..., Any], args: tuple[Any, ...]
    ) -> Any:
        self._started_at, ping = time.monotonic(), None
        with suppress(loky.BrokenProcessPool):
            ping = worker.submit(os.getpid)  # not awaited: the worker answers it before it reads the job
        try:
            done, value = self._call(worker, worker_process.begin, function, args)
        except WorkerLostError:
            if ping is None or ping.exception():
                raise _IdleWorkerLostError from None
            raise
        while not done:
            self.share = value
            try:
                self._check()
            except CancelledError, DataError:
                with suppress(loky.BrokenProcessPool):
                    worker.submit(worker_process.drop)
                raise
            done, value = self._call(worker, worker_process.advance)
        return value

    def _call(self, worker: loky.ProcessPoolExecutor, *call: Any) -> tuple[bool, Any]:
        future = None
        try:
            future = worker.submit(*call)
            while not wait([future], 0.1).done:
                self._check(_KILL_AFTER)
            return future.result()
        except (loky.BrokenProcessPool, MemoryError) as error:
            future = None
            raise DataError(OUT_OF_MEMORY) if isinstance(error, MemoryError) else WorkerLostError() from None
        finally:
            if future is None or not future.done():
                pool.replace(worker)

    def _check(self, patience: float = _RETURN_WITHIN) -> None:
        now = time.monotonic()
        if not self._watchers and now - self._left_at > patience:
            raise CancelledError
        if self._started_at is not None and now - self._started_at > TIME_LIMIT:
            raise DataError(
                f"Stopped at the limit of {TIME_LIMIT / 60:g} minutes. Use fewer rows or features, or lighter settings."
            )
