"""Handle rows with more cells than there are names. A separator inside a value shifts the rest of its row."""

import numpy as np

from .grid import Grid, kind_of
from .log import Log, quoted
from .pattern import Pattern

SAMPLE_ROW_COUNT = 50
MAX_RARE_FRACTION = 0.05


def select_long_rows_to_drop(
    grid: Grid, header_index: int | None, is_data: np.ndarray, pattern: Pattern, log: Log
) -> np.ndarray:
    """Return the indices of the long rows to drop. Raise a doubt unless the option `keep_long_rows` decides it."""
    width = _get_expected_width(grid, header_index, is_data)
    is_long = is_data & (grid.filled_from(width) > 0)
    is_long |= is_data & _detect_shifted_rows(grid, width, is_data, pattern)
    indices = np.flatnonzero(is_long)
    if not len(indices):
        return indices

    keep = log.options.keep_long_rows
    if keep is None:
        fraction = len(indices) / int(np.count_nonzero(is_data))
        is_ragged = header_index is None and len(indices) > 1 and fraction > MAX_RARE_FRACTION
        keep = is_ragged or fraction > 0.5 or _are_aligned(grid, indices, width, pattern)
        choices: dict[str, object] = {"Drop those rows": False, "Keep them": True}
        log.ask(
            f"{len(indices):,} of {np.count_nonzero(is_data):,} rows, such as "
            f"{quoted(grid.texts(indices[:1])[0].as_py())} (line {grid.lines[indices[0]]}), have more than {width} "
            "cells, so their values may be under the wrong names. "
            f"They were {'kept' if keep else 'dropped'}; a value that contains the separator needs quotation marks.",
            "keep_long_rows",
            dict(reversed(choices.items())) if keep else choices,
        )
        log.settle(keep_long_rows=keep)
    if keep:
        log.note("Kept rows with more cells than there are names", *(f"line {line}" for line in grid.lines[indices]))
    return indices[:0] if keep else indices


def _get_expected_width(grid: Grid, header_index: int | None, is_data: np.ndarray) -> int:
    """Return the header's field count if it is the larger or if some rows have it, else that of most rows."""
    if header_index is None or header_index >= len(grid.field_counts):
        return grid.width
    header_width = grid.field_counts[header_index]
    data_widths = [width for width, is_row in zip(grid.field_counts, is_data, strict=False) if is_row]
    is_used = data_widths.count(header_width) > MAX_RARE_FRACTION * len(data_widths)
    return header_width if is_used or header_width > grid.width else grid.width


def _detect_shifted_rows(grid: Grid, width: int, is_data: np.ndarray, pattern: Pattern) -> np.ndarray:
    """Return a mask of the rows whose surplus cell is empty because a blank last value was shifted into it."""
    if grid.trailing_field_counts is None or width > len(grid.columns):
        return np.zeros(len(grid), dtype=bool)
    is_last_filled = grid.columns[width - 1].is_valid().to_numpy()
    is_suspect = is_data & (grid.trailing_field_counts > width) & is_last_filled
    # If the last value is never blank and the rows fit their columns, they only end with a spare separator.
    has_blanks = (is_data & ~is_last_filled).any() and np.count_nonzero(is_suspect) < np.count_nonzero(is_data) / 4
    is_minority = np.count_nonzero(is_suspect) < np.count_nonzero(is_data) / 2
    return is_suspect & (has_blanks or (is_minority and _has_misfits(grid, np.flatnonzero(is_suspect), pattern)))


def _has_misfits(grid: Grid, indices: np.ndarray, pattern: Pattern) -> bool:
    return any(pattern.misfits(grid.row(index)) for index in indices[:SAMPLE_ROW_COUNT])


def _are_aligned(grid: Grid, indices: np.ndarray, width: int, pattern: Pattern) -> bool:
    """Return whether the surplus cells are remarks after values that are under the right names."""
    first_surplus = (
        grid.columns[width].take(indices[:SAMPLE_ROW_COUNT]).to_pylist() if width < len(grid.columns) else []
    )
    are_remarks = bool(first_surplus) and all(kind_of((cell or "").strip()) == "word" for cell in first_surplus)
    ends_with_values = not {width - 2, width - 1}.isdisjoint(pattern.typed)
    named_columns = {index: kind for index, kind in pattern.typed.items() if index < width}
    named_pattern = Pattern(pattern.sample, pattern.filled, named_columns)
    return are_remarks and ends_with_values and not _has_misfits(grid, indices, named_pattern)
