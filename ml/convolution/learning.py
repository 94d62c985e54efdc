"""A convolutional network trained on the digits, and how it and a dense one take a shift."""

from dataclasses import dataclass, replace

import numpy as np

from ..glimpse import Glimpse
from ..networks.arrays import Weights
from ..networks.dense import Dense
from ..networks.digits import load_digits, random_shifts, shift
from ..networks.losses import accuracy, cross_entropy, probabilities
from ..networks.training import Architecture, Examples, Recipe, last, train, undisturbed
from ..progress import Work
from .layers import ConvNet

SHIFTS, MOST_MOVE = np.arange(-6, 7), 3
DENSE, LOGISTIC = Dense((784, 64, 10), "relu"), Dense((784, 10))


@dataclass(frozen=True)
class Lesson:
    network: ConvNet
    epochs: list[float]
    weights: list[Weights]
    accuracies: list[float]  # on the test digits
    answers: np.ndarray  # the latest probabilities for each of them
    logistic: float | None = None  # the accuracy of a flat model, once that is known


@dataclass(frozen=True)
class Shifted:
    name: str
    accuracies: np.ndarray  # for each of the SHIFTS
    answers: np.ndarray  # SHIFTS x test digits


def learn(network: ConvNet, epochs: int, is_augmented: bool, seed: int) -> Work[Lesson]:
    test, lesson = load_digits()[1], Lesson(network, [], [], [], np.empty(0))
    for snapshot in train(network, cross_entropy, _examples(is_augmented), _recipe(epochs, seed), 16):
        outputs = _outputs(network, snapshot.weights, test.flat)
        lesson = Lesson(
            network,
            [*lesson.epochs, snapshot.epoch],
            [*lesson.weights, snapshot.weights],
            [*lesson.accuracies, accuracy(outputs, test.labels)],
            probabilities(outputs),
        )
        yield Glimpse(snapshot.share, lesson)
    flat = last(train(LOGISTIC, cross_entropy, _examples(False), replace(_recipe(8, seed), l2=1e-3)))
    return replace(lesson, logistic=accuracy(LOGISTIC.apply(flat.weights, test.flat), test.labels))


def shift_contest(network: ConvNet, epochs: int, seed: int) -> Work[list[Shifted]]:
    """Each kind of network, with and without augmentation, on test digits that are moved sideways."""
    test, found = load_digits()[1], list[Shifted]()
    rivals: dict[str, Architecture] = {"Dense": DENSE, "CNN": network}
    for name, rival in rivals.items():
        for is_augmented in (False, True):
            for snapshot in train(rival, cross_entropy, _examples(is_augmented), _recipe(epochs, seed), epochs):
                yield Glimpse((len(found) + snapshot.share) / 4, found)
            outputs = (_outputs(rival, snapshot.weights, shift(test.flat, right)) for right in SHIFTS.tolist())
            answers = np.array([each.argmax(axis=1) for each in outputs], np.uint8)
            found = [
                *found,
                Shifted(name + ", augmented" * is_augmented, (answers == test.labels).mean(axis=1), answers),
            ]
    return found


def _examples(is_augmented: bool) -> Examples:
    training = load_digits()[0]
    return Examples(training.flat, training.labels, disturb=random_shifts(MOST_MOVE) if is_augmented else undisturbed)


def _recipe(epochs: int, seed: int) -> Recipe:
    return Recipe(epochs, 0.005, 32, anneal=True, seed=seed)


def _outputs(network: Architecture, weights: Weights, images: np.ndarray) -> np.ndarray:
    """A few at a time, so that their windows stay in the processor's cache."""
    return np.vstack([network.apply(weights, part) for part in np.array_split(images, 40)])
