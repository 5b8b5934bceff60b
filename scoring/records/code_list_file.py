"""Reads a table of codes and labels, leaving out its title and header in whichever language they are."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from scoring.messages import InputError, Message
from scoring.reading import Ambiguous, Limits, ReadOptions, Table, read_table
from scoring.reading.layout import Row
from scoring.reading.table import named_lines

LIST_LIMITS = Limits(file_bytes=20 * 2**20, unpacked_bytes=100 * 2**20, rows=100_000, columns=50, cell_length=5_000)

MOST_HEADINGS = 3
"""Rows of several cells above the codes: a title with a separator in it, a date of issue, and the header."""

RARE_SHARE = 0.05
"""A list of numbers may have a few codes such as “unknown”, which must not make its header look like a code."""

_CODE_HEADERS = (
    re.compile(r".*[ck]ode|[ck][oó]d(?:igo|ice)?|.*schl(?:ü|ue)ssel.*|kürzel|auspr(?:ä|ae)gung|icd.*", re.IGNORECASE),
    re.compile(r"value|wert|key|id|nr\.?", re.IGNORECASE),
)
"""The surer names first, since a list may also number its rows."""
_LABEL_HEADERS = (
    re.compile(r"label|name|term|tit(?:le|el)|(?:klar|kurz)?text|bezeichnung|libell[eé]", re.IGNORECASE),
    re.compile(r"meaning|bedeutung|description|beschreibung|langtext", re.IGNORECASE),
)
"""The names of short labels first, since a list may also explain each code."""
_SIGNS_OF_WORDS = tuple(
    map(re.compile, (r"\S\s+\S", r"[^\W\d_]{4}", r"[^\W\d\x00-\x7f].*[^\W\d\x00-\x7f]", r"^[A-Z][a-z]{3}", r"[a-z]{4}"))
)
"""Several words, a long one, another script, a capitalised one, a lower-case one."""


class ReadList(NamedTuple):
    labels: dict[str, str]
    """By code. A code's first label counts."""
    notes: list[Message]


def read_code_list(path: Path) -> ReadList:
    """Codes are in the first column and labels in the second, unless a header names them."""
    table = _table(path)
    if table.frame.shape[1] < 2:
        raise InputError("A code list needs two columns: the code and its label.")
    cells = table.frame.to_numpy(object)
    rows = [Row(int(line), [cell.strip() for cell in row]) for line, row in zip(table.lines, cells, strict=True)]
    body = _below_headings(rows)
    headings = [row.cells for row in rows[: len(rows) - len(body)] if row.filled > 1]
    code, label = _columns_named_by(headings[-1] if headings else ["", ""])
    coded = [row for row in body if row.cells[code] and row.cells not in headings and not _is_remark(row)]
    labels: dict[str, str] = {}
    for row in coded:
        labels.setdefault(row.cells[code], row.cells[label])
    if not labels:
        raise InputError("The code list has no codes.")
    left_out = sorted({row.line for row in rows} - {row.line for row in coded})
    note = Message("Left out as a title, header or remark: line %(lines)s.", lines=named_lines(left_out))
    return ReadList(labels, [note] if left_out else [])


def _table(path: Path, separator: Any = None) -> Table:
    try:
        return read_table(path, ReadOptions(header_row=0, ragged="pad", separator=separator), limits=LIST_LIMITS)
    except Ambiguous as question:
        if question.option != "separator":
            raise
        # Labels hold commas and codes do not, so the separator is the one that comes first in a row.
        tables = [_table(path, choice) for choice in question.choices]
        return min(tables, key=lambda table: sum(map(len, table.frame.iloc[:, 0])))


def _below_headings(rows: list[Row]) -> list[Row]:
    """The rows after the header, or after the last title of a list that has no header."""
    full = [row for row in rows if row.filled > 1]
    first_cells = [next(filter(None, row.cells)) for row in full]
    count = 0
    for position, row in enumerate(full[:MOST_HEADINGS]):
        if _has_known_names(row) and not first_cells[position][0].isdigit():
            return rows[rows.index(row) + 1 :]
        codes = first_cells[position + 1 :]
        # Where the codes are words themselves, most of a short list could pass for its headings.
        if len(codes) > position and all(_is_unlike(cell, codes) for cell in first_cells[: position + 1]):
            count = position + 1
    if count:
        return rows[rows.index(full[count - 1]) + 1 :]
    titles = takewhile(lambda row: row.filled == 1 and _is_unlike("".join(row.cells), first_cells), rows)
    return rows[len(list(titles)) :]


def _has_known_names(row: Row) -> bool:
    """A label such as “Text” or “No code” makes no header, so the first cell must be such a name too."""
    first = next(filter(None, row.cells))
    return any(names.fullmatch(first) for names in (*_CODE_HEADERS, *_LABEL_HEADERS))


def _is_unlike(cell: str, codes: list[str]) -> bool:
    """Whether the cell is written like words in a way that next to none of the codes is."""
    signs = (sign for sign in _SIGNS_OF_WORDS if sign.search(cell))
    return any(sum(1 for code in codes if sign.search(code)) <= RARE_SHARE * len(codes) for sign in signs)


def _is_remark(row: Row) -> bool:
    return row.filled == 1 and " " in "".join(row.cells)


def _columns_named_by(header: list[str]) -> tuple[int, int]:
    """The positions of the code and of its label."""
    labels = _positions(header, _LABEL_HEADERS)
    codes = _positions(header, _CODE_HEADERS)
    code = next(iter(codes + [position for position in range(len(header)) if position not in labels]), 0)
    unnamed = [position for position in range(len(header)) if position not in codes]
    return code, next(position for position in [*labels, *unnamed, 1, 0] if position != code)


def _positions(header: list[str], known: Sequence[re.Pattern[str]]) -> list[int]:
    return [position for names in known for position, name in enumerate(header) if names.fullmatch(name)]
