"""What the user says about a table: which columns play which role, their types, and which rows to keep."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import ColumnTypeError, DataError
from ..wording import count, listing
from .columns import Kind, as_kind, as_numbers
from .dataset import Dataset, default_kind, with_columns
from .decisions import Check, Decision
from .duplicates import find_duplicate_sets
from .filters import Filter
from .roles import ONE_COLUMN_ONLY, Role
from .value_inference import infer_category_codes, infer_values


@dataclass(frozen=True)
class Meaning:
    """Departures from the table's own roles and types. The empty Meaning accepts them all."""

    target: str | None = None  # "" for no target
    features: tuple[str, ...] = ()  # if any, the only features
    roles: tuple[tuple[str, Role], ...] = ()
    kinds: tuple[tuple[str, Kind], ...] = ()
    filters: tuple[Filter, ...] = ()
    reversals: tuple[tuple[str, Check], ...] = ()  # the decisions to undo, by column


def arrange(table: Dataset, meaning: Meaning) -> Dataset:
    """Apply `meaning` to `table`, with every inferred decision that it does not reverse."""
    roles = _roles(table, meaning)
    role_decisions = tuple(
        replace(decision, is_reversed=roles[decision.column] is not table.roles[decision.column])
        for decision in table.decisions
        if decision.check is Check.ROLE
    )
    data = table.derive(meaning, roles=roles, decisions=role_decisions)
    used = [name for name, role in roles.items() if role in (Role.FEATURE, Role.TARGET, Role.TIME)]
    data = _apply_decisions(data, infer_values(data, used), meaning)
    untyped = [name for name in data.numeric_features if name not in dict(meaning.kinds)]
    data = _apply_decisions(data, infer_category_codes(data.frame[untyped]), meaning)
    data = _mark_duplicates(_filter_rows(_convert_types(data, meaning), table, meaning.filters), meaning)
    return replace(data, notes=(*data.notes, *_describe_unused_columns(data)))


def _apply_decisions(data: Dataset, inferences: Iterable[tuple[Decision, pd.Series]], meaning: Meaning) -> Dataset:
    decisions, columns, notes = list(data.decisions), {}, list(data.notes)
    for decision, column in inferences:
        decisions.append(replace(decision, is_reversed=(decision.column, decision.check) in meaning.reversals))
        if not decisions[-1].is_reversed:
            columns[decision.column] = column
    names_by_summary = defaultdict(list)
    for decision in decisions[len(data.decisions) :]:
        if not decision.is_reversed and decision.check is not Check.LABEL_ORDER:  # an order changes no number
            names_by_summary[decision.summary].append(decision.column)
    notes += [f"{summary}: {listing(names)}." for summary, names in names_by_summary.items()]
    return replace(data, frame=with_columns(data.frame, columns), decisions=tuple(decisions), notes=tuple(notes))


def _convert_types(data: Dataset, meaning: Meaning) -> Dataset:
    frame, notes, converted = data.frame, list(data.notes), {}
    kinds = {data.target: default_kind(frame[data.target], Role.TARGET)} if data.target else {}
    for name, kind in (kinds | dict(meaning.kinds)).items():
        if kind is data.kinds[name]:
            continue
        if kind is Kind.NUMBER and getattr(frame[name].dtype, "ordered", False):
            converted[name] = pd.Series(as_numbers(frame[name]) + 1, frame.index)
            notes.append(f"The labels of “{name}” count as their ranks, from 1 for “{frame[name].min()}”.")
        else:
            try:
                converted[name] = as_kind(frame[name], kind, data.read_options)
            except DataError as error:
                raise ColumnTypeError(str(error), name) from error
        if lost_count := frame[name].count() - converted[name].count():
            notes.append(f"“{name}” has {count(lost_count, 'cell')} that cannot be a {kind}, now missing.")
    return replace(data, frame=with_columns(frame, converted), notes=tuple(notes))


def _filter_rows(data: Dataset, table: Dataset, filters: tuple[Filter, ...]) -> Dataset:
    columns = {rule: rule.select_column(table, data) for rule in filters if rule.labels or rule.has_bounds}
    if not columns:
        return data
    is_kept = np.logical_and.reduce([rule.keeps(column) for rule, column in columns.items()])
    conditions = "; ".join(rule.describe(column) for rule, column in columns.items())
    if is_kept.sum() < 2:
        raise DataError(f"The filter keeps {count(is_kept.sum(), 'row')}: {conditions}. Widen it on the Data page.")
    note = f"The filter keeps {is_kept.sum():,} of the {len(data):,} rows: {conditions}."
    categorical = data.frame.select_dtypes("category")[is_kept]
    pruned = {name: column.cat.remove_unused_categories() for name, column in categorical.items()}
    frame = with_columns(data.frame[is_kept], pruned)
    positive = data.positive if data.classes and data.positive in frame[data.target].cat.categories else None
    return replace(data, frame=frame, notes=(*data.notes, note), chosen_positive=positive)


def _mark_duplicates(data: Dataset, meaning: Meaning) -> Dataset:
    compared = [name for name, role in data.roles.items() if role in (Role.FEATURE, Role.TIME)]
    if not data.features or (first_copies := find_duplicate_sets(data.frame[compared])) is None:
        return replace(data, duplicate_sets=None)
    copy_count = int((first_copies != np.arange(len(data))).sum())
    decision = Decision(
        Check.DUPLICATES,
        "",
        "Copies of a row stay in one fold",
        f"{count(copy_count, 'row repeats', 'rows repeat')} every feature of an earlier row, more than chance explains",
        ("", Check.DUPLICATES) in meaning.reversals,
    )
    positions = data.frame.index.to_numpy()
    duplicate_sets = np.arange(positions.max() + 1)
    duplicate_sets[positions] = positions[first_copies]
    return replace(
        data, decisions=(*data.decisions, decision), duplicate_sets=None if decision.is_reversed else duplicate_sets
    )


def _describe_unused_columns(data: Dataset) -> list[str]:
    """Return a note that names each column that is neither a feature nor the target, with the reason."""
    evidence = {
        each.column: each.evidence for each in data.decisions if each.check is Check.ROLE and not each.is_reversed
    }
    names_by_reason = defaultdict(list)
    for name, role in data.roles.items():
        if role not in (Role.FEATURE, Role.TARGET):
            reason = evidence.get(name, "not among the chosen features") if role is Role.IGNORED else f"the {role} role"
            names_by_reason[reason].append(name)
    parts = [f"{listing(names, 8)} ({reason})" for reason, names in names_by_reason.items()]
    return [f"Not used as features: {'; '.join(parts)}."] if parts else []


def _roles(table: Dataset, meaning: Meaning) -> dict[str, Role]:
    roles = dict(table.roles)

    def give(name: str, role: Role) -> None:
        if role in ONE_COLUMN_ONLY:
            withdraw(role, Role.FEATURE if role is Role.TARGET else Role.IGNORED)
        roles[name] = role

    def withdraw(role: Role, replacement: Role) -> None:
        roles.update({name: replacement for name in roles if roles[name] is role})

    if meaning.target is not None:
        withdraw(Role.TARGET, Role.FEATURE)
    for name, role in meaning.roles:
        give(name, role)
    if meaning.target:
        give(meaning.target, Role.TARGET)
    if meaning.features:
        withdraw(Role.FEATURE, Role.IGNORED)
        roles.update({name: Role.FEATURE for name in meaning.features if roles[name] is not Role.TARGET})
    return roles
