"""Tables with a row for each marker, whose header says what each column holds."""

import re
from collections.abc import Iterator
from itertools import takewhile

from scoring.reports import vocabulary as words
from scoring.reports.draft import Edit
from scoring.reports.mentions import NAME, Mention
from scoring.reports.spelling import regex

Cells = list[re.Match[str]]

_LINE = re.compile(r"[^\n]+")
_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_DELIMITER = re.compile(r"[|\t]")
_RULE = re.compile(r"[-=+|:\s]+")
_TICK = regex(r"[x✓✔✗✘]")
_EMPTY = regex(r"n/?a|n\.a\.")
_STATUS_HEAD = regex(words.VERDICT)
_RESULT_HEAD = regex(r"(?:\w+\s)?(?:results?|status|interpretation|ergebnis|befund|резултат)")
_IDLE_HEAD = regex(rf"""\b(?:ref\b|normal|expected|range|clone?|klon|prior|previous|vorbefund
    |{words.TEACHING}|{words.CONTROL})""")
"""Of a column that does not hold this sample's result."""


def grid_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Write each row as its marker and the cells that give a result. A tick stands for its column's head."""
    if not names or not any(gap in text for gap in ("  ", "\t", "|")):
        return
    lines = [line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])]
    for place, header in enumerate(lines):
        heads = _cells(header)
        if NAME.search(header[0]) or len(heads) < 2 or not any(map(_is_head, heads)):
            continue
        rows = takewhile(_is_row, (lines[below] for below in range(place + 1, len(lines))))
        yield from filter(None, (_row_edit(row, heads) for row in rows))


def _cells(line: re.Match[str]) -> Cells:
    return list(_CELL.finditer(line.string, *line.span()))


def _is_head(cell: re.Match[str]) -> bool:
    return bool(_STATUS_HEAD.fullmatch(cell[0]) or _RESULT_HEAD.fullmatch(cell[0]) or _IDLE_HEAD.search(cell[0]))


def _is_row(line: re.Match[str]) -> bool:
    """Another stain's row goes on with the table, and another header ends it."""
    cells = _cells(line)
    return len(cells) > 1 and bool(NAME.search(line[0]) or not any(_RESULT_HEAD.fullmatch(cell[0]) for cell in cells))


def _row_edit(row: re.Match[str], heads: Cells) -> Edit | None:
    cells = _cells(row)
    named = [cell for cell in cells if NAME.search(cell[0])]
    if len(named) != 1 or len(cells) > len(heads) + 1:
        return None
    # A header may leave out the head of the names.
    in_order = dict(zip(reversed(cells), reversed(heads), strict=False))
    is_full = len(cells) >= len(heads) and not any(_TICK.fullmatch(cell[0]) for cell in cells)
    pieces: list[str | slice] = [slice(*named[0].span()), ":"]
    for cell in (cell for cell in cells if cell is not named[0]):
        head = in_order.get(cell, cell) if is_full else _head_above(cell, heads)
        if _TICK.fullmatch(cell[0]) and _STATUS_HEAD.fullmatch(head[0]):
            pieces += [" ", slice(*head.span())]
        elif not (_IDLE_HEAD.search(head[0]) or _EMPTY.fullmatch(cell[0])):
            pieces += [" ", slice(*cell.span())]
    return Edit(*row.span(), tuple(pieces))


def _head_above(cell: re.Match[str], heads: Cells) -> re.Match[str]:
    """The head behind as many delimiters, or else the one that starts nearest."""

    def distance(head: re.Match[str]) -> tuple[int, int]:
        own, above = _indent(cell), _indent(head)
        return abs(len(_DELIMITER.findall(own)) - len(_DELIMITER.findall(above))), abs(len(own) - len(above))

    return min(heads, key=distance)


def _indent(cell: re.Match[str]) -> str:
    return cell.string[cell.string.rfind("\n", 0, cell.start()) + 1 : cell.start()]
