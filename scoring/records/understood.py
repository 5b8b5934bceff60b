"""The understood values of each meaning, whatever the columns are called, and however they are coded or split.

    understood = Understood(prepare.cleaned(...))
    for source in sources_of("death_date", settings):
        understood.values(source)

An understood value is text in lower case, and "" where it is missing or unknown:

| Meaning | Value |
|---|---|
| a date | ISO, as far as it is known: 2020-03-15, 2020-03 or 2020; or `ESTIMATED` |
| an age | the least and the greatest that it can be, such as 60/64 or 65/65 |
| one of `STANDARD_WORDS` | the word |
| a size | the number, with mm or cm where the value or the header tells |
| T, N or M | the category with its prefix, also from a cell that holds all three |
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

import numpy as np
import pandas as pd

from scoring.messages import InputError
from scoring.oncology import notation, tnm
from scoring.oncology.built_in_lists import BUILT_IN_LISTS
from scoring.oncology.codings import NEED_A_CODING, code_key, word_of
from scoring.records.column_values import AGES, words_of_codes
from scoring.records.settings import Column, RecordSettings, Staging
from scoring.values import dates, registry_dates
from scoring.values.coded import Coded, combine
from scoring.values.headers import header_words

ESTIMATED = "estimated"
"""A date that is recorded, but of which no part can be relied on."""
UNLISTED = {meaning: f"unlisted_{meaning}" for meaning in ("sex", "laterality", "basis", "grade")}
"""The names under which a rule reads the codes of these meanings that the coding system lacks."""
NONEXISTENT = {f"{event}_date": f"nonexistent_{event}" for event in ("birth", "diagnosis", "death", "last_contact")}
"""The names under which a rule reads the dates of these meanings that no calendar has."""
_UNKNOWN_CODES = "ux9"
_SITE_SPECIFIC_GRADES = "5abcdehlmst"
"""NAACCR and oBDS have these for some sites, and SEER’s labels begin with T for T-cell."""
_ITEMS_IN_MILLIMETRES = ("tumorsizesummary", "tumorgroesseinvasiv")
"""The sizes of NAACCR and oBDS."""
_KNOWN_LENGTH = {"exact": len("2024-12-31"), "month": len("2024-12"), "year": len("2024")}


@dataclass(frozen=True, eq=False)
class Source:
    """Where a meaning's values come from: one column, the columns of a split date, or a part of a cell."""

    fields: tuple[str, ...]
    """The columns that are at fault if the value is wrong."""
    read: Callable[..., str]
    inputs: tuple["str | Source", ...]
    """What `read` takes: the cleaned values of columns, and the values of other sources."""
    staging: Staging = ""
    is_implied: bool = False
    """Whether it follows from another meaning, as a death does from the last contact of the dead."""

    @property
    def columns(self) -> list[str]:
        """Every column that is read."""
        return [name for each in self.inputs for name in ([each] if isinstance(each, str) else each.columns)]


NOTHING = Source((), str, ())
"""Gives "" for every record."""


class Understood:
    """The values of sources in some records from `prepare.cleaned`. Each source is read once."""

    def __init__(self, data: pd.DataFrame) -> None:
        self.data = data
        self._read: dict[str | Source, Coded] = {NOTHING: Coded(np.zeros(len(data), np.int8), [""])}

    def values(self, source: str | Source) -> Coded:
        """A source's understood values, or by a column's name its cleaned ones."""
        if source not in self._read:
            if isinstance(source, Source) and source.read is str and len(source.inputs) == 1:
                self._read[source] = self.values(source.inputs[0])
            elif isinstance(source, Source):
                self._read[source] = combine(source.read, *map(self.values, source.inputs))
            elif source in self.data:
                self._read[source] = Coded.of(self.data[source])
            else:
                raise InputError("The table lacks the column “%(name)s”, which a rule needs.", name=source)
        return self._read[source]


def sources_of(meaning: str, settings: RecordSettings) -> list[Source]:
    """Every source of a meaning, in the order of the columns. A column whose codes can't be read yet is none."""
    if meaning.endswith("_date"):
        return [*_dates(meaning, settings), *(_last_contacts_of_the_dead(settings) if meaning == "death_date" else ())]
    if meaning in AGES:
        return [_age(column, settings) for column in settings.with_meaning(meaning)]
    sources = [source for column in settings.with_meaning(meaning) if (source := _column(column, settings))]
    return sources + sources_of("reporting_source", settings) if meaning == "basis" else sources


def other_dates(settings: RecordSettings) -> list[Column]:
    """The shown columns of dates that have no meaning, such as that of an operation."""
    return [column for column in settings.shown if column.holds_dates and not column.meaning]


def unlisted_codes(source: Source, settings: RecordSettings) -> Source:
    """The single letters and digits in a source's column that its coding system lacks. U, X and 9 mean unknown."""
    column = settings.column(source.fields[0])
    listed = BUILT_IN_LISTS.get(settings.coding, {}).get(column.meaning)
    if not listed or column.codes:
        return NOTHING
    known = {*map(code_key, listed), *(words_of_codes(column, settings) or ()), *_UNKNOWN_CODES}
    known |= set(_SITE_SPECIFIC_GRADES * (column.meaning == "grade"))

    def read(value: str) -> str:
        key = code_key(value)
        return value if len(key) == 1 and key.isalnum() and key not in known else ""

    return Source(source.fields, read, source.fields)


def nonexistent_dates(source: Source) -> Source:
    """The dates in a source's columns that no calendar has, as they are written."""
    return Source(source.fields, _nonexistent_date, source.fields)


@lru_cache(maxsize=dates.DAYS_KEPT)
def _nonexistent_date(*parts: str) -> str:
    written = "-".join(takewhile(bool, parts))
    return written if registry_dates.is_in_no_calendar(written) else ""


def parts_of_cell(cell: Source) -> tuple[dict[str, Source], dict[str, Source]]:
    """The sources of T, N and M within a source of the meaning `tnm`: the leading ones, and any others."""

    def part(position: int, name: str) -> Source:
        return Source(cell.fields, lambda value: getattr(tnm.split_both(value)[position], name), (cell,), cell.staging)

    leading, other = ({name: part(position, name) for name in tnm.Tnm._fields} for position in (0, 1))
    return leading, other


def date_in(name: str, settings: RecordSettings) -> Source:
    """The date that a column holds, or of which it holds the year."""
    meaning = settings.column(name).meaning if name in settings.by_name else ""
    found = (source for source in _dates(meaning, settings) if source.fields[0] == name)
    return next(found, Source((name,), _date, (name,)))


def _column(column: Column, settings: RecordSettings) -> Source | None:
    words = words_of_codes(column, settings)
    if words is None and column.meaning in NEED_A_CODING:
        return None

    def read(value: str) -> str:
        value = value.strip().lower()
        if words is not None:
            return word_of(value, words, default="" if column.meaning in NEED_A_CODING else value)
        if notation.is_unknown(value, column.meaning):
            return ""
        return value + unit if value[-1:].isdigit() else value

    unit = _unit_of_size(column.name) if column.meaning == "tumour_size" else ""
    return Source((column.name,), read, (column.name,), column.staging)


def _unit_of_size(header: str) -> str:
    words = header_words(header).split()
    if "".join(words).startswith(_ITEMS_IN_MILLIMETRES):
        return "mm"
    return next((unit for unit in ("mm", "cm") if unit in words), "")


def _dates(meaning: str, settings: RecordSettings) -> Iterator[Source]:
    """The first column of months belongs to the first of years, and the first flag to the first date."""
    columns = settings.with_meaning(meaning) if meaning.endswith("_date") else []
    months, days, flags = (iter([c for c in columns if c.part == part]) for part in ("month", "day", "precision"))
    for column in columns:
        if column.part == "year":
            parts = [column, next(months, None), next(days, None)]
            fields = tuple(part.name for part in parts if part)
            date = Source(fields, registry_dates.from_parts, tuple(part.name if part else NOTHING for part in parts))
        elif not column.part:
            date = Source((column.name,), _date, (column.name,))
        else:
            continue
        flag = next(flags, None)
        yield _as_precise_as(flag, date, settings) if flag else date


@lru_cache(maxsize=dates.DAYS_KEPT)
def _date(value: str) -> str:
    """A date that can't be read is recorded all the same."""
    return value if dates.day_range(value)[0] or not value else ESTIMATED if dates.is_date(value) else ""


def _as_precise_as(flag: Column, date: Source, settings: RecordSettings) -> Source:
    words = words_of_codes(flag, settings) or {}

    def read(day: str, code: str) -> str:
        precision = word_of(code, words, default=ESTIMATED if code else "exact")
        if not day or day == ESTIMATED:
            return day
        return day[: _KNOWN_LENGTH[precision]] if precision in _KNOWN_LENGTH else ESTIMATED

    return Source(date.fields, read, (date, flag.name))


def _last_contacts_of_the_dead(settings: RecordSettings) -> list[Source]:
    return [
        Source(contact.fields, lambda day, life: day if life == "dead" else "", (contact, status), is_implied=True)
        for status in sources_of("vital_status", settings)[:1]
        for contact in _dates("last_contact_date", settings)
    ]


def _age(column: Column, settings: RecordSettings) -> Source:
    """An age that is derived from a partial date may be a year off."""
    kept = settings.named("variable", "number", "unscored")
    names = [name for age in settings.derived_ages if age.name == column.name for name in (age.born, age.at)]
    doubts = [Source((), _doubt, (date_in(name, settings),)) for name in names if name in kept]

    def read(value: str, *doubts: str) -> str:
        if ESTIMATED in doubts or notation.is_unknown(value, column.meaning):
            return ""
        ages = notation.age_range(value.strip())
        return f"{ages[0] - any(doubts):g}/{ages[1] + any(doubts):g}" if ages else ""

    return Source((column.name,), read, (column.name, *doubts))


def _doubt(day: str) -> str:
    return ESTIMATED if day == ESTIMATED else "" if len(day) == _KNOWN_LENGTH["exact"] else "partial"
