"""The bundled MNIST digits, split once, and moved about."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..data.catalogue import BUNDLE, CATALOGUE
from .training import Disturbance

SIDE, TRAINING, TEST = 28, 4000, 1000
DIGITS_CREDIT = f"Data: MNIST, by {CATALOGUE['mnist'].credit}"


@dataclass(frozen=True)
class Digits:
    images: np.ndarray  # rows x 28 x 28, from 0 for paper to 1 for ink
    labels: np.ndarray

    @property
    def flat(self) -> np.ndarray:
        return self.images.reshape(len(self.images), -1)

    def first(self, rows: int) -> Digits:
        return Digits(self.images[:rows], self.labels[:rows])


@cache
def load_digits() -> tuple[Digits, Digits]:
    """Training and test digits. Both run 0, 1, … 9, 0, 1, …, so the first rows of either hold every class."""
    with np.load(BUNDLE / "mnist_5k.npz") as file:
        images, labels = file["images"].reshape(-1, SIDE, SIDE) / np.float32(255), file["labels"].astype(int)
    rng = np.random.default_rng(0)
    order = np.column_stack([rng.permutation(np.flatnonzero(labels == digit)) for digit in range(10)]).ravel()
    training, test = (Digits(images[rows], labels[rows]) for rows in np.split(order, [TRAINING]))
    return training, test


def shift(images: np.ndarray, right: np.ndarray | int, down: np.ndarray | int = 0) -> np.ndarray:
    """Move all the images, or each by its own amount. Blank paper comes in at the edge."""
    reach = int(max(np.abs(right).max(), np.abs(down).max()))
    padded = np.pad(images.reshape(-1, SIDE, SIDE), [(0, 0), (reach, reach), (reach, reach)])
    views = np.lib.stride_tricks.sliding_window_view(padded, (SIDE, SIDE), axis=(1, 2))
    return views[np.arange(len(images)), reach - down, reach - right].reshape(images.shape)


def random_shifts(most: int) -> Disturbance:
    """Augmentation: each time that a training image is used, it is moved afresh by up to `most` pixels each way."""
    return lambda images, rng: (shift(images, *rng.integers(-most, most + 1, (2, len(images)))),)
