"""A model's regions on a plane, beside its scores on training and test rows."""

from .scene import Scene, set_scene
from .study import Study, best_column, best_pair, study, views_for

__all__ = ["Scene", "Study", "best_column", "best_pair", "set_scene", "study", "views_for"]
