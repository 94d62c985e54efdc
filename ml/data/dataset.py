"""The one data set that every page works on."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..errors import DataError, MissingTargetError
from ..wording import count
from .columns import Kind, as_numbers, encode_labels, kind_of
from .decisions import Check, Decision
from .reading.table import NO_OVERRIDES, ReadOptions
from .role_inference import infer_column_roles
from .roles import MOST_CLASSES, Role, guess_positive, looks_like_classes

if TYPE_CHECKING:  # selectors are built on this module
    from ..selection import Recipe


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table, and what its columns mean. The frame's index is each row's position in the original table."""

    name: str
    frame: pd.DataFrame = field(repr=False)
    roles: Mapping[str, Role] = field(repr=False)
    origin: str
    digest: str
    chosen_positive: str | None = None
    notes: tuple[str, ...] = ()  # rows left out on the way here, to be stated beside any result
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # axis limits that hold as sliders move
    decisions: tuple[Decision, ...] = ()
    read_options: ReadOptions = NO_OVERRIDES  # of its file, which a later change of type must follow
    duplicate_sets: np.ndarray | None = field(default=None, repr=False)  # by original position: that of the first copy
    selector: Recipe | None = None  # a feature selection to repeat on the training rows of every split
    test_rows: np.ndarray | None = field(default=None, repr=False)  # original positions, if the hold-out is fixed

    @classmethod
    def of(
        cls, frame: pd.DataFrame, name: str = "table", origin: str = "", roles: Mapping[str, Role] | None = None
    ) -> Self:
        """Wrap a frame. Without `roles` they are guessed; with them, any column not named is a feature."""
        # pandas finds a name among plain objects several times sooner than among its own strings.
        frame = frame.set_axis(pd.Index([*map(str, frame.columns)], object), axis=1).reset_index(drop=True)
        text = [column for column, dtype in frame.dtypes.items() if kind_of(dtype) is Kind.CATEGORY]
        frame = with_columns(frame, {key: encode_labels(column) for key, column in frame[text].items()})
        inferred = infer_column_roles(frame) if roles is None else {}
        decisions = tuple(
            Decision(Check.ROLE, column, f"Given the role {role}", evidence)
            for column, (role, evidence) in inferred.items()
            if evidence
        )
        roles = dict.fromkeys(frame.columns, Role.FEATURE) | dict(
            roles or {key: each.role for key, each in inferred.items()}
        )
        return cls(name, frame, roles, origin, digest_of(name, origin, roles, frame), decisions=decisions)

    def derive(self, recipe: object, **changes: Any) -> Self:
        """A changed copy. `recipe` must determine the changes, so the digest follows without rereading the table."""
        return replace(self, digest=digest_of(self.digest, recipe), **changes)

    def __len__(self) -> int:
        return len(self.frame)

    # Columns

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: kind_of(dtype) for name, dtype in self.frame.dtypes.items()}

    @cached_property
    def features(self) -> list[str]:
        return [name for name, role in self.roles.items() if role is Role.FEATURE]

    @cached_property
    def numeric_features(self) -> list[str]:
        return [name for name in self.features if self.kinds[name] is Kind.NUMBER]

    def column_for(self, role: Role) -> str | None:
        return next((name for name, given in self.roles.items() if given is role), None)

    @cached_property
    def target(self) -> str | None:
        return self.column_for(Role.TARGET)

    @cached_property
    def classes(self) -> list[str]:
        """The target's labels, in the order that fixes their codes and colours. Empty unless it is a category."""
        has_classes = self.target is not None and self.kinds[self.target] is Kind.CATEGORY
        return list(self.frame[self.target].cat.categories) if has_classes else []

    @cached_property
    def positive(self) -> str:
        return self.chosen_positive or guess_positive(self.frame[self.target])

    # What models take

    @property
    def X(self) -> pd.DataFrame:
        """The features, with dates as days. Gaps and categories are left to the pipeline."""
        dates = [name for name in self.features if self.kinds[name] is Kind.DATE]
        return with_columns(self.frame[self.features], {name: as_numbers(self.frame[name]) for name in dates})

    @property
    def y(self) -> np.ndarray:
        """Positions in `classes` (-1 where missing), or the numbers of a numeric target."""
        column = self.frame[self.target]
        return column.cat.codes.to_numpy(int) if self.classes else as_numbers(column)

    def row_names(self, rows: np.ndarray | slice = slice(None)) -> list[str]:
        """Each row's identifier or group, or else its number in the original table."""
        numbers = self.frame.index[rows] + 1
        if (identifier := self.column_for(Role.IDENTIFIER) or self.column_for(Role.GROUP)) is None:
            return [f"row {number}" for number in numbers]
        names = self.frame[identifier].iloc[rows]
        return [f"row {number}" if pd.isna(name) else str(name) for number, name in zip(numbers, names, strict=True)]

    # Parts

    def take(self, rows: np.ndarray, note: str = "") -> Self:
        """These rows (positions, or a mask), with a note that says why."""
        notes = (*self.notes, note) if note else self.notes
        positive = self.positive if self.classes else None  # a subset must not infer it anew
        return self.derive((rows, note), frame=self.frame.iloc[rows], notes=notes, chosen_positive=positive)

    def sample(self, most: int, seed: int = 0) -> Self:
        if len(self) <= most:
            return self
        return self.take(sample_rows(len(self), most, seed), f"Uses a random {most:,} of the {len(self):,} rows.")

    def with_features(self, names: Sequence[str]) -> Self:
        """Only these features, in this order, beside the columns that have a special role."""
        special = {name: role for name, role in self.roles.items() if role not in (Role.FEATURE, Role.IGNORED)}
        roles = dict.fromkeys(names, Role.FEATURE) | special
        return self.derive(("features", *names), frame=self.frame[list(roles)], roles=roles)

    def only(self, names: Sequence[str]) -> Self:
        """Just these columns, which is less to send to a worker."""
        roles = {name: self.roles[name] for name in names if name}
        return self.derive(("only", *roles), frame=self.frame[list(roles)], roles=roles)

    def without(self, role: Role) -> Self:
        """With any column of this role ignored."""
        roles = {name: Role.IGNORED if given is role else given for name, given in self.roles.items()}
        return self.derive(("without", role), roles=roles)

    def labelled(self) -> Self:
        """The rows whose target is known."""
        known = self.frame[self.target].notna().to_numpy()
        if known.all():
            return self
        return self.take(known, f"Left out {count(int((~known).sum()), 'row')} with no “{self.target}”.")

    def with_target_of(self, rows: np.ndarray) -> Self:
        """Give each row the target of the row at the same index of `rows`."""
        target = {str(self.target): self.frame[self.target].array.take(rows)}
        return self.derive(("target of", rows), frame=with_columns(self.frame, target))

    def with_notes(self, *notes: str) -> Self:
        return self.derive(notes, notes=(*self.notes, *notes)) if notes else self

    # What a page may need

    def require_features(self) -> None:
        if not self.features:
            raise DataError(f"“{self.name}” has no feature column. Give some columns that role on the Data page.")

    def require_target(self) -> None:
        self.require_features()
        if self.target is None:
            raise MissingTargetError(f"“{self.name}” has no target. Choose the column to predict.")

    def require_outcome(self) -> None:
        """A target that is a number which varies, or else a fair set of classes."""
        self.require_target()
        if self.kinds[str(self.target)] is Kind.CATEGORY:
            self.require_classes()
        elif not self.frame[self.target].min() < self.frame[self.target].max():
            raise DataError(f"The target “{self.target}” never varies. Choose another, under “Target and features”.")

    def require_classes(self) -> None:
        self.require_target()
        remedy = "Choose another target, under “Target and features”."
        if self.kinds[str(self.target)] is not Kind.CATEGORY:
            raise DataError(f"The target “{self.target}” holds measurements, not classes. {remedy}")
        if len(self.classes) < 2:
            raise DataError(
                f"The target “{self.target}” has only one class, so there is nothing to tell apart. {remedy}"
            )
        if len(self.classes) > MOST_CLASSES:
            raise DataError(
                f"The target “{self.target}” has {len(self.classes):,} classes; the limit is {MOST_CLASSES}. {remedy}"
            )


def default_kind(column: pd.Series, role: Role) -> Kind:
    """A target of a few whole numbers is a set of classes. Any other column is what it looks like."""
    return Kind.CATEGORY if role is Role.TARGET and looks_like_classes(column) else kind_of(column.dtype)


def with_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A copy with these columns replaced. Unlike `assign`, it takes any name, and stays quick on wide tables."""
    if not columns:
        return frame
    replaced = pd.DataFrame(columns, index=frame.index)
    return pd.concat([frame.drop(columns=list(columns)), replaced], axis=1).reindex(columns=frame.columns)


def sample_rows(size: int, most: int, seed: int = 0) -> np.ndarray:
    """All positions below `size`, or a random `most` of them, in order."""
    return np.arange(size) if size <= most else np.sort(np.random.default_rng(seed).choice(size, most, replace=False))


def digest_of(*parts: object) -> str:
    """A digest of all the content: frames and arrays in full, anything else by its repr."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame):
            digest.update(repr([list(part.columns), [dtype.name for dtype in part.dtypes]]).encode())
            for values in (part.index, *(column for _, column in part.items())):
                digest.update(_encode_cells(values))
        elif isinstance(part, np.ndarray):
            digest.update(repr((part.shape, part.dtype)).encode() + part.tobytes())
        elif isinstance(part, tuple):
            digest.update(digest_of(*part).encode())
        else:
            digest.update(repr(part).encode() + b"\0")
    return digest.hexdigest()


def _encode_cells(values: pd.Index | pd.Series) -> bytes:
    if isinstance(array := values.array, pd.Categorical) and len(array.categories) <= 1000:  # hashing has a fixed cost
        return repr((array.categories.tolist(), array.ordered)).encode() + array.codes.tobytes()
    is_numpy = isinstance(values.dtype, np.dtype) and values.dtype.kind != "O"
    return (values if is_numpy else pd.util.hash_pandas_object(values)).to_numpy().tobytes()
