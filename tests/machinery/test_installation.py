"""Installation on other machines: wheels for each platform, and an export in an environment without the app."""

import io
import json
import os
import re
import shlex
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from uv import find_uv_bin

from driving.recording import record_page

ROOT = Path(__file__).parents[2]
PLATFORMS = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]


def run_uv(*arguments, cwd):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    environment |= {"PYTHONWARNINGS": "", "MACOSX_DEPLOYMENT_TARGET": "14.0"}
    process = subprocess.run([find_uv_bin(), *arguments], cwd=cwd, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_requirement_has_a_wheel(platform):
    version = (ROOT / ".python-version").read_text().strip()
    options = ["--only-binary", ":all:", "--python-platform", platform, "--python-version", version]
    assert "streamlit==" in run_uv("pip", "compile", "requirements.txt", *options, cwd=ROOT)


def test_the_default_export_reproduces_its_scores_by_its_own_instructions_without_the_app(tab, tmp_path):
    with record_page() as page:
        tab.open("compare", view="export")
    zipfile.ZipFile(io.BytesIO(page.download("analysis.zip"))).extractall(tmp_path)
    expected = pd.read_csv(io.BytesIO(page.download("scores.csv")), index_col="Model")["AUC"].sort_index()
    assert "Neural network (MLP)" in expected

    def assert_scores_printed(output):
        [line] = [line for line in output.splitlines() if line.startswith("AUC")]
        assert sorted(map(float, line.split()[1:])) == pytest.approx(sorted(expected), abs=1e-6)

    [command] = re.findall(r"uv (run .*) analysis\.py", (tmp_path / "README.txt").read_text(encoding="utf-8"))
    arguments = shlex.split(command)
    check_isolation = "from importlib.util import find_spec; assert not find_spec('streamlit')"
    run_uv(*arguments, "python", "-c", check_isolation, cwd=tmp_path)
    assert_scores_printed(run_uv(*arguments, "python", "-W", "error", "analysis.py", cwd=tmp_path))

    notebook_tools = ["--with", "nbclient", "--with", "ipykernel", "jupyter", "execute", "--inplace"]
    run_uv(*arguments, *notebook_tools, "analysis.ipynb", cwd=tmp_path)
    outputs = json.loads((tmp_path / "analysis.ipynb").read_bytes())["cells"][-1]["outputs"]
    assert_scores_printed("".join(line for output in outputs for line in output["text"]))
