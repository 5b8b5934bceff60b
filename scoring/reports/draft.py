"""A report's text while its structure is resolved. Each character remembers its place in the report."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from scoring.reports.spelling import folded

_ADDED = -1
"""The place of a character that the report does not have."""


class Edit(NamedTuple):
    start: int
    end: int
    pieces: tuple[str | slice, ...] = ()
    """What stands there instead: new text, or parts of the draft."""


class Draft(NamedTuple):
    text: str
    folded: str
    places: np.ndarray

    @classmethod
    def of(cls, report: str) -> Self:
        return cls(report, folded(report), np.arange(len(report), dtype=np.int32))

    def edited(self, edits: Iterable[Edit]) -> "Draft":
        """Apply the edits, but none that overlaps an earlier one. Without any, it returns this very draft."""
        pieces: list[str | slice] = []
        done = 0
        for edit in sorted(edits, key=lambda edit: edit.start):
            if edit.start >= done:
                pieces += [slice(done, edit.start), *edit.pieces]
                done = edit.end
        if not pieces:
            return self
        pieces.append(slice(done, None))
        text = "".join(piece if isinstance(piece, str) else self.text[piece] for piece in pieces)
        places = [np.full(len(piece), _ADDED) if isinstance(piece, str) else self.places[piece] for piece in pieces]
        return Draft(text, folded(text), np.concatenate(places))

    def source_of(self, start: int, end: int) -> slice:
        """The part of the report that this part of the draft came from."""
        places = [place for place in self.places[start:end].tolist() if place != _ADDED]
        return slice(min(places), max(places) + 1) if places else slice(0, 0)
