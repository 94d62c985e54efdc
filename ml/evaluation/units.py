"""The independent units that intervals and tests count: rows, groups, or blocks of time."""

import numpy as np

from .design import Design

MIN_BLOCK_COUNT = 8
MAX_BLOCK_AUTOCORRELATION = 0.2


def compute_units(design: Design) -> tuple[np.ndarray, str]:
    """Return each row's unit index, and the units' name.

    These are `design.units()`, except that blocks of time are merged in pairs for as long as the target's means in
    adjacent blocks are correlated and `MIN_BLOCK_COUNT` blocks remain. Rows of a locked test set have no influence.
    """
    units, name = design.units()
    if not _has_time_blocks(design):
        return units, name
    rows, blocks = design.lock().train, units
    while (
        len(np.unique(blocks[rows] // 2)) >= MIN_BLOCK_COUNT
        and _compute_block_autocorrelation(design, blocks) > MAX_BLOCK_AUTOCORRELATION
    ):
        blocks = blocks // 2
    return blocks, name if blocks is units else f"blocks of {np.bincount(blocks).max():,} consecutive rows"


def compute_serial_factor(design: Design) -> float:
    """Compute the variance factor 1 + 2 r for a numeric target whose longest blocks still have an autocorrelation r.

    Two unrelated trending series often predict each other. Class scores need no factor: they have a minimum variance.
    """
    if design.data.classes or not _has_time_blocks(design):
        return 1.0
    autocorrelation = _compute_block_autocorrelation(design, compute_units(design)[0])
    return 1 + 2 * autocorrelation if autocorrelation > MAX_BLOCK_AUTOCORRELATION else 1.0


def _has_time_blocks(design: Design) -> bool:
    return design.plan.scheme == "time" and design.units()[1] != "groups"


def _compute_block_autocorrelation(design: Design, blocks: np.ndarray) -> float:
    """Compute the lag-1 autocorrelation of the block totals of the centred target, or of its class indicators."""
    rows, data = design.lock().train, design.data
    y = data.y[rows]
    columns = (y == label for label in range(len(data.classes))) if data.classes else [y]
    totals = np.array([np.bincount(blocks[rows], column - column.mean()) for column in columns])
    return float((totals[:, 1:] * totals[:, :-1]).sum() / ((totals**2).sum() or 1))
