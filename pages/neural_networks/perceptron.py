"""The perceptron: one artificial neuron, how it learns, and what it cannot."""

from dataclasses import replace

import numpy as np

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, controls, seed
from components.datasets import current_dataset
from components.figures.networks import perceptron as figures
from components.jobs import run
from ml.data import Dataset
from ml.networks import perceptron
from ml.settings import Choice, Number, scale
from ml.wording import count

GATES = {name: name.upper() for name in perceptron.GATES}
UNIT = (
    Number("w1", "Weight w₁", 1.0, -2.0, 2.0, 0.1),
    Number("w2", "Weight w₂", 1.0, -2.0, 2.0, 0.1),
    Number("bias", "Bias b", -1.5, -3.0, 3.0, 0.1),
)
PROBLEM = Choice("problem", "Problem", "and", GATES | {"blobs": "Two blobs", "data": "A data set"})
RATE = scale("rate", "Learning rate", 0.2, (0.05, 0.1, 0.2, 0.5, 1.0), help="How much of a mistaken row is added.")
EPOCHS = Number("epochs", "Give up after, in epochs", 20, 1, 100, 1, help="An epoch is one pass over the rows.")


def show_neuron() -> None:
    with stage.sidebar():
        name = control(Choice("gate", "Gate", "and", GATES), buttons=True)
    problem, unit = perceptron.gate(name), np.array([*controls(UNIT, in_view=3).values()])
    right = (perceptron.fires(unit, problem.x) == problem.y).sum()
    layout.lead(
        f"The unit fires on one side of a line, and gets {right} of the 4 rows of {GATES[name]} right.",
        "The weights turn the line and the bias shifts it: make OR, then try XOR.",
    )
    chart(figures.neuron(problem, unit), "neuron")


def show_learning() -> None:
    with stage.sidebar():
        name = control(PROBLEM, resets=["step"])
        rate, epochs = control(RATE, resets=["step"]), control(EPOCHS, resets=["step"])
    data = None
    if name == "data":
        data = current_dataset("iris", Dataset.require_classes)
        scene = scenes.choose_scene(data, only_drawn=True).two_sided()
        scene = scene.at_most(perceptron.MOST_ROWS, "Every update is drawn")
        problem = perceptron.from_scene(scene)
    else:
        problem = perceptron.blobs(seed()) if name == "blobs" else perceptron.gate(name)
    found = run(perceptron.learn, problem, rate, epochs, seed(), pace="inline")
    updates, fewest = count(len(found.updates) - 1, "update"), min(update.errors for update in found.updates)
    if not fewest:
        look = f"Each mistake pulls the line towards its row. After {updates} there are none left, so it stops."
    elif found.cycle:
        look = "Epoch {1} begins with the weights that epoch {0} began with, so it cycles for ever.".format(
            *found.cycle
        )
        look += f" At best it gets {len(problem.y) - fewest} of {len(problem.y)} right."
    else:
        look = f"Given up after {updates}, never with fewer than {count(fewest, 'row')} wrong. Perhaps no line will do."
    layout.lead(
        look, "Step through it from the start" + ", then try XOR." * (name != "xor") + "." * (name == "xor"), data
    )
    chart(figures.learning(problem, found), "learning", step="step", start=-1, frames_per_second=2)
    limit = f"It stops after {perceptron.MOST_UPDATES} updates at the latest."
    if data is None:
        layout.footnotes(None, [*["The blobs are simulated."] * (name == "blobs"), limit])
    else:
        jitter = ["The points are jittered for display only."] * bool(np.any(problem.jitter))
        inputs = [scene.columns[index] for index in scene.axes]  # it sees no other column, so this is not a slice
        scenes.footnotes(data, replace(scene, columns=inputs), [*jitter, limit])


def show_hidden_layer() -> None:
    layout.lead(
        "No line parts XOR. But two hidden perceptrons move its rows to where a third can: OR, but not AND.",
        "Press Play, and watch the two triangles meet.",
    )
    chart(figures.hidden_layer(), "hidden", step="step", start=-1, frames_per_second=12)
    layout.footnotes(None, ["These weights are set by hand. In the network playground, a hidden layer learns its own."])


VIEWS = {"neuron": "A neuron", "learning": "Learning", "hidden": "XOR, solved"}
view, place = layout.heading("Perceptron", VIEWS)
layout.explain(
    place,
    "A nerve cell adds up what its synapses pass on, and fires if that is enough. The perceptron keeps just this much:",
    layout.formula(r"\hat y = H(w \cdot x + b), \qquad H(z) = \begin{cases} 1 & z > 0 \\ 0 & z \le 0 \end{cases}"),
    "It learns from one row at a time, and only from mistakes:",
    layout.formula(r"w \leftarrow w + \eta\,(y - \hat y)\,x, \qquad b \leftarrow b + \eta\,(y - \hat y)"),
    "If some line parts the classes, this finds one in a finite number of updates. If none does, it never stops. The "
    "step has no slope to pass blame through, so networks that learn their hidden layers use smoother activations.",
)
{"neuron": show_neuron, "learning": show_learning, "hidden": show_hidden_layer}[view]()
