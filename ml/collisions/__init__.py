"""A simplified simulation of proton collisions that give four leptons."""

from .events import HIGH_LEVEL, LOW_LEVEL, SIZE, simulate

__all__ = ["HIGH_LEVEL", "LOW_LEVEL", "SIZE", "simulate"]
