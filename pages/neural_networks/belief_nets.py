"""Features learnt without labels: a Boltzmann machine, a stack of them, and an autoencoder."""

from contextlib import AbstractContextManager

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.figures.networks import beliefs as figures
from components.jobs import live
from components.layout import View, show_views
from ml.belief_nets import autoencoder, boltzmann, stack
from ml.networks.digits import DIGITS_CREDIT, TEST, TRAINING, load_digits
from ml.settings import Number, scale

MACHINE = (
    "A restricted Boltzmann machine gives each pair of an image $v$ and hidden units $h$ an energy. Low energy is "
    "likely, and each layer can be sampled from the other in one go:",
    layout.formula(r"E = -a \cdot v - b \cdot h - v^\top W h, \qquad p(h_j = 1 \mid v) = \sigma(b_j + v \cdot W_j)"),
    "Going up and down in turn is *Gibbs sampling*. *Contrastive divergence* takes $k$ such steps from a real image to "
    "a dreamt one $v'$, and makes the first likelier and the second less so:",
    layout.formula(r"\Delta W \propto v\, p(h \mid v)^\top - v'\, p(h \mid v')^\top"),
    "A *deep belief network* stacks machines, each trained on the hidden units of the one below. The stack is then the "
    "start of an ordinary network, and labels fine-tune every layer of it.",
)
AUTOENCODER = (
    "An autoencoder is trained to copy its input through a narrow *code*, so it needs no labels:",
    layout.formula(r"\min \; \lVert x - \operatorname{decode}(\operatorname{encode}(x)) \rVert^2"),
    "If both halves are linear, the best that it can do is PCA. With bends in them, the code can follow a curved sheet "
    "through the images. Both are judged on digits that they never saw.",
)
EPOCHS = scale("epochs", "Epochs", 15, (1, 5, 15, 30, 60))
UNLABELLED = f"Trained on {TRAINING:,} digits without their labels, and tested on {TEST:,} others."
GIBBS_STEPS = 60


def train_machine() -> AbstractContextManager[tuple[boltzmann.Features, bool]]:
    with stage.sidebar():
        hidden = control(scale("hidden", "Hidden units", 96, (6, 24, 54, 96, 200, 400)))
        steps = control(scale("k", "Gibbs steps in training, k", 1, (1, 2, 5, 10)))
        epochs = control(EPOCHS)
    return live(boltzmann.learn_features, hidden, steps, epochs, seed(), public=True)


def show_features() -> None:
    with train_machine() as (found, growing):
        layout.lead(
            f"With no labels, the weights turn from noise into strokes. The error in rebuilding new digits goes from "
            f"{found.errors[0]:.3f} to {found.errors[-1]:.3f}{' so far' * growing}.",
            "Press Play, then try fewer units.",
        )
        figure = figures.features(found, control(EPOCHS))
        chart(figure, "features", step="step", start=-1, frames_per_second=5, growing=growing)
        drawn = f"The first {len(found.tiles[0])} units are drawn, each on its own scale; red is positive."
        layout.footnotes(None, [UNLABELLED, drawn, DIGITS_CREDIT])


def show_samples() -> None:
    with stage.sidebar():
        share = control(Number("damage", "Share of pixels flipped", 0.05, 0.0, 0.5, 0.01))
    with train_machine() as (found, growing):
        weights, digits = found.weights, load_digits()[1].flat[:10]
        damaged = boltzmann.damaged(digits, share, seed())
        rebuilt = boltzmann.down(weights, boltzmann.up(weights, damaged))
        layout.lead(
            "One pass up and down takes the damaged digits' error from {:.3f} to {:.3f}.".format(
                *(((each - digits) ** 2).mean() for each in (damaged, rebuilt))
            ),
            "Press Play: left to sample on its own, the machine drifts among shapes that it finds likely.",
        )
        figure = figures.dreams(digits, damaged, rebuilt, boltzmann.chain(weights, digits, GIBBS_STEPS, seed()))
        chart(figure, "samples", step="step", start=9, frames_per_second=8, growing=growing)
        layout.footnotes(None, [UNLABELLED, "The lower rows show each pixel's probability.", DIGITS_CREDIT])


def show_pretraining() -> None:
    with stage.sidebar():
        layers = control(Number("layers", "Machines in the stack", 2, 1, 3, 1))
    with live(stack.compare_starts, layers, seed(), public=True) as (trials, growing):
        look = "Fine-tuning with more and more labels." if trials else "Pretraining, with no labels."
        if not growing:
            gains = [100 * (trial.accuracies[1] - trial.accuracies[0]).mean() for trial in trials]
            look = f"Pretraining changes the accuracy by between {min(gains):+.1f} and {max(gains):+.1f} points"
            look = look.replace("-", "−")
            look += f", and does best with {trials[gains.index(max(gains))].labels:,} labels."
        layout.lead(look, "Compare the two first layers, and the gap with the spread of the dots.")
        chart(figures.pretraining(trials), "pretraining", step="step", start=2, frames_per_second=1, growing=growing)
        sizes = "-".join(map(str, stack.network_of(layers).sizes))
        note = (
            f"A {sizes} network, pretrained once on {TRAINING:,} digits. Each dot is one draw of the labelled digits."
        )
        layout.footnotes(None, [note, DIGITS_CREDIT])


def show_autoencoder() -> None:
    with stage.sidebar():
        code = control(scale("code", "Numbers in the code", 2, (2, 4, 8, 16, 32)))
    with live(autoencoder.compare_with_pca, code, seed(), public=True) as (found, growing):
        layout.lead(
            f"Through {code} numbers, the autoencoder copies new digits with an error of {found.network[-1].error:.3f}"
            f"{' so far' * growing}, and PCA with {found.pca.error:.3f}.",
            "Press Play, then widen the code.",
        )
        figure = figures.copying(found, load_digits()[1])
        chart(figure, "autoencoder", step="step", start=-1, frames_per_second=5, growing=growing)
        drawn = f"The first two numbers of {autoencoder.CODES} codes are drawn."
        layout.footnotes(None, [UNLABELLED, drawn, DIGITS_CREDIT])


VIEWS = {
    "features": View("Features", MACHINE, show_features),
    "samples": View("Samples", MACHINE, show_samples),
    "pretraining": View("Pretraining", MACHINE, show_pretraining),
    "autoencoder": View("Autoencoder", AUTOENCODER, show_autoencoder),
}
show_views("Belief nets", VIEWS)
