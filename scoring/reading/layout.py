"""Finds the header among a table's first rows, and the notes below its last."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

from scoring.messages import Message, translatable
from scoring.reading.options import Ambiguous, Misread, NoRows, ReadOptions, mendable_by
from scoring.reading.table import Doubt, Report, named_lines

HEAD_ROWS = 200

TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt):?", re.IGNORECASE)

_VALUE = re.compile(r"[-+]?\d[\d.,/:-]*|[A-Z]\d\d\.\d\d?")
_UNIT = re.compile(
    r"\[.{1,20}\]|\(.{1,20}\)|[%$€£#]|°[CF]?|(?:in )?(?:years?|yrs?|months?|weeks?|days?|jahren?|monaten?|wochen|tagen?"
    r"|años|anos|ans|anni|jaar|år|[mc]m|[kmµ]?g|ml|gy|count|anzahl|number|date|datum)"
    r"|[a-zµ]{1,5}/(?:[dmµ]?l|m[2²])|(?:y{2,4}|j{2,4}|a{4}|mm|dd|tt)(?:[-./]?(?:y{2,4}|j{2,4}|a{4}|mm|dd|tt))*",
    re.IGNORECASE,
)
_NO_UNIT = re.compile(r"[-–—]+")
_LABEL_PREFIX = re.compile(r"[A-Za-z_]{2,}:")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int
    """The position of the first row below the header."""


def find_layout(head: Sequence[Row], options: ReadOptions, report: Report) -> Layout:
    if not any(row.filled for row in head):
        raise NoRows("The file is empty. Export it again with its records.")
    if options.header_row == 0:
        start = _position_of(options.first_row or 1, head)
        _doubt_header(head[start:], None, report)
        _doubt_skipped(head[:start], head[start:], report)
        report.leave_out(translatable("Rows above the table: %(count)s (line %(lines)s)."), _lines(head[:start]))
        return Layout([""] * max((len(row.cells) for row in head[start:]), default=0), start)
    header = _position_of(options.header_row, head) if options.header_row else _header_position(head)
    if header == len(head):
        raise Misread(
            "The file has no line %(line)s to take the column names from.",
            option="header_row",
            line=str(options.header_row),
        )
    start = max(header + 1, _position_of(options.first_row, head)) if options.first_row else _data_start(head, header)
    report.leave_out(translatable("Rows above the table: %(count)s (line %(lines)s)."), _lines(head[:header]))
    further = range(header + 1, min(start, len(head)))
    units = [head[position].line for position in further if _is_units(head[position], head[position + 1 :])]
    report.leave_out(translatable("Rows of units below the header: %(count)s (line %(lines)s)."), units)
    report.leave_out(
        translatable("Further header rows: %(count)s (line %(lines)s)."),
        [head[position].line for position in further if head[position].line not in units],
    )
    if options.header_row:
        _doubt_header(head, header, report)
    if options.first_row:
        _doubt_skipped(head[header + 1 : start], head[start:], report)
    return Layout(head[header].cells, start)


def mendable_by_rows(options: ReadOptions) -> AbstractContextManager[None]:
    """Where lines were named, a refusal such as that for a table without rows may be due to them."""
    return mendable_by(
        "first_row" if options.first_row else "header_row", applies=bool(options.first_row or options.header_row)
    )


def _doubt_header(head: Sequence[Row], named: int | None, report: Report) -> None:
    """Note a header that the file has elsewhere than at the `named` position, or has though none is named."""
    if not any(row.filled for row in head):
        return
    with suppress(Ambiguous):
        if (found := _header_position(head)) != named:
            doubt = Message("Line %(line)s looks like the header, but is not read as such.", line=str(head[found].line))
            report.doubts.append(Doubt("header_row", doubt))


def _doubt_skipped(skipped: Sequence[Row], below: Sequence[Row], report: Report) -> None:
    if lines := [row.line for row in skipped if row.filled > 1 and _is_like_data(row, below)]:
        doubt = Message(
            "Rows that look like data, but lie above the first line of data: line %(lines)s.", lines=named_lines(lines)
        )
        report.doubts.append(Doubt("first_row", doubt, extent=len(lines)))


def without_footer(rows: list[Row], width: int, report: Report) -> list[Row]:
    """Leave out a row of totals, and notes: rows of one cell that begin with several words after an empty row."""
    start = len(rows)
    for position in reversed(range(1, len(rows) if width > 2 else 0)):
        if _is_total(rows[position]):
            start = position
        elif rows[position].filled > 1:
            break
        elif not rows[position - 1].filled and " " in "".join(rows[position].cells).strip():
            start = position
    report.leave_out(translatable("Rows below the table: %(count)s (line %(lines)s)."), _lines(rows[start:]))
    return rows[:start]


def _is_total(row: Row) -> bool:
    label = next((cell.strip() for cell in row.cells if cell.strip()), "")
    return bool(TOTAL.fullmatch(label)) and _value_count(row) == row.filled - 1


def _lines(rows: Sequence[Row]) -> list[int]:
    return [row.line for row in rows]


def _position_of(line: int, head: Sequence[Row]) -> int:
    return next((position for position, row in enumerate(head) if row.line >= line), len(head))


def _header_position(head: Sequence[Row]) -> int:
    """The first row that is about as full as the fullest: a title fills a cell or two, a header nearly all."""
    usual_length = mode(len(row.cells) for row in [row for row in head if row.filled > 1] or head if row.filled)
    fullest = max(row.filled for row in head if len(row.cells) == usual_length)
    full = (position for position, row in enumerate(head) if row.filled > fullest / 2)
    first = next(position for position in full if not _is_title(head[position], head[position + 1 : position + 6]))
    if _value_count(head[first]) and _is_like_data(head[first], head[first + 1 :]):
        raise Ambiguous(
            "Line %(line)s looks like data, not like column names. Does the file have a header?",
            option="header_row",
            choices={
                "0": Message("It has no header"),
                str(head[first].line): Message("Line %(line)s is the header", line=str(head[first].line)),
            },
            line=str(head[first].line),
        )
    return first


def _is_title(row: Row, below: Sequence[Row]) -> bool:
    """A row nearly as full as the header below it: “Exported, 2024-01-31”, a comment, or names of column groups."""
    different = len(set(row.cells) - {""})
    if not any(len(set(later.cells) - {""}) > different and not _value_count(later) for later in below):
        return False
    names_groups = different <= row.filled / 2 and not _value_count(below[0])
    return names_groups or _value_count(row) > 0 or not below[0].filled or row.cells[0].startswith("#")


def _value_count(row: Row) -> int:
    return sum(1 for cell in row.cells if _VALUE.fullmatch(cell.strip()))


def _is_like_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has numbers wherever the rows below have them, and many numbers or repeats of their values."""
    pairs = [(cell, _column(below, position)) for position, cell in enumerate(row.cells) if cell.strip()]
    if any(cells and not _VALUE.fullmatch(cell) and all(map(_VALUE.fullmatch, cells)) for cell, cells in pairs):
        return False
    return sum(cell in cells or bool(_VALUE.fullmatch(cell)) for cell, cells in pairs) > len(pairs) / 3


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [cell for row in rows if position < len(row.cells) and (cell := row.cells[position].strip())]


def _data_start(head: Sequence[Row], header: int) -> int:
    start = header + 1
    while start < len(head) - 1 and _is_further_header(head[start], head[header], head[start + 1 :]):
        start += 1
    return start


def _is_further_header(row: Row, header: Row, below: Sequence[Row]) -> bool:
    """A second row of names or units. A record with odd values must never pass for one, so the signs are strict."""
    if _is_units(row, below):
        return True
    if row.filled < 2 or _value_count(row):
        return False
    cells = [cell.strip() for cell in row.cells]
    if sum(1 for a, b in zip(cells, header.cells, strict=False) if a and a == b.strip()) >= max(2, row.filled / 4):
        return True
    if (prefix := _LABEL_PREFIX.match(cells[0])) and all(cell.startswith(prefix[0]) for cell in cells):
        return not all(cell.startswith(prefix[0]) for cell in below[-1].cells)
    pairs = [(cell, _column(below[2:], position)) for position, cell in enumerate(cells) if cell]
    over_numbers = {cell for cell, column in pairs if len(column) >= 5 and all(map(_VALUE.fullmatch, column))}
    return len(over_numbers) >= 2 and not any(cell in column for cell, column in pairs)


def _is_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has a unit over numbers and no cell of a record, or only units and dashes and no first cell."""
    pairs = [(cell.strip(), _column(below, position)) for position, cell in enumerate(row.cells) if cell.strip()]
    if not pairs or _value_count(row):
        return False
    if not row.cells[0].strip() and all(_UNIT.fullmatch(cell) or _NO_UNIT.fullmatch(cell) for cell, _ in pairs):
        return len(_column(below, 0)) > len(below) / 2
    words = [(cell, column) for cell, column in pairs if not _NO_UNIT.fullmatch(cell)]
    if any(cell in column for cell, column in words):
        return False
    over_numbers = [cell for cell, column in pairs if 2 * sum(map(bool, map(_VALUE.fullmatch, column))) > len(column)]
    # Dashes alone are a record without values, unless they stand where no record has one.
    only_dashes = not words and not any(cell in column for cell, column in pairs)
    return any(map(_UNIT.fullmatch, over_numbers)) or (only_dashes and bool(over_numbers))
