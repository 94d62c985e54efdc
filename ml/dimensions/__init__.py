"""The curse of dimensionality, on simulated points."""

from .bunching import Bunching, bunching
from .noise import Decay, decay
from .volume import Volumes, ball_volume, darts, volumes

__all__ = ["Bunching", "Decay", "Volumes", "ball_volume", "bunching", "darts", "decay", "volumes"]
