"""A table made ready for a lesson on one method: numbers with no gaps, a split, and a plane to look at."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.tree import BaseDecisionTree

from .. import models
from ..data import Dataset, Role
from ..data.dataset import sample_rows
from ..errors import DataError
from ..models.preprocessing import Column, fit_preprocessing
from ..models.units import find_target_unit, normalise_target
from ..plane import Plane
from ..rules import Rule
from .shading import class_shades, levels
from .study import MOST_ROWS, SPREAD, split_rows, subject_of, telling_pair, typical_row

POINTS_DRAWN = 500  # of the training rows, and again of the test rows
_MOST_CELLS = 4_000_000


@dataclass(frozen=True)
class Scene:
    subject: str  # what a model of it is trained on, in words
    target: str
    classes: list[str]  # none, if the target is a number
    positive: int
    columns: list[Column]
    X: np.ndarray  # the training rows, then the test rows; in the table's own units, unless a Column says otherwise
    y: np.ndarray
    rows: np.ndarray  # the index of each in the table
    training: int  # how many are training rows
    axes: tuple[int, ...]  # the one or two columns that the plane shows
    typical: np.ndarray  # a row whose values the other columns are held at
    plane: Plane
    points: np.ndarray  # each row's place on the plane
    notes: tuple[str, ...]

    @property
    def train(self) -> slice:
        return slice(self.training)

    @property
    def test(self) -> slice:
        return slice(self.training, None)

    @property
    def target_unit(self) -> tuple[float, float]:
        """The offset and the unit of `tree_targets`."""
        return find_target_unit(self.y[self.train])

    @property
    def tree_targets(self) -> np.ndarray:
        """The training rows' targets, in a unit in which scikit-learn's trees can tell them apart."""
        return normalise_target(self.y[self.train])

    @property
    def drawn(self) -> np.ndarray:
        """The training rows that pictures show."""
        return sample_rows(self.training, POINTS_DRAWN)

    @property
    def is_slice(self) -> bool:
        return len(self.columns) > len(self.axes)

    @property
    def error_name(self) -> str:
        return "error" if self.classes else "RMSE"

    def at_most(self, most: int, reason: str) -> Self:
        """With a random `most` of the training rows, and a note that starts with the reason."""
        if self.training <= most:
            return self
        kept = np.append(sample_rows(self.training, most), np.arange(self.training, len(self.y)))
        if not np.ptp(self.y[kept[:most]]):
            raise DataError(
                f"{reason}, and a sample of the rows has only one “{self.target}”. Filter them on the Data page."
            )
        note = f"{reason}, so this uses a random {most:,} of the {self.training:,} training rows."
        arrays = {name: getattr(self, name)[kept] for name in ("X", "y", "rows", "points")}
        return replace(self, **arrays, training=most, notes=(*self.notes, note))

    def two_sided(self) -> Self:
        """With over two classes, the positive one (1) against the rest (0). A numeric target stays as it is."""
        if len(self.classes) <= 2:
            return self
        name, y = self.classes[self.positive], (self.y == self.positive).astype(int)
        if not np.ptp(y[self.train]):
            raise DataError(f"The training rows do not set “{name}” against any other. Choose another positive class.")
        note = f"This sets the positive class, “{name}”, against all the others."
        return replace(self, y=y, classes=[f"not {name}", name], positive=1, notes=(*self.notes, note))

    # Predictions have a row for each class (or a single row, for a number) and a column for each place.

    def error(self, predictions: np.ndarray, rows: slice | np.ndarray) -> float:
        """The share of these rows that is classified wrongly, or their root mean squared error."""
        if self.classes:
            return float(np.mean(predictions[:, rows].argmax(axis=0) != self.y[rows]))
        return float(np.sqrt(np.mean((predictions[0, rows] - self.y[rows]) ** 2)))

    def shade(self, predictions: np.ndarray, stretched: bool = False) -> np.ndarray:
        if self.classes:
            return class_shades(predictions, stretched)
        return levels(predictions[0], self.y.min(), self.y.max())

    def outputs(self, tree: BaseDecisionTree, known: np.ndarray | None = None) -> np.ndarray:
        """What each node of a tree predicts. `known` are the classes it was shown, if a forest renumbered them."""
        values = tree.tree_.value[:, 0].T
        if not self.classes:
            offset, unit = self.target_unit
            return offset + unit * values
        shares = np.zeros((len(self.classes), values.shape[1]))
        shares[tree.classes_ if known is None else known] = values
        return shares

    def ticks(self, side: int) -> list[np.ndarray]:
        """The centres of the mesh's cells, across and up."""
        centres = (np.arange(side) + 0.5) / side
        return [low + centres * (high - low) for low, high in (self.plane.x_range, self.plane.y_range)]

    def leaf_map(self, tree: BaseDecisionTree, side: int) -> np.ndarray:
        """The leaf in which each cell of the plane's mesh lands. Painting boxes is quicker than asking every cell."""
        nodes, cells = tree.tree_, np.empty((side, side), np.intp)
        left, right, column, cut = nodes.children_left, nodes.children_right, nodes.feature, nodes.threshold
        ticks = dict(zip(self.axes, self.ticks(side), strict=False))
        waiting = [(0, 0, side, 0, side)]
        while waiting:
            node, x0, x1, y0, y1 = waiting.pop()
            if left[node] < 0:
                cells[y0:y1, x0:x1] = node
            elif column[node] not in ticks:
                child = left[node] if self.typical[column[node]] <= cut[node] else right[node]
                waiting.append((child, x0, x1, y0, y1))
            elif column[node] == self.axes[0]:
                x = min(max(ticks[column[node]].searchsorted(cut[node], "right"), x0), x1)
                waiting += [(left[node], x0, x, y0, y1), (right[node], x, x1, y0, y1)]
            else:
                y = min(max(ticks[column[node]].searchsorted(cut[node], "right"), y0), y1)
                waiting += [(left[node], x0, x1, y0, y), (right[node], x0, x1, y, y1)]
        return cells

    def box(self, rule: Rule) -> np.ndarray:
        """The rule's shadow on the plane: [[left, right], [bottom, top]]."""
        box = np.array([self.plane.x_range, self.plane.y_range])
        for side, column in enumerate(self.axes):
            box[side] = np.clip(rule.along(column), *box[side])
        return box

    def meets(self, rule: Rule) -> bool:
        """Whether the plane passes through the rule's box."""
        hidden = {column: limits for column, limits in rule.limits.items() if column not in self.axes}
        return bool(Rule(hidden).holds(self.typical[None])[0])


def set_scene(
    data: Dataset,
    axes: tuple[str, ...] = (),
    share: float = 0.25,
    seed: int = 0,
    most: int = MOST_ROWS,
) -> Scene:
    """`axes` are the numeric features to draw. With none, two 0/1 columns are chosen."""
    data.require_outcome()
    axes = tuple(dict.fromkeys(axes or data.numeric_features[:2]))
    data, split = split_rows(data, share, seed, most)
    rows, table, fitted = np.append(split.train, split.test), data.X, fit_preprocessing(data, split.train, scaled=False)
    notes, columns = [*data.notes, *split.notes, *models.describe_preprocessing(data)], fitted.columns

    kept = sample_rows(len(rows), _MOST_CELLS // len(columns), seed)
    if len(kept) < len(rows):
        notes.append(f"With so many columns, this uses a random {len(kept):,} of the {len(rows):,} rows.")
    rows, training = rows[kept], int((kept < len(split.train)).sum())
    X, y = fitted.training_X[kept[:training]], data.y[rows]
    if training < len(rows):
        X = np.vstack([X, fitted.pipeline.transform(table.iloc[rows[training:]])])
    spreads = np.ptp(X[:training], axis=0)
    if not spreads.any():
        raise DataError("Every feature is constant or empty in the training rows. Choose other features.")
    if (largest := abs(X).max(axis=0)).max() > 1e30:
        raise DataError(f"“{columns[largest.argmax()]}” has values beyond 1e30. Change its unit, or leave it out.")
    if training in (0, len(rows)) or not np.ptp(y[:training]):
        raise DataError(f"“{data.target}” has one value in all the training rows. Choose another target.")
    if weight := data.column_for(Role.WEIGHT):
        notes.append(f"Every row counts once here, whatever its “{weight}”.")

    typical = fitted.pipeline.transform(typical_row(table.iloc[split.train]))[0]
    chosen = [columns.index(Column(name)) for name in axes] or telling_pair(X[:training], y[:training], data.classes)
    drawn = tuple(dict.fromkeys(chosen))
    plane, points = _place(data, X, y, [columns[column] for column in drawn], drawn)
    return Scene(
        subject_of(data, "slice" if len(columns) > len(axes) else "pair", axes),
        str(data.target),
        data.classes,
        data.classes.index(data.positive) if data.classes else 0,
        columns,
        X,
        y,
        data.frame.index[rows].to_numpy(),
        training,
        drawn,
        typical,
        plane,
        points,
        tuple(notes),
    )


def _place(
    data: Dataset, X: np.ndarray, y: np.ndarray, columns: list[Column], axes: tuple[int, ...]
) -> tuple[Plane, np.ndarray]:
    """Points of a 0/1 column are scattered a little. A lone column is set against the target, or spread out."""
    rng, names = np.random.default_rng(0), [column.axis_title for column in columns]
    scatter = np.array([0.0 if column.label is None else 0.3 for column in columns])
    points = X[:, axes] + scatter * rng.uniform(-1, 1, (len(X), len(axes)))
    if len(axes) == 1:
        points = np.column_stack([points, rng.uniform(size=len(X)) if data.classes else y])
        names.append(SPREAD if data.classes else str(data.target))
    return Plane.around(points, names[0], names[1], data.ranges), points
