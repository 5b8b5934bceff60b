"""Writes rows in each form that people save tables in."""

import csv
import io
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import xlsxwriter

from scoring.reading import Limits, ReadOptions, read_table

ROWS = [["id", "sex", "site", "grade"], ["007", "F", "Brüste", "1"], ["7", "M", "None", ""], ["8", "F", "a, b", "2"]]


def read(content, limits=None, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options), limits=Limits(**limits or {}))


def rows_of(table):
    return [list(table.frame), *table.frame.to_numpy().tolist()]


def notes_of(table):
    return [str(note) for note in table.report.notes]


def as_csv(rows, separator=",", ending="\n", encoding="utf-8", quoting=csv.QUOTE_MINIMAL):
    def line(row):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting).writerow(row)
        return text.getvalue().removesuffix("\r\n") + ending

    return "".join(map(line, rows)).encode(encoding)


def as_zip(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def as_xlsx(*, top=0, left=0, **sheets):
    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "default_date_format": "dd.mm.yyyy"}
    with xlsxwriter.Workbook(content, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(top + number, left, row)
    return content.getvalue()


def as_ods(rows):
    def cell(text):
        value = escape(text, {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})
        return f'<table:table-cell office:value-type="string" office:string-value="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return ods_of(body)


def ods_of(body):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    return as_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{space}:manifest:1.0"/>',
            "content.xml": f'<office:document-content xmlns:office="{space}:office:1.0" '
            f'xmlns:table="{space}:table:1.0" xmlns:text="{space}:text:1.0">'
            f'<office:body><office:spreadsheet><table:table table:name="Sheet">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def as_parquet(rows):
    content = io.BytesIO()
    pq.write_table(pa.table([list(cells) for cells in zip(*rows[1:], strict=True)], names=rows[0]), content)
    return content.getvalue()


def as_statistics_file(frame, writer, **options):
    """`writer` is sav, dta or xport."""
    with tempfile.TemporaryDirectory() as folder:
        getattr(pyreadstat, f"write_{writer}")(frame, path := Path(folder, "file"), **options)
        return path.read_bytes()
