"""The one training loop. NumPy makes every random draw, and jax takes the steps (see `descent`)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any, Protocol

import numpy as np

from .arrays import Array, Weights
from .losses import Loss

OPTIMISERS = {"sgd": "SGD", "momentum": "Momentum", "adam": "Adam"}
LARGEST_WEIGHT = 1e9  # past this, a few layers overflow
_NUMBERS_AT_ONCE, _STEPS_AT_ONCE = 2**18, 256

# Turns a batch's inputs into the arguments of `apply`. It is how dropout and augmentation reach training only.
type Disturbance = Callable[[np.ndarray, np.random.Generator], tuple[np.ndarray, ...]]


def undisturbed(x: np.ndarray, _: np.random.Generator) -> tuple[np.ndarray, ...]:
    return (x,)


class Architecture(Protocol):
    """A frozen dataclass, so that equal ones share their compiled code."""

    def init(self, rng: np.random.Generator) -> Weights: ...
    def apply(self, weights: Weights, x: Array, /) -> Array: ...


@dataclass(frozen=True)
class Recipe:
    """How to minimise: mean loss + l1 sum |W| + l2/2 sum W². Only matrices are penalised."""

    epochs: int
    rate: float = 0.01
    batch: int = 32
    optimiser: str = "adam"
    l1: float = 0.0
    l2: float = 0.0
    anneal: bool = False  # lower the rate steadily to zero, so that the weights settle
    seed: int = 0


@dataclass(frozen=True)
class Examples:
    x: np.ndarray
    y: np.ndarray
    importance: np.ndarray | None = None  # a factor on each row's loss
    disturb: Disturbance = undisturbed


@dataclass(frozen=True)
class Snapshot:
    weights: Weights
    step: int
    epoch: float
    share: float  # of the run
    ending: str = ""  # why the run stops here, if it diverged


def train(
    architecture: Architecture,
    loss: Loss,
    examples: Examples,
    recipe: Recipe,
    snapshots: int = 1,
    start: Weights | None = None,
) -> Iterator[Snapshot]:
    """The weights at the start, and about `snapshots` more times: most often early on, when they change most."""
    starting, shuffling, disturbing = np.random.default_rng(recipe.seed).spawn(3)
    weights = architecture.init(starting) if start is None else start
    yield Snapshot({name: array.astype(np.float32) for name, array in weights.items()}, 0, 0.0, 0.0)

    from .descent import Descent  # jax takes a second to load, which only training need wait for

    per_epoch = ceil(len(examples.x) / recipe.batch)
    total, step = recipe.epochs * per_epoch, 0
    # Sent a fixed number at a time, batches have one shape however many rows there are, so they compile once.
    at_once = int(np.clip(_NUMBERS_AT_ONCE // (recipe.batch * examples.x[0].size), 4, _STEPS_AT_ONCE))
    descent, deck = Descent(architecture, loss, recipe, weights, at_once), _Deck(examples, recipe.batch, shuffling)
    for stop in _stops(recipe.epochs, per_epoch, snapshots):
        while step < stop:
            asked = min(at_once, stop - step)
            fading = 1 - recipe.anneal * (step + np.arange(asked)) / total
            taken = descent.take(*deck.deal(asked, disturbing), recipe.rate * fading)
            step += taken
            if taken < asked:
                yield Snapshot(descent.weights(), step, step / per_epoch, 1.0, _diverged(step, per_epoch, recipe.rate))
                return
        yield Snapshot(descent.weights(), step, step / per_epoch, step / total)


def last(snapshots: Iterable[Snapshot]) -> Snapshot:
    *_, final = snapshots
    return final


def epochs_for(steps: int, rows: int, batch: int) -> int:
    """Enough passes over the rows to make this many steps."""
    return ceil(steps / ceil(rows / batch))


class _Deck:
    """Deals the rows in batches, and shuffles them for each epoch. An epoch's last batch is filled with blanks."""

    def __init__(self, examples: Examples, batch: int, rng: np.random.Generator) -> None:
        self.examples, self.batch, self.rng = examples, batch, rng
        self.waiting = np.empty((0, batch), int)

    def deal(self, steps: int, rng: np.random.Generator) -> tuple[Any, np.ndarray, np.ndarray]:
        """For each step: the arguments of `apply`, the targets, and each row's share of the loss."""
        examples, size = self.examples, len(self.examples.x)
        if len(self.waiting) < steps:
            order = np.full((epochs_for(_STEPS_AT_ONCE, size, self.batch), size + -size % self.batch), -1)
            order[:, :size] = self.rng.permuted(np.broadcast_to(np.arange(size), (len(order), size)), axis=1)
            self.waiting = np.vstack([self.waiting, order.reshape(-1, self.batch)])
        rows, self.waiting = self.waiting[:steps], self.waiting[steps:]
        shares = (rows >= 0) / (rows >= 0).sum(axis=1, keepdims=True)
        if examples.importance is not None:
            shares *= examples.importance[rows]
        inputs = examples.disturb(examples.x.take(rows.ravel(), axis=0), rng)
        return [part.reshape(*rows.shape, *part.shape[1:]) for part in inputs], examples.y[rows], shares


def _stops(epochs: int, per_epoch: int, snapshots: int) -> list[int]:
    """Steps at the ends of epochs, or within them if the epochs are too few."""
    unit = per_epoch if epochs >= snapshots else 1
    units = epochs * per_epoch // unit
    along = np.arange(1, (stops := min(snapshots, units)) + 1)
    return (unit * (along + np.round((units - stops) * (along / stops) ** 2))).astype(int).tolist()


def _diverged(step: int, per_epoch: int, rate: float) -> str:
    return (
        f"Training diverged in epoch {step // per_epoch + 1:,}: with a learning rate of {rate:g}, each step overshot "
        f"by more than the last, until a weight passed a billion. It stops at step {step:,}, the last before that. "
        "Lower the rate."
    )
