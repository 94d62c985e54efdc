"""Jobs on a real Dask scheduler and two workers, on loopback, from an installed wheel."""

import os
import subprocess
import sys
from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import pytest
from uv import find_uv_bin

from benchmarks.harness import family, free_port, running
from components import cluster
from components.workers import Ticket, WorkerLostError
from driving import faulty_work, slow_work
from driving.browser import Window, server
from driving.slow_work import until
from ml import DataError
from ml.data import read_table

ROOT = Path(__file__).parents[2]
LAUNCH = [sys.executable, "-m", "components.launcher"]


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    """Build the wheel, and return the directory in which it is installed."""
    directory, uv = tmp_path_factory.mktemp("wheel"), find_uv_bin()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONWARNINGS"}
    call = partial(subprocess.run, cwd=ROOT, env=environment, check=True, capture_output=True)
    call([uv, "build", "--wheel", "--out-dir", directory])
    [wheel] = directory.glob("*.whl")
    call([uv, "pip", "install", "--no-deps", "--python", sys.executable, "--target", directory / "site", wheel])
    return directory / "site"


@pytest.fixture
def address(site_directory, tmp_path, monkeypatch):
    """Start a scheduler with none of our code, and workers with the installed wheel that Dask restarts if they die."""
    port, dask = free_port(), [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", f"tcp://127.0.0.1:{port}", *local, "--nworkers", "2", "--nthreads", "1"]
    worker += ["--memory-limit", "0", "--preload", "ml_lectern.components.on_worker"]
    quiet = {"cwd": tmp_path, "stderr": subprocess.DEVNULL}
    monkeypatch.delenv("PYTHONPATH", raising=False)
    with ExitStack() as stack:
        stack.enter_context(running([*dask, "scheduler", "--port", str(port), *local], **quiet))
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, [site_directory, ROOT / "tests"])))
        stack.enter_context(running(worker, **quiet))
        monkeypatch.setattr(cluster, "ADDRESS", f"tcp://127.0.0.1:{port}")
        cluster._client().wait_for_workers(2, 120)
        yield cluster.ADDRESS
        cluster._client().close()
        cluster._client.cache_clear()


def test_jobs_report_stop_and_outlive_a_worker_and_the_app_uses_them(
    address, site_directory, tmp_path, browser, monkeypatch
):
    def start(function, *args):
        return cluster.start_job(function, args, Ticket(long=True))

    with (job := start(slow_work.tick, tmp_path / "unwanted", 30_000)).watched():
        until(lambda: job.share)
    assert isinstance(job.outcome.exception(120), CancelledError)
    with (job := start(read_table, b"", "empty.csv")).watched():
        assert isinstance(job.outcome.exception(120), DataError)

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_LOOK_EVERY", 0.01)  # far shorter than the transfer, on any machine
        with (job := start(faulty_work.generate_bytes, 2**26)).watched():
            assert job.outcome.result(120) == faulty_work.generate_bytes(2**26)

    (signed := tmp_path / "signed").mkdir()
    with (job := start(slow_work.sign, signed, 150)).watched():
        until(lambda: job.share)
        [first] = (int(path.name) for path in signed.iterdir())
        psutil.Process(first).kill()
        marks = (tmp_path / "unwanted").read_text()
        assert job.outcome.result(120) not in (first, os.getpid())
    assert (tmp_path / "unwanted").read_text() == marks

    with (job := start(faulty_work.crash_first_attempts, tmp_path / "attempts", 2)).watched():
        assert isinstance(job.outcome.exception(120), WorkerLostError)
    assert len((tmp_path / "attempts").read_text().split()) == 2

    with server([str(site_directory / "bin" / "ml-lectern"), "--scheduler", address], tmp_path) as (url, process):
        window = Window(browser, url)
        assert window.open("classifiers?model=forest").traces("boundary")
        window.open("network?preset=xor").sees("Test accuracy").close()
        assert len(family(process)) == 1


def test_a_scheduler_that_does_not_answer_is_named():
    address = f"tcp://127.0.0.1:{free_port()}"
    command = [*LAUNCH, "--scheduler", address, "--server.port", str(free_port()), "--server.headless", "true"]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert ended.returncode
    assert f"No Dask scheduler answers at {address}" in ended.stderr
