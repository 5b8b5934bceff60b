"""Values in a source's next file that its remembered settings would not read, or would read wrongly."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from msgspec.structs import replace

from scoring.messages import Message, translatable
from scoring.oncology import notation, tnm
from scoring.oncology.codings import word_of
from scoring.oncology.meanings import MEANINGS
from scoring.reading import Table
from scoring.records.cleaning import cleaned
from scoring.records.column_values import AGES, words_of_codes
from scoring.records.rules import BUILT_IN, RuleBook
from scoring.records.settings import Column, RecordSettings
from scoring.values import dates
from scoring.values.cells import noted
from scoring.values.coded import Coded

RECODED_SHARE = 0.2
"""Under a coding system, a stray code is a fault in a record. So many of them are another coding."""
UNREAD_SHARE = 0.5
"""A column of which more can't be read is written in another way."""
FEWEST_RECORDS = 5
"""Fewer records may all be faults, whatever their share."""
MOST_NEW_CODES = 50

NEW_CODES = translatable(
    "Cells in the column “%(name)s” with a code that the source’s settings don’t explain: %(count)s (line %(lines)s)."
)

_SAYS_NOTHING = re.compile(r"9+|[ux-]|unknown.*|unbekannt|not .*|other|divers.*", re.IGNORECASE)
_FULLY_CODED = ("sex", "vital_status", "laterality", "basis")
"""The meanings of which every code is expected to say something."""
_NOT_LISTED = "not listed"
_TELLING_RULES = ("female-male-organ", "male-female-organ", "alive-with-death")
"""Nearly all records that these are about fail them once the codes of sex or vital status have changed places."""

_IS_READ: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("icd10", "topography"), re.compile(r"[A-Z]\d\d(\.\d+)?").fullmatch),
    **dict.fromkeys(AGES, lambda value: notation.age_range(value) or notation.is_unknown(value, AGES[0])),
    **{meaning: lambda value: dates.day_range(value)[0] for meaning in MEANINGS if meaning.endswith("_date")},
    "morphology": re.compile(r"[89]\d{3}(/\d)?").fullmatch,
    "tnm": lambda value: any(tnm.split(value.lower())),
}
_IS_PART: dict[str, Callable[[str], object]] = {
    "year": re.compile(r"\d{4}").fullmatch,
    "month": re.compile(r"[1-9]|1[0-2]").fullmatch,
    "day": re.compile(r"[12]?\d|3[01]").fullmatch,
}


def value_changes(table: Table, settings: RecordSettings) -> Iterator[Message]:
    """The causes for which a person should look at the settings again. None quotes a value."""
    settings = _of_file(table, settings)
    for name in settings.with_any_meaning:
        column, cells = settings.column(name), _cells(table, name, settings)
        is_new = set(_new_codes(cells, column, settings)).__contains__
        yield from noted(NEW_CODES, table.lines[cells.each(is_new) > 0], name=name)
        if _exceeds(RECODED_SHARE, cells, is_new):
            yield Message("The column “%(name)s” seems to have another coding than before.", name=name)
        if _is_unread(cells, column):
            yield Message(
                "Most values in the column “%(name)s” can’t be read as “%(meaning)s”.",
                name=name,
                meaning=Message(MEANINGS[column.meaning]),
            )
    for name in _swapped(table, settings):
        yield Message(
            "The codes in the column “%(name)s” seem to mean something else than before: most records that could "
            "contradict them do.",
            name=name,
        )


def doubtful_codes(table: Table, settings: RecordSettings) -> dict[str, list[str]]:
    """The codes to propose afresh, by column: the new ones, or all where the column's whole coding has changed."""
    settings = _of_file(table, settings)
    swapped, doubtful = _swapped(table, settings), {}
    for column in settings.columns:
        if words_of_codes(column, settings):
            cells = _cells(table, column.name, settings)
            new = _new_codes(cells, column, settings)
            is_recoded = column.name in swapped or (new and not column.codes)
            doubtful[column.name] = list(filter(None, cells.values)) if is_recoded else new
    return {name: codes for name, codes in doubtful.items() if 0 < len(codes) <= MOST_NEW_CODES}


def with_present_codes(table: Table, settings: RecordSettings) -> RecordSettings:
    """The settings with the file's unexplained codes listed as saying nothing, so that a later file may have them."""
    of_file = _of_file(table, settings)
    coded = [column for column in of_file.columns if column.meaning in _FULLY_CODED]
    unexplained = {c.name: _new_codes(_cells(table, c.name, of_file), c, of_file) for c in coded}

    def extended(column: Column) -> Column:
        return replace(
            column, codes=column.codes | dict.fromkeys(unexplained.get(column.name, [])[:MOST_NEW_CODES], "")
        )

    return replace(settings, columns=tuple(map(extended, settings.columns)))


def _of_file(table: Table, settings: RecordSettings) -> RecordSettings:
    return replace(settings, columns=tuple(column for column in settings.shown if column.name in table.frame))


def _cells(table: Table, name: str, settings: RecordSettings) -> Coded:
    return Coded.of(cleaned(table.frame, settings, [name])[name])


def _new_codes(cells: Coded, column: Column, settings: RecordSettings) -> list[str]:
    words = words_of_codes(column, settings)
    if words is None or column.meaning not in _FULLY_CODED:
        return []

    def is_new(code: str) -> bool:
        return bool(code) and word_of(code, words, _NOT_LISTED) == _NOT_LISTED and not _SAYS_NOTHING.fullmatch(code)

    return list(filter(is_new, cells.values)) if column.codes or _exceeds(RECODED_SHARE, cells, is_new) else []


def _is_unread(cells: Coded, column: Column) -> bool:
    is_read = _IS_PART.get(column.part) if column.is_date_part else _IS_READ.get(column.meaning)
    return is_read is not None and _exceeds(UNREAD_SHARE, cells, lambda value: bool(value) and not is_read(value))


def _exceeds(share: float, cells: Coded, test: Callable[[str], bool]) -> bool:
    count = np.sum(cells.each(test))
    return bool(count >= FEWEST_RECORDS and count > share * np.sum(cells.each(bool)))


def _swapped(table: Table, settings: RecordSettings) -> list[str]:
    book = RuleBook(settings, built_in=[rule for rule in BUILT_IN if rule.key in _TELLING_RULES])
    failed = [
        part
        for hits in book.apply(cleaned(table.frame, settings, book.columns))
        for part in hits.parts or (hits,)
        if len(part.rows) >= max(FEWEST_RECORDS, part.about / 2)
    ]
    return list(dict.fromkeys(hits.fields[0] for hits in failed))
