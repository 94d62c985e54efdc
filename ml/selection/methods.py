"""Every method of selection, declared once, and a recipe that names one with its settings."""

from dataclasses import dataclass
from typing import Any, Self

from ..data import Dataset
from ..errors import DataError
from ..models import MODELS, models_for, task_of
from ..settings import Choice, Number, Setting, scale, spelling
from ..wording import count
from .base import Selector
from .lasso import RULES, LassoSelector
from .ranking import FilterSelector, ForestSelector
from .regularised_tree import RegularisedTreeSelector
from .wrappers import CANDIDATES, ImportanceSelector, SearchSelector

FILTERS = {
    "f": "F statistic",
    "correlation": "Correlation",
    "auc": "Single-feature AUC",
    "information": "Mutual information",
    "chi-squared": "Chi-squared",
}
SEARCHES = {
    "forward": "Forward selection",
    "backward": "Backward elimination",
    "elimination": "Recursive elimination",
    "climbing": "Random hill-climbing",
    "exhaustive": "Exhaustive search",
}
WRAPPERS = SEARCHES | {"importance": "Wrapper importance"}
EMBEDDED = {"lasso": "Lasso", "forest": "Forest importance", "tree": "Regularised tree"}
METHODS = FILTERS | WRAPPERS | EMBEDDED

MOVES = scale("moves", "Moves", 200, (20, 50, 100, 200, 500, 1000, 2000), help="How many random changes it tries.")
DRAWS = scale("draws", "Random subsets", 50, (5, 10, 20, 50, 100, 200, 500), help="More give a steadier estimate.")
RULE = Choice(
    "rule", "Rule for λ", "one-se", RULES, help="The λ of least error, or the largest within one standard error of it."
)
DISCOUNT = Number(
    "discount",
    "λ",
    0.7,
    0.05,
    1.0,
    0.05,
    help="A feature not yet used has its gain multiplied by this. 1 is no penalty.",
)
# Attribute of Recipe -> the setting whose key and range stand for it in links and saved analyses.
_SETTINGS: dict[str, Setting[Any]] = {
    "k": Number("k", "", 10, 0, 100_000, 1),
    "threshold": Number("threshold", "", 0.0, 0.0, 1e30, 1.0),
    "model": Choice("model", "", "", dict.fromkeys(MODELS, "")),
    "candidates": Number("candidates", "", CANDIDATES, 1, CANDIDATES, 1),
    "moves": MOVES,
    "draws": DRAWS,
    "rule": RULE,
    "discount": DISCOUNT,
}


@dataclass(frozen=True)
class Recipe:
    """All that is needed to repeat a selection on other rows. A method reads only the settings that it has."""

    method: str
    k: int = 10  # for a search, 0 keeps the best subset of any size
    threshold: float | None = None
    model: str | None = None  # by default, the linear one
    candidates: int = CANDIDATES
    moves: int = MOVES.default
    draws: int | None = DRAWS.default
    rule: str = RULE.default
    discount: float = DISCOUNT.default

    def selector(self, data: Dataset, seed: int = 0) -> Selector:
        task, k = task_of(data), self.k or self.candidates
        if self.method in FILTERS:
            return FilterSelector(self.method, k, self.threshold, task)
        if self.method == "lasso":
            return LassoSelector(self.rule, task=task, random_state=seed)
        if self.method == "forest":
            return ForestSelector(k, task=task, random_state=seed)
        if self.method == "tree":
            return RegularisedTreeSelector(self.discount, task=task)
        if (model := self.model or linear_model(data)) not in models_for(task, gallery_only=False):
            raise DataError(f"{MODELS[model].name} cannot judge features for {task}. Select the features again.")
        if self.method == "importance":
            return ImportanceSelector(model, k, self.draws, self.candidates, task=task, random_state=seed)
        return SearchSelector(
            self.method, model, self.k or None, self.moves, self.candidates, task=task, random_state=seed
        )

    def spell(self) -> str:
        """For a link, as in forward,k:4,model:qda."""
        default = type(self)(self.method)
        pairs = (
            f"{setting.key}:{spelling(value)}"
            for attribute, setting in _SETTINGS.items()
            if (value := getattr(self, attribute)) != getattr(default, attribute)
        )
        return ",".join([self.method, *pairs])

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises a ValueError or a KeyError if the text is not what `spell` writes."""
        method, *pairs = text.split(",")
        if method not in METHODS:
            raise ValueError(method)
        attributes = {setting.key: attribute for attribute, setting in _SETTINGS.items()}
        texts = {attributes[key]: text for key, text in (pair.split(":") for pair in pairs)}
        return cls(method, **{attribute: _SETTINGS[attribute].parse([text]) for attribute, text in texts.items()})

    def describe(self, feature_count: int) -> str:
        return f"Each fold selects {self.amount} from all {count(feature_count, 'feature')}: {self.name}."

    @property
    def name(self) -> str:
        return METHODS[self.method]

    @property
    def cross_validates(self) -> bool:
        return self.method == "lasso" or self.method in WRAPPERS

    @property
    def amount(self) -> str:
        """How many it keeps, in words."""
        if self.method in FILTERS and self.threshold is not None:
            return f"the columns that reach {self.threshold:g}"
        if self.method in ("lasso", "tree") or (self.method in SEARCHES and not self.k):
            return "as many columns as it needs"
        return "up to " * (self.method in ("exhaustive", "climbing")) + count(self.k or self.candidates, "column")


def linear_model(data: Dataset) -> str:
    return "lda" if data.classes else "linear"
