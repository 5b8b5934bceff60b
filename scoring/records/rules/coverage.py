"""How many built-in rules run under some settings, and which further answer would let more of them run."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from scoring.oncology.codings import NEED_A_CODING
from scoring.oncology.meanings import MEANINGS
from scoring.records.column_values import words_of_codes
from scoring.records.rules.bindings import Bindings
from scoring.records.rules.built_in import BUILT_IN
from scoring.records.rules.family import BuiltInRule
from scoring.records.settings import Column, RecordSettings

_STAND_INS = ("tnm", "reporting_source")
"""They only give other meanings, which are the ones to ask for."""
_SOME_CODES = {"": ""}


class Unlock(NamedTuple):
    meaning: str
    column: str
    """The column whose codes are not known, or "" where no column has the meaning."""
    rules: int
    """How many more rules would run."""


class Coverage(NamedTuple):
    running: int
    total: int
    unlocks: list[Unlock]
    """The answer that lets most rules run comes first."""


def coverage(settings: RecordSettings) -> Coverage:
    settings = settings.for_rules()
    blocked = _blocked(settings, list(BUILT_IN))
    unlocks = [
        Unlock(meaning, name, gain)
        for meaning, name, answered in _answers(settings)
        if (gain := len(blocked) - len(_blocked(answered, blocked)))
    ]
    unlocks.sort(key=lambda unlock: (-unlock.rules, not unlock.column))
    return Coverage(len(BUILT_IN) - len(blocked), len(BUILT_IN), unlocks)


def _blocked(settings: RecordSettings, rules: list[BuiltInRule]) -> list[BuiltInRule]:
    bindings = Bindings(settings)
    return [rule for rule in rules if not bindings.of(rule)]


def _answers(settings: RecordSettings) -> Iterator[tuple[str, str, RecordSettings]]:
    """Each single answer that is still open, with the settings as they would then be."""
    columns = tuple(column for column in settings.columns if column.meaning)
    for column in columns:
        if column.meaning in NEED_A_CODING and words_of_codes(column, settings) is None:
            coded = tuple(replace(each, codes=_SOME_CODES) if each is column else each for each in columns)
            yield column.meaning, column.name, replace(settings, columns=coded)
    given = settings.meanings
    for meaning in MEANINGS:
        if meaning not in given and meaning not in _STAND_INS:
            added = Column("", meaning=meaning, codes=_SOME_CODES if meaning in NEED_A_CODING else {})
            yield meaning, "", replace(settings, columns=(*columns, added))
