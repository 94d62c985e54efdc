"""Time and memory of read_table beside plain pandas.read_csv. Run: python -m benchmarks.reading"""

import io
import subprocess
import sys

import numpy as np
import pandas as pd

from benchmarks.timing import seconds
from ml.data.reading import read_table
from ml.data.uploads import Source, open_source

REPEATS = 3
# In a fresh process, whose allocator has no spare memory to reuse. Linux reports the high-water mark in /proc.
PEAK_MEMORY = """
import re, sys
from ml.data.reading import read_table

def high_water_mark():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024

before = high_water_mark()
read_table(sys.stdin.buffer.read(int(sys.argv[1])), "table.csv")
print(high_water_mark() - before)
"""


def numeric(rows: int, columns: int = 20) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)).round(6)).add_prefix("x")


def mixed(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "name": [f"person {number}" for number in random.integers(10**7, size=rows)],
            "city": random.choice(["Paris", "São Paulo", "New York"], rows),
            "day": random.choice(pd.date_range("2000", "2020").strftime("%Y-%m-%d"), rows),
            "height": random.normal(170, 10, rows).round(1),
            "score": np.where(random.random(rows) < 0.05, np.nan, random.normal(size=rows).round(4)),
            "visits": random.integers(100, size=rows),
            "smoker": random.choice(["yes", "no"], rows),
            "group": random.choice(["control", "treated"], rows),
        }
    )


def best_seconds(content: bytes) -> tuple[float, float]:
    """For read_table and for pandas, taking turns so that both meet the same load."""
    turns = [
        (seconds(lambda: read_table(content, "table.csv")), seconds(lambda: pd.read_csv(io.BytesIO(content))))
        for _ in range(REPEATS)
    ]
    return min(ours for ours, _ in turns), min(plain for _, plain in turns)


def peak_bytes(content: bytes) -> float:
    """The most memory held at once, the file's own bytes included."""
    if sys.platform != "linux":
        return float("nan")
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(len(content))], input=content))


def measure(label: str, frame: pd.DataFrame) -> float:
    content = frame.to_csv(index=False).encode()
    ours, plain = best_seconds(content)
    peak = peak_bytes(content)
    print(
        f"{label:<8}{len(frame):>10,}{frame.shape[1]:>9,}{len(content) / 1e6:>6.0f}{ours:>11.2f} s{plain:>8.2f} s"
        f"{ours / plain:>6.1f}x{peak / 1e6:>9.0f}{peak / len(content):>10.1f}x"
    )
    return ours


def measure_opening(column_count: int) -> None:
    """Compare opening a table of labels, which also encodes them and infers the roles, with reading it."""
    labels = np.random.default_rng(0).choice(["red", "green", "blue", "yellow"], (100, column_count))
    source = Source(pd.DataFrame(labels).add_prefix("q").to_csv(index=False).encode(), "table.csv")
    reading = min(seconds(lambda: read_table(source.content, source.name)) for _ in range(REPEATS))
    opening = min(seconds(lambda: open_source(source)) for _ in range(REPEATS))
    print(
        f"100 x {column_count:,} labels: read in {reading:.2f} s, opened in {opening:.2f} s, {opening / reading:.1f}x"
    )


def main() -> None:
    print("table         rows  columns    MB   read_table  read_csv  ratio  peak MB  peak/file")
    for label, make, rows in (("numeric", numeric, 535_000), ("mixed", mixed, 1_460_000)):
        tenth, whole = measure(label, make(rows // 10)), measure(label, make(rows))
        print(f"  ten times the rows takes {whole / tenth:.1f} times as long")
    measure("wide", numeric(200, 10_000))
    measure("wide", numeric(200, 30_000))
    for column_count in (1000, 10_000):
        measure_opening(column_count)


if __name__ == "__main__":
    main()
