"""Convolution and pooling, of images x height x width x channels. A waveform is an image of height 1."""

from dataclasses import dataclass

import numpy as np

from ..networks.activations import activate
from ..networks.arrays import Array, Weights, library, random_matrix, size_of
from ..networks.digits import SIDE


def convolve(images: Array, kernels: Array, stride: int = 1) -> Array:
    """At each place, the sum of a window's values times the kernel's. The kernel is not flipped, as is usual here.

    kernels: height x width x channels x filters.
    """
    xp, (height, width, _, filters) = library(images), kernels.shape
    down, across = images.shape[1] - height + 1, images.shape[2] - width + 1
    # Shifted copies put each window's values side by side, and then it is one matrix product.
    strips = xp.concatenate([images[:, :, j : j + across : stride] for j in range(width)], axis=-1)
    windows = xp.concatenate([strips[:, i : i + down : stride] for i in range(height)], axis=-1)
    return (windows.reshape(-1, windows.shape[-1]) @ kernels.reshape(-1, filters)).reshape(*windows.shape[:3], filters)


def max_pool(maps: Array, height: int, width: int) -> Array:
    """The largest value of each block. Any part block at the edge is dropped."""
    images, down, across, channels = maps.shape[0], maps.shape[1] // height, maps.shape[2] // width, maps.shape[3]
    blocks = maps[:, : down * height, : across * width].reshape(images, down, height, across, width, channels)
    return blocks.max(axis=2).max(axis=3)


@dataclass(frozen=True)
class ConvNet:
    """Twice (5 x 5 convolution, ReLU, 2 x 2 pooling), then a dense layer: 28 -> 24 -> 12 -> 8 -> 4."""

    filters: int = 8  # in the first layer; the second has twice as many

    @property
    def parameters(self) -> int:
        return size_of(self.init(np.random.default_rng(0)))

    def init(self, rng: np.random.Generator) -> Weights:
        first, second = self.filters, 2 * self.filters
        return {
            # Faint, so that what is seen in these filters was learnt.
            "K1": random_matrix(rng, 25, first, 0.1).reshape(5, 5, 1, first),
            "K2": random_matrix(rng, 25 * first, second, 2**0.5).reshape(5, 5, first, second),
            "W": random_matrix(rng, 16 * second, 10),
            "b1": np.full(first, 0.1),  # or the first few steps would kill some of these filters
            "b2": np.zeros(second),
            "b": np.zeros(10),
        }

    def apply(self, weights: Weights, images: Array) -> Array:
        return self.layers(weights, images)[-1]

    def layers(self, weights: Weights, images: Array) -> list[Array]:
        """The first maps, those pooled, the second maps, those pooled, and the outputs."""
        values = [images.reshape(-1, SIDE, SIDE, 1)]
        for n in (1, 2):
            values.append(activate("relu", convolve(values[-1], weights[f"K{n}"]) + weights[f"b{n}"]))
            values.append(max_pool(values[-1], 2, 2))
        return [*values[1:], values[-1].reshape(len(images), -1) @ weights["W"] + weights["b"]]


def layer_parameters(side: int, kernel: int, filters: int) -> dict[str, int]:
    """Three ways to get the same number of outputs from a grey image."""
    outputs = (side - kernel + 1) ** 2 * filters
    return {
        "Dense": (side**2 + 1) * outputs,
        "Local, not shared": (kernel**2 + 1) * outputs,
        "Convolutional": (kernel**2 + 1) * filters,
    }
