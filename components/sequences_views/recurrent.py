"""A recurrent network: unrolled, forecasting, and trying to remember."""

from contextlib import AbstractContextManager

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.datasets import current_dataset
from components.figures.networks import sequences as figures
from components.jobs import live, run
from ml.data import Dataset
from ml.sequences import forecasting, memory, series
from ml.sequences.forecasting import LAGS, WINDOW, Forecast
from ml.sequences.recurrent import CELLS
from ml.sequences.series import Series
from ml.settings import Choice, Number, Switch, named, scale
from ml.wording import amount

EXPLANATION = (
    "A recurrent network has a loop: its state $h$ is an input to its own next step, and so carries the past.",
    layout.formula(r"h_t = \tanh(U x_t + W h_{t-1} + b), \qquad \hat y_t = V h_t + c"),
    "Only when it is *unrolled* is it feed-forward: a deep network whose layers all share their weights. The gradient "
    "is multiplied by $W$ and a slope at every step back, so over many steps it vanishes or explodes.",
    "A GRU has a gate $z_t$ that can keep the old state almost unchanged, and the gradient with it. An LSTM does the "
    "same for a separate memory.",
    layout.formula(r"h_t = z_t \odot h_{t-1} + (1 - z_t) \odot \tilde h_t"),
    f"*Persistence* forecasts no change. *AR({LAGS})* is linear regression on the last {LAGS} values.",
)
_UNEVEN_STEPS = Switch("uneven", "Allow uneven steps", False, help="The rows stay in time order, and each is one step.")


def show_unrolled() -> None:
    data, chosen, split = _choose_series()
    with _forecast(chosen, split) as (found, growing):
        layout.lead(
            "One cell, drawn once for each time. Its state is all that it knows of the past.",
            "Step through, and see that like inputs need not give like forecasts.",
            data,
        )
        figure = figures.unrolled(chosen, found)
        chart(figure, "unrolled", step="step", start=-1, frames_per_second=1.5, growing=growing)
        notes = [f"The last {WINDOW} steps of “{chosen.name}”. A state's units run from −1 (blue) to 1 (red)."]
        layout.footnotes(data, [*notes, *chosen.notes])


def show_forecast() -> None:
    data, chosen, split = _choose_series()
    with _forecast(chosen, split) as (found, growing):
        ours, still, linear = (
            amount(found.rmse(each), 3) for each in (found.network[-1], found.persistence, found.linear)
        )
        layout.lead(
            f"One step ahead, the network is out by {ours} (RMSE){' so far' * growing}. Persistence is out by "
            f"{still}, and a linear model by {linear}.",
            "Try another cell, and another seed.",
            data,
        )
        figure = figures.forecasts(chosen, found)
        chart(figure, "forecast", step="step", start=-1, frames_per_second=8, growing=growing)
        note = (
            f"Trained on the first {split:,} values, and tested on the last {len(found.actual):,}, each from the "
            f"{WINDOW} true values before it."
        )
        layout.footnotes(data, [note, *chosen.notes])


def show_memory() -> None:
    with stage.sidebar():
        gated = control(
            Choice("gated", "Gated cell", "lstm", {key: CELLS[key] for key in ("lstm", "gru")}), buttons=True
        )
        length = control(scale("length", "Length of the sequence", 40, (5, 10, 15, 20, 30, 40, 60)))
    with live(memory.remember, length, gated, seed(), public=True) as (found, growing):
        layout.lead(
            "The task: recall the first input's sign after {} noisy ones. The plain network scores {:.0%}, and the "
            "{} {:.0%}{}.".format(
                length - 1, found[-1].accuracies[0], CELLS[gated], found[-1].accuracies[1], " so far" * growing
            ),
            "Shorten the sequence until both can.",
        )
        chart(figures.recall(found, gated), "memory", step="step", frames_per_second=3, growing=growing)
        note = (
            f"Simulated: {memory.ROWS:,} training and {memory.TEST_ROWS} test sequences; a gradient is the median of "
            f"{memory.PROBED}. The gate that keeps the state starts nearly open, with a bias of {memory.KEEP:g}."
        )
        layout.footnotes(None, [note])


def _choose_series() -> tuple[Dataset, Series, int]:
    data = current_dataset("sunspots", series.require_series)
    columns, times = series.numeric_columns(data), {"": "Row order"} | named(series.time_columns(data))
    with stage.sidebar():
        column = control(Choice("column", "Series", columns[0], named(columns)), resets=["split"])
        time = control(Choice("time", "Time", series.usual_time(data), times))
    with stage.more():
        allow_uneven_steps = control(_UNEVEN_STEPS)
    chosen = run(series.series_of, data, column, time, allow_uneven_steps, pace="inline")
    usual, most = forecasting.usual_split(chosen), len(chosen.values) - 5
    with stage.more():
        return data, chosen, control(Number("split", "Values to train on", usual, forecasting.FEWEST_TRAINING, most, 1))


def _forecast(chosen: Series, split: int) -> AbstractContextManager[tuple[Forecast, bool]]:
    with stage.sidebar():
        cell = control(Choice("cell", "Cell", "plain", CELLS), buttons=True)
        units = control(scale("units", "Units in the state", 8, (1, 2, 4, 8, 16, 32)))
    return live(forecasting.forecast, chosen, split, cell, units, seed(), pace="short")
