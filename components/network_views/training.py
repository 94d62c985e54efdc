"""The playground itself, and the space that its last hidden layer makes."""

from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np
import streamlit as st

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, seed, write
from components.datasets import current_dataset
from components.figures import scores
from components.figures.networks import playground as figures
from components.jobs import live, pace_for
from components.text import score
from ml import DataError
from ml.boundaries import Scene
from ml.data import CATALOGUE, Dataset
from ml.evaluation import METRIC_NAMES
from ml.networks import playground
from ml.networks.playground import UNITS_DRAWN, Design, Run
from ml.networks.presets import EPOCHS, LAYERS, PRESETS, SETTINGS, UNITS, design_of
from ml.settings import Choice, Switch
from ml.wording import amount, count

EXPLANATION = (
    "Each layer takes weighted sums of the one before, and bends them with an activation $g$:",
    layout.formula(r"h_k = g(W_k h_{k-1} + b_k), \qquad h_0 = x"),
    "A layer is *hidden* because the data does not say what its values should be. The last layer is not bent: a "
    "sigmoid or a softmax turns it into probabilities, or it is the prediction itself. Each step takes a batch of rows "
    "and moves every weight downhill on",
    layout.formula(r"\text{mean loss} + \lambda_1 \sum |w| + \tfrac12 \lambda_2 \sum w^2"),
    "The loss is the cross-entropy $-\\ln p(y)$, or half the squared error of the target's z-score. SGD follows the "
    "slope; momentum follows a running sum of slopes; Adam also gives each weight a step size of its own.",
    "Each small square is one unit's output over the plane. Red is positive and blue negative, for units and for "
    "edges; an edge is thicker where its weight is larger.",
)
_WIDTH_KEYS = [f"units-{layer}" for layer in range(1, LAYERS.high + 1)]
_SHOW_TEST = Switch("test-rows", "Draw the test rows instead", False)
_TRAINED_TO = "trained to"


def show_playground() -> None:
    data, scene, design, reason = _set_up("spirals")
    with stage.more():
        show_test = control(_SHOW_TEST)
    longer = next((epochs for epochs in EPOCHS.options if epochs > design.recipe.epochs), None)
    label = f"Train on, to epoch {longer:,}" if longer else "Trained to the limit"
    stage.sidebar().button(label, on_click=_train_on, args=(design, longer), disabled=not longer, width="stretch")

    with _train(scene, design) as (found, growing):
        _lead(data, scene, found, growing, reason, "Step back through the training, or try another preset.")
        epochs = [moment.epoch for moment in found.moments]
        resume = int(np.searchsorted(epochs, st.session_state.pop(_TRAINED_TO, 0)))
        figure = figures.playground(scene, found, show_test)
        at = chart(figure, "network", step="step", start=-1, play_from=resume, scrub=epochs, growing=growing)
        if not growing:
            _scores(scene, found, at)
        notes = [f"{count(found.network.parameters, 'parameter')}. The network sees z-scores of its inputs."]
        if max(found.network.sizes) > UNITS_DRAWN:
            sizes = ", ".join(f"{size:,}" for size in found.network.sizes)
            notes.append(f"The layers have {sizes} units; the first {UNITS_DRAWN} of each are drawn.")
        scenes.footnotes(data, scene, notes)


def show_hidden_space() -> None:
    data, scene, design, reason = _set_up("xor")
    if not design.hidden:
        raise DataError("This network has no hidden layer to look into. Add one.")
    with _train(scene, design) as (found, growing):
        _lead(data, scene, found, growing, reason, "The hidden layer moves the rows until a straight cut will do.")
        figure = figures.hidden_layer(scene, found)
        chart(figure, "hidden", step="step", start=-1, frames_per_second=20, growing=growing)
        note = f"The layer has {count(design.hidden[-1], 'unit')}, seen along directions fixed at the end of training."
        scenes.footnotes(data, scene, [note], figures.ROWS_IN_HIDDEN_SPACE)


def _set_up(usual: str) -> tuple[Dataset, Scene, Design, str]:
    """A preset changes the other settings' defaults. Its reason is given only while they, and its data, are in use."""
    help = "✓ succeeds and ✗ fails, on the preset's own example."
    choice = Choice("preset", "Preset", usual, {key: preset.name for key, preset in PRESETS.items()}, help=help)
    with stage.sidebar():
        preset = PRESETS[control(choice, resets=["step", "plane", "x", "y", *_WIDTH_KEYS, *(s.key for s in SETTINGS)])]
    data = current_dataset(preset.example, Dataset.require_outcome)
    cells, values = [*stage.sidebar().columns(2), *stage.sidebar().columns(2)], {}
    for n, setting in enumerate(preset.settings):
        with cells[n] if n < len(cells) else stage.more():
            values[setting.key] = control(setting, resets=["step", *_WIDTH_KEYS * (setting.key == UNITS.key)])
    with stage.more():
        hidden = [
            control(replace(UNITS, key=key, label=f"Units in layer {n}", default=values["units"]), resets=["step"])
            for n, key in enumerate(_WIDTH_KEYS[: values["layers"]], start=1)
        ]
    scene = scenes.choose_scene(data, preset.sees).at_most(
        playground.MOST_ROWS, "The network is trained while you watch"
    )
    design = design_of(values, seed(), hidden)
    is_preset = design == design_of(preset.defaults, seed()) and data.name == CATALOGUE[preset.example].name
    return data, scene, design, preset.reason * is_preset


def _train(scene: Scene, design: Design) -> AbstractContextManager[tuple[Run, bool]]:
    work = design.recipe.epochs * scene.training * (len(scene.columns) + sum(design.hidden))
    return live(playground.play, scene, design, pace=pace_for(work, 0, 5e7))


def _train_on(design: Design, epochs: int) -> None:
    """The longer run begins exactly as the shorter one did, so the player goes on from where that ended."""
    st.session_state[_TRAINED_TO] = design.recipe.epochs
    st.query_params.pop("step", None)
    write(EPOCHS, epochs)


def _lead(data: Dataset, scene: Scene, found: Run, growing: bool, reason: str, try_this: str) -> None:
    start, end = found.moments[0], found.moments[-1]
    if found.ending:
        stage.notice(found.ending)
    elif not growing and end.losses[0] > start.losses[0] * 1.1:
        stage.notice("The training loss ended above where it began: the steps overshoot. Lower the learning rate.")
    result = f"accuracy {1 - end.errors[1]:.1%}" if scene.classes else f"RMSE {amount(end.errors[1])}"
    look = f"Test {result}{' so far' * growing}. {reason}"
    layout.lead(look, try_this, data)


def _scores(scene: Scene, found: Run, at: int) -> None:
    st.subheader(f"The test rows at epoch {amount(found.moments[at].epoch)}", anchor=False)
    if not scene.classes:
        [predicted] = playground.held_out_predictions(scene, found, at)
        measures = playground.regression_scores(scene.y[scene.test], predicted)
        layout.measures({name: amount(value) for name, value in measures.items()})
        chart(figures.predicted_against_actual(scene, predicted), "fit", height=0.6)
        return
    report = playground.report(scene, found, at)
    named = {METRIC_NAMES[key]: score(value) for key, value in report.metrics.items()}
    layout.measures(named | {"Positive class": scene.classes[scene.positive]})
    left, right = st.columns(2)
    with left:
        chart(scores.confusion_matrix(report.confusion, scene.classes, scene.positive), "confusion", height=0.6)
    with right:
        chart(scores.roc(report, scene.classes, scene.positive), "roc", height=0.6)
