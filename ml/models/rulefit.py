"""RuleFit: J. Friedman and B. Popescu, "Predictive learning via rule ensembles" (2008).

    F(x) = a0 + sum_k a_k r_k(x) + sum_j b_j l_j(x)

Every node of some small boosted trees is a rule r_k, worth 1 inside its box and 0 outside. l_j is feature j with its
tails clipped. The lasso chooses the weights, and sets most of them to exactly zero.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..rules import Rule, node_rules
from .units import normalise_target

_TAILS = (0.025, 0.975)
_RULE_SPREAD = 0.4  # a typical rule's standard deviation. Linear terms are scaled to it, to be penalised alike.


class _RuleFit(BaseEstimator):
    """
    trees, depth: the boosted trees that propose rules. The depth is the most conditions that a rule can have.
    penalty: the lasso's lambda, in units of sd(y) / sqrt(rows), which is about what a useless rule gains by luck.
    linear: whether the features themselves are offered too.

    After fitting, `terms(X) @ coef_.T + intercept_` is the score. The terms are `rules_`, then the features in
    `linear_columns_`; those that the lasso dropped are gone. `supports_` is each rule's share of the training rows,
    and `importances_` is each term's |weight| x standard deviation.
    """

    def __init__(
        self,
        trees: int = 100,
        depth: int = 3,
        penalty: float = 0.5,
        linear: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.trees = trees
        self.depth = depth
        self.penalty = penalty
        self.linear = linear
        self.random_state = random_state

    def terms(self, X: ArrayLike) -> np.ndarray:
        """The value of each rule, then of each linear term, in each row."""
        check_is_fitted(self)
        return self._terms(validate_data(self, X, dtype=float, reset=False))

    def _terms(self, X: np.ndarray) -> np.ndarray:
        clipped = np.clip(X, *self.tails_)[:, self.linear_columns_]
        return np.column_stack([*(rule.holds(X) for rule in self.rules_), clipped])

    def _fit(self, X: np.ndarray, y: np.ndarray, targets: np.ndarray, sample_weight: ArrayLike | None) -> Self:
        """`targets` has a row for each score to be fitted."""
        weights = _mean_one(sample_weight, len(X))
        X, y, targets, weights = X[weights > 0], y[weights > 0], targets[:, weights > 0], weights[weights > 0]
        proposed = self._propose(X, y, weights, rounds=max(self.trees // len(targets), 1))
        self.rules_ = _distinct(proposed, X)
        self.candidates_ = rules = len(self.rules_)
        self.tails_ = np.quantile(X, _TAILS, axis=0, weights=weights, method="inverted_cdf")
        self.linear_columns_ = np.flatnonzero((self.tails_[0] < self.tails_[1]) & self.linear)

        terms = self._terms(X)
        means = np.average(terms, axis=0, weights=weights)
        spreads = np.sqrt(np.append(means[:rules] * (1 - means[:rules]), _variance(terms[:, rules:], weights)))
        # Rules are left as 0 or 1, so one that holds for few rows has to earn more to be kept.
        centres, scales = means.copy(), spreads / _RULE_SPREAD
        centres[:rules], scales[:rules] = 0, 1
        terms -= centres
        terms /= scales
        fits = [self._lasso(terms if terms.size else np.zeros((len(X), 1)), target, weights) for target in targets]
        coef = np.array([slopes[: len(scales)] for _, slopes in fits]) / scales

        kept = coef.any(axis=0)
        self.rules_ = [rule for rule, is_kept in zip(self.rules_, kept, strict=False) if is_kept]
        self.linear_columns_ = self.linear_columns_[kept[rules:]]
        self.intercept_ = np.array([intercept for intercept, _ in fits]) - coef @ centres
        self.coef_ = coef[:, kept]
        self.supports_ = means[:rules][kept[:rules]]
        self.importances_ = abs(self.coef_).max(axis=0) * spreads[kept]
        return self

    def _propose(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray, rounds: int) -> list[Rule]:
        """Each tree sees a random part of the rows, as in the paper, so that the rules differ."""
        rows, columns = X.shape
        booster = (GradientBoostingClassifier if isinstance(self, ClassifierMixin) else GradientBoostingRegressor)(
            n_estimators=rounds,
            max_depth=self.depth,
            subsample=min(0.5, (100 + 6 * rows**0.5) / rows) if rows >= 10 else 1.0,
            max_features=min(columns, max(30, int(columns**0.5))),
            random_state=self.random_state,
        )
        y = normalise_target(y) if isinstance(self, RegressorMixin) else y
        return [rule for tree in booster.fit(X, y, weights).estimators_.ravel() for rule in node_rules(tree)[1:]]

    def _lambda(self, target: np.ndarray, weights: np.ndarray) -> float:
        return self.penalty * (float(_variance(target, weights)) / len(target)) ** 0.5 or 1.0

    def _lasso(self, terms: np.ndarray, target: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The intercept and slopes that minimise the mean loss + lambda * sum |slope|."""
        raise NotImplementedError


class RuleFitRegressor(RegressorMixin, _RuleFit):
    """A few weighted rules, fitted to half the squared error."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        table, target = validate_data(self, X, y, dtype=float, y_numeric=True)
        return self._fit(table, target, target[None], sample_weight)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.terms(X) @ self.coef_[0] + self.intercept_[0]

    def _lasso(self, terms: np.ndarray, target: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
        is_long = len(terms) > terms.shape[1]
        lasso = Lasso(self._lambda(target, weights), precompute=is_long, max_iter=5000, tol=1e-3)
        lasso.fit(terms, target, weights)
        return lasso.intercept_, lasso.coef_


class RuleFitClassifier(ClassifierMixin, _RuleFit):
    """A few weighted rules whose sum is the log odds. With over two classes, each is fitted against the rest."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        table, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels[_mean_one(sample_weight, len(labels)) > 0])
        scored = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        return self._fit(table, labels, scored[:, None] == labels, sample_weight)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        scores = self.terms(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return softmax(log_expit(np.column_stack([-scores, scores]) if scores.ndim == 1 else scores), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _lasso(self, terms: np.ndarray, target: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
        lasso = LogisticRegression(alpha=len(target) * self._lambda(target, weights), l1_ratio=1, tol=1e-3)
        lasso.fit(terms, target, weights)
        return lasso.intercept_[0], lasso.coef_[0]


def _distinct(rules: list[Rule], X: np.ndarray) -> list[Rule]:
    """Of rules that part the rows in the same way, the shortest."""
    by_rows: dict[bytes, Rule] = {}
    for rule in sorted(rules, key=lambda rule: len(rule.limits)):
        inside = rule.holds(X)
        if (differs := inside != inside[0]).any():
            by_rows.setdefault(np.packbits(differs).tobytes(), rule)
    return list(by_rows.values())


def _variance(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.average((values - np.average(values, axis=0, weights=weights)) ** 2, axis=0, weights=weights)


def _mean_one(sample_weight: ArrayLike | None, rows: int) -> np.ndarray:
    """Weights say how rows count against each other, so their unit must not change the penalty."""
    weights = np.ones(rows) if sample_weight is None else np.asarray(sample_weight, float)
    if weights.shape != (rows,) or not np.isfinite(weights).all() or weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight needs a finite weight for each row, none negative and not all zero.")
    return weights / weights[weights > 0].mean()
