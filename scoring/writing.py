"""Tables as CSV and XLSX. No header or cell can run as a formula in a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from scoring.messages import InputError

CELLS_AT_ONCE = 1_000_000
XLSX_ROWS, XLSX_COLUMNS, XLSX_CELL_LENGTH = 1_048_575, 16_384, 32_767

NumberFormats = Mapping[str, Sequence[str]]
"""By the name of a sheet: the spreadsheet's number format for each of its columns, such as `0.0%`."""

_FORMULA = r"^(?:[\t\r]|\s*[-=+@＝＋－＠])"
_HARMLESS = r"^(?:[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?|[-+])$"


def write_csv(frame: pd.DataFrame, file: IO[bytes]) -> None:
    """Write UTF-8 with commas. Text that a spreadsheet would run gets an apostrophe before it; numbers never do."""
    _write_rows([_csv_cells(pd.Series([str(name)])) for name in frame.columns], file)
    step = max(1, CELLS_AT_ONCE // max(1, frame.shape[1]))
    for start in range(0, len(frame), step):
        _write_rows([_csv_cells(cells) for _, cells in frame.iloc[start : start + step].items()], file)


def _csv_cells(cells: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells):
        return pa.array(cells).cast(pa.string()).fill_null("")
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    text = pa.array(distinct.astype("str")).cast(pa.string()).fill_null("")
    is_formula = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
    text = pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)
    # Semicolons and tabs are quoted too, since a spreadsheet may be set to split on them.
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, r'[",;\t\r\n]'), quoted, text).take(codes)


def _write_rows(columns: list[pa.Array], file: IO[bytes]) -> None:
    if not columns:
        return
    rows = pc.binary_join_element_wise(*columns, ",")
    rows = pc.if_else(pc.equal(rows, ""), '""', rows)
    file.write(("\n".join(rows.to_pylist()) + "\n").encode())


def write_xlsx(sheets: Mapping[str, pd.DataFrame], file: IO[bytes], formats: NumberFormats | None = None) -> None:
    """Write a workbook. Text is written as text, so `007` and `=1+1` stay as they are."""
    if any(len(frame) > XLSX_ROWS or frame.shape[1] > XLSX_COLUMNS for frame in sheets.values()):
        raise InputError("The table is too large for a workbook. Download it as CSV.")
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True, "remove_timezone": True}
    with xlsxwriter.Workbook(file, options | {"nan_inf_to_errors": True, "default_date_format": "yyyy-mm-dd"}) as book:
        bold = book.add_format({"bold": True})
        styles = {code: book.add_format({"num_format": code}) for codes in (formats or {}).values() for code in codes}
        for name, (title, frame) in zip(_sheet_names(list(sheets)), sheets.items(), strict=True):
            number_formats = (formats or {}).get(title, [""] * frame.shape[1])
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            # The plain `write` would run text such as {=1+1} as an array formula.
            sheet.add_write_handler(str, _write_text)
            for position, (header, cells) in enumerate(frame.items()):
                sheet.write_string(0, position, str(header), bold)
                sheet.set_column(position, position, min(40, max(10, len(str(header)) + 2)))
                style = styles.get(number_formats[position])
                sheet.write_column(1, position, cells.astype(object).where(cells.notna(), None).tolist(), style)


def _write_text(sheet: Worksheet, row: int, column: int, text: str, *style: object) -> int:
    if len(text) > XLSX_CELL_LENGTH:
        raise InputError("A cell is too long for a workbook. Download the table as CSV.")
    return sheet.write_string(row, column, text) if text else 0


def _sheet_names(wanted: list[str]) -> list[str]:
    """Sheet names that a workbook allows: short, without certain signs, and different in more than case."""
    names: dict[str, str] = {}
    for text in wanted:
        name = stem = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", text)[:31].strip("' ") or "Sheet"
        copy = 1
        while name.lower() in names:
            copy += 1
            name = f"{stem[:24]} ({copy})"
        names[name.lower()] = name
    return list(names.values())
