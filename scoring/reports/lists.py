"""Markers whose values stand in a second row, as in “ER/PR: 90%/0%”, or in the column before them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scoring.reports import vocabulary as words
from scoring.reports.draft import Edit
from scoring.reports.mentions import Mention
from scoring.reports.spelling import regex
from scoring.reports.statuses import HER2
from scoring.reports.values import NEAR

_GAP = r"(?:[\s,/|&]|\b(?:and|und|sowie|bzw\.?|и)(?=\s))"
_OTHER_STAIN = r"(?:ki-?\s?67|mib-?1|p53|ar|egfr)\b"
_HEAD_END = r"(?:\)|[ ]?\((?:%|ihc|score|allred|irs)\)|[- ](?:status|score|ihc|%))?"
_NEXT_HEAD = regex(rf"{_HEAD_END}[-:]?{_GAP}{{1,30}}(?:(?P<other>{_OTHER_STAIN}){_GAP}{{1,30}})?")
_SAME_HEAD = regex(r"\s?\(")
_LAST_HEADS = regex(rf"{_HEAD_END}(?:{_GAP}{{1,30}}{_OTHER_STAIN}{_HEAD_END}){{0,3}}")
_OTHER_STAINS = regex(rf"\b{_OTHER_STAIN}")
_RESPECTIVELY = r"(?:respectively|jeweils|съответно)"
_BEFORE_VALUES = regex(rf"""(?:[ ]\((?!{words.VERDICT})[a-z][^()]{{1,30}}\))?(?:[\s:=(|]|-{{2,}}|-(?=\s\w)
    |(?:status|results?|expression|stain(?:s|ed|ing)?|show(?:s|ed)?|expressed|scored?(?=\s\D)|in|are|were|is|sind|са
        |{_RESPECTIVELY})\b|,(?=[ ]{_RESPECTIVELY})|(?<=respectively),){{0,90}}
    (?:(?!{words.VERDICT}|irs\b|score\b|allred\b|not\b|pending)[^\W\d]\w{{1,15}}:?(?:[ ]?[\t|]
        |[ ]{{2}})[ \t|]{{0,30}})?""")
_MEASURE = r"""(?:(?:[<>≥≤]=?\s?)?\d{1,3}(?:[.,]\d)?(?:-\d{1,3})?\s?%|(?:(?:irs|allred)\s)?\d{1,2}/(?:8|12)\b(?!\s?%)
    |(?:irs|allred|score)\s\d{1,2}\+?|[0-3]\+)"""
_CELL = regex(rf"""(?:(?P<word>(?:(?:strongly|weakly|low|not|stark|schwach|силно|слабо)\s)?
        (?:{words.VERDICT}|amplified)\b\.?(?:[ ]{_MEASURE})?)
    |(?P<measure>{_MEASURE}(?:[ ]{words.VERDICT}(?=[ ]*(?:[,/|\t\n]|$)))?)
    |(?P<number>\d{{1,3}}\b(?![.,]\d))|(?P<sign>\+{{1,3}}|-|\([-+]\))(?![\w])
    |(?P<none>(?:{words.NO_RESULT})\w*))(?:[ ]?\([^()]{{1,30}}\))?""")
_BETWEEN_CELLS = regex(rf";[ ]?|{_GAP}{{1,30}}")
_END_OF_VALUES = regex(
    rf"(?<=[.)])|[ ]?(?:[.,;:|)(\t\n ]|$|(?:{_RESPECTIVELY}|and|und|и|with|mit|by|of|der|от|in)\b)(?<!\w[ ])"
)
_SCALE = regex(r"%|\b(?:allred|quick|irs|h-?score)")
_SCALE_BEFORE = regex(r"\b(?:allred|quick|irs|h-?score)(?=[a-z (:]{0,20}$)")
_HIGHEST_SCORE = 12
"""A larger number without a unit is a percentage."""
_CELL_BEFORE = regex(rf"(?<![\w.])(?P<cell>(?:{words.VERDICT}|{_MEASURE})(?:[ ]?\([^()]{{1,30}}\))?)[- \t|:]{{1,30}}$")
_CLONE = regex(r"[ ]\((?:clone[ ])?(?=\w*[a-z])\w{2,8}\)")
_NO_VALUE = regex(rf"[ \t|]*(?:[.;\n]\s*(?!\s|{words.VERDICT}|[\d<>(])|$)")
_FIRM_GAP = regex(r"[/|\t]|[ ]{2}|bzw")


def list_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Put each value beside its marker, where there are as many values as heads."""
    for heads in _rows_of_heads(text, names):
        named = [head for head in heads if head]
        last = _LAST_HEADS.match(text, named[-1].end)
        if len(named) < 2 or not last:
            continue
        heads += [None] * len(_OTHER_STAINS.findall(last[0]))
        cells = _cells(text, last.end(), len(heads) + 1)
        if len(cells) != len(heads):
            continue
        pairs = [(head, cell) for head, cell in zip(heads, cells, strict=True) if head]
        if _are_alike(text, pairs) and _is_laid_out(text, named, cells):
            scale = _scale(text, pairs)
            pieces = [piece for head, cell in pairs for piece in _result(head, cell, scale)]
            yield Edit(named[0].start, cells[-1].end(), tuple(pieces))


def reversed_row_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Where each of several names follows its value and none follows the last, put the values after the names."""
    runs: list[list[Edit]] = []
    for earlier, name in zip([None, *names], names, strict=False):
        found = _CELL_BEFORE.search(text, max(name.start - NEAR, earlier.end if earlier else 0), name.start)
        if not found:
            continue
        if not runs or text[runs[-1][-1].end : found.start()].strip(" \t\n|,;"):
            if earlier and _BEFORE_VALUES.fullmatch(text, earlier.end, found.start()):
                continue
            runs.append([])
        clone = _CLONE.match(text, name.end)
        pieces = slice(name.start, name.end), ": ", slice(*found.span("cell")), ";"
        runs[-1].append(Edit(found.start(), clone.end() if clone else name.end, pieces))
    for run in runs:
        if len(run) > 1 and _NO_VALUE.match(text, run[-1].end):
            yield from run


def _scale(text: str, pairs: list[tuple[Mention, re.Match[str]]]) -> str:
    """What the receptors' bare numbers count, or "" if that is not known."""
    start = pairs[0][0].start
    if named := _SCALE.search(text, start, pairs[-1][1].end()) or _SCALE_BEFORE.search(text, max(0, start - 30), start):
        return named[0]
    return "%" if any(int(cell["number"] or 0) > _HIGHEST_SCORE for head, cell in pairs) else ""


def _rows_of_heads(text: str, names: list[Mention]) -> Iterator[list[Mention | None]]:
    """The runs of markers that head a table. None stands for another stain in the row, such as Ki-67."""
    row: list[Mention | None] = []
    for name in names:
        last = row[-1] if row else None
        if last and last.markers == name.markers and _SAME_HEAD.fullmatch(text, last.end, name.start):
            row[-1] = last._replace(end=name.end + text.startswith(")", name.end))
        elif last and (link := _NEXT_HEAD.fullmatch(text, last.end, name.start)):
            row += [None, name] if link["other"] else [name]
        else:
            if len(row) > 1:
                yield row
            row = [name]
    if len(row) > 1:
        yield row


def _cells(text: str, start: int, most: int) -> list[re.Match[str]]:
    cells: list[re.Match[str]] = []
    gap = _BEFORE_VALUES.match(text, start)
    while gap and len(cells) < most and (cell := _CELL.match(text, gap.end())):
        cells.append(cell)
        gap = _BETWEEN_CELLS.match(text, cell.end())
        # The next line is another row of the table.
        if gap and "\n" in gap[0] and len(cells) == most - 1 and "\n" not in text[cells[0].end() : cell.start()]:
            break
    return cells


def _are_alike(text: str, pairs: list[tuple[Mention, re.Match[str]]]) -> bool:
    """“ER and PR: negative, <5%” is one result in two forms."""
    (_, first), (head, second) = pairs[:2]
    is_firm = _FIRM_GAP.search(text, first.end(), second.start())
    return bool(is_firm or HER2 in head.markers or not (first["word"] and not second["word"]))


def _is_laid_out(text: str, heads: list[Mention], cells: list[re.Match[str]]) -> bool:
    """Whether heads and values each fill one line or one column, and the last value opens no sentence."""
    heads_break = {"\n" in text[earlier.end : later.start] for earlier, later in pairwise(heads)}
    cells_break = {"\n" in text[earlier.end() : later.start()] for earlier, later in pairwise(cells)}
    return len(heads_break) == 1 and heads_break == cells_break and bool(_END_OF_VALUES.match(text, cells[-1].end()))


def _result(head: Mention, cell: re.Match[str], scale: str) -> tuple[str | slice, ...]:
    """A receptor's bare number takes the scale that the row names."""
    value: tuple[str | slice, ...] = (slice(*cell.span()),)
    if scale and cell["number"] and HER2 not in head.markers:
        value = (*value, scale) if scale == "%" else (f"{scale} ", *value)
    return slice(head.start, head.end), ": ", *value, "; "
