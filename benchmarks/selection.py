"""Forward selection beside scikit-learn's, and the filters on a wide table.

python -m benchmarks.selection
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.datasets import make_regression
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import measure
from ml.data import load
from ml.evaluation import make_folds
from ml.models import sound_pipeline, task_of
from ml.selection import FilterSelector, SearchSelector
from ml.selection.criteria import CRITERIA
from ml.selection.judging import target_table

FOLDS = 5
type Choosing = Callable[[], list[int]]


def choosing(selector: Any, X: np.ndarray, y: np.ndarray) -> Choosing:
    return lambda: selector.fit(X, y).get_support(indices=True).tolist()


def forward(model: str, is_ours: bool) -> Choosing:
    """10 of 30 features, with the same model, folds and score."""
    cancer = load("breast-cancer")
    X, y = make_regression(500, 30, noise=30, random_state=0) if model == "linear" else (cancer.X, cancer.y)
    X, target = StandardScaler().fit_transform(X), target_table(y)
    if is_ours:
        return choosing(SearchSelector("forward", model, 10, folds=FOLDS, task=task_of(target)), X, y)
    folds = [(split.train, split.test) for split in make_folds(target, k=FOLDS).splits]
    scoring = "roc_auc" if target.classes else "neg_mean_squared_error"
    estimator = sound_pipeline(target, model)[-1]
    return choosing(SequentialFeatureSelector(estimator, n_features_to_select=10, scoring=scoring, cv=folds), X, y)


def rank(criterion: str) -> Choosing:
    return choosing(FilterSelector(criterion), np.random.default_rng(0).normal(size=(100, 20_000)), np.arange(100) % 2)


if __name__ == "__main__":
    for model in ("linear", "logistic", "lda"):
        theirs, ours = (measure(forward, model, is_ours) for is_ours in (False, True))
        choice = "the same" if ours.result == theirs.result else "A DIFFERENT"
        speed = f"scikit-learn {theirs}; ours {ours}; {theirs.seconds / ours.seconds:.1f}x"
        print(f"Forward, 10 of 30, {model}: {speed}; {choice} choice")
    for criterion in CRITERIA:
        print(f"Filter, 100 x 20,000, {criterion}: {measure(rank, criterion)}")
