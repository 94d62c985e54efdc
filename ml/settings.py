"""A setting is declared once: its range, its default and its help. Widgets and links both derive from that."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any


@dataclass(frozen=True)
class Setting[T]:
    key: str
    label: str
    default: T
    help: str = field(default="", kw_only=True)

    def parse(self, texts: Sequence[str]) -> T:
        """The value that a link's texts stand for. A ValueError says what they should have been."""
        raise NotImplementedError

    def spell(self, value: T) -> list[str]:
        """The texts that stand for a value in a link."""
        return [spelling(value)]


@dataclass(frozen=True)
class Number[N: (int, float)](Setting[N]):
    """A whole number if the default is one, otherwise a real one."""

    low: N
    high: N
    step: N
    typed: bool = field(default=False, kw_only=True)  # a box to type in rather than a slider

    def parse(self, texts: Sequence[str]) -> N:
        kind = type(self.default)
        try:
            if self.low <= (value := kind(texts[-1])) <= self.high:
                return value
        except ValueError:
            pass
        raise ValueError(f"a {'whole ' * (kind is int)}number from {self.low:g} to {self.high:g}")


@dataclass(frozen=True)
class Choice[T](Setting[T]):
    """One of `options`, which maps each stable value to its label."""

    options: Mapping[T, str]
    ordered: bool = field(default=False, kw_only=True)  # the options lie on a scale, so a slider suits them

    def parse(self, texts: Sequence[str]) -> T:
        return _find(texts[-1:], self.options)[0]


@dataclass(frozen=True)
class Several(Setting[tuple[str, ...]]):
    """Any of `options`. Choosing none stands for whatever `placeholder` describes."""

    options: Mapping[str, str]
    most: int | None = None
    placeholder: str = "None"

    def parse(self, texts: Sequence[str]) -> tuple[str, ...]:
        values = tuple(_find(list(dict.fromkeys(texts)), self.options))
        if self.most and len(values) > self.most:
            raise ValueError(f"at most {self.most} names")
        return values

    def spell(self, value: tuple[str, ...]) -> list[str]:
        return list(value)


@dataclass(frozen=True)
class Switch(Setting[bool]):
    def parse(self, texts: Sequence[str]) -> bool:
        return _find(texts[-1:], {True: "", False: ""})[0]


@dataclass(frozen=True)
class Text(Setting[str]):
    def parse(self, texts: Sequence[str]) -> str:
        return texts[-1]


@dataclass(frozen=True)
class Day(Setting[date]):
    def parse(self, texts: Sequence[str]) -> date:
        try:
            return date.fromisoformat(texts[-1])
        except ValueError:
            raise ValueError("a date such as 2020-12-31") from None


@dataclass(frozen=True)
class Entries(Setting[tuple[Any, ...]]):
    """A list with no standard widget, such as clicked points. `read` and `write` convert one entry."""

    read: Callable[[str], Any]
    write: Callable[[Any], str]
    expected: str

    def parse(self, texts: Sequence[str]) -> tuple[Any, ...]:
        try:
            return tuple(map(self.read, texts))
        except ValueError, TypeError, LookupError:
            raise ValueError(self.expected) from None

    def spell(self, value: tuple[Any, ...]) -> list[str]:
        return [self.write(entry) for entry in value]


def scale(key: str, label: str, default: float, values: Sequence[float], *, help: str = "") -> Choice[Any]:
    """A slider over unevenly spaced numbers."""
    options = {value: f"{value:,g}".replace("inf", "∞") for value in values}
    return Choice(key, label, default, options, ordered=True, help=help)


def over(key: str, label: str, default: float, low: float, high: float) -> Number[float]:
    """A slider over a range that depends on the data, in a few hundred round steps."""
    step = step_for(high - low)
    ends = math.floor(low / step), round(default / step), math.ceil(high / step)
    low, default, high = (float(f"{steps * step:.15g}") for steps in ends)
    return Number(key, label, default, low, high, step)


def step_for(span: float) -> float:
    return 10.0 ** math.floor(math.log10(span / 150))


def named(names: Sequence[str]) -> dict[str, str]:
    """Options that are their own labels, as column and class names are."""
    return {name: name for name in names}


def spelling(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _find[T](texts: Sequence[str], options: Mapping[T, str]) -> list[T]:
    values = {spelling(value): value for value in options}
    if any(text not in values for text in texts):
        raise ValueError("one of " + ", ".join(list(values)[:12]) + ", …" * (len(values) > 12))
    return [values[text] for text in texts]


SEED = Number("seed", "Seed", 0, 0, 99_999, 1, typed=True, help="The same seed gives the same random draws.")
