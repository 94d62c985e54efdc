"""The models, and the pipeline that each runs in."""

from .catalogue import DUMMY, MODELS, Model, Task, models_for
from .pipeline import (
    as_input,
    build_pipeline,
    fit,
    scale_target,
    sound_pipeline,
    stopped_early,
    task_of,
)
from .preprocessing import describe_preprocessing, is_wide, number_columns
from .scores import class_scores

__all__ = [
    "DUMMY",
    "MODELS",
    "Model",
    "Task",
    "as_input",
    "build_pipeline",
    "class_scores",
    "describe_preprocessing",
    "fit",
    "is_wide",
    "models_for",
    "number_columns",
    "scale_target",
    "sound_pipeline",
    "stopped_early",
    "task_of",
]
