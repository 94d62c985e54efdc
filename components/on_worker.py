"""What runs in a worker of a Dask cluster, which loads it by `--preload ml_lectern.components.on_worker`."""

import os
import pickle
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

_latest: dict[str, list[float | None]] = {}  # the share done by each job that is running here, and still wanted


def dask_setup(worker: Any) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1]))  # jobs name their functions as the app does: ml.…
    from components import worker_process, workers

    os.environ.update(workers.ONE_THREAD)
    worker_process.load_libraries()


def perform(name: str, call: bytes) -> bytes:
    """Whether it failed, and its result or error. Dask would write an error, with users' words in it, to its logs."""
    from distributed import Event

    from components.workers import WorkerLostError

    # After a worker dies, Dask reruns its task as often as the scheduler is configured to. Report the loss instead.
    if (started := Event(name)).is_set():
        return pickle.dumps((True, WorkerLostError()))
    latest = _latest[name] = [None]
    started.set()
    try:
        function, args = pickle.loads(call)
        result = function(*args)
        while isinstance(result, Generator) and name in _latest:
            latest[0] = next(result)
        return pickle.dumps((False, None if isinstance(result, Generator) else result))
    except StopIteration as end:
        return pickle.dumps((False, end.value))
    except Exception as error:
        return pickle.dumps((True, error))
    finally:
        _latest.pop(name, None)


def share_of(name: str) -> bytes | None:
    """None until the job has begun."""
    return pickle.dumps(latest[0]) if (latest := _latest.get(name)) else None


def stop(name: str) -> None:
    _latest.pop(name, None)
