"""Why a node cuts where it does: the impurity that every possible cut would leave."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from ..boundaries import Scene
from ..boundaries.rule_text import RuleFormatter
from ..errors import DataError
from ..rules import node_rules
from .growth import Limits, grow

_MOST_SHOWN = 120


@dataclass(frozen=True)
class Scan:
    """Cuts along one column, in order."""

    column: str
    side: int  # 0 if it runs across the plane, 1 if up
    cut_labels: list[str]  # in the table's own units
    cuts: np.ndarray
    rows_below: np.ndarray
    below: np.ndarray  # the impurity of each part,
    above: np.ndarray
    after: np.ndarray  # and their mean, weighted by rows


@dataclass(frozen=True)
class CutSearch:
    splits: int  # in the whole tree
    rule: str
    box: np.ndarray
    inside: np.ndarray  # for each row, whether it is a training row of this node
    measure: str
    before: float
    chosen: str
    chosen_after: float
    scans: list[Scan]


def search_cuts(scene: Scene, limits: Limits, split: int) -> CutSearch:
    """For the tree's `split`-th split, counted from 1, or else its last."""
    tree = grow(scene, limits)
    if not (order := tree.order()):
        raise DataError("With these limits the tree makes no cut. Allow smaller leaves, or prune less.")
    node, model = order[min(split, len(order)) - 1], tree.model.tree_
    rule, children = node_rules(tree.model)[node], list(tree.children(node))
    X = scene.X.astype(np.float32).astype(float)[:, scene.axes]  # a tree tells values apart to this precision only
    inside = tree.model.decision_path(scene.X)[:, node].toarray().ravel() > 0
    inside[scene.test] = False

    measure, scans, formatter = limits.criterion if scene.classes else "variance", [], RuleFormatter(scene)
    for side, column in enumerate(scene.axes):
        scan = impurity_by_cut(X[inside, side], scene.y[inside], measure, limits.leaf)
        if size := len(scan[0]):
            shown = np.union1d(np.linspace(0, size - 1, _MOST_SHOWN).round().astype(int), scan[-1].argmin())
            labels = [formatter.format_threshold(column, cut) for cut in scan[0][shown]]
            scans.append(Scan(scene.columns[column].axis_title, side, labels, *(values[shown] for values in scan)))
    return CutSearch(
        len(order),
        formatter.format_rule(rule) if node else "",
        scene.box(rule),
        inside,
        {"gini": "Gini impurity", "entropy": "Entropy (bits)", "variance": "Variance"}[measure],
        float(model.impurity[node]),
        formatter.format_condition(model.feature[node], -np.inf, model.threshold[node]),
        max(float(np.average(model.impurity[children], weights=model.n_node_samples[children])), 0.0),
        scans,
    )


def impurity_by_cut(x: np.ndarray, y: np.ndarray, measure: str, leaf: int = 1) -> tuple[np.ndarray, ...]:
    """The cuts midway between neighbouring values; the rows below each; the impurity below, above and overall."""
    cuts, below, above, after = (values[0] for values in scan_columns(x[:, None], y, measure, leaf))
    return tuple(values[after < np.inf] for values in (cuts, np.arange(1, len(x)), below, above, after))


def scan_columns(X: np.ndarray, y: np.ndarray, measure: str, leaf: int) -> tuple[np.ndarray, ...]:
    """By column and gap between its sorted rows: the cut, and the impurity below, above and overall (or infinity)."""
    order, rows = np.argsort(X.T), len(X)
    x = np.take_along_axis(X.T, order, axis=1)
    # Running sums give every cut's class shares, or its mean and mean square, in one pass.
    terms = (y - y.mean()) ** np.array([[1], [2]]) if measure == "variance" else y == np.unique(y)[:, None]
    sums, rows_below = terms.take(order, axis=1).cumsum(axis=2), np.arange(1, rows)
    below = _impurity(sums[..., :-1] / rows_below, measure)
    above = _impurity((sums[..., -1:] - sums[..., :-1]) / (rows - rows_below), measure)
    after = (rows_below * below + (rows - rows_below) * above) / rows
    allowed = (x[:, 1:] > x[:, :-1]) & (np.minimum(rows_below, rows - rows_below) >= leaf)
    return (x[:, 1:] + x[:, :-1]) / 2, below, above, np.where(allowed, after, np.inf)


def _impurity(means: np.ndarray, measure: str) -> np.ndarray:
    if measure == "variance":
        return np.maximum(means[1] - means[0] ** 2, 0)
    return 1 - (means**2).sum(axis=0) if measure == "gini" else entr(means).sum(axis=0) / np.log(2)
