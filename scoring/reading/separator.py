"""Tells which character parts the cells."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from scoring.messages import Message
from scoring.reading.layout import HEAD_ROWS
from scoring.reading.options import SEPARATORS, Ambiguous

EXCEL_HINT = re.compile(rb'"?sep=([,;\t|])"?[,;\t|]*(?:\r\n|\n|\r)', re.IGNORECASE)

_LABELS = {
    "comma": Message("Commas"),
    "semicolon": Message("Semicolons"),
    "tab": Message("Tabs"),
    "pipe": Message("Vertical bars"),
}


def separator_of(start: bytes) -> str:
    """The name of the separator that gives the most lines the same number of cells."""
    if hint := EXCEL_HINT.match(start):
        return next(name for name, character in SEPARATORS.items() if character.encode() == hint[1])
    fits = _fits(start)
    rows, width = max(fits.values())
    rivals = [name for name, fit in fits.items() if fit[0] == rows and fit[1] > width / 2]
    if len(rivals) > 1:
        choices = {name: _LABELS[name] for name in rivals}
        raise Ambiguous("More than one character could part this file’s cells.", option="separator", choices=choices)
    return rivals[0] if rivals else "comma"


def better_separator(start: bytes, named: str) -> Message | None:
    """The label of a separator that parts the lines into a table, where the named one leaves them whole."""
    fits = _fits(start)
    best = max(fits, key=fits.__getitem__)
    return _LABELS[best] if fits[named] == (0, 0) != fits[best] else None


def _fits(start: bytes) -> dict[str, tuple[int, int]]:
    lines = list(islice(io.StringIO(start.decode().strip("\r\n") + "\n", newline=""), HEAD_ROWS))
    return {name: _fit(lines, character) for name, character in SEPARATORS.items()}


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines lie in rows of one width of at least two cells, and that width."""
    reader, covered = csv.reader(lines, delimiter=separator, strict=True), Counter[int]()
    with suppress(csv.Error):
        for cells in reader:
            covered[len(cells)] += reader.line_num - covered.total()
    best = max(((count, width) for width, count in covered.items() if width > 1), default=(0, 0))
    is_one_column = separator not in lines[0] + lines[-1] and best[0] < covered[1] / 2
    return (0, 0) if is_one_column else best
