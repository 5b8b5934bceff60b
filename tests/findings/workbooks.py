"""What a hospital does with the workbook that it was sent."""

import io
from zipfile import ZipFile

import openpyxl

HEADER_LINE = 5


def unpacked(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def rows_in(workbook):
    header, *rows = openpyxl.load_workbook(io.BytesIO(workbook)).active.iter_rows(HEADER_LINE, values_only=True)
    return [dict(zip(header, (cell or "" for cell in row), strict=True)) for row in rows]


def filled_in(workbook, answers, change=lambda book: None):
    """`answers` has, by record id, the status and then perhaps the right value and the reply."""
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    for row in book.active.iter_rows(HEADER_LINE + 1):
        for cell, text in zip(row[6:9], answers.get(row[0].value or "", ()), strict=False):
            cell.value = text
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()
