"""The Compare page in a browser, beside a plain loop of cross_val_score over the same pipelines and folds.

python -m benchmarks.comparison [ROWS]        (over 20,000 rows, the page alone)
"""

import io
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_score

from benchmarks.harness import PeakMemory, chromium, server, streamlit, wait_until_idle
from benchmarks.journey import table, upload, visit
from benchmarks.timing import seconds
from ml.data import Meaning, arrange
from ml.data.dataset import sample_rows
from ml.data.uploads import Source, open_source
from ml.evaluation.design import Plan, make_design
from ml.evaluation.training import learner_for
from ml.evaluation.validation import default_models
from ml.models import DUMMY, MODELS


def plain_loop(file: Path) -> tuple[float, dict[str, float]]:
    """Seconds, and each model's AUC."""
    design = make_design(arrange(open_source(Source(file.read_bytes(), file.name))[0], Meaning()), Plan())
    X, y, splits, scores = design.data.X, design.data.y, design.folds().splits, {}
    start = time.perf_counter()
    for key in [DUMMY, *default_models("classification")]:
        most = MODELS[key].most_rows or len(y)
        folds = [(split.train[sample_rows(len(split.train), most)], split.test) for split in splits]
        scores[MODELS[key].name] = cross_val_score(learner_for(design, key), X, y, cv=folds, scoring="roc_auc").mean()
    return time.perf_counter() - start, scores


def main(rows: int) -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        table(rows, 21).to_csv(file := Path(folder, "table.csv"), index=False)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(1_800_000)
        with server(streamlit(Path("app.py")), Path.cwd()) as (url, process):
            visit(page, f"{url}/data")
            upload(page, file)
            wait_until_idle(process)
            with PeakMemory(process) as memory:
                ours = seconds(partial(visit, page, f"{url}/compare"))
            again = seconds(partial(visit, page, f"{url}/compare?metric=mcc"))
            visit(page, f"{url}/compare?view=export")
            with page.expect_download() as download:
                page.get_by_role("button", name="Scores, CSV").click()
            shown = pd.read_csv(io.BytesIO(download.value.path().read_bytes()), index_col="Model")["AUC"]
        print(f"{rows:,} x 20: page {ours:.1f} s, peak {memory.megabytes:.0f} MB; another metric {again:.1f} s")
        if rows <= 20_000:
            theirs, scores = plain_loop(file)
            np.testing.assert_allclose(shown[list(scores)], list(scores.values()), atol=1e-6)
            print(f"cross_val_score {theirs:.1f} s, with the same scores: {theirs / ours:.2f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
