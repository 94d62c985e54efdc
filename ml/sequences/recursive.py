"""A recursive network: parent = tanh([left, right] W + b), with one W for every node of every tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from ..glimpse import Glimpse
from ..networks.arrays import Array, Weights, library, random_matrix, scan
from ..networks.losses import cross_entropy, probabilities
from ..networks.training import Architecture, Examples, Recipe, Snapshot, train
from ..progress import Work
from .expressions import CLOSE, WORDS, Layout, invent, lay_out
from .recurrent import Recurrent

DEEPEST_TRAINED, DEPTHS, EXAMPLES, TESTS, EPOCHS = 3, range(1, 8), 8000, 200, 10
MOST_NODES, MOST_NODES_TESTED = 10, 40


@dataclass(frozen=True)
class Recursive:
    units: int = 48

    def init(self, rng: np.random.Generator) -> Weights:
        return {
            "words": rng.normal(0, 0.5, (len(WORDS), self.units)),
            "W": random_matrix(rng, 2 * self.units, self.units),
            "b": np.zeros(self.units),
            "V": random_matrix(rng, self.units, 10),
            "c": np.zeros(10),
        }

    def apply(self, weights: Weights, children: Array) -> Array:
        """From trees x nodes x 2 (see `Layout`), ten outputs for each node."""
        xp, (trees, nodes, _) = library(children), children.shape
        places = xp.arange(len(WORDS) + nodes)

        def join(state: tuple[Array, int], pair: Array) -> tuple[tuple[Array, int], Array]:
            vectors, place = state  # of the words, and of the nodes so far
            both = ((pair[:, :, None] == places).astype(vectors.dtype) @ vectors).reshape(trees, -1)
            parent = xp.tanh(both @ weights["W"] + weights["b"])
            return (xp.where(places[:, None] == place, parent[:, None], vectors), place + 1), parent

        vectors = xp.pad(weights["words"], [(0, nodes), (0, 0)])
        parents = scan(join, (xp.broadcast_to(vectors, (trees, *vectors.shape)), len(WORDS)), children)
        return parents @ weights["V"] + weights["c"]


TREE, CHAIN = Recursive(), Recurrent(CLOSE + 1, 48, 10, "gru")


@dataclass(frozen=True)
class Standing:
    epoch: float
    accuracies: np.ndarray  # the recursive network, the recurrent one and the commonest answer x DEPTHS


def learn(seed: int) -> Work[Weights]:
    for snapshot in _train(TREE, Examples(*_as_trees(_lessons(seed))), EPOCHS, seed):
        yield Glimpse(snapshot.share, snapshot.weights)
    return snapshot.weights


def beliefs(weights: Weights, layout: Layout) -> np.ndarray:
    """Nodes x 10: the probability of each value."""
    return probabilities(TREE.apply(weights, np.array([layout.children]))[0])


def contest(epochs: int, seed: int) -> Work[list[Standing]]:
    """Both learn from the same expressions, and are told the same values. Only the root's value is tested."""
    lessons, rng, found = _lessons(seed), Random(f"test {seed}"), list[Standing]()
    tests = [_invent(TESTS, [depth], MOST_NODES_TESTED, rng) for depth in DEPTHS]
    commonest = [np.bincount([layout.values[-1] for layout in test]).max() / TESTS for test in tests]
    rivals: list[tuple[Architecture, Callable[..., Any]]] = [(TREE, _as_trees), (CHAIN, _as_chains)]
    encoded = [[encode(test) for test in tests] for _, encode in rivals]
    for snapshots in zip(
        *(_train(network, Examples(*encode(lessons)), epochs, seed) for network, encode in rivals), strict=True
    ):
        scores = [
            [_right_at_root(network.apply(snapshot.weights, x), y) for x, y in sets]
            for (network, _), snapshot, sets in zip(rivals, snapshots, encoded, strict=True)
        ]
        found = [*found, Standing(snapshots[0].epoch, np.array([*scores, commonest]))]
        yield Glimpse(snapshots[0].share, found)
    return found


def _lessons(seed: int) -> list[Layout]:
    return _invent(EXAMPLES, range(1, DEEPEST_TRAINED + 1), MOST_NODES, Random(seed))


def _invent(number: int, depths: Sequence[int], most_nodes: int, rng: Random) -> list[Layout]:
    layouts: list[Layout] = []
    while len(layouts) < number:
        if len((layout := lay_out(invent(rng.choice(depths), rng))).values) <= most_nodes:
            layouts.append(layout)
    return layouts


def _as_trees(layouts: list[Layout]) -> tuple[np.ndarray, np.ndarray]:
    return _padded([each.children for each in layouts], (0, 0)), _padded([each.values for each in layouts], -1)


def _as_chains(layouts: list[Layout]) -> tuple[np.ndarray, np.ndarray]:
    words = _padded([each.words for each in layouts], CLOSE)
    return np.eye(CLOSE + 1, dtype=np.float32)[words], _padded([each.answers for each in layouts], -1)


def _padded(rows: list[list[Any]], blank: object) -> np.ndarray:
    longest = max(map(len, rows))
    return np.array([row + [blank] * (longest - len(row)) for row in rows])


def _train(network: Architecture, examples: Examples, epochs: int, seed: int) -> Iterator[Snapshot]:
    return train(network, _where_told, examples, Recipe(epochs, 0.015, anneal=True, seed=seed), min(epochs, 30))


def _where_told(outputs: Array, y: Array) -> Array:
    return (cross_entropy(outputs, y) * (y >= 0)).sum(axis=1)


def _right_at_root(outputs: np.ndarray, y: np.ndarray) -> float:
    root = np.arange(len(y)), y.shape[1] - 1 - (y[:, ::-1] >= 0).argmax(axis=1)
    return float(np.mean(outputs[root].argmax(axis=1) == y[root]))
