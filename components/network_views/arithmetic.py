"""Two networks small enough to work through by hand."""

from components import layout, stage
from components.chart import chart
from components.controls import control, controls, seed
from components.figures.networks import arithmetic as figures
from components.jobs import run
from ml.networks import formula
from ml.networks.backpropagation import one_step
from ml.networks.presets import ACTIVATION
from ml.settings import Choice, Number, scale
from ml.wording import amount, count

FORMULA = (
    "With $I$ inputs and one hidden layer of $H$ units, the whole network is one line:",
    layout.formula(r"f(x) = a + \sum_{j=1}^H b_j \tanh\Big(c_j + \sum_{i=1}^I d_{ji} x_i\Big)"),
    "Each term is a soft step: $d$ sets how steep it is, $c$ where it is, and $b$ how tall. Enough steps follow any "
    "continuous curve. There are $1 + H(I + 2)$ parameters. For two classes, a sigmoid makes $f$ a probability:",
    layout.formula(r"n(x) = \frac{1}{1 + e^{-f(x)}}"),
)
BACKPROPAGATION = (
    "A unit's *blame* $\\delta$ is the slope of the loss in its weighted sum $z$. For a sigmoid output and the "
    "cross-entropy it is $p - y$. The chain rule hands it back, layer by layer:",
    layout.formula(
        r"\delta_j = g'(z_j) \sum_k w_{jk} \delta_k, \qquad \frac{\partial L}{\partial w_{ij}} = h_i \delta_j"
    ),
    "So one pass back gives the slope for every weight, and each then moves downhill:",
    layout.formula(r"w \leftarrow w - \eta \, \partial L / \partial w"),
)
_TERMS = Number("terms", "Hidden units, H", 3, 1, 5, 1)
_TASK = Choice("task", "Task", "regression", {"regression": "Regression: f", "classification": "Classes: n"})
_ROW = (
    Number("x1", "Upper input", 1.0, -2.0, 2.0, 0.1),
    Number("x2", "Lower input", -0.5, -2.0, 2.0, 0.1),
    Choice("label", "True class, y", 1, {0: "0", 1: "1"}),
    scale("eta", "Learning rate", 0.5, (0.1, 0.2, 0.5, 1.0, 2.0, 5.0)),
    Choice("bend", "Activation", "tanh", {key: name for key, name in ACTIVATION.options.items() if key != "prelu"}),
)


def show_formula() -> None:
    with stage.sidebar():
        is_classes, units = control(_TASK, buttons=True) == "classification", control(_TERMS, resets=["step"])
    found = run(formula.fit, units, is_classes, seed(), doing="Training", public=True)
    layout.lead(
        f"A constant and {count(units, 'soft step')} add up to the curve: 1 + {units} × (1 + 2) = {found.parameters} "
        f"parameters.{' A sigmoid then makes it a probability.' * is_classes}",
        "Add the terms one at a time, then take a unit away.",
    )
    figure = figures.terms(found, *formula.simulate(is_classes, seed()), is_classes)
    chart(figure, "formula", step="step", start=-1, frames_per_second=1)
    layout.footnotes(None, [f"Trained on {formula.ROWS} simulated rows with one input. No data set is used here."])


def show_backpropagation() -> None:
    x1, x2, y, rate, activation = controls(_ROW, in_view=len(_ROW)).values()
    step = run(one_step, (x1, x2), y, activation, rate, seed(), pace="inline")
    layout.lead(
        "Values flow forwards and blame flows back. One step takes this row's loss from {:.3f} to {:.3f}.".format(
            *step.losses
        ),
        "Go through it from the first frame.",
    )
    chart(figures.backpropagation(step, y, rate), "backpropagation", step="step", start=6, frames_per_second=0.4)
    note = (
        f"Nudging each weight, and measuring the loss, gives the same slopes to within {amount(step.disagreement, 1)}."
    )
    layout.footnotes(None, [note, "No data set is used here."])
