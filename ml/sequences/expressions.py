"""Nested MIN, MAX and MED of digits: reading them, making them up, and laying them out as a tree or as a chain."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass
from random import Random

from ..errors import DataError

OPERATIONS: dict[str, Callable[[list[int]], int]] = {
    "MIN": min,
    "MAX": max,
    "MED": lambda values: sorted(values)[(len(values) - 1) // 2],
}
WORDS = [*"0123456789", *OPERATIONS]
CLOSE = len(WORDS)  # the chain's one further word
MOST_TYPED = 24  # nodes
_EXAMPLE = "Write it like MAX(2, MIN(7, 4), 5)."


@dataclass(frozen=True)
class Call:
    operation: str
    arguments: tuple[Call | int, ...]

    @property
    def depth(self) -> int:
        return 1 + max(argument.depth if isinstance(argument, Call) else 0 for argument in self.arguments)

    def __str__(self) -> str:
        return f"{self.operation}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True)
class Layout:
    """An operation takes in its arguments one by one, and each makes a node: MAX(a, b) is ((MAX, a), b).

    A child is a position in WORDS, or len(WORDS) plus a node's position. The last node is the root.
    """

    children: list[tuple[int, int]]
    values: list[int]  # of each node: its operation, on the arguments so far
    words: list[int]  # the same expression as a chain,
    answers: list[int]  # with each node's value at the word that completes it, and otherwise -1


def lay_out(expression: Call) -> Layout:
    layout = Layout([], [], [], [])

    def visit(part: Call | int) -> tuple[int, int]:
        """Returns its position as a child, and its value."""
        layout.words.append(left := WORDS.index(part.operation) if isinstance(part, Call) else part)
        layout.answers.append(-1)
        if not isinstance(part, Call):
            return part, part
        taken = []
        for argument in part.arguments:
            right, value = visit(argument)
            taken.append(value)
            layout.children.append((left, right))
            layout.values.append(OPERATIONS[part.operation](taken))
            layout.answers[-1], left = layout.values[-1], len(WORDS) + len(layout.children) - 1
        layout.words.append(CLOSE)
        layout.answers.append(layout.values[-1])
        return left, layout.values[-1]

    visit(expression)
    return layout


def invent(depth: int, rng: Random) -> Call:
    """Exactly this deep: one argument goes all the way down, and each of the others may go part of it."""
    operation = rng.choice(WORDS[10:])
    size = 3 if operation == "MED" else rng.choice((2, 3))
    depths = [rng.randrange(depth) if rng.random() < 0.3 else 0 for _ in range(size)]
    depths[rng.randrange(size)] = depth - 1
    return Call(operation, tuple(invent(below, rng) if below else rng.randrange(10) for below in depths))


def parse(text: str) -> Call:
    tokens = re.findall(r"\w+|\S", text.upper())[::-1]
    if sum(token in ",(" for token in tokens) > MOST_TYPED:
        raise DataError(f"The expression is too long to draw: it may have {MOST_TYPED} arguments in all.")

    def take(allowed: Container[str], wanted: str) -> str:
        if not tokens:
            raise DataError(f"The expression ends where {wanted} should come. {_EXAMPLE}")
        if tokens[-1] not in allowed:
            raise DataError(f"The expression has “{tokens[-1][:20]}” where {wanted} should come. {_EXAMPLE}")
        return tokens.pop()

    def call(operation: str) -> Call:
        take({"("}, "an opening bracket")
        arguments = [argument()]
        while take({",", ")"}, "a comma or a closing bracket") == ",":
            arguments.append(argument())
        if len(arguments) not in (2, 3):
            raise DataError(f"{operation} takes two or three arguments here, not {len(arguments)}. Nest them for more.")
        return Call(operation, tuple(arguments))

    def argument() -> Call | int:
        word = take(WORDS, "a single digit, MIN, MAX or MED")
        return call(word) if word in OPERATIONS else int(word)

    expression = call(take(OPERATIONS, "MIN, MAX or MED"))
    if tokens:
        raise DataError(f"The expression goes on with “{tokens[-1][:20]}” after its last bracket. {_EXAMPLE}")
    return expression
