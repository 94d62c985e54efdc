"""The false positive rate, coverage and power of `cross_validate`'s intervals and verdict, on simulated tables.

python -m benchmarks.calibration [--runs 60] [--seed 0] [--models logistic ...] [--only TEXT]

Each scenario is run with no signal and with a clear one. An interval's true value is the score that the fitted models
of the folds get on a large new sample. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import signal, stats

from ml import DataError
from ml.data import Dataset, Meaning, Role, arrange
from ml.evaluation import Validation
from ml.evaluation.design import Plan, make_design
from ml.evaluation.scoring import Predictions, pooled, scores_of
from ml.evaluation.standings import TOO_FEW_CASES
from ml.evaluation.training import main_metric, predict_rows, train

MAX_FALSE_POSITIVE_RATE, MIN_COVERAGE, MIN_POWER = 0.05, 0.9, 0.8
FEATURE_COUNT, POPULATION_ROW_COUNT = 4, 4000
CLEAR_EFFECT = 3.0  # in standard deviations of the noise in the one informative feature
GROUP_CORRELATION = 0.8


@dataclass(frozen=True)
class Scenario:
    name: str
    unit_count: int
    group_sizes: tuple[int, ...] = (1,)  # repeated cyclically
    class_fractions: tuple[float, ...] = (0.5, 0.5)  # empty for a numeric target
    has_mixed_labels: bool = False
    autocorrelation: float = 0  # of an AR(1) series; 0 for no time column
    fold_count: int = 5


SCENARIOS = [
    Scenario("200 rows", 200),
    Scenario("30 rows", 30),
    Scenario("30 rows, numeric", 30, class_fractions=()),
    Scenario("30 rows, 3 classes", 30, class_fractions=(1 / 3,) * 3),
    Scenario("6 positives in 200 rows", 200, class_fractions=(0.97, 0.03)),
    *(Scenario(f"{count} groups", count, (5,)) for count in (6, 8, 12, 20, 40)),
    Scenario("12 groups in 12 folds", 12, (5,), fold_count=12),
    Scenario("20 groups of 2 to 20 rows", 20, (2, 5, 8, 20)),
    Scenario("8 groups, mixed labels", 8, (20,), has_mixed_labels=True),
    Scenario("18 groups, 3 classes", 18, (5,), class_fractions=(1 / 3,) * 3),
    Scenario("12 groups, numeric", 12, (5,), class_fractions=()),
    Scenario("300 time steps", 300, autocorrelation=0.9),
    Scenario("300 time steps, numeric", 300, class_fractions=(), autocorrelation=0.9),
]


def generate_table(scenario: Scenario, effect: float, rng: np.random.Generator) -> pd.DataFrame:
    """Draw features and a target that are independent, and add `effect` times the target to the first feature."""
    groups = np.arange(scenario.unit_count).repeat(np.resize(scenario.group_sizes, scenario.unit_count))
    unit_noise = rng.normal(size=(scenario.unit_count, FEATURE_COUNT + 1))
    noise = np.sqrt(GROUP_CORRELATION) * unit_noise[groups]
    noise += np.sqrt(1 - GROUP_CORRELATION) * rng.normal(size=noise.shape)
    if rho := scenario.autocorrelation:
        noise[1:] *= np.sqrt(1 - rho**2)  # so that the series is stationary with variance 1
        noise = signal.lfilter([1], [1, -rho], noise, axis=0)
    X, y = noise[:, 1:], noise[:, 0]
    if scenario.class_fractions:
        if scenario.has_mixed_labels:
            quantiles = stats.norm.cdf((unit_noise[groups, 0] + 2 * rng.normal(size=len(y))) / np.sqrt(5))
        elif scenario.autocorrelation:
            quantiles = stats.norm.cdf(y)
        else:  # Each class gets its exact number of units.
            quantiles = (rng.permutation(scenario.unit_count)[groups] + 0.5) / scenario.unit_count
        y = np.searchsorted(np.cumsum(scenario.class_fractions)[:-1], quantiles)
    X[:, 0] += effect * y
    target = np.array(list("abc"))[y] if scenario.class_fractions else y
    return pd.DataFrame(X).add_prefix("x").assign(target=target, unit=groups)


def run_trial(scenario: Scenario, effect: float, model: str, rng: np.random.Generator) -> dict[str, float]:
    """Cross-validate one table. Return the verdict, and for each defined metric whether its interval covers."""
    role = Role.TIME if scenario.autocorrelation else Role.GROUP if max(scenario.group_sizes) > 1 else Role.IGNORED
    features = [f"x{index}" for index in range(FEATURE_COUNT)]
    roles = (("unit", role), *((name, Role.FEATURE) for name in features))
    data = arrange(Dataset.of(generate_table(scenario, effect, rng)), Meaning("target", roles=roles))
    design = make_design(data, Plan(folds=scenario.fold_count, seed=int(rng.integers(2**31))))
    unit_count = int(POPULATION_ROW_COUNT / np.mean(scenario.group_sizes))
    population = generate_table(replace(scenario, unit_count=unit_count), effect, rng)
    y = pd.Index(data.classes).get_indexer(population["target"]) if data.classes else population["target"].to_numpy()
    held_out, unseen, rows = [], [], np.arange(len(y))
    for fold, split in enumerate(design.folds().splits):  # `validate`, but each fit also predicts the population
        fitted = train(design, model, split.train)
        held_out.append(predict_rows(design, fitted, split.test, fold))
        values = fitted.predict(population[features])
        unseen.append(Predictions(rows, np.full(len(y), fold), y, np.ones(len(y)), values, fitted.gives_probabilities))
    predictions, positive = pooled(held_out), max(len(data.classes) - 1, 0)
    label = data.classes[positive] if data.classes else None
    result = Validation(scores_of(predictions, positive), label, predictions, design, model)
    true_scores = scores_of(pooled(unseen), positive)
    is_covered = {
        metric: low <= true_scores[metric] <= high
        for metric, (low, high) in result.confidence_intervals.items()
        if not np.isnan(low)
    }
    return is_covered | {
        "main": is_covered.get(main_metric(data.classes), False),
        "better": result.is_better_than_chance,
        "too few": any(TOO_FEW_CASES in note for note in result.notes),
    }


def run_trials(
    scenario: Scenario, effect: float, models: Sequence[str], run_count: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Return a row for each run, cycling through `models`. A table that is refused has no result, and so no row."""
    trials = []
    for run in range(run_count):
        with suppress(DataError):  # The first period of a series can hold only one class.
            trials.append(run_trial(scenario, effect, models[run % len(models)], rng))
    return pd.DataFrame(trials).astype(float)


def measure_scenario(scenario: Scenario, models: Sequence[str], run_count: int, seed: int) -> dict[str, float]:
    """Return the rates over `run_count` tables with no signal and as many with one."""
    rng = np.random.default_rng([seed, *scenario.name.encode()])
    keys = ["linear" if model == "logistic" and not scenario.class_fractions else model for model in models]
    null, clear = (run_trials(scenario, effect, keys, run_count, rng) for effect in (0, CLEAR_EFFECT))
    coverage = pd.concat([null, clear]).drop(columns=["main", "better", "too few"]).mean()
    return {
        "False positives": null["better"].mean(),
        "Coverage, no signal": null["main"].mean(),
        "Coverage, signal": clear["main"].mean(),
        "Lowest coverage of any metric": coverage.min(),
        "Signal found": clear["better"].mean(),
        "Too few cases": clear["too few"].mean(),
    }


def meets_targets(rates: dict[str, float]) -> bool:
    """Check the rates. A clear signal must be found, unless the result says that there are too few cases."""
    return (
        rates["False positives"] <= MAX_FALSE_POSITIVE_RATE
        and min(rate for name, rate in rates.items() if "coverage" in name.lower()) >= MIN_COVERAGE
        and rates["Signal found"] + rates["Too few cases"] >= MIN_POWER
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=60, help="tables for each scenario and effect")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--models", nargs="+", default=["logistic"], help="logistic means linear for a numeric target")
    parser.add_argument("--only", default="", help="run the scenarios whose name starts with this text")
    arguments, has_missed = parser.parse_args(), False
    scenarios = [scenario for scenario in SCENARIOS if scenario.name.startswith(arguments.only)]
    for index, scenario in enumerate(scenarios):
        rates = measure_scenario(scenario, arguments.models, arguments.runs, arguments.seed)
        if not index:
            print(f"| Scenario | {' | '.join(rates)} |\n|{'---|' * (len(rates) + 1)}")
        has_missed |= not meets_targets(rates)
        name = scenario.name if meets_targets(rates) else f"{scenario.name} (missed)"
        print(f"| {name} | {' | '.join(f'{rate:.0%}' for rate in rates.values())} |", flush=True)
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
