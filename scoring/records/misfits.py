"""Meanings that a column's values contradict, such as an age that is counted in days."""

import re
from collections.abc import Sequence

from scoring.messages import Message, translatable
from scoring.oncology import notation
from scoring.records.column_values import AGES, standard_values
from scoring.records.settings import Column, RecordSettings

_NO_AGES = translatable("Most values of “%(name)s” are no age in years. Give the column another meaning, or none.")
_NO_CODES = translatable(
    "Most values of “%(name)s” are no code such as %(example)s. Give the column another meaning, or none."
)
_CODES = {
    "icd10": (re.compile(r"[A-Z]\d\d.*"), "C50.4"),
    "topography": (re.compile(r"[A-Z]\d\d.*"), "C50.4"),
    "morphology": (re.compile(r"[89]\d{3}.*"), "8500/3"),
}
_CHECKED = frozenset((*AGES, *_CODES))


def describe_misfit(
    column: Column, written: Sequence[str], counts: Sequence[int], settings: RecordSettings
) -> Message | None:
    """A warning if most of the known cells can't be read in the column's meaning. `written` are distinct values."""
    if column.meaning not in _CHECKED:
        return None
    values = standard_values(written, counts, column, settings)
    known = [
        (value, count)
        for value, count in zip(values, counts, strict=True)
        if value and not notation.is_unknown(value, column.meaning)
    ]
    fitting = sum(count for value, count in known if _fits(value, column.meaning))
    if 2 * fitting >= sum(count for _, count in known):
        return None
    if column.meaning in AGES:
        return Message(_NO_AGES, name=column.name)
    return Message(_NO_CODES, name=column.name, example=_CODES[column.meaning][1])


def _fits(value: str, meaning: str) -> bool:
    if meaning in AGES:
        ages = notation.age_range(value)
        return ages is not None and 0 <= ages[0] <= notation.OLDEST
    return bool(_CODES[meaning][0].fullmatch(value))
