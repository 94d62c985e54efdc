"""Training examples as points, and a fit to them as an equation."""

import numpy as np

from components.figures.style import Trace, marker, marker_size, points_at
from ml.regression import Examples
from ml.regression.least_squares import with_ones
from ml.wording import MAX_DIGITS, amount, round_significant

_MAX_ROUNDING_ERROR = 0.01  # in standard deviations of y


def equation(theta: np.ndarray, examples: Examples) -> str:
    """Format θ · x with enough digits to reproduce its values on `examples`, even where large terms cancel."""
    X = with_ones(examples.X[examples.drawn])
    tolerance = _MAX_ROUNDING_ERROR * max(examples.y.std(), (X @ theta).std())
    errors = ((digits, abs(X @ (round_significant(theta, digits) - theta)).max()) for digits in range(4, MAX_DIGITS))
    digits = next((digits for digits, error in errors if error <= tolerance), MAX_DIGITS)
    terms = (
        f" {'−' if weight < 0 else '+'} {amount(abs(weight), digits)} × {name}"
        for weight, name in zip(theta[1:], examples.x_names, strict=True)
    )
    return amount(theta[0], digits) + "".join(terms)


def dots(examples: Examples, size: float = 11) -> list[Trace]:
    """The rows, in their classes' colours if they have any."""
    places = np.column_stack([examples.x, examples.y])[examples.drawn]
    size = min(size, marker_size(len(places)))
    if not examples.classes:
        return [points_at(places, marker(0, size, opacity=0.85))]
    return [points_at(places[places[:, 1] == label], marker(label, size, opacity=0.75)) for label in (0, 1)]
