import json
import os
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import settings

from components.workers import ONE_THREAD
from driving.headless import Tab

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

os.environ.update(ONE_THREAD)  # as in the app; threads would only fight the other tests for the cores
os.environ["STREAMLIT_CLIENT_SHOW_ERROR_DETAILS"] = "full"  # so that a failing browser test says why
# Workers and servers are other processes, out of reach of pytest's own filter.
os.environ["PYTHONWARNINGS"] = "error::RuntimeWarning,error::UserWarning,error::FutureWarning"

REFERENCE = Path(__file__).with_name("reference")


@pytest.fixture
def tab():
    return Tab()


@pytest.fixture(scope="session")
def reference():
    """reference("iris") has the table as .frame, its numeric columns as .X, and R's results as .r."""

    def load(name):
        results = json.loads((REFERENCE / f"{name}.json").read_text(encoding="utf-8"))
        frame = pd.read_csv(REFERENCE / f"{name}.csv")
        return SimpleNamespace(frame=frame, X=frame[results["columns"]].to_numpy(float), r=results)

    return load


@pytest.fixture(params=["students", "signed", "mtcars", "USArrests", "iris"])
def each_reference(request, reference):
    return reference(request.param)
