"""Tables whose header says what each column holds, and blocks of labelled lines."""

import re
from collections.abc import Iterator

from scoring.reports import vocabulary as words
from scoring.reports.draft import Edit
from scoring.reports.mentions import NAME, Mention
from scoring.reports.spelling import regex

MOST_COLUMNS = 12

Cells = list[re.Match[str]]

_LINE = re.compile(r"[^\n]+")
_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_DELIMITER = re.compile(r"[|\t]")
_RULE = re.compile(r"[-=+|:\s]+")
_TICK = regex(r"[x✓✔✗✘]")
_EMPTY = regex(r"n/?a|n\.a\.")
_STATUS_HEAD = regex(words.VERDICT)
_RESULT_HEAD = regex(r"(?:\w+\s)?(?:results?|status|interpretation|current|ergebnis|befund|aktuell|резултат)")
_IDLE_HEAD = regex(rf"""\b(?:ref\b|normal|expected|range|clone?|klon|prior|previous|vorbefund
    |{words.TEACHING}|{words.CONTROL})""")
"""The head of a column that does not hold this sample's result."""

_TECHNIQUE = regex(r"""[^\n]{0,40}\n(?P<lines>(?:[ \t]*(?:\w+[ ])?(?:method\w*|clone|klon|antibody|antik[oö]rper
    |platform|fixati\w+|block|test[ ]type)[ ]?:[^\n]{0,120}\n){1,6})
    (?=[ \t]*(?:\w+[ ])?(?:result|interpretation|score|ergebnis))""")


def grid_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Write each row as its marker and the cells that give a result. A tick stands for its column's head."""
    if not names or not any(gap in text for gap in ("  ", "\t", "|")):
        return
    heads: Cells = []
    for line in (line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])):
        cells = list(_CELL.finditer(text, *line.span()))
        if not 2 <= len(cells) <= MOST_COLUMNS:
            heads = []
        elif NAME.search(line[0]):
            yield from _row_edits(line, cells, heads) if heads else ()
        # Below a header, a line with a status is another stain's row.
        elif any(map(_RESULT_HEAD.fullmatch if heads else _is_head, (cell[0] for cell in cells))):
            heads = cells


def method_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Remove the lines on technique that stand between a marker's line and that of its result."""
    return (Edit(*found.span("lines")) for name in names if (found := _TECHNIQUE.match(text, name.end)))


def _is_head(cell: str) -> bool:
    return bool(_STATUS_HEAD.fullmatch(cell) or _RESULT_HEAD.fullmatch(cell))


def _row_edits(row: re.Match[str], cells: Cells, heads: Cells) -> Iterator[Edit]:
    named = [cell for cell in cells if NAME.search(cell[0])]
    if len(named) != 1 or len(cells) > len(heads) + 1:
        return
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
    yield Edit(*row.span(), tuple(pieces))


def _head_above(cell: re.Match[str], heads: Cells) -> re.Match[str]:
    """The head behind as many delimiters, or else the one that starts nearest."""

    def distance(head: re.Match[str]) -> tuple[int, int]:
        own, above = _indent(cell), _indent(head)
        return abs(len(_DELIMITER.findall(own)) - len(_DELIMITER.findall(above))), abs(len(own) - len(above))

    return min(heads, key=distance)


def _indent(cell: re.Match[str]) -> str:
    return cell.string[cell.string.rfind("\n", 0, cell.start()) + 1 : cell.start()]
