"""Work for the workers to import."""

import os
import time


def tick(path, steps):
    """Leave a mark in a file at each step."""
    for step in range(steps):
        with path.open("a") as file:
            file.write(".")
        time.sleep(0.02)
        yield step / steps
    return "done"


def hang(path):
    path.write_text(str(os.getpid()))
    time.sleep(600)


def sign(folder, steps):
    """Leave this process's number, then tick."""
    (folder / str(os.getpid())).touch()
    yield from tick(folder.parent / "marks", steps)
    return os.getpid()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
