"""The playground's settings, and choices of them that succeed or fail for a reason."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..settings import Choice, Number, Setting, Several, scale
from .activations import NAMES
from .playground import EXTRAS, Design
from .training import OPTIMISERS, Recipe

RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
PENALTIES = (0.0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
LAYERS = Number("layers", "Hidden layers", 2, 0, 6, 1, help="With none, it is logistic or linear regression.")
UNITS = scale("units", "Units in each", 8, (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64))
ACTIVATION = Choice("activation", "Activation", "tanh", NAMES)
RATE = scale("rate", "Learning rate", 0.01, RATES, help="How far each step moves the weights.")
EPOCHS = scale("epochs", "Epochs", 300, (10, 30, 100, 300, 600, 1200, 2500, 5000, 10_000), help="Passes over the rows.")
DROPOUT = Number("dropout", "Dropout", 0.0, 0.0, 0.8, 0.1, help="The share of hidden units silenced for each row.")
SETTINGS: tuple[Setting[Any], ...] = (
    LAYERS,
    UNITS,
    ACTIVATION,
    RATE,
    Choice("optimiser", "Optimiser", "adam", OPTIMISERS),
    scale("batch", "Batch size", 10, (1, 5, 10, 30, 100, 300), help="The rows that one step learns from."),
    scale("l1", "L1 penalty", 0.0, PENALTIES, help="Sets weights to exactly zero."),
    scale("l2", "L2 penalty", 0.0, PENALTIES, help="Shrinks all the weights."),
    DROPOUT,
    EPOCHS,
    Several("inputs", "Extra inputs", (), EXTRAS, help="Made from the z-scores of the two columns drawn."),
)


@dataclass(frozen=True)
class Preset:
    name: str
    example: str  # a built-in data set
    values: Mapping[str, Any]  # where it differs from the usual defaults
    reason: str
    sees: str = ""  # "slice" gives the network every feature, not just the two drawn

    @property
    def settings(self) -> list[Setting[Any]]:
        return [replace(setting, default=self.values.get(setting.key, setting.default)) for setting in SETTINGS]

    @property
    def defaults(self) -> dict[str, Any]:
        return {setting.key: setting.default for setting in self.settings}


def design_of(values: Mapping[str, Any], seed: int = 0, hidden: Sequence[int] = ()) -> Design:
    """`hidden` gives the layers widths of their own."""
    recipe = Recipe(**{key: values[key] for key in ("epochs", "rate", "batch", "optimiser", "l1", "l2")}, seed=seed)
    hidden = hidden or [values["units"]] * values["layers"]
    return Design(tuple(hidden), values["activation"], recipe, values["dropout"], values["inputs"])


_DEEP = {"layers": 6, "optimiser": "sgd", "rate": 0.03}
_LARGE = {"units": 32, "rate": 0.003}
PRESETS = {
    "spirals": Preset("✓ Spirals", "spirals", {}, "The first layer draws straight edges; the second bends them."),
    "xor": Preset(
        "✓ XOR, one hidden layer",
        "xor",
        {"layers": 1, "units": 4, "rate": 0.03},
        "No one line parts these classes, but a sum of four soft edges does.",
    ),
    "linear": Preset(
        "✗ XOR, linear layers",
        "xor",
        {"layers": 3, "activation": "linear"},
        "A linear function of a linear function is linear, so three layers still draw one line.",
    ),
    "two-units": Preset("✗ Circles, two units", "circles", {"layers": 1, "units": 2}, "Two edges enclose nothing."),
    "three-units": Preset("✓ Circles, three units", "circles", {"layers": 1, "units": 3}, "Three edges make a pen."),
    "squares": Preset(
        "✓ Circles, squared inputs",
        "circles",
        {"layers": 0, "inputs": ("squares",)},
        "A circle is a straight line in the squares, so good inputs need no hidden layer.",
    ),
    "deep-sigmoid": Preset(
        "✗ Six sigmoid layers",
        "circles",
        _DEEP | {"activation": "sigmoid"},
        "Each sigmoid passes back at most a quarter of the blame, so the first layers never learn.",
    ),
    "deep-relu": Preset(
        "✓ Six ReLU layers",
        "circles",
        _DEEP | {"activation": "relu"},
        "A ReLU that is on passes the blame back whole, so every layer learns.",
    ),
    "classes": Preset("✓ Three classes", "iris", {"layers": 1, "units": 4}, "Each class has an output of its own."),
    "memorise": Preset(
        "✗ Regression, overfitted",
        "diabetes",
        _LARGE,
        "With more weights than rows it learns their noise: the training loss falls as the test loss rises.",
        "slice",
    ),
    "penalty": Preset(
        "✓ Regression, with L2",
        "diabetes",
        _LARGE | {"l2": 0.1},
        "Bending to fit one row now costs more than it gains, so the surface stays smooth.",
        "slice",
    ),
    "overshoot": Preset(
        "✗ Learning rate too high",
        "mtcars",
        {"layers": 0, "optimiser": "sgd", "rate": 3.0},
        "Each step jumps across the valley, and lands higher on the other side.",
    ),
}
