"""A user's waits in a real browser: start-up, then upload, first visits and download on fresh tables of four shapes.

python -m benchmarks.journey [PAGE ...]
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.harness import chromium, megabytes, server, streamlit, wait_until_idle
from benchmarks.timing import seconds
from components.navigation import MENU

SHAPES = [(1_000, 10), (100_000, 30), (200, 10_000), (1_000_000, 8)]
PAGES = [path for menu, pages in MENU.items() if menu != "Start" for path in pages]
FINISHED = """() => document.querySelector("h1") && document.querySelector("[data-test-script-state=notRunning]")
    && document.querySelector(".plot-area svg, [data-testid=stDataFrame], [data-testid=stAlert]")"""


def table(rows: int, columns: int) -> pd.DataFrame:
    """Numbers with a few gaps, a text column and two classes."""
    rng = np.random.default_rng()
    values = rng.normal(size=(rows, columns - 2)).round(4)
    label = np.where(values[:, 0] * values[:, 1] + values[:, 2] + rng.normal(size=rows) > 0, "yes", "no")
    values[rng.uniform(size=values.shape) < 0.01] = np.nan
    return pd.DataFrame(values).add_prefix("v").assign(site=rng.choice(list("abcde"), rows), label=label)


def visit(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_function(FINISHED, polling=50)


def upload(page: Page, file: Path) -> None:
    page.set_input_files("input[type=file]", file)
    page.get_by_text(f"{file.name}.").wait_for()
    page.wait_for_function(FINISHED, polling=50)


def download(page: Page) -> None:
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the cleaned table").click()
    started.value.path()


def main(paths: list[str]) -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(600_000)
        start = time.perf_counter()
        with server(streamlit(Path("app.py")), Path.cwd()) as (url, process):
            page.goto(url)
            page.get_by_text("With your own data").wait_for()
            words = time.perf_counter() - start
            page.wait_for_function(FINISHED, polling=50)
            print(f"Command to home page: words {words:.1f} s, picture {time.perf_counter() - start:.1f} s")

            for rows, columns in SHAPES:
                table(rows, columns).to_csv(file := Path(folder, f"{rows}x{columns}.csv"), index=False)
                visit(page, f"{url}/data")
                wait_until_idle(process)
                waits = {"upload": seconds(partial(upload, page, file)), "download": seconds(partial(download, page))}
                waits |= {path: seconds(partial(visit, page, f"{url}/{path}")) for path in paths}
                memory = megabytes(process)
                report = ", ".join(f"{name} {wait:.1f} s" for name, wait in waits.items())
                print(
                    f"{rows:,} x {columns:,} ({file.stat().st_size / 1e6:.1f} MB): {report}; server {memory:.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1:] or ["explore", "pca", "classifiers"])
