"""Tables: reading them, and saying what their columns mean."""

from .catalogue import CATALOGUE, load
from .columns import Kind
from .dataset import Dataset
from .filters import Filter
from .matrix import RESCALING, Matrix, feature_matrix, rescale
from .meaning import Meaning, arrange
from .reading import ReadOptions, Table, read_table
from .roles import Role
from .uploads import infer_roles

__all__ = [
    "CATALOGUE",
    "RESCALING",
    "Dataset",
    "Filter",
    "Kind",
    "Matrix",
    "Meaning",
    "ReadOptions",
    "Role",
    "Table",
    "arrange",
    "feature_matrix",
    "infer_roles",
    "load",
    "read_table",
    "rescale",
]
