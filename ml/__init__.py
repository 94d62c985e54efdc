"""Every number that ML Lectern shows. Nothing here knows of Streamlit or Plotly."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from .errors import DataError

__all__ = ["DataError"]


def __getattr__(name: str) -> ModuleType:
    """`ml.clustering` and the other topics load on first use, so the home page waits for none of them."""
    if find_spec(f".{name}", __name__) is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{name}", __name__)
