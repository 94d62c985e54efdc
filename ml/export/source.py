"""Python source that rebuilds an object. It reads any estimator's own parameters, so no model has code of its own."""

import inspect
import json
import math
from collections import defaultdict
from itertools import takewhile
from typing import Any

from .dependencies import INSTALLED_PACKAGE

_WIDTH = 100


class Source:
    """Writes values, and remembers what they need to have imported."""

    def __init__(self) -> None:
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._variables: dict[str, str] = {}  # source on one line -> the variable that holds that value

    def need(self, module: str, *names: str) -> None:
        self._imports[module].update(names)

    def imports(self) -> str:
        lines = ["import numpy as np", "import pandas as pd"]
        for module, names in sorted(self._imports.items()):
            line = f"from {module} import {', '.join(sorted(names))}"
            spread = f"from {module} import (\n" + "".join(f"    {name},\n" for name in sorted(names)) + ")"
            lines.append(line if len(line) <= _WIDTH else spread)
        return "\n".join(lines)

    def assign(self, variable: str, value: Any) -> str:
        """An assignment. From here on, the variable stands for that value."""
        text = f"{variable} = {self.of(value, taken=len(variable) + 3)}"
        self.know(variable, value)
        return text

    def know(self, variable: str, value: Any) -> None:
        self._variables[self.flat(value)] = variable

    def of(self, value: Any, indent: int = 0, taken: int = 0) -> str:
        """On one line if it fits, or else with a line for each part."""
        flat = self.flat(value)
        if indent + taken + len(flat) < _WIDTH or flat.isidentifier() or (parts := self._parts(value)) is None:
            return flat
        opening, items, closing = parts
        margin = " " * (indent + 4)
        lines = [f"{margin}{label}{self.of(item, indent + 4, len(label))}," for label, item in items]
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            lines = _filled(lines, margin)
        return "\n".join([opening, *lines, " " * indent + closing])

    def flat(self, value: Any) -> str:
        if (parts := self._parts(value)) is None:
            return self._name(value) if callable(value) else literal(value)
        opening, items, closing = parts
        inside = ", ".join(label + self.flat(item) for label, item in items)
        text = opening + inside + "," * (isinstance(value, tuple) and len(items) == 1) + closing
        return self._variables.get(text, text)

    def _parts(self, value: Any) -> tuple[str, list[tuple[str, Any]], str] | None:
        if isinstance(value, list | tuple):
            opening, closing = "[]" if isinstance(value, list) else "()"
            return opening, [("", item) for item in value], closing
        if isinstance(value, dict):
            return "{", [(f"{literal(key)}: ", item) for key, item in value.items()], "}"
        if not (hasattr(value, "get_params") or hasattr(value, "get_n_splits")):
            return None
        # scikit-learn's estimators and splitters keep each argument as an attribute of the same name.
        arguments = [
            ("" if parameter.default is parameter.empty else f"{name}=", given)
            for name, parameter in inspect.signature(type(value)).parameters.items()
            if repr(given := getattr(value, name)) != repr(parameter.default)
        ]
        return f"{self._name(type(value))}(", arguments, ")"

    def _name(self, item: Any) -> str:
        public = ".".join(takewhile(lambda part: not part.startswith("_"), item.__module__.split(".")))
        ours = __name__.rsplit(".", 2)[0]
        if public.startswith(f"{ours}."):
            public = INSTALLED_PACKAGE + public.removeprefix(ours)
        self.need(public, item.__name__)
        return item.__name__


def literal(value: object) -> str:
    """Users' text enters a script only through this, so it is always a string and never code."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(str(value))
    return "np.inf" if value == math.inf else repr(value)


def _filled(lines: list[str], margin: str) -> list[str]:
    filled = [lines[0]]
    for line in lines[1:]:
        if len(filled[-1]) + len(item := " " + line.removeprefix(margin)) <= _WIDTH:
            filled[-1] += item
        else:
            filled.append(line)
    return filled
