"""Prints a file of SPSS, Stata or SAS as lines of JSON: its variables, and then its rows in batches of columns.

ReadStat is written in C, and a damaged file can crash it or make it ask for all memory.
"""

import datetime
import re
import sys
from collections.abc import Callable
from typing import Any

import pyreadstat
from conversation import accept_request, say

CELLS_AT_ONCE = 20_000_000
"""Each batch reads past the rows before it, so batches are large."""

ZERO_PADDED = re.compile(r"(?:N|Z|%0)(\d{1,2})(?:\.0?f?)?")
"""The formats of SPSS, SAS and Stata that show the number 7 as 007."""
DATE = re.compile(
    r"%-?t?d.*|(?:[AEJS]?DATE|MOYR|QYR|WKYR|(?:DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY)[BCDNPS]?|MONYY|[EB]8601DA|NLDATE)[\d.]*"
)
DATE_TIME = re.compile(r"%-?t[cC].*|(?:DATETIME|YMDHMS|[EB]8601DT)[\d.]*")
STATA_MONTH = re.compile(r"%-?tm.*")
STATA_FIRST_YEAR = 1960


def writer_for(display_format: str, storage: str) -> Callable[[Any], str]:
    """What writes a variable's values as a CSV of the same table would hold them."""
    width = int(padded[1]) if (padded := ZERO_PADDED.fullmatch(display_format)) else 0
    digits = ".7g" if storage == "float" else ".15g"

    def text_of(value: Any) -> str:
        if value is None or value != value:
            return ""
        if isinstance(value, str):
            # Among numbers, a letter is one of Stata's or SAS's missing values, such as .a.
            return value if storage == "string" else f".{value}"
        if isinstance(value, datetime.datetime):
            return value.isoformat(" ").removesuffix(" 00:00:00")
        if not isinstance(value, int | float):
            return str(value)
        if not float(value).is_integer() or abs(value) >= 1e21:
            return format(value, digits)
        if STATA_MONTH.fullmatch(display_format):
            return f"{STATA_FIRST_YEAR + int(value) // 12}-{int(value) % 12 + 1:02}"
        return str(int(value)).zfill(width)

    return text_of


def is_user_missing(value: Any, ranges: list[dict[str, Any]], storage: str) -> bool:
    if isinstance(value, str) and storage != "string":
        return True
    return any(isinstance(value, type(bounds["lo"])) and bounds["lo"] <= value <= bounds["hi"] for bounds in ranges)


class Variables:
    def __init__(self, metadata: Any) -> None:
        self.metadata = metadata
        self.formats = {name: metadata.original_variable_types.get(name) or "" for name in metadata.column_names}
        self.storage = metadata.readstat_variable_types
        self.writers = {name: writer_for(shown, self.storage[name]) for name, shown in self.formats.items()}

    def described(self, name: str) -> dict[str, Any]:
        labels = self.metadata.variable_value_labels.get(name, {})
        return {
            "name": name,
            "label": self.metadata.column_names_to_labels.get(name) or "",
            "format": self.formats[name],
            "value_labels": {self.writers[name](code): label for code, label in labels.items()},
        }

    def encoded(self, name: str, cells: list[Any]) -> dict[str, Any]:
        """A column's distinct values, each cell's position among them, and those of them that stand for missing."""
        positions: dict[Any, int] = {}
        codes = [positions.setdefault(cell if cell == cell else None, len(positions)) for cell in cells]
        write, ranges = self.writers[name], self.metadata.missing_ranges.get(name, [])
        missing = [write(value) for value in positions if is_user_missing(value, ranges, self.storage[name])]
        return {"values": list(map(write, positions)), "codes": codes, "missing": missing}


def print_table(reader: str, encoding: str | None) -> None:
    def read(**options: Any) -> Any:
        sys.stdin.buffer.seek(0)
        options |= {"user_missing": True} if reader != "read_xport" else {}
        return getattr(pyreadstat, reader)(sys.stdin.buffer, encoding=encoding, output_format="dict", **options)

    metadata = read(metadataonly=True)[1]
    variables = Variables(metadata)
    say(variables=list(map(variables.described, metadata.column_names)), rows=metadata.number_rows)
    formats = set(variables.formats.values())
    done, at_once = 0, max(1, CELLS_AT_ONCE // len(metadata.column_names))
    while done != metadata.number_rows:
        columns, _ = read(
            row_offset=done,
            row_limit=at_once,
            extra_date_formats=list(filter(DATE.fullmatch, formats)),
            extra_datetime_formats=list(filter(DATE_TIME.fullmatch, formats)),
        )
        rows = len(columns[metadata.column_names[0]])
        for name in metadata.column_names:
            say(**variables.encoded(name, columns.pop(name)))
        done += rows
        if rows < at_once:
            break
    if done < (metadata.number_rows or 0):
        sys.exit("The file is cut short.")


def print_catalogue(encoding: str | None) -> None:
    file: Any = sys.stdin.buffer
    metadata = pyreadstat.read_sas7bcat(file, encoding=encoding, output_format="dict")[1]
    for name, labels in metadata.value_labels.items():
        write = writer_for("", "string" if name.startswith("$") else "double")
        say(rows=[[name, write(code), label] for code, label in labels.items()])


if __name__ == "__main__":
    request = accept_request()
    if request["reader"] == "read_sas7bcat":
        print_catalogue(request["encoding"])
    else:
        print_table(request["reader"], request["encoding"])
