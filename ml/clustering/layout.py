"""Where rows and branches go in a picture of clusters."""

from dataclasses import dataclass

import numpy as np

from ..data import Dataset, Matrix
from ..data.columns import as_numbers
from ..plane import Plane
from ..projection import component_names, pca
from .tree import Tree

POINTS_DRAWN = 1000
LEAVES_DRAWN = 200


@dataclass(frozen=True)
class Map:
    """Some rows of a table, placed on a plane."""

    rows: np.ndarray
    points: np.ndarray
    names: list[str]
    plane: Plane


def map_of(data: Dataset, matrix: Matrix, rows: np.ndarray) -> Map:
    """Two complete columns as they are, in their own units. Any other table on its first two principal components."""
    names = data.row_names(rows)
    if matrix.columns == data.numeric_features and len(matrix.columns) <= 2:
        points = np.column_stack(
            [as_numbers(data.frame[name])[rows] for name in matrix.columns] + [data.frame.index[rows] + 1]
        )
        if np.isfinite(points).all():
            x_name, y_name = [*matrix.columns, "row"][:2]
            return Map(rows, points[:, :2], names, Plane.around(points, x_name, y_name, data.ranges))
    components = pca(np.column_stack([matrix.values[rows], np.zeros(len(rows))]), scale=False)  # so that PC2 exists
    x_name, y_name = component_names(components.shares[:2])
    return Map(rows, components.scores[:, :2], names, Plane.around(1.08 * components.scores, x_name, y_name))


@dataclass(frozen=True)
class Crown:
    """The top of a tree: its last merges, and the tips that they join. A tip is a row, or a bundle of rows."""

    x: np.ndarray  # merge by 4: the corners of each merge's bracket, in merge order
    y: np.ndarray
    merge_rows: np.ndarray  # a row under each merge
    tip_rows: np.ndarray  # a row in each tip, from left to right
    tip_sizes: np.ndarray


def crown(tree: Tree, most_tips: int = LEAVES_DRAWN) -> Crown:
    n = len(tree)
    first = max(0, n - most_tips)
    children = tree.children[first:]
    tips = children[children < n + first]
    tips = tips[np.argsort(tree.starts[tips])]
    x, y = np.zeros(2 * n - 1), np.zeros(2 * n - 1)
    x[tips], y[n + first :] = np.arange(len(tips)), tree.heights[first:]
    for node, pair in enumerate(children, n + first):
        x[node] = x[pair].mean()
    left, right, top = *children.T, tree.heights[first:]
    return Crown(
        np.column_stack([x[left], x[left], x[right], x[right]]),
        np.column_stack([y[left], top, top, y[right]]),
        tree.order[tree.starts[n + first :]],
        tree.order[tree.starts[tips]],
        tree.sizes[tips],
    )


def lineages(tree: Tree, most: int) -> np.ndarray:
    """Row k - 1 labels the rows for k clusters. A split leaves its larger part its label, so colours hold still."""
    labels = np.zeros((min(most, len(tree)), len(tree)), np.int16)
    for k in range(1, len(labels)):
        smaller = min(tree.children[-k], key=lambda node: tree.sizes[node])
        labels[k:, tree.order[tree.starts[smaller] : tree.starts[smaller] + tree.sizes[smaller]]] = k
    return labels
