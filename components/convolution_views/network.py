"""A convolutional network that is trained on the digits while the class watches."""

from contextlib import AbstractContextManager

import numpy as np
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.controls import control, read, seed, write
from components.convolution_views.kernels import DIGIT
from components.figures import scores
from components.figures.networks import convnets as figures
from components.jobs import live
from ml.convolution import learning
from ml.convolution.layers import ConvNet
from ml.convolution.learning import DENSE, MOST_MOVE, SHIFTS, Lesson
from ml.convolution.pictures import PAD, draw_digit, read_stroke, spell_stroke, stroke_along
from ml.evaluation import confusion
from ml.networks.digits import DIGITS_CREDIT, TEST, TRAINING, load_digits
from ml.settings import Entries, Switch, scale

EXPLANATION = (
    "A convolutional network *learns* its kernels, from the labels, by the same backpropagation as any other weight. "
    "This one has two rounds of",
    layout.formula(r"\text{maps} = \operatorname{pool}\big(\operatorname{ReLU}(K * x + b)\big)"),
    "and then a dense layer with a softmax. A first-layer filter sees 5 × 5 pixels, enough for an edge. A second-layer "
    "one sees 14 × 14 through the first, enough for a part of a digit.",
    "Moving the input moves the maps, and pooling forgives a pixel or two. The last layer still minds position, so "
    "larger shifts must be learnt from shifted examples.",
)
_FILTERS = scale("filters", "Filters in the first layer", 8, (2, 4, 8, 12))
_EPOCHS = scale("epochs", "Epochs", 6, (1, 2, 4, 6, 10, 20))
_STROKES = Entries("stroke", "Drawing", (), read_stroke, spell_stroke, f"pairs of whole numbers from 0 to {PAD}")
_MOST_STROKES = 12
_EXAMPLE = (((28, 30), (40, 17), (58, 17), (68, 31), (60, 49), (28, 82), (50, 80), (76, 82)),)
_ABOUT = f"Trained with labels on {TRAINING:,} digits, and tested on {TEST:,} others."


def show_training() -> None:
    network, epochs = _choose_network()
    with stage.sidebar():
        digit = load_digits()[1].images[control(DIGIT)]
    with _learn(network, epochs) as (lesson, growing):
        look = "The filters start as noise, and the labels shape them."
        if not growing:
            look += (
                f" With {network.parameters:,} parameters it scores {lesson.accuracies[-1]:.1%}; logistic regression"
            )
            look += f", with {learning.LOGISTIC.parameters:,}, scores {lesson.logistic:.1%}."
        layout.lead(look, "Press Play.")
        figure = figures.training(lesson, digit, epochs)
        chart(figure, "training", step="step", start=-1, frames_per_second=4, growing=growing)
        layout.footnotes(None, [_ABOUT, "Each map has its own scale.", DIGITS_CREDIT])


def show_mistakes() -> None:
    test = load_digits()[1]
    with _learn(*_choose_network()) as (lesson, growing):
        called = lesson.answers.argmax(axis=1)
        layout.lead(
            f"It gets {(called != test.labels).sum()} of the {TEST:,} test digits wrong{' so far' * growing}. Each is "
            "shown with its label → the answer.",
            "Which would you have got right?",
        )
        left, right = st.columns([3, 2])
        with left:
            chart(figures.mistakes(test, lesson.answers), "mistakes")
        with right:
            chart(scores.confusion_matrix(confusion(test.labels, called, 10), list("0123456789"), 0), "confusion")
        layout.footnotes(
            None, [_ABOUT, f"At most {figures.MISTAKES_DRAWN} are drawn, the surest first.", DIGITS_CREDIT]
        )


def show_shift() -> None:
    network, epochs = _choose_network()
    with stage.sidebar():
        row = control(DIGIT)
    with live(learning.shift_contest, network, epochs, seed(), public=True) as (found, growing):
        at, look = int(np.searchsorted(SHIFTS, 3)), f"Training network {len(found) + 1} of 4."
        if not growing:
            look = (
                "Moved by 3 pixels, the dense network scores {:.0%} and the CNN {:.0%}. Trained on moved digits, they "
                "score {:.0%} and {:.0%}.".format(*(found[n].accuracies[at] for n in (0, 2, 1, 3)))
            )
        layout.lead(look, "Drag across the chart.")
        figure = figures.shifted(found, load_digits()[1], row)
        chart(figure, "shift", step="step", start=at, scrub=SHIFTS, frames_per_second=3, growing=growing)
        sizes = f"Parameters: dense {DENSE.parameters:,}, CNN {network.parameters:,}."
        layout.footnotes(None, [_ABOUT, sizes, f"Augmentation moves by up to {MOST_MOVE} pixels.", DIGITS_CREDIT])


def show_drawing() -> None:
    network, epochs = _choose_network()
    strokes = read(_STROKES)[:_MOST_STROKES]
    with _learn(network, epochs) as (lesson, growing):
        layout.lead(
            f"Each layer makes smaller maps of larger parts.{' The network is still training.' * growing}",
            "Draw a digit, then something that is no digit: it must still choose one.",
        )
        left, right = st.columns([3, 7])
        with left:
            chart(figures.pad(strokes or _EXAMPLE, not strokes), "pad", height=0.68, on_stroke=_add_stroke)
            st.button("Clear", on_click=write, args=(_STROKES, ()), disabled=not strokes, width="stretch")
            if len(strokes) == _MOST_STROKES:
                st.caption(f"The pad holds {_MOST_STROKES} strokes. Clear it to draw more.")
        with right:
            chart(figures.layer_by_layer(network, lesson.weights[-1], draw_digit(strokes or _EXAMPLE)), "layers")
        layout.footnotes(None, ["The drawing is resized and centred, as the training digits were.", DIGITS_CREDIT])


def _choose_network() -> tuple[ConvNet, int]:
    with stage.sidebar():
        return ConvNet(control(_FILTERS)), control(_EPOCHS)


def _learn(network: ConvNet, epochs: int) -> AbstractContextManager[tuple[Lesson, bool]]:
    with stage.sidebar():
        is_augmented = control(Switch("augment", "Train on shifted digits", False))
    return live(learning.learn, network, epochs, is_augmented, seed(), public=True)


def _add_stroke(path: list[list[float]]) -> None:
    write(_STROKES, (*read(_STROKES), stroke_along(path))[:_MOST_STROKES])
