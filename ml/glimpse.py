"""Work that can be watched: with each share done, it hands over its result so far."""

from collections.abc import Callable
from typing import Any, Self

from .progress import Work, part_of, retold


class Glimpse(float):
    """A share done, as any `Work` yields, that carries a result of the same kind as the final one."""

    result: Any

    def __new__(cls, share: float, result: Any = None) -> Self:
        glimpse = super().__new__(cls, share)
        glimpse.result = result
        return glimpse


def watched[T](work: Work[T], result: Any, start: float, end: float) -> Work[T]:
    """Do one part of some larger work, whose result so far does not change meanwhile."""
    return retold(part_of(work, start, end), lambda share: Glimpse(share, result))


def changed[T](work: Work[T], change: Callable[[T], T]) -> Work[T]:
    """The same work, with `change` made to its result and to each glimpse of it."""

    def tell(share: float) -> float:
        return Glimpse(share, change(share.result)) if isinstance(share, Glimpse) else share

    return change((yield from retold(work, tell)))
