import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from components.navigation import MENU, file_of
from ml.data import CATALOGUE

ROOT = Path(__file__).parents[2]


def test_requirements_pin_everything_and_agree_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    development = [*project["dependencies"], *extras["dask"], *(name for name in extras["dev"] if "[" not in name)]

    def normalise(requirement):
        return str(Requirement(requirement))

    pinned = {}
    for file, declared in [("requirements.txt", project["dependencies"]), ("requirements-dev.txt", development)]:
        pinned[file] = {normalise(line) for line in (ROOT / file).read_text().splitlines() if line[0] != "#"}
        assert all(re.match(r"[\w.-]+==[\d.]+(\.post\d+)?(;|$)", line) for line in pinned[file])  # and no pre-release
        assert set(map(normalise, declared)) <= pinned[file]
    assert pinned["requirements.txt"] <= pinned["requirements-dev.txt"]


def test_every_page_file_is_in_the_menu():
    in_menu = {file_of(path) for pages in MENU.values() for path in pages}
    assert in_menu == set((ROOT / "pages").glob("*/[a-z]*.py"))


def test_every_built_in_data_set_is_credited_in_the_docs():
    credits = (ROOT / "docs" / "credits.md").read_text(encoding="utf-8")
    assert [key for key in CATALOGUE if f"`{key}`" not in credits] == []
