"""RuleFit's terms in words, and its score beside a forest's."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ..boundaries import Scene
from ..boundaries.rule_text import RuleFormatter
from ..evaluation import curve
from ..models.rulefit import RuleFitClassifier, RuleFitRegressor
from ..progress import Work
from ..rules import Rule
from ..wording import MAX_DIGITS, amount, round_significant
from .forests import forest, usual_m

_SIDE = 160
_MAX_ROUNDING_ERROR = 1e-3  # of a printed model's scores, in standard deviations of the scores


@dataclass(frozen=True)
class Term:
    rule: Rule | None  # None for a linear term
    text: str
    weight: float
    support: float  # the share of the training rows that meet the rule; NaN for a linear term
    importance: float


@dataclass(frozen=True)
class RuleList:
    intercept: float
    terms: list[Term]  # the most important first
    candidates: int
    scores: np.ndarray  # of each row: the log odds of the positive class, or the predicted number
    picture: np.ndarray
    test_score: float
    digits: int  # significant digits with which the printed weights reproduce the scores


def rule_list(scene: Scene, depth: int, penalty: float, linear: bool, seed: int) -> RuleList:
    """For a number, or for two classes."""
    y = scene.y == scene.positive if scene.classes else scene.y
    model = (RuleFitClassifier if scene.classes else RuleFitRegressor)(60, depth, penalty, linear, seed)
    model.fit(scene.X[scene.train], y[scene.train])
    values, rules = model.terms(scene.X), model.rules_
    scores = model.intercept_[0] + values @ model.coef_[0]

    # Linear terms go back to the table's own units, in which the rules are written.
    linear_columns = [scene.columns[index] for index in model.linear_columns_]
    offsets = np.array([0.0] * len(rules) + [column.offset for column in linear_columns])
    units = np.array([1.0] * len(rules) + [column.unit for column in linear_columns])
    weights, values = model.coef_[0] / units, offsets + units * values
    intercept = float(model.intercept_[0] - weights @ offsets)
    limits = offsets[len(rules) :] + units[len(rules) :] * model.tails_[:, model.linear_columns_]
    digits = _count_printed_digits(intercept, weights, limits, values, scores)
    texts = [
        *map(RuleFormatter(scene, np.float64).format_rule, rules),
        *(
            f"{column} (linear, clipped from {amount(low, digits)} to {amount(high, digits)})"
            for column, low, high in zip(linear_columns, *limits, strict=True)
        ),
    ]
    blanks = len(linear_columns)
    supports = [*model.supports_, *[np.nan] * blanks]
    columns = [*rules, *[None] * blanks], texts, weights.tolist(), supports, model.importances_
    terms = sorted((Term(*term) for term in zip(*columns, strict=True)), key=lambda term: -term.importance)
    picture, test_score = _picture(scene, model), held_out_score(scene, scores)
    return RuleList(intercept, terms, model.candidates_, scores, picture, test_score, digits)


def forest_score(scene: Scene, seed: int) -> Work[float]:
    """The yardstick: a hundred trees, grown in full."""
    ensemble = yield from forest(scene, 100, None, usual_m(scene), seed)
    [predictions] = deque(ensemble.stages(ensemble.leaves(scene.X)), maxlen=1)
    return held_out_score(scene, predictions[scene.positive])


def held_out_score(scene: Scene, scores: np.ndarray) -> float:
    """AUC for the positive class, or RMSE."""
    if scene.classes:
        return curve(scene.y[scene.test] == scene.positive, scores[scene.test]).auc
    return scene.error(scores[None], scene.test)


def _count_printed_digits(
    intercept: float, weights: np.ndarray, limits: np.ndarray, values: np.ndarray, scores: np.ndarray
) -> int:
    """Return the fewest digits at which the rounded model gives every row the same sign and nearly the same score.

    `values` has the shape (row_count, term_count). Its last columns are linear terms, clipped at `limits` (2, count).
    """
    rounded_values, linear = values.copy(), slice(len(weights) - limits.shape[1], None)
    is_at_limit = [values[:, linear] == limit for limit in limits]
    for digits in range(4, MAX_DIGITS):
        low, high = round_significant(limits, digits)
        rounded_values[:, linear] = np.select(is_at_limit, [low, high], values[:, linear]).clip(low, high)
        printed = round_significant(intercept, digits) + rounded_values @ round_significant(weights, digits)
        is_close = abs(printed - scores) <= _MAX_ROUNDING_ERROR * scores.std()
        if (is_close & ((printed > 0) == (scores > 0))).all():
            return digits
    return MAX_DIGITS


def _picture(scene: Scene, model: RuleFitClassifier | RuleFitRegressor) -> np.ndarray:
    mesh = scene.plane.mesh(_SIDE).T
    along = dict(zip(scene.axes, mesh, strict=False))
    score = np.full(_SIDE**2, model.intercept_[0])
    for rule, weight in zip(model.rules_, model.coef_[0], strict=False):
        if scene.meets(rule):
            score += weight * Rule({side: rule.along(column) for side, column in enumerate(scene.axes)}).holds(mesh.T)
    for column, weight in zip(model.linear_columns_, model.coef_[0, len(model.rules_) :], strict=True):
        score += weight * np.clip(along.get(int(column), scene.typical[column]), *model.tails_[:, column])
    surface = score.reshape(_SIDE, _SIDE)
    if not scene.classes:
        return scene.shade(surface[None])
    lead = np.tanh(surface / 2)  # p - (1 - p)
    return scene.shade(np.array([lead, 0 * lead] if scene.positive == 0 else [0 * lead, lead]))
