"""Forecasts one step ahead, from the true values before it. Everything is fitted on the early part of the series."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..errors import DataError
from ..glimpse import Glimpse
from ..networks.arrays import Array
from ..networks.losses import squared_error
from ..networks.training import Examples, Recipe, epochs_for, train
from ..progress import Work
from .recurrent import Recurrent
from .series import Series

WINDOW, LAGS, _STEPS = 12, 9, 600
FEWEST_TRAINING = 2 * WINDOW + 2


@dataclass(frozen=True)
class Forecast:
    actual: np.ndarray  # the later part, and then the forecasts of it:
    persistence: np.ndarray
    linear: np.ndarray
    network: list[np.ndarray]  # at each of the epochs
    epochs: list[float]
    states: np.ndarray  # time x units, over the last window
    outputs: np.ndarray  # and the forecast made at each of those times

    def rmse(self, forecast: np.ndarray) -> float:
        return float(np.sqrt(np.mean((forecast - self.actual) ** 2)))


def usual_split(series: Series) -> int:
    """For the yearly sunspots this is up to 1920."""
    return round(0.715 * len(series.values))


def autoregression(values: np.ndarray, split: int) -> np.ndarray:
    """Least squares on a constant and the last LAGS values."""
    past = np.column_stack([np.ones(len(values) - LAGS), sliding_window_view(values[:-1], LAGS)])
    coefficients = np.linalg.lstsq(past[: split - LAGS], values[LAGS:split])[0]
    return past[split - LAGS :] @ coefficients


def forecast(series: Series, split: int, cell: str, units: int, seed: int) -> Work[Forecast]:
    values = series.values
    if not np.ptp(values[:split]):
        raise DataError(f"“{series.name}” never varies in the rows that are trained on. Choose another column.")
    centre, spread = values[:split].mean(), values[:split].std()
    z = (values - centre) / spread
    windows, following = sliding_window_view(z[:-1], WINDOW)[..., None], sliding_window_view(z[1:], WINDOW)
    early, network = split - WINDOW, Recurrent(1, units, 1, cell)
    linear = centre + spread * autoregression(z, split)
    found = Forecast(values[split:], values[split - 1 : -1], linear, [], [], np.empty(0), np.empty(0))
    recipe = Recipe(epochs_for(_STEPS, early, 32), 0.02, l2=1e-3, anneal=True, seed=seed)
    for snapshot in train(network, _at_every_time, Examples(windows[:early], following[:early]), recipe, 30):
        outputs = centre + spread * network.apply(snapshot.weights, windows[early:])[..., 0]
        found = replace(
            found,
            network=[*found.network, outputs[:, -1].copy()],
            epochs=[*found.epochs, snapshot.epoch],
            states=network.states(snapshot.weights, windows[-1:])[0],
            outputs=outputs[-1],
        )
        yield Glimpse(snapshot.share, found)
    return found


def _at_every_time(outputs: Array, y: Array) -> Array:
    return squared_error(outputs, y).mean(axis=1)
