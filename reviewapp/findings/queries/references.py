"""The text in each row of a list that says which query it is, and how things stood when the list was made."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from reviewapp.extracts.models import Source
from reviewapp.findings.models import GENERAL, OF_RECORD, Status
from reviewapp.findings.queries.selectors import Query, digest

_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_PRINTED = ("", "sent", "corrected", "confirmed_at_source", "unresolvable")
"""Lists that are out hold positions in this, so it can only grow."""
_SHORT = 6
_FORM = re.compile(rf"(([{OF_RECORD}{GENERAL}]\d{{1,18}})-([0-9A-F]{{1,14}})-([0-4])([0-9A-F]{{{_SHORT}}}))[0-9A-F]+")


class Reference(NamedTuple):
    key: str
    listed_at: datetime
    printed: str
    """The status that the row was made with. To find it there again says nothing."""
    asks: str

    @classmethod
    def of(cls, query: Query, listed_at: datetime, printed: Status = Status.OPEN) -> Self:
        return cls(query.key, listed_at, "" if printed == Status.OPEN else printed.value, _asks(query))

    @classmethod
    def parse(cls, text: str, source: Source) -> Self | None:
        """Read a reference. None for one that is mistyped or of another source."""
        written = text.strip().upper()
        if not (found := _FORM.fullmatch(written)) or written != _with_check(found[1], source):
            return None
        return cls(found[2], _EPOCH + int(found[3], 16) * _TICK, _PRINTED[int(found[4])], found[5])

    def text(self, source: Source) -> str:
        ticks = (self.listed_at - _EPOCH) // _TICK
        return _with_check(f"{self.key}-{ticks:X}-{_PRINTED.index(self.printed)}{self.asks}", source)

    def asks_the_same(self, query: Query) -> bool:
        return self.asks == _asks(query)


def _asks(query: Query) -> str:
    return digest(query.asks)[:_SHORT].upper()


def _with_check(text: str, source: Source) -> str:
    return text + digest(source.public_id, text)[:_SHORT].upper()
