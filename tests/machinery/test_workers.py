import math
import os
import subprocess
import sys
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import psutil
import pytest

from benchmarks.harness import running
from components import jobs, stage, workers
from components.cache import Cache
from components.workers import Job, Ticket, WorkerLostError
from driving import faulty_work, slow_work
from driving.slow_work import until
from ml import DataError


def result_of(function, *args):
    with (job := Job(function, args, Ticket(long=False))).watched():
        return job.outcome.result(120)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_stepwise_work_reports_progress_and_stops_when_nobody_watches(tmp_path):
    job = Job(slow_work.tick, (tmp_path / "marks", 30_000), Ticket(long=True))
    with job.watched():
        until(lambda: job.share)
    assert isinstance(job.outcome.exception(120), CancelledError)
    marks = (tmp_path / "marks").read_text()
    assert result_of(slow_work.tick, tmp_path / "other", 10) == "done"
    assert (tmp_path / "marks").read_text() == marks


def test_an_opaque_fit_is_killed_when_nobody_watches(tmp_path):
    path = tmp_path / "pid"
    with Job(slow_work.hang, (path,), Ticket(long=True)).watched():
        until(lambda: path.exists() and path.read_text())
    until(lambda: not psutil.pid_exists(int(path.read_text())))
    assert result_of(math.factorial, 5) == 120


def test_long_jobs_leave_a_worker_for_short_ones(tmp_path):
    with ExitStack() as stack:
        jobs = [Job(slow_work.tick, (tmp_path / str(n), 30_000), Ticket(long=True)) for n in range(workers.pool.size)]
        for job in jobs:
            stack.enter_context(job.watched())
        until(lambda: sum(job.is_running for job in jobs) == workers.pool.size - 1)
        assert result_of(math.factorial, 5) == 120
        assert sum(job.is_running for job in jobs) == workers.pool.size - 1


def test_a_second_lost_worker_raises_an_error_that_is_not_cached(tmp_path):
    stage.set_up()
    log_path = tmp_path / "attempts"
    with pytest.raises(WorkerLostError, match="died twice"):
        jobs.run(faulty_work.crash_first_attempts, log_path, 2)
    assert len(log_path.read_text().split()) == 2
    assert jobs.run(faulty_work.crash_first_attempts, log_path, 2) == 3


def test_a_job_is_retried_once_and_a_worker_that_died_while_idle_uses_no_attempt(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "pool", pool := workers.Pool(1))
    try:
        psutil.Process(result_of(os.getpid)).kill()
        assert result_of(faulty_work.crash_first_attempts, tmp_path / "attempts", 1) == 2
    finally:
        pool.stop()


def test_a_memory_error_is_named_and_not_retried(tmp_path):
    with pytest.raises(DataError, match="out of memory"):
        result_of(faulty_work.raise_memory_error, tmp_path / "attempts")
    assert len((tmp_path / "attempts").read_text().split()) == 1


def test_a_busy_worker_exits_after_its_server_is_killed(tmp_path):
    pid_path = tmp_path / "pid"
    script = (
        "import pathlib, sys; from components import workers; from driving import slow_work\n"
        "workers.pool = workers.Pool(1)\n"
        "job = workers.Job(slow_work.hang, (pathlib.Path(sys.argv[1]),), workers.Ticket(long=False))\n"
        "with job.watched(): job.outcome.result()"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with running([sys.executable, "-c", script, pid_path], env=environment, stderr=subprocess.DEVNULL) as server:
        until(lambda: pid_path.exists() and pid_path.read_text())
        children = server.children(recursive=True)
        assert int(pid_path.read_text()) in [child.pid for child in children]
        server.kill()
        try:
            until(lambda: not any(map(is_alive, children)))
        finally:
            for child in filter(is_alive, children):
                child.kill()


def test_the_time_limit_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "TIME_LIMIT", 0.5)
    with pytest.raises(DataError, match="limit"):
        result_of(slow_work.tick, tmp_path / "marks", 30_000)


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Cache(2_500_000)
    cache["a"], cache["b"] = np.zeros(125_000), np.ones(125_000)
    assert not cache["a"].any()
    cache["c"] = {"nested": (np.zeros(125_000),)}
    assert not cache["a"].any()
    with pytest.raises(KeyError):
        cache["b"]


def test_waiting_jobs_are_served_in_turn():
    pool, served = workers.Pool(1), []
    tickets = [pool.enqueue(Ticket(long=False)) for _ in range(6)]

    def take_turn(number):
        with pool.borrow(tickets[number], lambda: None):
            served.append(number)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(take_turn, [5, 3, 4, 1, 2, 0]))
    pool.stop()
    assert served == [0, 1, 2, 3, 4, 5]


def test_a_user_with_many_jobs_does_not_keep_another_waiting(tmp_path):
    with ExitStack() as stack:
        for n in range(3 * workers.pool.size):
            stack.enter_context(
                Job(slow_work.tick, (tmp_path / str(n), 30_000 if n else 60), Ticket(False, "a")).watched()
            )
        with (job := Job(math.factorial, (5,), Ticket(False, "b"))).watched():
            assert job.outcome.result(120) == 120


def test_set_up_is_finished_though_nobody_watches(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_always_finished", set())
    workers.always_finish(slow_work.tick)
    assert Job(slow_work.tick, (tmp_path / "marks", 50), Ticket(long=True)).outcome.result(120) == "done"
