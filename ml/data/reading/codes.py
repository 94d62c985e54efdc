"""Detect text that only resembles numbers: identifiers such as 007 and 3.10, and multi-select answers such as 1,3."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Column, match_cells
from .numbers import EXACT_INTEGERS

ENTITY = r"sample|specimen|subject|patient|participant|person|animal|record|case|customer|account|order|invoice|item"
IDENTIFIER_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|identifier|code|key|zip|postcode|barcode|sku|accession|serial|version|(?:tele)?phone)$"
    rf"|^id[_.-]|(?:{ENTITY}|serial|phone|lot|batch)[\W_]?(?:id|name|number|no\.?|nr\.?|#)$)|[a-z]I[dD]$"
)
ENTITY_NAME = re.compile(rf"(?i)(?:{ENTITY}|site|cent(?:re|er)|plot|batch|row name)")
CALENDAR_NAME = re.compile(r"(?i)year|month|week|day|hour|minute|second|time|^(?:yy?|yr|mm?|mo|mn|dd?|hh?|hr|min|sec)$")
ALTERED_BY_PARSING = re.compile(r"^(?:\+\d|0\d|\d+[eE]\d+$|\d+\.\d*[1-9]0+$)")
OPTION_LIST = re.compile(r"[1-9]\d?(?:, ?[1-9]\d?)*")
HEAD_ROW_COUNT = 20
MAX_OPTION = 30


def has_identifier_name(column: Column) -> bool:
    return bool(IDENTIFIER_NAME.search(column.name))


def detect_identifiers(column: Column, values: np.ndarray) -> np.ndarray | None:
    """Return a mask of the cells that show `column` to hold identifiers, which `values` would alter; else None."""
    if column.cells.type != pa.string():
        return None
    head = values[:HEAD_ROW_COUNT]
    has_fractions = (head > np.floor(head)).any()
    mask = _detect_subnumbering(column) if has_fractions else _detect_integer_codes(column, values)
    if mask is None and has_identifier_name(column) and any(map(ALTERED_BY_PARSING.match, column.sample(2_000))):
        mask = match_cells(column.cells, ALTERED_BY_PARSING.pattern)
    return mask if mask is not None and mask.any() else None


def _detect_subnumbering(column: Column) -> np.ndarray | None:
    """Detect 3.1, ..., 3.9, 3.10, in which the point separates two counters."""
    pattern = r"^\d+\.[1-9]\d?$"
    if not all(re.match(pattern, cell) for cell in column.cells[:HEAD_ROW_COUNT].to_pylist() if cell):
        return None
    is_tenth = pc.ends_with(column.cells, ".10").fill_null(False).to_numpy()
    if not is_tenth.any():
        return None
    texts = set(pc.unique(column.cells).drop_null().to_pylist())
    stems = [text.removesuffix("10") for text in texts if text.endswith(".10")]
    has_sequence = any(all(f"{stem}{counter}" in texts for counter in range(1, 10)) for stem in stems)
    return is_tenth if has_sequence and not any(".0" in text for text in texts) else None


def _detect_integer_codes(column: Column, values: np.ndarray) -> np.ndarray | None:
    """Detect 007, +441632960961, 1E1 and integers too long for float64. A repeated 07 is only a month."""
    cells = column.cells
    is_suspect = pc.starts_with(cells, "0").fill_null(False).to_numpy()
    if np.fmax.reduce(np.abs(values)) >= 10**7:
        is_suspect = is_suspect | (np.abs(values) >= EXACT_INTEGERS)
        if pc.all(pc.match_substring_regex(cells[:HEAD_ROW_COUNT], r"^(?:\+\d[\d ]{7,}|\d+E\d+)$")).as_py():
            is_phone = match_cells(cells, r"^\+")
            if is_phone.any() or (len(cells) > 12 and _are_distinct(cells)):  # 1E1 to 1E12 is a dilution series
                return cells.is_valid().to_numpy()
    suspects = pc.unique(cells.filter(is_suspect)).to_pylist() if is_suspect.any() else []
    digit_count = max((len(text.lstrip("+-")) for text in suspects if text.lstrip("+-").isdigit()), default=0)
    if digit_count == 2 and not CALENDAR_NAME.search(column.name):
        is_code = ENTITY_NAME.fullmatch(column.name) or (len(cells) >= 5 and _are_distinct(cells))
        return is_suspect if is_code else None
    return is_suspect & match_cells(cells, r"^[-+]?\d{3,}$") if digit_count > 2 else None


def _are_distinct(cells: pa.ChunkedArray) -> bool:
    return pc.count_distinct(cells).as_py() == len(cells) - cells.null_count


def are_option_lists(texts: list[str], file_decimal_mark: str | None) -> bool:
    """Return whether `texts` are answers to a multi-select question rather than numbers with a decimal comma.

    Three options in one answer decide it. Pairs need two of three signs: the file's numbers use a point, every pair
    ascends, and the options are 1 to k, nearly all of which also come first in an answer.
    """
    numeric_texts = {text for text in texts if text[:1].isdigit()}
    if not all(OPTION_LIST.fullmatch(text) for text in numeric_texts):
        return False
    answers = [[int(option) for option in text.split(",")] for text in numeric_texts]
    lists = [answer for answer in answers if len(answer) > 1]
    if not lists or any(len(set(answer)) < len(answer) or max(answer) > MAX_OPTION for answer in answers):
        return False
    later_options = {option for answer in lists for option in answer[1:]}
    is_ascending = all(first < second for answer in lists for first, second in pairwise(answer))
    options = {option for answer in answers for option in answer}
    unseen_count = len(later_options - {answer[0] for answer in answers})
    is_closed = len(lists) > 2 and unseen_count <= 1 < len(later_options) and len(options) == max(options)
    return max(map(len, lists)) > 2 or (file_decimal_mark == ".") + is_ascending + is_closed >= 2
