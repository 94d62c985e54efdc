"""A score becomes a decision at a threshold. What each threshold gets right and wrong, and which one costs least."""

from .sources import column_sweep, gaussian_sweep, model_sweep
from .sweep import Sweep, matrices_at

__all__ = ["Sweep", "column_sweep", "gaussian_sweep", "matrices_at", "model_sweep"]
