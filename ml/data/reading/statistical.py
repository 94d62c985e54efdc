"""Read an SPSS, Stata or SAS file, with its value labels, through pyreadstat."""

import pickle
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import DataError
from . import limits
from .cells import Column, look_up
from .log import Log, quoted
from .table import ReadOptions
from .typed_columns import build_columns

FORMATS = {  # a pattern for the first bytes -> the program, and the function of pyreadstat
    rb"\$FL[23]@": ("SPSS", "read_sav"),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": ("Stata", "read_dta"),
    rb"\x00{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS transport", "read_xport"),
}
SCRIPT_PATH = Path(__file__).with_name("readstat_process.py")
TIMEOUT_SECONDS = 300
MIN_LABELLED_FRACTION = 2 / 3  # of the distinct values; a scale with labels only at its ends stays numeric


def detect_statistical_format(content: bytes) -> tuple[str, str] | None:
    return next((file_format for signature, file_format in FORMATS.items() if re.match(signature, content)), None)


def read_statistical_file(
    content: bytes, file_format: tuple[str, str], options: ReadOptions, bounds: limits.Bounds, log: Log
) -> list[Column]:
    program, function_name = file_format
    arguments = pickle.dumps((function_name, content, options.encoding, bounds.max_memory_bytes, limits.MAX_ROWS))
    command = [sys.executable, "-P", str(SCRIPT_PATH)]  # without -P, our numbers.py would shadow the standard one
    try:
        process = subprocess.run(command, input=arguments, capture_output=True, check=True, timeout=TIMEOUT_SECONDS)
        frame, metadata, row_count, required_bytes = pickle.loads(process.stdout)
        arrays = [pa.table({"cells": series})["cells"] for _, series in frame.items()]
    except (subprocess.SubprocessError, pa.ArrowException) as error:
        message = f"The {program} file is damaged, or its text is in another encoding. Save it again, or as CSV."
        raise DataError(message) from error
    limits.check_shape(row_count, len(arrays))
    bounds.check_memory(required_bytes)
    bounds.check_row_count(len(frame))

    columns = build_columns([name or "" for name in metadata.column_names], arrays, log)
    requested_types = options.get_requested_types()
    for index, name in enumerate(metadata.column_names):
        value_labels = metadata.variable_value_labels.get(name)
        if value_labels and requested_types.get(columns[index].name, "category") == "category":
            columns[index] = _apply_value_labels(columns[index], value_labels, log)
    return columns


def _apply_value_labels(column: Column, value_labels: dict[Any, str], log: Log) -> Column:
    """Replace the codes of `column` by their labels, unless many codes have none."""
    coded = column.format_as_text()
    labels = {str(code).removesuffix(".0"): label for code, label in value_labels.items() if label}
    is_labelled = coded.holds(labels).to_numpy()
    if not is_labelled.any():
        return column
    labelled_codes = pc.unique(coded.cells.filter(is_labelled)).to_pylist()
    if len(labelled_codes) < MIN_LABELLED_FRACTION * pc.count_distinct(coded.cells).as_py():
        examples = (f"{code} is {quoted(labels[code])} in {quoted(column.name)}" for code in labelled_codes)
        log.note("Kept the values of columns in which only some have a label", *examples)
        return column
    coded.log_decision(is_labelled, "category", "Replaced codes by their value labels", log)
    return replace(coded, cells=pc.coalesce(look_up(coded.cells, labels), coded.cells), column_type="category")
