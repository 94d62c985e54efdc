"""A file past a limit is refused without first taking the memory or the time that the limit protects."""

import gzip
import io
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ml.data.reading import read_table
from ml.data.uploads import Source, open_source
from ml.errors import DataError

# In a process of its own, so that a failure cannot take the machine's memory.
CAPPED_READ = """
import resource, sys
import psutil
from ml.data.reading import read_table
from ml.errors import DataError

content = sys.stdin.buffer.read()
cap = psutil.Process().memory_info().data + 700 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
try:
    read_table(content, "table")
except DataError as error:
    print(error)
"""
MEGABYTE = b"1,2\n" * 2**18


def gzip_of_two_gigabytes():
    return gzip.compress(MEGABYTE) * 2048


def too_many_rows():
    return gzip.compress(MEGABYTE) * 40


def too_many_columns():
    return (b"1," * 40_000 + b"\n") * 3


def one_long_line_over_many_short():
    return b"a," * 20_000 + b"\n" + MEGABYTE


def xlsx_of_over_a_gigabyte():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "")
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for _ in range(1_025):
                sheet.write(bytes(2**20))
    return content.getvalue()


def xlsx_with_a_far_corner():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods_with_a_repeated_cell():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            '<table:table table:name="A"><table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
            "</table:table-row></table:table>",
        )
    return content.getvalue()


def parquet(columns):
    pq.write_table(pa.table(columns), content := io.BytesIO(), store_schema=False)
    return content.getvalue()


def parquet_of_constant_columns():
    return parquet({f"x{index}": pa.nulls(4_000_000, pa.int8()) for index in range(40)})


def parquet_of_one_long_text():
    return parquet({"x": pa.DictionaryArray.from_arrays(np.zeros(100_000, "int32"), ["a" * 100_000])})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (gzip_of_two_gigabytes, "1 GB"),
        (too_many_rows, "5,000,000"),
        (too_many_columns, "30,000"),
        (one_long_line_over_many_short, "empty"),
        (xlsx_of_over_a_gigabyte, "1 GB"),
        (xlsx_with_a_far_corner, "empty"),
        (ods_with_a_repeated_cell, "90,000,000 cells"),
        (parquet_of_constant_columns, "1 GB"),
        (parquet_of_one_long_text, "1 GB"),
    ],
)
def test_refused_under_a_cap_on_memory_and_time(make, cause):
    command = [sys.executable, "-c", CAPPED_READ]
    result = subprocess.run(command, input=make(), capture_output=True, cwd=Path(__file__).parents[2], timeout=120)
    assert cause in result.stdout.decode(), result.stderr.decode()


def gzip_of_binary_digits():
    return gzip.compress((b"0,1," * 49 + b"0,1\n") * 20_000) * 100


def xlsx_of_many_cells():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/worksheets/sheet1.xml", b'<c r="A1"><v>1</v></c>' * 4_000_000)
    return content.getvalue()


def parquet_of_small_integers():
    return parquet({f"x{index}": np.zeros(2_000_000, "int8") for index in range(10)})


def sparse_arff():
    return b"@relation r\n" + b"@attribute x real\n" * 5_000 + b"@data\n" + b"{1 1}\n" * 50_000


@pytest.mark.parametrize(
    "make",
    [gzip_of_binary_digits, xlsx_of_many_cells, parquet_of_small_integers, parquet_of_one_long_text, sparse_arff],
)
def test_a_packed_table_past_max_memory_bytes_is_refused_quickly(make):
    source = Source(make(), "table")
    start_time = time.process_time()
    with pytest.raises(DataError, match="the limit is 100 MB"):
        open_source(source, max_memory_bytes=10**8)
    assert time.process_time() - start_time < 5


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_max_memory_bytes_is_compared_with_the_size_of_the_table(pack):
    content = pack(b"a,b\n" + b"0,1\n" * 50_000)
    assert read_table(content, "table", max_memory_bytes=850_000).frame.memory_usage(index=False).sum() == 800_000
    with pytest.raises(DataError, match="memory"):
        read_table(content, "table", max_memory_bytes=750_000)


def test_a_file_over_200_mb_is_refused():
    with pytest.raises(DataError, match="200 MB"):
        read_table(bytes(200 * 2**20 + 1), "table.csv")


def test_the_limit_on_rows_is_exact():
    content = b"x\n" + b"1\n" * 5_000_000
    assert len(read_table(content, "table.csv").frame) == 5_000_000
    with pytest.raises(DataError, match="5,000,000"):
        read_table(content + b"1\n", "table.csv")


def test_a_table_may_have_30_000_columns():
    values = np.random.default_rng(0).integers(100, size=(3, 30_000))
    lines = [[f"gene{index}" for index in range(30_000)], *values.astype(str)]
    table = read_table("\n".join(map(",".join, lines)).encode(), "table.csv")
    np.testing.assert_array_equal(table.frame, values)
