"""How version 1 of the settings, which 0.1.0 stored, reads ids, times and causes of death.

It reads less than `scoring.values` does. An extract's timelines and fingerprints rest on it, so it must never change.
"""

import re
from collections.abc import Sequence

import numpy as np

from scoring.values import dates, numbers
from scoring.values.headers import header_words
from scoring.values.missing import trimmed

MISSING = ("N/A", "#N/A", "#DIV/0!", "#VALUE!", "NaN", "NULL", "\\N", "<NA>", "NA", "unknown", "?", "-", ".")

_YEAR = r"(?:18|19|20)\d\d"
_TIME = r"(?:[ T]\d\d?:\d\d.*|Z|[-+]\d\d:\d\d)?"
_DATE = re.compile(
    rf"(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:{_YEAR}|\d\d)){_TIME}|{_YEAR}\d{{4}}"
    rf"|[^:]*[A-Za-z]{{3}}[^:]*(?:{_YEAR}|[- ]\d\d)"
)
_MONTH = re.compile(r"\d{4}-\d\d")
_ALSO_READ = re.compile(r"\d{4}(?:-\d\d?){1,2}|-?\d{1,6}(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"^([-+−]?[1-9]\d?)[.,](\d{3})$")
_CANCER = r"cancer|carcinom|neoplasm|malignan|tumou?r|krebs|karzinom|\bc\d\d|^(?:1[4-9]\d|20[0-8])(?: ?\d)?$"
_NOT = r"\b(?:non|no|not|without|free|unrelated|kein|nicht)\b|noncancer|other (?:than|cause)"


def is_cancer(cause: str) -> bool:
    words = header_words(cause)
    return bool(re.search(_CANCER, words)) and not re.search(_NOT, words)


def ids(values: Sequence[str]) -> list[str]:
    return [value.strip() for value in values]


def holds_dates(values: Sequence[str]) -> bool:
    sample = list(filter(None, trimmed(values, MISSING)))[:1000]
    dated = [value for value in sample if (_DATE.fullmatch(value) and dates.is_date(value)) or _MONTH.fullmatch(value)]
    return len(dated) > len(sample) / 2


def calendar_days(values: Sequence[str], day_order: str) -> np.ndarray:
    known = [value if _DATE.fullmatch(value) or _ALSO_READ.fullmatch(value) else "" for value in values]
    return dates.calendar_days(known, day_order)


def whole_numbers(values: Sequence[str]) -> np.ndarray:
    return numbers.as_floats([_THOUSANDS.sub(r"\1\2", value) for value in values])
