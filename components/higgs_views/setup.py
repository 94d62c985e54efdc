"""The choices that carry through the study: weights, window, inputs and trees."""

from dataclasses import dataclass, replace

import streamlit as st

from components import scenes, stage
from components.controls import control, seed
from components.datasets import warn_of_leakage
from components.jobs import pace_for, run
from ml import higgs
from ml.boundaries import best_pair
from ml.collisions.events import EXPECTED
from ml.data import Dataset, Kind, Role
from ml.higgs import MASSES, Events, Sample, Search
from ml.higgs.sample import Window, format_window
from ml.settings import Choice, Number, Switch, named, scale
from ml.trees import DEPTH

ROUNDS = scale("rounds", "Trees", 100, (1, 6, 20, 50, 100, 200))
TREE_DEPTH = replace(DEPTH, default=2, help="Deeper trees learn faster, and overtrain sooner.")
_LIMIT = 1e15  # of a number that is typed in


@dataclass(frozen=True)
class Setup:
    data: Dataset
    events: Events
    mass: str
    window: tuple[float, float]
    is_windowed: bool

    @property
    def applied_window(self) -> Window | None:
        return (self.mass, *self.window) if self.is_windowed else None

    def sample(self, features: list[str] | None = None) -> Sample:
        """With no `features`, just the two that are drawn."""
        offered = self.events.data.with_features(features) if features else self.events.data
        has_masses = set(MASSES) <= set(offered.numeric_features)
        best = list(MASSES) if has_masses else run(best_pair, offered, 0.5, seed(), pace="inline")
        with stage.more():
            axes = scenes.choose_axes(offered, best, 2)
        features = features or list(axes)
        pace = pace_for(len(offered) * len(features), 300_000)
        return run(higgs.draw_sample, self.events, self.applied_window, features, axes, seed(), pace=pace)


def set_up(data: Dataset) -> Setup:
    numbers = [name for name in data.roles if data.kinds[name] is Kind.NUMBER and data.roles[name] is not Role.TARGET]
    with stage.more():
        help = "How many recorded events each row stands for. It is never a feature."
        options = {"": "None"} | named(numbers)
        weight = control(Choice("weight", "Event weight", higgs.weight_column(data), options, help=help))
        expected = None if weight else tuple(_expected(kind) for kind in EXPECTED)
        events = run(higgs.events_of, data, weight, expected, pace="inline")
        warn_of_leakage(events.data)  # which no longer has the weight among its features
        mass = control(Choice("mass", "Window on", higgs.mass_column(events.data), named(events.data.numeric_features)))
        ends = []
        usual = run(higgs.usual_window, events, mass, pace="inline")
        for cell, key, end in zip(st.columns(2), ("from", "to"), usual, strict=True):
            with cell:
                ends.append(
                    control(Number(key, key.title(), end, min(-_LIMIT, end), max(_LIMIT, end), 1.0, typed=True))
                )
    with stage.sidebar():
        is_windowed = control(Switch("window", f"Only {format_window((mass, ends[0], ends[1]))}", False))
    return Setup(data, events, mass, (ends[0], ends[1]), is_windowed)


def train(setup: Setup) -> tuple[Sample, Search]:
    features = setup.events.data.features
    sets = {"pair": None} | higgs.input_sets(setup.events.data) | {"all": features}
    labels = {
        "pair": "The two Z masses" if set(MASSES) <= set(features) else "The two columns drawn",
        "high": "High-level: masses, angles",
        "low": "Low-level: lepton momenta",
        "all": f"All {len(features):,} features",
    }
    with stage.sidebar():
        inputs = control(Choice("inputs", "Inputs", "pair", {key: labels[key] for key in sets}))
        depth = control(TREE_DEPTH)
    with stage.more():
        rounds = control(ROUNDS)
    sample = setup.sample(sets[inputs])
    found = run(higgs.search, sample, rounds, depth, seed(), pace=scenes.pace_of(sample.scene), doing="Boosting")
    if found.rounds.ending:
        stage.notice(found.rounds.ending)
    return sample, found


def _expected(kind: str) -> float:
    help = "With no weights, the rows of this kind share this many expected events equally."
    return control(Number(kind, f"Expected {kind} events", EXPECTED[kind], 0.001, _LIMIT, 1.0, typed=True, help=help))
