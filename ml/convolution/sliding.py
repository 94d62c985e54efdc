"""One kernel, set by hand, over one waveform or picture."""

from dataclasses import dataclass

import numpy as np

from ..errors import DataError
from .layers import convolve, max_pool

# A name, and the kernel's rows.
KERNELS = {
    "upright": ("Upright edges", [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]),
    "level": ("Level edges", [[-1, -2, -1], [0, 0, 0], [1, 2, 1]]),
    "slant": ("Slanting lines", [[-1, -1, 2], [-1, 2, -1], [2, -1, -1]]),
    "blur": ("Blur", [[1, 1, 1], [1, 1, 1], [1, 1, 1]]),
    "sharpen": ("Sharpen", [[0, -1, 0], [-1, 5, -1], [0, -1, 0]]),
}
WAVE_KERNELS = {
    "spike": ("Spikes", [[-1, 2, -1]]),
    "rise": ("Rises", [[-1, 0, 1]]),
    "smooth": ("Smooth", [[1, 1, 1]]),
}


@dataclass(frozen=True)
class Slide:
    padded: np.ndarray  # the input, with its border of zeros
    kernel: np.ndarray
    stride: int
    map: np.ndarray
    pooled: np.ndarray

    def window(self, row: int, column: int) -> np.ndarray:
        """The part of the input that one cell of the map comes from."""
        height, width = self.kernel.shape
        return self.padded[row * self.stride :, column * self.stride :][:height, :width]


def slide(values: np.ndarray, kernel: np.ndarray, stride: int = 1, padding: int = 0, pool: int = 2) -> Slide:
    is_wave = len(kernel) == 1
    padded = np.pad(values, [(padding * (not is_wave),) * 2, (padding,) * 2])
    found = convolve(padded[None, :, :, None], kernel[:, :, None, None], stride)
    if not (pooled := max_pool(found, 1 if is_wave else pool, pool)).size:
        raise DataError("The map is smaller than one block of the pooling. Lower the stride, or the pooling.")
    return Slide(padded, kernel, stride, found[0, :, :, 0], pooled[0, :, :, 0])


def waveform(shift: int = 0) -> np.ndarray:
    """A slow swell with a step and three spikes on it, as one row."""
    time = np.arange(60) - shift
    return (0.5 * np.sin(time / 6) + np.isin(time, (12, 27, 47)) + 0.6 * (time >= 37)).round(2)[None]
