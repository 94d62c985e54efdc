"""Long work is a generator: it yields the share done, and returns its result.

Whoever drives it can show progress, and can stop it by asking for no more.
"""

from collections.abc import Callable, Generator

type Work[T] = Generator[float, None, T]


def finish[T](work: Work[T]) -> T:
    """Run the work to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def retold[T](work: Work[T], tell: Callable[[float], float]) -> Work[T]:
    """The same work, which yields what `tell` makes of each share."""
    while True:
        try:
            share = next(work)
        except StopIteration as end:
            return end.value
        yield tell(share)


def part_of[T](work: Work[T], start: float, end: float) -> Work[T]:
    """Work that takes some larger work from one share to another."""
    return retold(work, lambda share: start + (end - start) * share)
