"""The part of a table's columns that a page lists. A wide table's are searched, filtered and paged."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.kinds import Text
from reviewapp.kinds.records.importing.words import REASONS, USES, use_choice
from reviewapp.web.column_choice import are_many
from reviewapp.web.text import render_message
from scoring.records.account import meaning_title, qualifier_of
from scoring.records.settings import Column

COLUMNS_ON_A_PAGE = 50
LONGEST_SEARCH = 500


def _used_as(*uses: str) -> Callable[[Column], bool]:
    return lambda column: use_choice(column.use, column.why) in uses


CHANGED = "changed"
_FILTERS: dict[str, tuple[Text, Callable[[Column], bool]]] = {
    "": (_("All"), lambda column: True),
    "dropped": (USES["dropped"], _used_as("dropped")),
    "identifier": (USES["identifier"], _used_as("identifier")),
    "free_text": (REASONS["free_text"], lambda column: column.why == "free_text"),
    "meant": (_("With a meaning"), lambda column: bool(column.meaning)),
    "unmeant": (_("Without a meaning"), lambda column: not column.meaning),
    "scored": (_("Scored"), _used_as("variable", "number")),
    "unscored": (USES["unscored"], _used_as("unscored")),
    "constant": (REASONS["constant"], lambda column: column.why == "constant"),
    "context": (_("Context or derived"), lambda column: column.role != "clinical"),
}


class Wanted(NamedTuple):
    search: str = ""
    filter: str = ""
    start: int = 0
    """The place among all columns at which the page begins. Unlike a page's number, it holds when edits change
    which columns the filter finds."""

    @classmethod
    def listed_in(cls, sent: Mapping[str, Any]) -> "Wanted":
        """What the page listed that sent these fields."""
        return cls(sent.get("listed_search", ""), sent.get("listed_filter", ""), _place(sent.get("listed_start", "")))

    @classmethod
    def asked_in(cls, sent: Mapping[str, Any]) -> "Wanted":
        """What to list next. The pressed button `update` may be "filter:KEY" or "start:PLACE"."""
        wanted = cls.listed_in(sent)
        button, _colon, argument = sent.get("update", "").partition(":")
        if button == "start":
            wanted = wanted._replace(start=_place(argument))
        elif button == "filter":
            wanted = wanted._replace(filter=argument, start=0)
        search = sent.get("search", wanted.search)[:LONGEST_SEARCH]
        return wanted if search == wanted.search else wanted._replace(search=search, start=0)


def _place(text: str) -> int:
    return int(text[:9]) if text.isdecimal() else 0


class ColumnSearch:
    """`chosen` are the `stored` columns with the edits that are not saved yet."""

    longest = LONGEST_SEARCH

    def __init__(self, stored: Sequence[Column], chosen: Sequence[Column], wanted: Wanted) -> None:
        self.stored = stored
        self.chosen = chosen
        self.is_paged = are_many(stored)
        self.wanted = wanted if wanted.filter in (*_FILTERS, CHANGED) else wanted._replace(filter="")

    @cached_property
    def matches(self) -> list[int]:
        """The positions of the columns that the search and the filter find, on all pages."""
        return self._filtered(self.wanted.filter)

    @cached_property
    def page(self) -> Sequence[int]:
        if not self.is_paged:
            return range(len(self.stored))
        return self.matches[self._skipped : self._skipped + COLUMNS_ON_A_PAGE]

    @property
    def first(self) -> int:
        return self._skipped + 1

    @property
    def last(self) -> int:
        return self._skipped + len(self.page)

    @property
    def previous_start(self) -> int:
        return self._places[self.matches[self._skipped - COLUMNS_ON_A_PAGE]] if self.first > COLUMNS_ON_A_PAGE else 0

    @property
    def next_start(self) -> int:
        return self._places[self.page[-1]] + 1

    def filters(self) -> Iterator[tuple[str, Text, int]]:
        """The key, label and count of the chosen filter, and of each that finds anything."""
        labels = {key: label for key, (label, _keeps) in _FILTERS.items()} | {CHANGED: _("Changed, not saved")}
        for key, label in labels.items():
            if (count := len(self._filtered(key))) or key in ("", self.wanted.filter):
                yield key, label, count

    def _filtered(self, key: str) -> list[int]:
        if key == CHANGED:
            return [position for position in self._found if self.chosen[position] != self.stored[position]]
        keeps = _FILTERS[key][1]
        return [position for position in self._found if keeps(self.chosen[position])]

    @cached_property
    def _places(self) -> dict[int, int]:
        """Each position's place in the list. Columns that seem to identify people come first, to be checked."""
        order = sorted(range(len(self.stored)), key=lambda position: self.stored[position].why != "personal")
        return {position: place for place, position in enumerate(order)}

    @cached_property
    def _found(self) -> list[int]:
        """Commas separate alternatives, and all words of one must occur."""
        alternatives = [words for part in self.wanted.search.casefold().split(",") if (words := part.split())]
        if not alternatives:
            return list(self._places)
        texts = ((position, _searchable(self.chosen[position])) for position in self._places)
        return [position for position, text in texts if any(all(map(text.__contains__, each)) for each in alternatives)]

    @cached_property
    def _skipped(self) -> int:
        skipped = bisect_left(self.matches, self.wanted.start, key=self._places.__getitem__)
        return skipped if skipped < len(self.matches) else max(0, len(self.matches) - COLUMNS_ON_A_PAGE)


def _searchable(column: Column) -> str:
    title = render_message(meaning_title(column.meaning, qualifier_of(column))) if column.meaning else ""
    return f"{column.name} {column.label} {title}".casefold()
