"""Decide whether the cells that did not parse are missing values, or show that their column is text."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Column, match_cells
from .codes import has_identifier_name

MAX_TYPO_FRACTION = 0.05
MAX_WORD_FRACTION = 0.25
MAX_REPEATED_WORD_COUNT = 3  # so few distinct words may fill up to half of a column
MIN_PARSED_FRACTION = 0.2
MAX_LEVEL_COUNT = 5
MAX_CLASS_CODE = 30
MISSING_WORD = re.compile(
    r"(?i)^(?:\.[a-z_]|undet\w*\.?|undefined|unk(?:nown)?|missing|pending|refused|declined|invalid|error|failed|tb[acd]"
    r"|no (?:answer|data|response|result|value|reading|sample|ct|cq|amp\w*)|(?:don['’]?t|do not) know|prefer not \D+"
    r"|not (?:known|sure|done|applicable|available|answered|detected|determined|measured|recorded|reported"
    r"|stated|tested)|n[./]? ?[adr]\.?|k\. ?a\.|dk|offen|unbekannt|fehlt|keine angabe"
    r"|inconnu|manquant|desconocido|pendiente)$"
)
ALPHANUMERIC_CODE = r"^(?:[A-Za-z]+[-_]?\d+|\d+[-_]?[A-Za-z]+)\w*$"


def is_text_column(column: Column, values: np.ndarray, is_unparsed: np.ndarray) -> bool:
    """Return whether `column` should stay text, given its parsed `values` and the filled cells that did not parse."""
    parsed = values[~np.isnan(values)]
    filled_count = len(parsed) + int(np.count_nonzero(is_unparsed))
    if len(parsed) < MIN_PARSED_FRACTION * filled_count:
        return True
    words = column.cells.filter(is_unparsed)
    words = words.filter(~match_cells(words, MISSING_WORD.pattern))
    if not len(words):
        return False
    if len(words) >= len(parsed) or has_identifier_name(column):
        return True

    max_typo_count = max(1, MAX_TYPO_FRACTION * filled_count)
    distinct_word_count = len(pc.unique(words))
    if parsed.dtype.kind == "f":
        is_frequent = len(words) > min(max_typo_count, 2 * distinct_word_count)
        if (is_frequent and _are_class_codes(parsed)) or _are_alphanumeric_codes(words, parsed):
            return True
    if np.count_nonzero(match_cells(words, r"\d")) > max_typo_count:  # ranges, other units or codes
        return True
    return distinct_word_count > MAX_REPEATED_WORD_COUNT and len(words) > MAX_WORD_FRACTION * filled_count


def has_few_levels(numbers: np.ndarray) -> bool:
    """Return whether `numbers` repeat a few values, so that a cell such as >3 or "placebo" is one more level."""
    level_count = len(np.unique(numbers))
    return level_count <= MAX_LEVEL_COUNT and len(numbers) >= 2 * level_count


def _are_class_codes(numbers: np.ndarray) -> bool:
    """Return whether `numbers` are levels or small repeated codes, as chromosomes 1 to 22 are beside X."""
    are_small = np.isin(numbers, np.arange(MAX_CLASS_CODE + 1)).all()
    return has_few_levels(numbers) or bool(are_small and len(numbers) >= 2 * len(np.unique(numbers)))


def _are_alphanumeric_codes(words: pa.ChunkedArray, numbers: np.ndarray) -> bool:
    """Return whether several cells such as C5363 stand among long integers, as invoice numbers do."""
    code_count = np.count_nonzero(match_cells(pc.unique(words), ALPHANUMERIC_CODE))
    return bool(code_count > 1 and (numbers == np.floor(numbers)).all() and np.median(numbers) >= 1_000)
