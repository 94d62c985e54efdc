"""Repeat a feature selection on the training rows of another page, so that its test rows have no say in it."""

import numpy as np

from ..data import Dataset
from ..evaluation import holdout
from ..evaluation.splits import get_split_metadata
from ..models.preprocessing import preprocess
from ..progress import Work, finish
from ..wording import count, listing
from .trials import attempt, set_up


def select_on_training_rows(data: Dataset, test_fraction: float, seed: int) -> Work[Dataset]:
    """Apply `data.selector` to the training rows of one hold-out split, and fix that split in the result."""
    assert data.selector is not None
    recipe, data = data.selector, data.derive("no selector", selector=None).labelled()
    split = holdout(data, test_fraction, seed)
    setup = set_up(data.take(split.train), seed)
    kept = {column.feature for column in (yield from attempt(setup.design, recipe, setup.model, None)).kept}
    features = [name for name in data.features if name in kept]
    note = (
        f"Uses {len(features):,} of the {count(len(data.features), 'feature')}, selected again on the training rows "
        f"alone ({recipe.name}): {listing(features, 8)}."
    )
    test_rows = data.frame.index[split.test].to_numpy()
    return data.with_features(features).derive((note, test_rows), notes=(*data.notes, note), test_rows=test_rows)


def preprocess_and_select(data: Dataset, train: np.ndarray, scaled: bool = True) -> np.ndarray:
    """Return every row of `data`, after preprocessing and any `data.selector` were fitted on the rows `train`."""
    X, _ = preprocess(data, train, scaled)
    if data.selector is None:
        return X
    metadata = {name: values[train] for name, values in get_split_metadata(data).items()}
    return X[:, finish(data.selector.selector(data).fitting(X[train], data.y[train], **metadata)).kept_]
