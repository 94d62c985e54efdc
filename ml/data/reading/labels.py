"""A column of text as labels: one spelling for each."""

import re
import unicodedata
from collections import defaultdict

import pyarrow.compute as pc

from .cells import ALWAYS_MISSING, Column
from .codes import has_identifier_name
from .log import Log, quoted

TRUTH = {"true", "false"}


def label_counts(column: Column) -> dict[str, int] | None:
    """How often each label occurs, the commonest first. None for identifiers and free text, which seldom repeat."""
    sample = column.sample(2_000) if len(column.cells) > 2_000 else []
    if len(sample) == 2_000 and len(set(sample)) > 0.95 * len(sample):
        return None
    counted = pc.value_counts(column.cells)
    counts = zip(counted.field("values").to_pylist(), counted.field("counts").to_pylist(), strict=True)
    return dict(sorted((pair for pair in counts if pair[0] is not None), key=lambda pair: -pair[1]))


def missing_marks(
    labels: dict[str, int] | None, column: Column, codes: set[str], file_uses_na: bool, log: Log
) -> set[str]:
    """The labels that stand for no label. NA is one if it is among the numbers too, unless it sits beside EU."""
    present = set(column.sample() if labels is None else labels)
    marks = codes | ALWAYS_MISSING
    if "NA" in present - marks and not any(re.fullmatch("[A-Z]{2,3}", label) for label in present - {"NA"}):
        if file_uses_na:
            marks.add("NA")
        else:
            log.note("Kept NA as a label (add it to the missing codes if it means missing)", quoted(column.name))
    return marks if labels is None else marks & present


def unified(column: Column, labels: dict[str, int] | None, log: Log) -> Column:
    """Give the labels that differ only in case, spacing or a final full stop their commonest spelling."""
    if labels is None:
        accented = pc.unique(column.cells.filter(pc.invert(pc.string_is_ascii(column.cells)))).to_pylist()
        return column.respelled({text: seen for text in accented if (seen := as_it_looks(text)) != text})

    groups = defaultdict(list)
    for label in labels:
        groups[" ".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")].append(label)
    usual = {label: as_it_looks(label) for label in labels}
    if groups.keys() <= TRUTH:  # every program spells these in its own way
        usual = {label: truth for truth, group in groups.items() for label in group}
    elif len(groups) < len(set(usual.values())):
        if has_identifier_name(column) or _case_has_meaning(groups, labels):
            log.note("Kept apart labels that differ only in case or spacing", quoted(column.name))
        else:
            usual = {label: usual[group[0]] for group in groups.values() for label in group}
            _report_merges(column, usual, log)
    return column.respelled({label: spelling for label, spelling in usual.items() if spelling != label})


def as_it_looks(text: str) -> str:
    """Remove the differences that nobody can see: how an accent is stored, and the kind of space."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _case_has_meaning(groups: dict[str, list[str]], labels: dict[str, int]) -> bool:
    are_genotypes = len(groups) == 1 and all(re.fullmatch(r"(?i)(?:([a-z])\1)+", key) for key in groups)  # AA Aa aa
    are_alphabet = len(groups) > 10 and all(len(key) <= 1 for key in groups)
    are_codes = all(re.search(r"\d", key) for key in groups) and len(labels) > sum(labels.values()) / 2  # aB1, Ab1
    are_identifiers = are_codes or (len(labels) > 20 and max(labels.values()) == 1)
    return are_genotypes or are_alphabet or are_identifiers


def _report_merges(column: Column, usual: dict[str, str], log: Log) -> None:
    merged = {label: spelling for label, spelling in usual.items() if as_it_looks(label) != spelling}
    column.record(column.holds(merged), "merged with the usual spelling", log)
    log.note(
        "Merged labels that differ only in case, spacing or a full stop",
        *(f"{quoted(label)} into {quoted(spelling)} in {quoted(column.name)}" for label, spelling in merged.items()),
    )
