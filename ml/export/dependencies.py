"""What an exported script needs in order to run on another machine: modules of this package, and pinned libraries."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution, packages_distributions
from importlib.util import resolve_name
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

INSTALLED_PACKAGE = "ml_lectern.ml"
_OPTIONAL_LIBRARIES = {"fastcluster"}  # this package works without them
_PACKAGE_DIRECTORY = Path(__file__).parents[1]


@dataclass(frozen=True)
class Dependencies:
    source_files: dict[str, Path]  # by their path in the archive
    requirements: list[str]  # such as "numpy==2.5.5"


@cache
def find_dependencies(source: str) -> Dependencies:
    """Follow the imports of `source` through this package, including those inside functions."""
    source_files: dict[str, Path] = {}
    libraries: set[str] = set()
    modules = list(_list_imports(source, ""))
    while modules:
        module = modules.pop()
        if not module.startswith("ml_lectern"):
            libraries.add(module.partition(".")[0])
        elif path := _find_source_file(module):
            archive_path = f"ml_lectern/ml/{path.relative_to(_PACKAGE_DIRECTORY).as_posix()}"
            if archive_path not in source_files:
                source_files[archive_path] = path
                parent = module.rpartition(".")[0]
                package = module if path.name == "__init__.py" else parent
                imports = _list_imports(path.read_text(encoding="utf-8"), package)
                modules += [parent, *(name for name in imports if name not in _OPTIONAL_LIBRARIES)]
    installed = packages_distributions()
    names = {name for library in libraries - sys.stdlib_module_names for name in installed.get(library, [])}
    return Dependencies(source_files, _pin_distributions(names))


def _list_imports(source: str, package: str) -> Iterator[str]:
    """Yield the absolute name of everything that `source` imports, whether a module or a member of one."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (module := resolve_name("." * node.level + (node.module or ""), package))
            yield from (f"{module}.{alias.name}" for alias in node.names)


def _find_source_file(module: str) -> Path | None:
    if not module.startswith(INSTALLED_PACKAGE):
        return None
    stem = _PACKAGE_DIRECTORY.joinpath(*module.split(".")[2:])
    # A glob matches case exactly, where Windows and macOS would take the class `Tree` for the file `tree.py`.
    patterns = f"{stem.name}/__init__.py", f"{stem.name}.py"
    return next((path for pattern in patterns for path in stem.parent.glob(pattern, case_sensitive=True)), None)


def _pin_distributions(names: set[str]) -> list[str]:
    """Pin `names` at their installed versions, and with them whatever they require on every platform."""
    versions: dict[str, str] = {}
    while names:
        if (name := canonicalize_name(names.pop())) not in versions:
            installed = distribution(name)
            versions[name] = installed.version
            names |= {required.name for required in map(Requirement, installed.requires or []) if not required.marker}
    return [f"{name}=={version}" for name, version in sorted(versions.items())]
