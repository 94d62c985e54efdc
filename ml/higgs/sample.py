"""Events with weights. The positive class is the signal, and any other is background."""

import re
from dataclasses import dataclass

import numpy as np

from ..boundaries import Scene, set_scene
from ..collisions import HIGH_LEVEL, LOW_LEVEL
from ..data import Dataset, Kind, Role
from ..errors import DataError
from ..wording import MAX_DIGITS, amount, count, count_digits

TEST_FRACTION = 0.5
MASSES = ("mZ1", "mZ2")
_WEIGHT_NAME = re.compile(r"(?i)^((event|evt|mc|gen|total|sample)[\s_.-]?)?(weights?|wgt)$")
_FEWEST = 4  # of each kind
_MOST_EVENTS, _MOST_TRAINING = 200_000, 10_000

type Window = tuple[str, float, float]


@dataclass(frozen=True)
class Events:
    data: Dataset
    weights: np.ndarray  # how many recorded events each row stands for

    @property
    def is_signal(self) -> np.ndarray:
        return self.data.y == self.data.classes.index(self.data.positive)

    @property
    def expected(self) -> np.ndarray:
        """Background, then signal."""
        return np.bincount(self.is_signal, self.weights, 2)

    def values(self, column: str) -> np.ndarray:
        return self.data.frame[column].to_numpy(float)

    def within(self, window: Window | None) -> Events:
        if window is None:
            return self
        column, low, high = window
        inside = (low < self.values(column)) & (self.values(column) < high)
        note = f"The window {format_window(window)} keeps {inside.sum():,} of the {len(inside):,} events."
        return Events(self.data.take(inside, note), self.weights[inside])


@dataclass(frozen=True)
class Sample:
    scene: Scene
    weights: np.ndarray  # scaled so that the training events stand for the whole experiment, and so do the test events

    @property
    def is_signal(self) -> np.ndarray:
        return self.scene.y == self.scene.positive


def format_window(window: Window) -> str:
    column, low, high = window
    return f"{amount(low, MAX_DIGITS)} < {column} < {amount(high, MAX_DIGITS)}"


def require_events(data: Dataset) -> None:
    data.require_classes()
    if not data.numeric_features:
        raise DataError(f"“{data.name}” has no numeric feature to cut on. Choose other features, or other data.")


def expected_within(events: Events, window: Window | None) -> np.ndarray:
    return events.within(window).expected


def weight_column(data: Dataset) -> str:
    """The column with the weight role, or else one that is named like an event weight."""
    by_name = (name for name in data.roles if _WEIGHT_NAME.match(name) and data.kinds[name] is Kind.NUMBER)
    return data.column_for(Role.WEIGHT) or next(by_name, "")


def mass_column(data: Dataset) -> str:
    by_name = (name for name in data.numeric_features if name.lower() in ("m4l", "mass4l", "mass"))
    return next(by_name, data.numeric_features[0])


def usual_window(events: Events, column: str) -> tuple[float, float]:
    """Around the Higgs boson's mass; for any other column, around nearly all of the signal."""
    values = events.values(column)[events.is_signal]
    if np.isnan(values).all():
        return 0.0, 1.0
    if column == "m4l" and 110 < np.nanmedian(values) < 140:
        return 110.0, 140.0
    quantiles = np.nanquantile(values, [0.02, 0.98])
    digits = max(4, count_digits(np.linspace(quantiles[0], quantiles[1], 100), 1))  # to about 1% of the width
    low, high = (float(f"{end:.{digits}g}") for end in quantiles)
    return low, high


def input_sets(data: Dataset) -> dict[str, list[str]]:
    """The simulation's two sets of features, if the table has both."""
    has_both = {*HIGH_LEVEL, *LOW_LEVEL} <= set(data.features)
    return {"high": list(HIGH_LEVEL), "low": list(LOW_LEVEL)} if has_both else {}


def events_of(data: Dataset, weight: str = "", expected: tuple[float, ...] | None = None) -> Events:
    """With no `weight` column, events share the `expected` background and signal equally, or else count once each."""
    data = data.labelled()
    weights, notes = np.ones(len(data)), []
    if data.positive != "signal":
        notes.append(f"The signal is “{data.positive}”, the positive class.")
    if weight:
        is_known = np.isfinite(weights := data.frame[weight].to_numpy(float))
        if not is_known.all():
            note = f"Left out {count(int((~is_known).sum()), 'event')} with no “{weight}”."
            data, weights = data.take(is_known, note), weights[is_known]
        notes.append(f"Events are weighted by “{weight}”, which is not used as a feature.")
        if negative := int((weights < 0).sum()):
            notes.append(
                f"Training ignores the sign of {count(negative, 'negative weight')}; the expected counts do not."
            )
    roles = {name: Role.IGNORED if name == weight or role is Role.WEIGHT else role for name, role in data.roles.items()}
    events = Events(data.derive(("weight", weight), roles=roles, notes=(*data.notes, *notes)), weights)
    if not events.data.numeric_features:
        raise DataError("This study needs a numeric feature besides the weight. Choose other features, or other data.")
    _require_both_kinds(events)
    if weight or expected is None:
        return events
    return Events(events.data, (np.array(expected) / events.expected)[events.is_signal.astype(int)])


def draw_sample(events: Events, window: Window | None, features: list[str], axes: tuple[str, ...], seed: int) -> Sample:
    """Half of the events for training, and half for testing. The axes are among the features."""
    events = events.within(window)
    _require_both_kinds(events)
    data = events.data.with_features(features)
    scene = set_scene(data, axes, TEST_FRACTION, seed, _MOST_EVENTS).two_sided()
    scene = scene.at_most(_MOST_TRAINING, "A hundred trees are grown while you wait")

    weights, kinds = events.weights[data.frame.index.get_indexer(scene.rows)], (scene.y == scene.positive).astype(int)
    for side in (scene.train, scene.test):
        if (sums := np.bincount(kinds[side], weights[side], 2)).min() <= 0:
            raise DataError("Half of the events has no signal, or no background, of positive weight. Use more events.")
        weights[side] *= (events.expected / sums)[kinds[side]]
    return Sample(scene, weights)


def _require_both_kinds(events: Events) -> None:
    background, signal = np.bincount(events.is_signal, minlength=2)
    if min(background, signal) < _FEWEST:
        raise DataError(
            f"There are {signal:,} signal and {background:,} background events, and the study needs at least "
            f"{_FEWEST} of each. Use more events, or a wider window."
        )
    if events.expected.min() <= 0:
        raise DataError(
            "The weights of the signal, or of the background, do not add up to more than zero. Choose another weight."
        )
