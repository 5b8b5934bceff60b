import csv
import datetime
import gzip
import io
import uuid
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scoring.messages import InputError
from scoring.reading import Ambiguous, read_table
from tests.scoring.reading.files import ROWS, as_csv, as_ods, as_parquet, as_xlsx, as_zip, ods_of, read, rows_of

CELLS = st.text("ab07 .,;|\t\"'\n\r=-äß€<&", max_size=6)
TABLES = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1, max_size=6).map(
        lambda rows: [["id", *"abcd"[:width]], *([f"{n:03}", *row] for n, row in enumerate(rows))]
    )
)
TEXT_FORMS = st.tuples(
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
PACKINGS = st.sampled_from([bytes, gzip.compress, lambda content: as_zip({"a/table": content})])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(TABLES, TEXT_FORMS, PACKINGS)
def test_any_table_reads_back_from_any_text_form(rows, form, packed):
    assert rows_of(read(packed(as_csv(rows, *form)))) == rows


@pytest.mark.parametrize("written", [as_parquet, as_ods, lambda rows: as_xlsx(Sheet=rows)])
@settings(derandomize=True, deadline=None, max_examples=12)
@given(rows=TABLES, packed=PACKINGS)
@example(rows=ROWS, packed=bytes)
def test_any_table_reads_back_from_any_binary_form(written, rows, packed):
    assert rows_of(read(packed(written(rows)))) == rows


def test_a_workbook_s_numbers_and_dates_read_as_they_are_shown():
    cells = [2, 0.1 + 0.2, 12345678901234, datetime.date(2020, 3, 2), True, "007"]
    table = read(as_xlsx(Sheet=[["A title"], [], list("abcdef"), cells], top=2, left=1))
    assert rows_of(table) == [list("abcdef"), ["2", "0.3", "12345678901234", "2020-03-02", "TRUE", "007"]]
    assert table.lines.tolist() == [6]


@pytest.mark.parametrize("shape", ["000", "[$-407]000;-000;;@"])
def test_a_number_that_a_workbook_shows_as_007_is_read_so(shape):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.add_worksheet()
        sheet = book.add_worksheet()
        sheet.write_row(1, 26, ["id", "grade"])
        sheet.write_column(2, 26, [7, "8", None, 1234], book.add_format({"num_format": shape}))
        sheet.write_column(2, 27, [1, 2, 3, 4])
    assert rows_of(read(content.getvalue()))[1:] == [["007", "1"], ["8", "2"], ["", "3"], ["1234", "4"]]


def test_so_it_is_in_an_old_excel_workbook():
    table = read_table(Path(__file__).with_name("padded.xls"))
    assert rows_of(table) == [["id", "grade"], ["007", "1"], ["1234", "2"]]


def test_so_it_is_in_an_open_document_with_repeated_rows_and_cells():
    def cell(shown, repeats=1):
        value = f'"float" office:value="{int(shown)}"' if shown.isdigit() else '"string"'
        tag = f'table:table-cell table:number-columns-repeated="{repeats}" office:value-type={value}'
        return f"<{tag}><text:p>{shown}</text:p></table:table-cell>"

    def row(*cells, repeats=1):
        tag = f'table:table-row table:number-rows-repeated="{repeats}"'
        return f"<{tag}><table:table-cell/>{''.join(cells)}</table:table-row>"

    body = row(repeats=2) + row(*map(cell, "abc")) + row(cell("007", 2), cell("7"), repeats=2)
    table = read(ods_of(body + row(cell("7", 2), cell("07"))))
    assert rows_of(table)[1:] == [["007", "007", "7"], ["007", "007", "7"], ["7", "7", "07"]]


def test_an_old_excel_workbook_is_read():
    table = read_table(Path(__file__).with_name("tumours.xls"))
    assert rows_of(table)[1:] == [["007", "2", "2020-03-02", "Brüste"], ["7", "1.5", "", "C61"]]


def test_of_several_filled_sheets_one_must_be_chosen():
    content = as_xlsx(Notes=[["Read me"]], Empty=[], Data=ROWS)
    with pytest.raises(Ambiguous) as question:
        read(content)
    assert (question.value.option, list(question.value.choices)) == ("sheet", ["Notes", "Data"])
    assert rows_of(read(content, sheet="Data")) == ROWS
    with pytest.raises(Ambiguous, match="no sheet “Daten”"):
        read(content, sheet="Daten")


def test_of_several_files_in_an_archive_one_must_be_chosen():
    content = as_zip({"readme.txt": "Read me", "data.csv": as_csv(ROWS), "__MACOSX/._data.csv": "\0"})
    with pytest.raises(Ambiguous) as question:
        read(content)
    assert list(question.value.choices) == ["readme.txt", "data.csv"]
    assert rows_of(read(content, member="data.csv")) == ROWS


def test_typed_parquet_reads_like_its_csv():
    content = io.BytesIO()
    columns = {"id": [12345678901.0, None], "size": [1.5, 2.0], "day": pd.to_datetime(["2020-03-02", None])}
    pd.DataFrame(columns | {"sex": pd.Categorical([None, "F"])}).to_parquet(content)
    assert rows_of(read(content.getvalue()))[1:] == [["12345678901", "1.5", "2020-03-02", ""], ["", "2", "", "F"]]


def test_parquet_gives_local_times_durations_in_days_and_no_row_index():
    content, moments = (
        io.BytesIO(),
        pd.to_datetime(["2020-03-02 00:00", "2020-03-02 08:30"]).tz_localize("Europe/Berlin"),
    )
    pd.DataFrame({"at": moments, "lived": pd.to_timedelta([3, None], "D")}, index=["x", "y"]).to_parquet(content)
    assert rows_of(read(content.getvalue())) == [["at", "lived"], ["2020-03-02", "3"], ["2020-03-02 08:30:00", ""]]


@pytest.mark.parametrize("store_schema", [True, False])
def test_a_parquet_int96_timestamp_keeps_any_year(store_schema):
    content, days = io.BytesIO(), ["9999-12-31", "0001-01-01", "2020-03-02 08:30:00"]
    table = pa.table({"until": pa.array(days).cast(pa.timestamp("us"))})
    pq.write_table(table, content, use_deprecated_int96_timestamps=True, store_schema=store_schema)
    assert list(read(content.getvalue()).frame["until"]) == days


def test_a_parquet_uuid_is_text():
    content, key = io.BytesIO(), uuid.UUID(int=2**127 + 1)
    pq.write_table(pa.table({"id": pa.array([key.bytes, None], pa.uuid()), "sex": ["F", "M"]}), content)
    assert rows_of(read(content.getvalue()))[1:] == [[str(key), "F"], ["", "M"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(as_csv(ROWS))[:-12], "archive is damaged"),
        (as_zip({}), "archive is empty"),
        (as_parquet(ROWS)[:-20], "Parquet file is damaged"),
        (as_parquet([["a"], [[1, 2]]]), "“a” holds lists"),
        (as_parquet([["a"], ["x\0"]]), "Line 1 holds binary"),
        (as_zip({"[Content_Types].xml": "", "word/document.xml": ""}), "no workbook"),
        (as_xlsx(Sheet=[]), "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_progress_runs_to_the_end_and_can_stop_the_reading(tmp_path):
    (path := tmp_path / "table").write_bytes(as_csv(ROWS))
    shares = []
    read_table(path, progress=shares.append)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        read_table(path, progress=lambda done: 1 / 0)
