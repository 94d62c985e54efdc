"""Give each column its type: numbers, dates or durations if it can, else labels."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from . import codes, dates, durations, labels, unparsed
from .cells import ALWAYS_MISSING, MISSING_AMONG_VALUES, Column, any_of
from .censoring import Censoring
from .decimal_mark import DecimalMark, ask_about
from .grid import Kind, kind_of, remove_decimal_padding
from .log import Log, quoted
from .notation import parse_number
from .numbers import convert_percentages, narrowed, parse_numbers, plain_numbers
from .table import ColumnType, ReadOptions

SPACED_THOUSANDS = re.compile(r"\d[\s'’]\d")
PADDING = " \t\n\r\0\xa0\u2007\u200b\u202f\u3000\ufeff"
UNUSUAL_MISSING_MARKS = MISSING_AMONG_VALUES - ALWAYS_MISSING - {"NA"}
DURATION_DECISION = "Read durations and times of day as {unit}"


def read_columns(columns: list[Column], options: ReadOptions, log: Log) -> pd.DataFrame:
    """Turn the columns into a frame. Empties the list as it goes, so that text and numbers never both fill memory."""
    reader = ColumnReader(DecimalMark.of_file(columns, options.decimal, log.options.separator), options, log)
    requested_types = options.get_requested_types()
    read: dict[str, np.ndarray | Column] = {}
    columns.reverse()
    while columns:
        column = columns.pop()
        if column_type := requested_types.get(column.name, None if options.infer_types else "text"):
            column = replace(column, column_type=column_type)
        item = reader.values_or_text(column)
        read[column.name] = item if isinstance(item, Column) else np.require(item, requirements=["WRITEABLE"])
    # Labels come last, since the numbers show whether this file writes NA for missing.
    arrays = {name: reader.as_labels(item) if isinstance(item, Column) else item for name, item in read.items()}
    if len(reader.marks_used) <= 1:
        log.settle(decimal=next(iter(reader.marks_used), reader.decimal.of_most_columns or "."))
    pa.default_memory_pool().release_unused()
    # Copying joins the columns into blocks, without which pandas is slow on a wide frame.
    return pd.DataFrame(arrays, copy=len(arrays) > 50)


class ColumnReader:
    """Infer the type of each column. A column with a `column_type` is converted without any check that it fits."""

    def __init__(self, decimal: DecimalMark, options: ReadOptions, log: Log) -> None:
        self.decimal, self.options, self.log = decimal, options, log
        self.codes = {code.strip() for code in options.missing}
        self.marks_used: set[str] = set()
        self.file_uses_na = False

    def values_or_text(self, column: Column) -> np.ndarray | Column:
        if column.column_type in ("text", "category"):
            return column
        if pa.types.is_timestamp(column.cells.type) and column.column_type != "number":
            return column.cells.to_numpy()
        if pa.types.is_duration(column.cells.type) and column.column_type != "date":
            is_filled = column.cells.is_valid().to_numpy()
            column.log_decision(is_filled, "number", DURATION_DECISION.format(unit="hours"), self.log)
            return narrowed(column.cells.to_numpy() / np.timedelta64(1, "h"))
        if column.column_type != "date" and (values := self._clean_numbers(column)) is not None:
            return column if self._keep_identifiers(column, values) else self._finish_numbers(column, values, ".")
        return self._parse_text(column if column.cells.type == pa.string() else column.format_as_text())

    def as_labels(self, column: Column) -> pd.api.extensions.ExtensionArray:
        column = column.format_as_text()
        if self.log.options.sheet is not None:
            column = replace(column, cells=remove_decimal_padding(column.cells))
        if column.column_type == "text":
            return pd.array(column.cells, dtype="str")
        counts = labels.label_counts(column)
        if counts is None or any(label != label.strip(PADDING) for label in counts):
            column = self._trimmed(column)
            counts = counts and labels.label_counts(column)
        if marks := labels.missing_marks(counts, column, self.codes, self.file_uses_na, self.log):
            column = self._blanked(column, column.holds(marks))
            counts = counts and {label: count for label, count in counts.items() if label not in marks}
        return pd.array(labels.unified(column, counts, self.log).cells, dtype="str")

    def _clean_numbers(self, column: Column) -> np.ndarray | None:
        """The short cut that most columns take: all plain numbers, with no doubt about the point."""
        values = None if pa.types.is_temporal(column.cells.type) else plain_numbers(column.cells)
        if values is None or column.cells.type != pa.string() or self.decimal.of_most_columns == ".":
            return values
        return None if any_of(pc.match_substring(column.cells, ".")) else values

    def _parse_text(self, column: Column) -> np.ndarray | Column:
        if not column.column_type:
            kinds = _count_kinds(column)
            if kinds["word"] and kinds.keys() <= {"word", "missing"}:
                return column
        column = self._trimmed(column)
        if self.codes:
            column = self._blanked(column, column.holds(self.codes))
        is_mark = column.holds(MISSING_AMONG_VALUES)
        bare = column.without(is_mark)
        is_empty = bare.cells.null_count == len(bare.cells)
        if is_empty and not column.column_type:  # nothing but marks, which may yet be labels such as "None"
            return column if any_of(is_mark) else np.full(len(column.cells), np.nan)
        if (values := self._parse_values(bare)) is None:
            return column
        if any_of(is_mark):
            self._record_missing(column, is_mark)
            self.file_uses_na = self.file_uses_na or any_of(column.holds({"NA"}))
            column_type: ColumnType = "date" if values.dtype.kind == "M" else "number"
            is_unusual = column.holds(UNUSUAL_MISSING_MARKS).to_numpy()
            column.log_decision(is_unusual, column_type, "Read placeholders as missing values", self.log, False)
        return values

    def _parse_values(self, column: Column) -> np.ndarray | None:
        """Parse `column` as the kind of value that most of its cells are. Return None if it is text."""
        kinds = _count_kinds(column)
        number_count = kinds["number"] + kinds["censored"]
        date_count = 0 if column.column_type == "number" else kinds["date"]
        if column.column_type == "date" or date_count > max(number_count, kinds["duration"]):
            return self._as_dates(column)
        if kinds["duration"] > number_count:
            return self._as_durations(column)
        return self._as_numbers(column) if number_count or column.column_type else None

    def _as_numbers(self, column: Column) -> np.ndarray | None:
        if self._keep_option_lists(column) or _is_mostly_words(column):
            return None
        mark, is_sure = self.decimal.of_column(column)
        values, unit = parse_numbers(column.cells, mark)
        censoring = None
        if np.count_nonzero(np.isnan(values)) > column.cells.null_count:
            censoring = Censoring.detect(column.cells)
        if censoring and censoring.mask.any():
            limits, unit = parse_numbers(censoring.strip_comparisons(column.cells), mark)
            uncensored = limits[~censoring.mask & np.isfinite(limits)]
            if not column.column_type and unparsed.has_few_levels(uncensored) and not (uncensored % 1).any():
                return None  # bands, such as <18 and >=18, or 1, 2 and >2
            values = censoring.substitute(limits)
        if self._keep_identifiers(column, values) or not self._accept(column, values, "number"):
            return None
        if censoring:
            censoring.report(column, values, self.log)
        if not is_sure:
            ask_about(column, mark, self.log)
        self._report_marks(column, mark)
        values = self._finish_numbers(column, values, mark)
        if unit == "%":
            column.log_decision(~np.isnan(values), "number", "Read percentages as fractions (12% as 0.12)", self.log)
            return convert_percentages(column.cells, values)
        if unit:
            column.log_decision(~np.isnan(values), "number", f"Removed the sign or unit {quoted(unit)}", self.log)
        return values

    def _report_marks(self, column: Column, mark: str) -> None:
        has_comma, has_point = (any_of(pc.match_substring(column.cells, sign)) for sign in ",.")
        if has_comma or has_point:
            self.marks_used.add(mark)
        if has_comma and mark == ",":
            self.log.note("Read the comma as the decimal mark", quoted(column.name))
        elif has_comma or (has_point and mark == ",") or SPACED_THOUSANDS.search("|".join(column.sample(50))):
            self.log.note("Removed thousands marks", quoted(column.name))

    def _finish_numbers(self, column: Column, values: np.ndarray, mark: str) -> np.ndarray:
        unusable = np.isinf(values)
        for code in self.codes:
            if number := parse_number(code, mark):
                unusable |= values == number.value
        if np.count_nonzero(np.isnan(values)) > column.cells.null_count:  # Arrow reads "nan" as a number
            unusable |= pc.is_in(pc.utf8_lower(column.cells.cast(pa.string())), pa.array(["nan", "-nan"])).to_numpy()
        if unusable.any():
            self._record_missing(column, unusable)
            values = np.where(unusable, np.nan, values)
        if dates.could_be_day_counts(column.name, values):
            self.log.note("Kept as numbers what may be a spreadsheet's dates, counted in days", quoted(column.name))
        return narrowed(values)

    def _keep_identifiers(self, column: Column, values: np.ndarray) -> bool:
        """Return whether `column` stays text because it holds identifiers, and log that decision."""
        if column.column_type or (mask := codes.detect_identifiers(column, values)) is None:
            return False
        column.log_decision(mask, "text", "Kept codes as text, since as numbers they would lose digits", self.log)
        return True

    def _keep_option_lists(self, column: Column) -> bool:
        """Return whether `column` stays text because it holds multi-select answers, and log that decision."""
        mark = self.decimal.chosen or self.decimal.shown
        if column.column_type or not codes.are_option_lists(column.sample(1_000), mark):
            return False
        is_list = pc.match_substring(column.cells, ",").fill_null(False).to_numpy()
        column.log_decision(is_list, "text", "Kept lists of selected options as text", self.log)
        return True

    def _as_durations(self, column: Column) -> np.ndarray | None:
        if not column.column_type and (codes.has_identifier_name(column) or durations.are_ratios(column.cells)):
            return None
        values, unit = durations.parse_durations(column.cells)
        if not self._accept(column, values, "number"):
            return None
        column.log_decision(~np.isnan(values), "number", DURATION_DECISION.format(unit=unit), self.log)
        return narrowed(values)

    def _as_dates(self, column: Column) -> np.ndarray | None:
        chosen = self.options.day_first
        is_european = self.decimal.shown == "," or self.decimal.separator == ";" or dates.is_dotted(column)
        # An earlier column of dates is the best guide to this one.
        preferred = is_european if self.log.options.day_first is None else self.log.options.day_first
        read = dates.parse_dates(column, preferred)
        is_guessed_period = read.period and not column.column_type
        if is_guessed_period and (codes.has_identifier_name(column) or dates.are_period_lookalikes(column, read)):
            return None
        if not self._accept(column, read.values, "date"):
            return None
        dates.report(column, read, chosen is not None, self.log)
        return read.values

    def _accept(self, column: Column, values: np.ndarray, column_type: ColumnType) -> bool:
        """Return whether the cells that did not parse count as missing, and log the decision either way."""
        is_missing = np.isnan(values)
        if np.count_nonzero(is_missing) == column.cells.null_count:
            return True
        is_unparsed = is_missing & column.cells.is_valid().to_numpy()
        if not column.column_type and unparsed.is_text_column(column, values, is_unparsed):
            if np.count_nonzero(is_unparsed) < np.count_nonzero(~is_missing):
                decision = f"Kept as text, since some cells are not {column_type}s"
                column.log_decision(is_unparsed, "text", decision, self.log)
            return False
        column.record(is_unparsed, f"blanked: not a {column_type}", self.log)
        decision = f"Read as {column_type}s, with the cells that are not {column_type}s as missing values"
        column.log_decision(is_unparsed, column_type, decision, self.log)
        return True

    def _trimmed(self, column: Column) -> Column:
        cells = pc.utf8_trim(column.cells, PADDING)
        if cells.equals(column.cells):
            return column
        self.log.note("Trimmed the spaces around cells", quoted(column.name))
        return replace(column, cells=cells).without(pc.equal(cells, ""))

    def _blanked(self, column: Column, where: pa.ChunkedArray) -> Column:
        if any_of(where):
            self._record_missing(column, where)
        return column.without(where)

    def _record_missing(self, column: Column, where: pa.ChunkedArray | np.ndarray) -> None:
        was = column.record(where, "read as missing", self.log)
        self.log.note("Read as missing", f"{len(was):,} like {quoted(was[0].as_py())} in {quoted(column.name)}")


def _count_kinds(column: Column, sample_size: int = 50) -> Counter[Kind]:
    kinds: Counter[Kind] = Counter()
    for cell, count in Counter(column.sample(sample_size)).items():
        kinds[kind_of(cell.strip(PADDING))] += count
    return kinds


def _is_mostly_words(column: Column) -> bool:
    """Return whether a sample shows a long column to be text, which spares it the slow parse."""
    if column.column_type or len(column.cells) <= 1_000:
        return False
    kinds = _count_kinds(column, 200)
    return kinds["word"] > (1 - unparsed.MIN_PARSED_FRACTION) * kinds.total()
