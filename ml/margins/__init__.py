"""Support vector machines: the margin, the rows that hold it up, and the kernels that bend it."""

from .edits import Edit, Effect, effect_of_edits
from .kernels import GAMMA, KERNELS, C, Machine
from .lift import Lift, lift
from .margin import MOST_ROWS, Margin, fit_margin, within_reach
from .validation import ValidationMap, validation_map

__all__ = [
    "GAMMA",
    "KERNELS",
    "MOST_ROWS",
    "C",
    "Edit",
    "Effect",
    "Lift",
    "Machine",
    "Margin",
    "ValidationMap",
    "effect_of_edits",
    "fit_margin",
    "lift",
    "validation_map",
    "within_reach",
]
