"""The one way to run work: cached by content, and in a worker unless it is brief."""

import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, Literal, overload

import streamlit as st

from components import stage
from components.cache import Cache, Compartment
from components.classroom.room import CLASS
from components.cluster import start_job
from components.fingerprints import fingerprint
from components.visitors import mine
from components.workers import Job, Ticket
from ml import DataError
from ml.glimpse import Glimpse
from ml.progress import Work, finish

type Pace = Literal["inline", "short", "long"]  # under about 20 ms; under a few seconds; longer

_SHOW_PROGRESS_AFTER = 0.25  # seconds
_GLIMPSE_AFTER, _GLIMPSE_EVERY, _BACK_WITHIN = 0.7, 0.7, 3.0  # seconds
_UNKNOWN = object()
_shared = Cache(500_000_000)
class_results = Compartment(_shared)  # computed from the presenter's table, and cleared when sharing stops
_running: dict[tuple[int, str], Job] = {}
_lock = threading.RLock()


@overload
def run[T](
    function: Callable[..., Work[T]], *args: Any, pace: Pace = ..., doing: str = ..., public: bool = ...
) -> T: ...
@overload
def run[T](function: Callable[..., T], *args: Any, pace: Pace = ..., doing: str = ..., public: bool = ...) -> T: ...
def run(
    function: Callable[..., Any], *args: Any, pace: Pace = "short", doing: str = "Computing", public: bool = False
) -> Any:
    """`function(*args)`, which must depend on nothing else. The result is shared, so it must not be changed.

    public: no argument can come from a user's own data, so even users who have some share the result.

    A job whose worker dies is retried once, and then raises `workers.WorkerLostError`. No error is cached.
    """
    [result] = run_each(function, [args], pace=pace, doing=doing, public=public)
    if isinstance(result, DataError):
        raise result
    return result


def run_each(
    function: Callable[..., Any],
    calls: Sequence[tuple[Any, ...]],
    *,
    pace: Pace = "short",
    doing: str = "Computing",
    public: bool = False,
) -> Iterator[Any]:
    """Start all the calls at once, and yield their results in order. One that fails yields its DataError."""
    cache = _cache(public)

    with ExitStack() as watching:

        def begin(args: tuple[Any, ...]) -> Callable[[int], Any]:
            key = fingerprint(function, args)
            if (known := _known(cache, key)) is not _UNKNOWN:
                return lambda _: known
            if pace == "inline":
                return lambda _: _compute(cache, key, function, args)
            job = _job(cache, key, function, args, pace)
            watching.enter_context(job.watched())
            return partial(wait_for, job, args)

        def wait_for(job: Job, args: tuple[Any, ...], position: int) -> Any:
            _wait(job, doing, position, len(calls))
            try:
                return job.outcome.result()
            except CancelledError:  # its last watcher left just as we came
                return begin(args)(position)

        for position, result in enumerate([begin(args) for args in calls]):
            try:
                yield result(position)
            except DataError as error:
                yield error


def run_all(
    function: Callable[..., Any], calls: Sequence[tuple[Any, ...]], *, pace: Pace = "short", doing: str = "Computing"
) -> list[Any]:
    """The same, for calls that are of no use unless they all succeed."""
    results = []
    for result in run_each(function, calls, pace=pace, doing=doing):
        if isinstance(result, DataError):
            raise result
        results.append(result)
    return results


@contextmanager
def live[T](
    function: Callable[..., Work[T]], *args: Any, pace: Pace = "long", doing: str = "Training", public: bool = False
) -> Iterator[tuple[T, bool]]:
    """`run`, for work that yields a `Glimpse`. Gives the result so far, and whether it is still growing.

    If it is, the page runs again when the block ends, so draw everything that remains inside the block.
    """
    cache, key = _cache(public), fingerprint(function, args)
    if (known := _known(cache, key)) is not _UNKNOWN:
        yield known, False
        return
    if pace == "inline":
        yield _compute(cache, key, function, args), False
        return
    job = _job(cache, key, function, args, pace)
    with job.watched():
        _wait(job, doing, until=lambda: isinstance(job.share, Glimpse) and _age(job) > _GLIMPSE_AFTER)
        if job.outcome.done() and not job.outcome.exception():
            yield job.outcome.result(), False
            return
        if isinstance(seen := job.share, Glimpse):
            _show_progress(job, doing, seen)
            yield seen.result, True
            _wait_for_news(job, doing, seen)
    if job.outcome.done():
        with suppress(CancelledError):  # its last watcher left just as we came, so the next run starts it again
            job.outcome.result()
    job.linger(_BACK_WITHIN)
    st.rerun()


def pace_for(cells: float, inline_below: float, long_above: float = float("inf")) -> Pace:
    """The pace of work that grows with the size of its input."""
    return "inline" if cells < inline_below else "long" if cells > long_above else "short"


def _cache(public: bool) -> Cache | Compartment:
    # Once a user has data of their own, nothing computed for them is shared: any argument could derive from it.
    if public:
        return _shared
    if mine().has_own_data:
        return mine().results
    return class_results if st.query_params.get("dataset") == CLASS else _shared


def _known(cache: Cache | Compartment, key: str) -> Any:
    for known in (cache, _shared):
        with suppress(KeyError):
            return known[key]
    return _UNKNOWN


def _wait(job: Job, doing: str, position: int = 0, jobs: int = 1, until: Callable[[], bool] = lambda: False) -> None:
    """Show the progress of one of several jobs, until it ends or until there is something else to show."""
    shown = None
    while not until() and not wait([job.outcome], 0.05).done:
        st.session_state.get("page")  # Streamlit stops a superseded run only when it is called
        if meanwhile := stage.current().meanwhile:
            meanwhile()
        is_noticed = time.monotonic() - stage.current().began > _SHOW_PROGRESS_AFTER  # several short jobs add up
        if is_noticed and shown != (shown := (round(_age(job)), job.is_running, job.share)):
            _show_progress(job, doing, (position + (job.share or 0)) / jobs)
    if shown and job.outcome.done():
        stage.current().progress.empty()


def _wait_for_news(job: Job, doing: str, seen: Glimpse) -> None:
    """Drawing takes the processor from the work, so it is done only now and then, and only for a changed result."""
    shown = fingerprint(Glimpse, (seen.result,))
    while True:
        _wait(job, doing, until=partial(lambda due: _age(job) > due, _age(job) + _GLIMPSE_EVERY))
        if job.outcome.done() or fingerprint(Glimpse, (getattr(job.share, "result", seen.result),)) != shown:
            return


def _show_progress(job: Job, doing: str, share: float) -> None:
    status = f"{doing}{'' if job.is_running else ': waiting for a worker'}… {_age(job):.0f} s"
    stage.current().progress.progress(min(1.0, float(share)), status)


def _age(job: Job) -> float:
    return time.monotonic() - job.asked_at


def _compute(cache: Cache | Compartment, key: str, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    result = function(*args)
    cache[key] = result = finish(result) if isinstance(result, Generator) else result
    return result


def _job(cache: Cache | Compartment, key: str, function: Callable[..., Any], args: tuple[Any, ...], pace: Pace) -> Job:
    """The job for this call, which everyone who shares its cache shares too."""
    name = id(cache), key

    def keep(job: Job, _: object) -> None:
        if job.outcome.exception() is None:
            cache[key] = job.outcome.result()
        with _lock:
            if _running.get(name) is job:
                del _running[name]

    with _lock:
        if (job := _running.get(name)) is None or (job.outcome.done() and job.outcome.exception()):
            job = _running[name] = start_job(function, args, Ticket(pace == "long", id(mine())))
            job.outcome.add_done_callback(partial(keep, job))
        return job
