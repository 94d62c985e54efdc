"""Amounts, counts and lists of names, as they read in a sentence."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

MAX_DIGITS = 13  # significant digits beyond these are floating-point noise
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def amount(value: float, digits: int = 4) -> str:
    """This many significant digits, but never fewer than the whole part has. Undefined shows as a dash."""
    if not math.isfinite(value):
        return "–"
    is_whole = 10 ** (digits - 1) <= abs(value) < 1e9
    figures, _, power = (f"{value:,.0f}" if is_whole else f"{value + 0.0:.{digits}g}").partition("e")
    return figures.replace("-", "−") + (f"×10{str(int(power)).translate(_RAISED)}" if power else "")


def count_digits(values: ArrayLike, min_digits: int = 4) -> int:
    """Return the fewest significant digits that keep different values distinct, along the last axis of `values`."""
    return int(_count_digits_per_gap(np.sort(np.asarray(values, float)), min_digits).max(initial=min_digits))


def format_distinct(values: ArrayLike, min_digits: int = 4) -> list[str]:
    """Format each of `values` with as many significant digits as it takes to tell it from the others."""
    unique_values, indices = np.unique(np.asarray(values, float), return_inverse=True)
    gap_digits = np.pad(_count_digits_per_gap(unique_values, min_digits), 1, constant_values=min_digits)
    digits = np.maximum(gap_digits[:-1], gap_digits[1:]).tolist()
    return [amount(float(unique_values[index]), digits[index]) for index in indices]


def round_significant(values: ArrayLike, digits: int) -> np.ndarray:
    """Round `values` to the numbers that `amount(value, digits)` prints."""
    values = np.asarray(values, float)
    exponents = np.floor(np.log10(np.where(np.isfinite(values) & (abs(values) > 1e-290), abs(values), 1)))
    decimals = np.where(exponents < 9, np.maximum(digits - 1 - exponents, 0), digits - 1 - exponents)
    return np.round(values * 10**decimals) / 10**decimals


def shorten_distinct(labels: Iterable[object], max_length: int) -> list[str]:
    """Truncate `labels` to `max_length` characters, keeping different labels distinct.

    Labels that share a prefix lose their middle or their start instead of their end, and stay longer if they must.
    """
    texts = [" ".join(str(label).split()) for label in labels]
    shortened: dict[str, str] = {}
    pending, length = set(texts), max_length
    while pending:
        for head_length in (length - 1, length // 2, 0):
            candidates = {text: _truncate(text, length, head_length) for text in pending}
            counts = Counter([*candidates.values(), *shortened.values()])
            ambiguous = {text for text in pending if counts[candidates[text]] > 1}
            if not ambiguous or head_length == length - 1:  # labels that collide all get the same treatment
                shortened |= {text: candidates[text] for text in pending - ambiguous}
                pending = ambiguous
        length += 1
    return [shortened[text] for text in texts]


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Iterable[object], most: int = 4) -> str:
    """“a”, “b” and “c”, cut short after `most` names."""
    quoted = [f"“{name}”" for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def _count_digits_per_gap(sorted_values: np.ndarray, min_digits: int) -> np.ndarray:
    """Return the digits from which each two neighbours stay apart, or `min_digits` if only noise separates them."""

    def is_tied(digits: int) -> np.ndarray:
        rounded = round_significant(sorted_values, digits)
        return np.isclose(rounded[..., 1:], rounded[..., :-1], rtol=1e-14, atol=0)

    is_different = ~is_tied(MAX_DIGITS)
    digit_counts = np.full(is_different.shape, min_digits)
    for digits in range(min_digits, MAX_DIGITS):
        digit_counts[is_different & is_tied(digits)] = digits + 1
    return digit_counts


def _truncate(text: str, length: int, head_length: int) -> str:
    return text if len(text) <= length else f"{text[:head_length]}…{text[len(text) - (length - 1 - head_length) :]}"
