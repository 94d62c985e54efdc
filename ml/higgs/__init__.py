"""A search for a small signal over a background, from weighted events to a cut and its expected significance."""

from .classifier import Search, Validation, overtraining, search, validate
from .sample import (
    MASSES,
    Events,
    Sample,
    draw_sample,
    events_of,
    expected_within,
    input_sets,
    mass_column,
    require_events,
    usual_window,
    weight_column,
)
from .significance import Scan, scan_cuts, significance
from .survey import Spectrum, Strengths, medians, single_strengths, spectrum

__all__ = [
    "MASSES",
    "Events",
    "Sample",
    "Scan",
    "Search",
    "Spectrum",
    "Strengths",
    "Validation",
    "draw_sample",
    "events_of",
    "expected_within",
    "input_sets",
    "mass_column",
    "medians",
    "overtraining",
    "require_events",
    "scan_cuts",
    "search",
    "significance",
    "single_strengths",
    "spectrum",
    "usual_window",
    "validate",
    "weight_column",
]
