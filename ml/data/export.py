"""Tables as files that a spreadsheet opens safely."""

import codecs
import io

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from .columns import Kind, kind_of
from .dataset import Dataset
from .roles import Role

# A spreadsheet runs text that starts like a formula. A signed number is not one.
_FORMULA = r"^(\s*[=@]|[\t\r]|\s*[+-](?![\d.]+$|$))"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets a leading apostrophe."""
    # Arrow writes numbers ten times faster than pandas does.
    columns = [
        pa.array(column if kind_of(column.dtype) is Kind.NUMBER else defused(column)) for _, column in frame.items()
    ]
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table(columns, list(defused(frame.columns.to_series()))), file)
    return file.getvalue()


def with_identifiers(data: Dataset, results: pd.DataFrame) -> pd.DataFrame:
    """Results by row (indexed as `data.frame` is), after each row's number and identifiers, in the file's order.

    A row of `data` that has no result is kept, and marked.
    """
    identifiers = [name for name, role in data.roles.items() if role in (Role.IDENTIFIER, Role.GROUP)]
    rows = data.frame.index
    parts = [pd.Series(rows + 1, rows, name="row"), data.frame[identifiers], results.convert_dtypes().reindex(rows)]
    if not (has_result := rows.isin(results.index)).all():
        parts.append(pd.Series(~has_result, rows, name="left out"))
    return pd.concat(parts, axis=1)


def defused(text: pd.Series) -> pd.Series:
    return text.astype("str").str.replace(_FORMULA, r"'\1", regex=True)
