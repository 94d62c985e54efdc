"""Exported scripts, run as their user would run them: unzipped, in a process that knows nothing of this one."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
_RUNNER = """
import contextlib, io, json, os, sys
import numpy as np, pandas as pd

def plain(value):
    return value.to_dict() if isinstance(value, pd.DataFrame) else np.asarray(value).tolist()

answers = []
for path, expressions in json.loads(sys.argv[1]):
    os.chdir(os.path.dirname(path))
    sys.path[0] = os.getcwd()
    for name in [name for name in sys.modules if name.startswith("ml_lectern")]:
        del sys.modules[name]  # so that each script finds only the modules that came with it
    with open(path, encoding="utf-8") as file:
        code = file.read()
    cells = [code]
    if path.endswith(".ipynb"):
        cells = ["".join(cell["source"]) for cell in json.loads(code)["cells"] if cell["cell_type"] == "code"]
    variables = {}
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in cells:
            exec(cell, variables)
    answers.append([plain(eval(expression, variables)) for expression in expressions])
print(json.dumps(answers))
"""


def run_scripts(scripts, expressions, directory, *, suffix=".py"):
    """Return, for each Script, the values of `expressions` after it ran."""
    return run_archives([script.archive() for script in scripts], expressions, directory, suffix=suffix)


def run_archives(archives, expressions, directory, *, installed=False, suffix=".py"):
    """Do the same for downloaded zip files. With `installed`, they import this checkout and not their own modules."""
    calls = []
    for index, archive in enumerate(archives):
        zipfile.ZipFile(io.BytesIO(archive)).extractall(directory / str(index))
        [path] = (directory / str(index)).glob(f"*{suffix}")
        calls.append((str(path), expressions))
    site_directory = directory / "site"
    (site_directory / "ml_lectern").mkdir(parents=True)
    if installed:
        (site_directory / "ml_lectern" / "ml").symlink_to(ROOT / "ml")
    warnings = "" if installed else "error::DeprecationWarning,error::FutureWarning"
    environment = os.environ | {"PYTHONPATH": str(site_directory), "PYTHONWARNINGS": warnings, "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-c", _RUNNER, json.dumps(calls)]
    process = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)
