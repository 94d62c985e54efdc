"""Code that was written against release 0.1.0, or exported by it, gives the same results."""

import inspect
import json
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

from driving.scripts import run_archives
from driving.snippets import run_snippet

RELEASE = Path(__file__).with_name("releases") / "0.1.0"
SIGNATURES = json.loads((RELEASE / "signatures.json").read_bytes())
SNIPPETS = json.loads((RELEASE / "snippets.json").read_bytes())


@pytest.mark.parametrize("qualified_name", SIGNATURES)
def test_a_public_name_keeps_its_parameters_and_defaults(qualified_name):
    module, _, name = qualified_name.rpartition(".")
    item, expected = getattr(import_module(module), name), SIGNATURES[qualified_name]
    if name == "DataError":
        assert issubclass(item, ValueError)
        return
    parameters = list(inspect.signature(item).parameters.values())
    for parameter, text in zip(parameters[: len(expected)], expected, strict=True):
        if text.startswith("options=ReadOptions("):  # its repr grows with each new option
            assert (parameter.name, parameter.default) == ("options", type(parameter.default)())
        else:
            assert str(parameter.replace(annotation=parameter.empty)) == text
    assert all(parameter.default is not parameter.empty for parameter in parameters[len(expected) :])


@pytest.mark.parametrize("page", SNIPPETS)
def test_a_snippet_of_the_docs_gives_the_same_result(page):
    expected = SNIPPETS[page]["result"]
    actual = run_snippet(page, SNIPPETS[page]["code"])
    assert actual == (pytest.approx(expected) if isinstance(expected, float) else expected)


def test_exported_comparisons_print_the_scores_that_the_release_showed(tmp_path):
    paths = sorted(RELEASE.glob("scripts/*.csv"))
    archives = [path.with_suffix(".zip").read_bytes() for path in paths]
    for path, [results] in zip(paths, run_archives(archives, ["results"], tmp_path, installed=True), strict=True):
        expected = pd.read_csv(path, index_col="Model").rename(columns={"R²": "R2"})
        assert set(results) == set(expected.index)
        for model, scores in results.items():
            # scikit-learn replaced the solver of RuleFit's lasso, and both solvers stop at a tolerance.
            tolerance = 0.03 if model == "RuleFit" and "AUC" in scores else 1e-4
            assert scores == pytest.approx(dict(expected.loc[model, list(scores)]), abs=tolerance, nan_ok=True), path


def test_an_exported_divisive_clustering_gives_the_heights_of_r(tmp_path, reference):
    archives = [(RELEASE / "scripts" / "diana.zip").read_bytes()]
    [[heights]] = run_archives(archives, ["heights"], tmp_path, installed=True)
    assert sorted(heights) == pytest.approx(
        sorted(reference("students").r["spaces"]["z"]["trees"]["euclidean"]["diana"]["heights"])
    )
