"""What makes a deep network trainable, and whether the depth pays."""

import numpy as np

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.figures.networks import depth as figures
from components.jobs import run
from ml.depth import gradients, shapes
from ml.depth.gradients import EPOCHS, GAINS, WIDTH, Course
from ml.networks.activations import FIRST_SLOPE, NAMES
from ml.networks.training import Recipe
from ml.settings import Choice, Number, scale
from ml.wording import amount

ACTIVATIONS = (
    "Without a bend, any number of layers is one linear map. The usual bends are",
    layout.formula(r"\sigma(z) = \frac{1}{1 + e^{-z}}, \quad \tanh z, \quad \text{ReLU}(z) = \max(0, z)"),
    layout.formula(r"\text{PReLU}(z) = \max(0, z) + a \min(0, z)"),
    "PReLU *learns* $a$ along with the weights, here one for each layer. With a fixed $a$ it is the leaky ReLU.",
)
GRADIENTS = (
    "On its way down, the gradient is multiplied in every layer by the weights and by the activation's slope:",
    layout.formula(r"\delta_k = g'(z_k) \odot W_{k+1}^\top \delta_{k+1}"),
    "A sigmoid's slope is at most 1/4, so ten layers shrink the gradient about a million times: it *vanishes*. A "
    "ReLU's slope is 1 or 0. Its trouble is the 0: a unit whose sum is negative for every row gets no gradient, and is "
    "*dead*. PReLU keeps a slope below zero, so its units can still learn there.",
)
START = (
    "A sum of $n$ inputs with independent weights of variance $s^2$ has $n s^2$ times their mean square. Unless that "
    "factor is 1, it compounds from layer to layer. A ReLU silences half of the sums, and so needs twice the variance:",
    layout.formula(
        r"s^2_\text{Glorot} = \frac{2}{n_\text{in} + n_\text{out}}, \qquad s^2_\text{He} = \frac{2}{n_\text{in}}"
    ),
)
SHAPE = (
    "One hidden layer can follow any boundary, if it is wide enough. Further layers can reuse what earlier ones found, "
    "so a pattern with repeated parts may need far fewer parameters. Finding such a solution takes examples.",
    "A fair contest gives both networks the same number of parameters, and repeats it with several seeds.",
)
_BENT = {key: name for key, name in NAMES.items() if key != "linear"}
_RINGS = f"Trained on {gradients.ROWS} simulated points in two rings, with {WIDTH} units in each layer"


def show_activations() -> None:
    with stage.sidebar():
        z = control(Number("sum", "Weighted sum", 2.0, -4.0, 4.0, 0.1))
        below = control(Number("slope", "PReLU's slope below zero", FIRST_SLOPE, 0.0, 1.0, 0.05))
    layout.lead(
        "Learning is passed back through the slope. The sigmoid's is at most 0.25, and fades on both sides.",
        "Move the sum far from zero, each way.",
    )
    chart(figures.activations(z, below), "activations")


def show_gradients() -> None:
    with stage.sidebar():
        depth = control(Number("depth", "Hidden layers", 10, 1, 12, 1))
        rival = control(Choice("rival", "Sigmoid against", "relu", {k: v for k, v in _BENT.items() if k != "sigmoid"}))
    sigmoid, other = courses = _follow(["sigmoid", rival], depth, Recipe(EPOCHS, 0.03, 30, "sgd", seed=seed()))
    layout.lead(
        f"With sigmoids, the first layer starts with {amount(sigmoid.gradients[0, 0] / sigmoid.gradients[0, -1], 2)} "
        f"of the last layer's gradient. They reach {sigmoid.accuracies[-1]:.0%}; {NAMES[rival]}, "
        f"{other.accuracies[-1]:.0%}.",
        "Take layers away until the sigmoids learn.",
    )
    chart(figures.gradients(courses), "gradients", step="step", frames_per_second=10)
    layout.footnotes(None, [f"{_RINGS}, by SGD. A gradient's size is its root mean square over a layer's weights."])


def show_dead_units() -> None:
    with stage.sidebar():
        rate = control(scale("rate", "Learning rate", 0.3, (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)))
        depth = control(Number("layers", "Hidden layers", 3, 1, 6, 1))
    relu, prelu = courses = _follow(["relu", "prelu"], depth, Recipe(EPOCHS, rate, 30, seed=seed()))
    layout.lead(
        f"A crossed unit's sum is negative for every row. Under ReLU it is dead: {relu.off[0]:.0%} start so, and "
        f"{relu.off[-1]:.0%} end so. Under PReLU it can still learn, and {prelu.off[-1]:.0%} end crossed.",
        "Lower the rate.",
    )
    chart(figures.dead_units(courses), "dead", step="step", start=-1, frames_per_second=10)
    scores = f"Training accuracy: ReLU {relu.accuracies[-1]:.0%}, PReLU {prelu.accuracies[-1]:.0%}."
    layout.footnotes(None, [f"{_RINGS}, by Adam. A greener unit is positive for more of the rows.", scores])


def show_start() -> None:
    with stage.sidebar():
        activation = control(Choice("activation", "Activation", "relu", _BENT))
        depth = control(Number("stack", "Hidden layers", 20, 2, 30, 1))
    found = run(gradients.spreads, activation, depth, seed(), public=True)
    steadiest = abs(np.log(found[:, 1, 0])).argmin()
    layout.lead(
        "Starting weights that are a little too small, or too large, compound over the layers. Here the gradient keeps "
        f"its size best at a spread of {GAINS[steadiest]:.2f}.",
        "Drag the slider to change the spread.",
    )
    chart(figures.spreads(found), "start", step="step", keep_step=True, start=6, frames_per_second=4)
    layout.footnotes(None, ["An untrained network with 128 units in each layer, on simulated inputs of size 1."])


def show_shape() -> None:
    with stage.sidebar():
        pattern = control(Choice("pattern", "Pattern", "spiral", shapes.PATTERNS))
        depth = control(Number("deep", "The deep network's layers", 3, 2, 6, 1))
        width = control(scale("width", "and units in each", 12, (4, 6, 8, 12, 16, 24)))
    found = run(shapes.contest, pattern, depth, width, seed(), pace="long", doing="Training 50 networks", public=True)
    (wide, deep), sizes = found.accuracies.mean(axis=2), shapes.SIZES
    layout.lead(
        f"From {sizes[0]} rows, the deep network scores {deep[0]:.0%} and the wide one {wide[0]:.0%}. From "
        f"{sizes[-1]:,}, {deep[-1]:.0%} and {wide[-1]:.0%}.",
        "See whether the seeds overlap, then try the chessboard.",
    )
    chart(figures.deep_against_wide(found), "shape", step="step", start=-1, frames_per_second=1)
    notes = [
        "Parameters: {:,} wide, {:,} deep.".format(*(network.parameters for network in found.networks)),
        f"Each dot is one of {shapes.SEEDS} seeds: about {shapes.STEPS:,} steps of Adam on simulated rows, tested on "
        f"{shapes.TEST_ROWS:,} new ones. The pictures are of the first seed, with at most {figures.POINTS_DRAWN} rows.",
    ]
    layout.footnotes(None, notes)


def _follow(activations: list[str], depth: int, recipe: Recipe) -> list[Course]:
    courses = [run(gradients.follow, name, depth, recipe, doing="Training", public=True) for name in activations]
    for course in courses:
        if course.ending:
            stage.notice(f"{NAMES[course.activation]}: {course.ending}")
    return courses
