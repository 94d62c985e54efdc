"""Unwrap lines that are quoted whole, as a spreadsheet saves a CSV file that it opened as one column."""

import re

from .log import Log
from .separator import commonest, field_counts, guess_separator, unquoted
from .table import NO_OVERRIDES

WRAPPED_LINE = re.compile(r'(?m)^"((?:[^"\n]++|"")*+)"(;*|,*)$')  # the spreadsheet may pad it with its own separator
MIN_REGULAR_FRACTION = 0.8


def unwrap_lines(data: bytes, head: str, separator: str | None) -> bytes | None:
    """Return `data` without the quotes around lines that hold a whole row, or None if `head` has no such line."""
    unwrapped_head, wrapped_count = WRAPPED_LINE.subn(lambda match: match[1].replace('""', '"'), head)
    if not wrapped_count:
        return None
    separator = separator or guess_separator(unwrapped_head, Log(NO_OVERRIDES))
    counts = field_counts(re.sub(r"\n\n+", "\n", unwrapped_head.strip("\n")), separator)
    width, regular_count = commonest(counts)
    is_all_wrapped = wrapped_count == len(counts) and counts[0] == width
    if separator == " " or (regular_count < MIN_REGULAR_FRACTION * len(counts) and not is_all_wrapped):
        return None

    def unwrap(match: re.Match[str]) -> str:
        line = match[1].replace('""', '"')
        bare_line = unquoted(line, separator)
        is_prose = f"{separator} " in bare_line
        is_row = bare_line.count(separator) + 1 == width and not is_prose and separator not in match[2]
        return line if is_all_wrapped or is_row else match[0]

    return None if WRAPPED_LINE.sub(unwrap, head) == head else WRAPPED_LINE.sub(unwrap, data.decode()).encode()
