"""Choosing the one or two columns that a curve is fitted to."""

from components import layout, stage
from components.controls import control
from components.jobs import run
from ml.data import Dataset
from ml.regression import Examples, examples, outcomes, ranked_features
from ml.regression.examples import MOST_ROWS
from ml.settings import Choice, named


def choose_feature(data: Dataset, outcome: str = "") -> str:
    names = run(ranked_features, data, outcome, pace="inline")
    with stage.sidebar():
        return control(Choice("x", "Feature, x", names[0], named(names)), resets=["intercept", "slope", "new"])


def choose_examples(data: Dataset, *, yes_or_no: bool = False, second: bool = False, most: int = MOST_ROWS) -> Examples:
    """`second` offers another feature. With `yes_or_no`, y is an outcome in place of a measurement."""
    outcome = ""
    if yes_or_no:
        options = run(outcomes, data, pace="inline")
        with stage.sidebar() if len(options) > 1 and not second else stage.more():
            outcome = control(Choice("outcome", "Outcome, y", next(iter(options)), options))
    features = [choose_feature(data, outcome)]
    if second:
        others = [name for name in run(ranked_features, data, outcome, pace="inline") if name not in features]
        with stage.more():
            features.append(control(Choice("x2", "Second feature", "", {"": "None"} | named(others))))
    return run(examples, data, tuple(filter(None, features)), outcome, most, pace="inline")


def footnotes(found: Examples, *notes: str) -> None:
    layout.footnotes(found.data, [*notes, *found.notes])
