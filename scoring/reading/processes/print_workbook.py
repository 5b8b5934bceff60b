"""Prints a workbook's sheet as lines of JSON.

calamine holds a sheet as one dense grid, and aborts the whole process when a damaged or sparse workbook asks for
more memory than there is. So it runs here, in a process of its own with a cap.
"""

import datetime
import io
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine
import xlrd
from conversation import accept_request, say

CELLS_AT_ONCE = 200_000
ZEROS = re.compile(r"(?:\[[^]]*\])*(0{2,40})(?:;.*)?")
"""A format can begin with a colour or a locale, and go on to parts for negative numbers, zero and text."""
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Padded = Iterator[tuple[int, int, int]]


def text_of(cell: Any) -> str:
    """What the spreadsheet shows in the General format, with dates as ISO."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e21 else format(cell, ".15g")
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


def padded_cells(content: bytes, sheet: str) -> dict[int, list[tuple[int, int]]]:
    """By row, the column and width of each cell whose format, such as 000, shows the number 7 as 007."""
    if not content.startswith(b"PK"):
        found = padded_in_xls(content, sheet)
    else:
        book = zipfile.ZipFile(io.BytesIO(content))
        found = (padded_in_ods if "content.xml" in book.namelist() else padded_in_xlsx)(book, sheet)
    cells: dict[int, list[tuple[int, int]]] = {}
    # A workbook need not have any styles.
    with suppress(KeyError):
        for row, column, width in found:
            cells.setdefault(row, []).append((column, width))
    return cells


def padded_widths(formats: Iterator[str]) -> dict[int, int]:
    return {number: len(zeros[1]) for number, zeros in enumerate(map(ZEROS.fullmatch, formats)) if zeros}


def padded_in_xls(content: bytes, name: str) -> Padded:
    book = xlrd.open_workbook(
        file_contents=content, logfile=sys.stderr, formatting_info=True, on_demand=True, ignore_workbook_corruption=True
    )
    codes = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
    if widths := padded_widths(codes):
        sheet = book.sheet_by_name(name)
        for row, column in product(range(sheet.nrows), range(sheet.ncols)):
            if width := widths.get(sheet.cell_xf_index(row, column)):
                yield row, column, width


def padded_in_ods(book: zipfile.ZipFile, name: str) -> Padded:
    """Each cell holds the text that it shows. One element can stand for many equal rows or cells."""
    row, is_wanted = 0, False
    for event, element in ElementTree.iterparse(book.open("content.xml"), ("start", "end")):
        if event == "start" and element.tag == f"{ODS}table":
            row, is_wanted = 0, element.get(f"{ODS}name") == name
        elif event == "end" and element.tag == f"{ODS}table-row":
            rows, column = range(row, row := row + int(element.get(f"{ODS}number-rows-repeated", 1))), 0
            for cell in element if is_wanted else ():
                columns = range(column, column := column + int(cell.get(f"{ODS}number-columns-repeated", 1)))
                if re.fullmatch(r"0\d{1,39}", shown := cell.findtext("{*}p", "")):
                    yield from product(rows, columns, [len(shown)])
            element.clear()


def padded_in_xlsx(book: zipfile.ZipFile, sheet: str) -> Padded:
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    formats = {entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/*")}
    codes = (formats.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
    widths = {str(number): width for number, width in padded_widths(codes).items()}
    for _, element in ElementTree.iterparse(book.open(sheet_part(book, sheet))) if widths else ():
        if element.get("s") in widths and (place := re.fullmatch(r"([A-Z]+)(\d+)", element.get("r", ""))):
            column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(place[1])))
            yield int(place[2]) - 1, column - 1, widths[element.attrib["s"]]
        element.clear()


def sheet_part(book: zipfile.ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    links = {sheet.get("name"): link for sheet in sheets for key, link in sheet.items() if key.endswith("}id")}
    parts = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {part.get("Id"): part.get("Target", "") for part in parts}
    return "xl/" + targets[links[name]].removeprefix("/xl/")


def rows_of(sheet: calamine.CalamineSheet, padded: dict[int, list[tuple[int, int]]]) -> Iterator[list[str]]:
    """From the sheet's first row on, but only from its first filled column."""
    left = sheet.start[1] if sheet.start else 0
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row = [text_of(cell) for cell in cells]
        for column, width in padded.get(number, ()):
            if 0 <= column - left < len(row) and not isinstance(cells[column - left], str):
                row[column - left] = row[column - left].zfill(width)
        yield row


def print_sheet(content: io.BytesIO, wanted: str | None) -> None:
    book = calamine.CalamineWorkbook.from_filelike(content)
    tables = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in tables if sheet.name == wanted]
    if not names:
        names = [sheet.name for sheet in tables if sheet.visible == calamine.SheetVisibleEnum.Visible]
    if len(names) > 1:
        names = [name for name in names if book.get_sheet_by_name(name, load_merged_cells=False).height]
    say(sheets=names, count=len(tables))
    if len(names) == 1 and (sheet := book.get_sheet_by_name(names[0], load_merged_cells=False)).height:
        rows = rows_of(sheet, padded_cells(content.getvalue(), names[0]))
        while batch := list(islice(rows, max(1, CELLS_AT_ONCE // sheet.width))):
            say(rows=batch)


def main() -> None:
    request = accept_request()
    try:
        print_sheet(io.BytesIO(sys.stdin.buffer.read()), request["sheet"])
    except calamine.PasswordError:
        say(password=True)


if __name__ == "__main__":
    main()
