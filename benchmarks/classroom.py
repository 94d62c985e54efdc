"""A class on one server under --classroom, on loopback, beside 30 students on the baseline page.

python -m benchmarks.classroom [sliders] [following] [neighbours] [hour]
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks import journey
from benchmarks.harness import (
    BASELINE,
    BASELINE_FLAGS,
    Hall,
    PeakMemory,
    chromium,
    classroom,
    megabytes,
    server,
    streamlit,
    wait_until_idle,
)
from benchmarks.students import Student, arrive

SECONDS = 15


def percentiles(times: list[float]) -> tuple[float, float]:
    """The median and the 95th."""
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


async def seat(stack: AsyncExitStack, hall: Hall, size: int, model: str) -> list[Student]:
    """Each with a seed of their own, so that no cache can answer them."""
    students = [await stack.enter_async_context(arrive(hall.url, hall.join)) for _ in range(size)]
    for student, seed in zip(students, random.sample(range(1, 10_000), size), strict=True):
        await student.open("classifiers" if hall.join else "", f"dataset=moons&model={model}&seed={seed}")
    await asyncio.to_thread(wait_until_idle, hall.process)
    return students


async def slide(students: list[Student], steps: range = range(21, 51)) -> list[float]:
    """Each moves the noise slider every 2 to 4 seconds."""
    end, times = time.perf_counter() + SECONDS, []

    async def one(student: Student) -> None:
        await asyncio.sleep(random.uniform(0, 3))
        for step in random.sample(steps, len(steps)):
            if time.perf_counter() > end:
                return
            times.append(await student.move(step / 100))
            await asyncio.sleep(max(0, random.uniform(2, 4) - times[-1] / 1000))

    await asyncio.gather(*map(one, students))
    return times


async def slid(hall: Hall, size: int, model: str) -> tuple[float, float]:
    async with AsyncExitStack() as stack:
        return percentiles(await slide(await seat(stack, hall, size, model)))


def sliders() -> None:
    for model, size in [("svm", 100), ("forest", 30)]:
        with server(streamlit(BASELINE, *BASELINE_FLAGS), BASELINE.parent) as (url, process):
            _, theirs = asyncio.run(slid(Hall(url, "", "", process), 30, model))
        with classroom(Path.cwd()) as hall, PeakMemory(hall.process) as memory:
            median, ours = asyncio.run(slid(hall, size, model))
        print(
            f"{model}: the baseline's 95th percentile with 30 is {theirs:.0f} ms; ours with {size} is {ours:.0f} ms "
            f"({theirs / ours:.1f}x), with a median of {median:.0f} ms, in {memory.megabytes:.0f} MB"
        )


def following() -> None:
    async def lecture(hall: Hall, size: int) -> list[float]:
        async with AsyncExitStack() as stack:
            presenter = await stack.enter_async_context(arrive(hall.url, hall.present))
            await presenter.open("classifiers")
            students = [await stack.enter_async_context(arrive(hall.url, hall.join)) for _ in range(size)]
            arrivals: list[float] = []
            for student in students:
                await student.open("")
                stack.callback(asyncio.create_task(student.follow(arrivals)).cancel)
            await asyncio.to_thread(wait_until_idle, hall.process)
            delays = []
            for page in ("trees", "svm", "metrics", "k-means", "regression", "classifiers"):
                arrivals.clear()
                start = time.perf_counter()
                await presenter.open(page, f"seed={random.randrange(10_000)}")
                while len(arrivals) < size and time.perf_counter() < start + 60:
                    await asyncio.sleep(0.02)
                delays += [1000 * (arrival - start) for arrival in arrivals]
            return delays

    for size in (1, 30, 100):
        with classroom(Path.cwd()) as hall:
            delays = asyncio.run(lecture(hall, size))
        print(f"{size} following: median {statistics.median(delays):.0f} ms, slowest {max(delays):.0f} ms")


def neighbours() -> None:
    """Thirty slide, while one more runs UMAP or uploads 200 MB from a real browser."""

    def upload(hall: Hall, file: Path) -> None:
        with chromium() as browser:
            page = browser.new_page()
            page.set_default_timeout(300_000)
            journey.visit(page, f"{hall.join}/data")
            journey.upload(page, file)

    async def lecture(hall: Hall, file: Path) -> None:
        async with AsyncExitStack() as stack:
            students, other = (
                await seat(stack, hall, 30, "svm"),
                await stack.enter_async_context(arrive(hall.url, hall.join)),
            )
            print(
                "alone: median {:.0f} ms, 95th percentile {:.0f} ms".format(
                    *percentiles(await slide(students, range(21, 31)))
                )
            )
            for name, steps, work in [
                ("UMAP", range(31, 41), lambda: other.open("embeddings", "view=umap&dataset=mnist")),
                ("a 200 MB upload", range(41, 51), lambda: asyncio.to_thread(upload, hall, file)),
            ]:
                times, _ = await asyncio.gather(slide(students, steps), work())
                print("beside {}: median {:.0f} ms, 95th percentile {:.0f} ms".format(name, *percentiles(times)))

    with tempfile.TemporaryDirectory() as folder, classroom(Path.cwd()) as hall:
        journey.table(930_000, 30).to_csv(file := Path(folder, "large.csv"), index=False)
        asyncio.run(lecture(hall, file))


def hour() -> None:
    """An hour of moves by ten students, with the pauses left out."""

    async def lecture(hall: Hall) -> None:
        async with AsyncExitStack() as stack:
            students = await seat(stack, hall, 10, "svm")
            for minute in range(1, 61):
                await asyncio.gather(
                    *(each.open("classifiers", f"seed={minute * 10 + n}") for n, each in enumerate(students))
                )
                for step in range(21, 40):
                    await asyncio.gather(*(student.move(step / 100) for student in students))
                if minute % 10 == 0:
                    print(f"after {minute} minutes' moves: {megabytes(hall.process):.0f} MB", flush=True)

    with classroom(Path.cwd()) as hall:
        asyncio.run(lecture(hall))


if __name__ == "__main__":
    for part in (sliders, following, neighbours, hour):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
