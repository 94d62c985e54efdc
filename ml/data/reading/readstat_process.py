"""Run pyreadstat as a child process, because a damaged file can crash its C parser and the process with it.

The script reads the pickled arguments of `read_within_limits` from stdin and writes its pickled result to stdout.
It imports nothing from the package, so that it starts quickly.
"""

import codecs
import datetime
import io
import pickle
import sys
from typing import Any

import pandas as pd
import pyreadstat

SAMPLE_ROW_COUNT = 100


def read_within_limits(
    function_name: str, content: bytes, encoding: str | None, max_memory_bytes: int, max_row_count: int
) -> tuple[pd.DataFrame, Any, int, float]:
    """Return the frame, its metadata, the file's row count and the bytes that its table needs.

    The last two are estimated from the header and the first rows. Past a limit, the frame has only those rows.
    """

    encoding = encoding and codecs.lookup(encoding).name  # iconv knows utf-8, but not utf_8

    def read(**arguments: Any) -> tuple[pd.DataFrame, Any]:
        return getattr(pyreadstat, function_name)(io.BytesIO(content), encoding=encoding, **arguments)

    _, header = read(metadataonly=True)
    frame, metadata = read(row_limit=SAMPLE_ROW_COUNT)
    row_bytes = max(1, frame.memory_usage(index=False, deep=True).sum() / max(1, len(frame)))
    # A header that does not state the row count leaves the number of uncompressed rows that fit the file.
    row_count = header.number_rows or len(content) // max(1, sum(header.variable_storage_width.values()))
    row_limit = int(min(max_row_count, max_memory_bytes // row_bytes))
    if len(frame) < SAMPLE_ROW_COUNT and not header.number_rows:
        row_count = len(frame)
    elif row_count <= row_limit:
        frame, metadata = read(row_limit=row_limit + 1)
        row_count = len(frame)
    # pyreadstat wraps the durations of SPSS and SAS at 24 hours, so these are read again as the seconds stored.
    time_names = [name for name, cells in frame.items() if isinstance(next(iter(cells.dropna()), None), datetime.time)]
    if time_names and function_name != "read_dta":
        seconds, _ = read(usecols=time_names, disable_datetime_conversion=True, row_limit=len(frame))
        frame[time_names] = seconds.apply(pd.to_timedelta, unit="s")
    return frame, metadata, row_count, row_count * row_bytes


if __name__ == "__main__":
    pickle.dump(read_within_limits(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
