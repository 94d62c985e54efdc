"""Lines, polynomials and logistic curves, and the descent that finds them."""

from .descent import METHODS, Descent, descend
from .examples import Examples, examples, outcomes, ranked_features, require_numbers, require_numeric_feature
from .landscape import Landscape, landscape
from .least_squares import Line, fit_line, least_squares, mae, outlier_sweep, rmse
from .logistic import LogisticCurve, logistic_curve, maximum_likelihood
from .penalties import PENALTIES, PenaltyPath, penalty_path
from .polynomials import Polynomials, fit_polynomials, polynomial_fits
from .structures import Structure, three_structures

__all__ = [
    "METHODS",
    "PENALTIES",
    "Descent",
    "Examples",
    "Landscape",
    "Line",
    "LogisticCurve",
    "PenaltyPath",
    "Polynomials",
    "Structure",
    "descend",
    "examples",
    "fit_line",
    "fit_polynomials",
    "landscape",
    "least_squares",
    "logistic_curve",
    "mae",
    "maximum_likelihood",
    "outcomes",
    "outlier_sweep",
    "penalty_path",
    "polynomial_fits",
    "ranked_features",
    "require_numbers",
    "require_numeric_feature",
    "rmse",
    "three_structures",
]
