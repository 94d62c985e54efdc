"""Several models on the same folds: which leads, which cannot be told from it, and which is no better than chance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..models import DUMMY, MODELS
from ..wording import count
from .chance import compare_with_dummy, compare_with_guessing, count_units_by_class, is_underpowered
from .design import Design
from .scoring import METRICS, Predictions, describe_one_class_folds
from .training import main_metric
from .uncertainty import Difference, Estimate, difference
from .units import compute_units

TOO_FEW_CASES = "too few cases for a verdict"


@dataclass(frozen=True)
class Standings:
    design: Design
    positive: int
    metric: str
    predictions: dict[str, Predictions]  # by model, as are the rest
    scores: dict[str, dict[str, float]]
    estimates: dict[str, Estimate]  # of `metric`
    main_estimates: dict[str, Estimate]  # of the main metric

    @cached_property
    def ranked(self) -> list[str]:
        """The models that use the features, the best first; any with no score come last."""
        merit = {model: METRICS[self.metric].sign * found.value for model, found in self.estimates.items()}
        return sorted(
            merit.keys() - {DUMMY},
            key=lambda model: (-np.nan_to_num(merit[model], nan=-np.inf), list(merit).index(model)),
        )

    @property
    def order(self) -> list[str]:
        return [*self.ranked, DUMMY]

    def against(self, reference: str) -> dict[str, Difference]:
        """Each other model's advantage. Every pair counts as a comparison, since the scores pick the reference."""
        pairs = len(self.ranked) * (len(self.ranked) - 1) // 2
        return {
            model: difference(self.estimates[model], self.estimates[reference], self.metric, pairs)
            for model in self.ranked
            if model != reference
        }

    @cached_property
    def over_chance(self) -> dict[str, Difference]:
        """Each model's advantage on the main metric: over guessing, or for a numeric target over the dummy."""
        estimates, model_count = self.main_estimates, len(self.ranked)
        return {
            model: compare_with_guessing(estimates[model], self.predictions[model], model_count)
            if self.design.data.classes
            else compare_with_dummy(estimates[model], estimates[DUMMY], model_count)
            for model in self.ranked
        }

    def beats_chance(self, model: str) -> bool:
        return model != DUMMY and self.over_chance[model].gap > self.over_chance[model].margin

    @cached_property
    def is_underpowered(self) -> bool:
        return is_underpowered(self.design, self.predictions[DUMMY], self.positive, len(self.ranked))

    @property
    def nonsignificant_verdict(self) -> str:
        """The verdict on a model that is not significantly better than chance."""
        return TOO_FEW_CASES if self.is_underpowered else "no better than chance"

    @cached_property
    def verdicts(self) -> dict[str, str]:
        behind = self.against(self.ranked[0])

        def verdict(model: str) -> str:
            if not self.beats_chance(model):
                return self.nonsignificant_verdict
            if np.isnan(self.estimates[model].value):
                return "has no such score"
            if model not in behind:
                return "best score"
            return "worse than the best" if behind[model].is_clear else "cannot be told apart from the best"

        return {model: verdict(model) for model in self.ranked} | {DUMMY: "ignores the features"}

    @property
    def summary(self) -> str:
        best, name = self.ranked[0], METRICS[self.metric].name
        if not any(map(self.beats_chance, self.ranked)):
            main = METRICS[main_metric(self.design.data.classes)].name
            if self.is_underpowered:
                return f"There are {TOO_FEW_CASES} on whether any model is better than chance ({main})."
            return f"As far as these rows can show, every model is no better than chance ({main})."
        if np.isnan(self.estimates[best].value):
            return f"{name} is undefined for these models."
        leads = f"{MODELS[best].name} has the best {in_a_sentence(name)}"
        if not self.beats_chance(best):
            return f"{leads}, yet {'has' if self.is_underpowered else 'is'} {self.nonsignificant_verdict}."
        if len(self.ranked) == 1:
            return f"{MODELS[best].name} is better than chance."
        level = [model for model, gap in self.against(best).items() if not gap.is_clear and not np.isnan(gap.gap)]
        if not level:
            return f"{leads}, by more than luck would explain."
        others = MODELS[level[0]].name if len(level) == 1 else count(len(level), "other model")
        return f"{leads}, but {in_a_sentence(others)} cannot be told apart from it."

    @property
    def summary_of_chance(self) -> str:
        if not (better := sum(map(self.beats_chance, self.ranked))):
            return self.summary
        return f"Better than chance: {better} of {count(len(self.ranked), 'model')}, whose intervals lie above zero."

    @property
    def notes(self) -> list[str]:
        notes = [note for predictions in self.predictions.values() for note in predictions.notes]
        for model, predictions in self.predictions.items():
            if predictions.is_classification and not predictions.are_probabilities:
                notes.append(f"{MODELS[model].name} gives no probabilities, so it has no log loss.")
        return [*notes, *describe_one_class_folds(self.predictions[DUMMY], self.positive), *self.sample_size_notes]

    @property
    def sample_size_notes(self) -> list[str]:
        """A note if some model gets no verdict because the sample is too small."""
        if all(map(self.beats_chance, self.ranked)) or not self.is_underpowered:
            return []
        (units, unit_name), held_out = compute_units(self.design), self.predictions[DUMMY]
        size = f"{len(np.unique(units[held_out.rows])):,}"
        if classes := self.design.data.classes:
            unit_counts = count_units_by_class(held_out, units)
            size += f", of which {unit_counts.min():,} with “{classes[int(unit_counts.idxmin())]}”"
        return [
            f"There are {TOO_FEW_CASES} (held-out {unit_name}: {size}). "
            "Even a good model may not be significantly better than chance in a sample of this size."
        ]

    def table(self) -> pd.DataFrame:
        """Every score of every model, then the chosen metric's interval and what it shows."""
        name = METRICS[self.metric].name
        rows = [
            {"Model": MODELS[model].name}
            | {METRICS[key].name: value for key, value in self.scores[model].items()}
            | {f"{name} low": self.estimates[model].low, f"{name} high": self.estimates[model].high}
            | {"Verdict": self.verdicts[model]}
            for model in self.order
        ]
        return pd.DataFrame(rows)

    def differences_table(self) -> pd.DataFrame:
        best, name = self.ranked[0], METRICS[self.metric].name
        rows = [
            (MODELS[model].name, MODELS[best].name, name, gap.gap, gap.gap - gap.margin, gap.gap + gap.margin)
            for model, gap in self.against(best).items()
        ]
        return pd.DataFrame(rows, columns=["Model", "Against", "Metric", "Advantage", "Low", "High"])


def in_a_sentence(name: str) -> str:
    """A name without its opening capital, unless it is an abbreviation or a proper name."""
    return name[0].lower() + name[1:] if name[1:].split()[0].islower() else name
