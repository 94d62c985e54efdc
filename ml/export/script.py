"""Code to take away, as a script and as a notebook, with the table that it reads."""

import io
import json
import platform
import zipfile
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import PackageNotFoundError, version

import pandas as pd

from ..data.columns import Kind, kind_of
from ..data.export import defused, to_csv
from .dependencies import Dependencies, find_dependencies
from .source import Source, literal

TABLE_FILE = "table.csv"
type Cell = tuple[str, str]  # a heading, and its code
_PYTHON_VERSION = ".".join(platform.python_version_tuple()[:2])
_INSTRUCTIONS = """\
{purpose}

Written by ML Lectern {ML Lectern}, on Python {Python}. The app is not needed to run it.
Unzip the download, and open a terminal in its directory.

With uv (https://docs.astral.sh/uv/), which finds or downloads the right Python:

    uv run --no-project --python {python} --with-requirements requirements.txt {name}.py

Or with Python {python} and pip (on Windows, write .venv\\Scripts\\python):

    python{python} -m venv .venv
    .venv/bin/python -m pip install -r requirements.txt
    .venv/bin/python {name}.py

{name}.ipynb is the same code as a notebook:

    uv run --no-project --python {python} --with-requirements requirements.txt --with notebook jupyter notebook

{table} holds the rows that the app used, and requirements.txt the versions of the libraries.
"""


@dataclass(frozen=True)
class Script:
    name: str
    purpose: str
    imports: str
    cells: list[Cell]
    table: pd.DataFrame

    @cached_property
    def dependencies(self) -> Dependencies:
        return find_dependencies(self.imports)

    @property
    def introduction(self) -> str:
        return f"{self.purpose}\n\nWritten by ML Lectern. README.txt, beside this file, says how to run it."

    @property
    def instructions(self) -> str:
        instructions = _INSTRUCTIONS.format(
            purpose=self.purpose, name=self.name, python=_PYTHON_VERSION, table=TABLE_FILE, **versions()
        )
        if self.dependencies.source_files:
            instructions += "ml_lectern/ holds the modules of ML Lectern that the code imports. Keep it beside them.\n"
        if "fastcluster" in self.imports:
            instructions += "fastcluster is built from source during installation, which needs a C++ compiler.\n"
        return instructions

    def python(self) -> str:
        cells = [f"# %% {heading}\n\n{code.strip()}" for heading, code in self.cells]
        return "\n\n".join([f'"""{self.introduction}\n"""', self.imports, *cells]) + "\n"

    def notebook(self) -> str:
        parts = [("markdown", f"# {self.introduction}"), ("code", self.imports)]
        for heading, code in self.cells:
            parts += [("markdown", f"## {heading}"), ("code", code.strip())]
        cells: list[dict[str, object]] = [
            {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text.splitlines(keepends=True)}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for number, (kind, text) in enumerate(parts)
        ]
        kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
        notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook, indent=1)

    def archive(self) -> bytes:
        """Return a zip file of the script, the notebook, the table and everything needed to run them elsewhere."""
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(f"{self.name}.py", self.python())
            archive.writestr(f"{self.name}.ipynb", self.notebook())
            archive.writestr(TABLE_FILE, to_csv(self.table))
            archive.writestr("README.txt", self.instructions)
            archive.writestr("requirements.txt", "".join(f"{line}\n" for line in self.dependencies.requirements))
            for archive_path, path in sorted(self.dependencies.source_files.items()):
                archive.writestr(archive_path, path.read_bytes())
        return content.getvalue()


def reading(table: pd.DataFrame, source: Source) -> str:
    """Code that reads the table back exactly: every digit, and labels such as NA or 007 as text."""
    text = [name for name, dtype in table.dtypes.items() if kind_of(dtype) is Kind.CATEGORY]
    names = _marked(table.columns)
    written = {name: marked for marked, name in names.items()}
    options = [literal(TABLE_FILE), "keep_default_na=False", 'na_values=[""]']
    if text:
        options.insert(1, f"dtype={source.of({written.get(name, name): 'str' for name in text}, 4, 6)}")
    lines = ["table = pd.read_csv(", *(f"    {option}," for option in options), ")"]
    labels = {name: marked for name in text if (marked := _marked(table[name].cat.categories))}
    if names or labels:
        lines.append("# In the file, an apostrophe keeps a spreadsheet from running these as formulas.")
    if names:
        lines.append(f"table = table.rename(columns={source.of(names)})")
    if labels:
        lines.append(f"table = table.replace({source.of(labels)})")
    return "\n".join(lines)


def free_name(name: str, taken: Container[str]) -> str:
    return free_name(f"{name}_", taken) if name in taken else name


def versions() -> dict[str, str]:
    """Of everything that a result depends on."""
    try:
        ours = version("ml-lectern")
    except PackageNotFoundError:
        ours = "(run from source)"
    libraries = {name: version(name) for name in ("scikit-learn", "pandas", "numpy", "scipy")}
    return {"ML Lectern": ours, "Python": platform.python_version(), **libraries}


def _marked(texts: pd.Index) -> dict[str, str]:
    """Those that the file holds in another form: that form -> the text."""
    return {marked: text for marked, text in zip(defused(texts.to_series()), texts, strict=True) if marked != text}
