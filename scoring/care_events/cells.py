"""How the cells of the two tables are read. They are stored as written, and read again at each use."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.values import cells, codes, dates, numbers
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed, without_markers

UNKNOWN = -1

_NOT_SHOWN = ("N/A", "#N/A", "#DIV/0!", "#VALUE!", "NaN", "NULL", "\\N", "<NA>", "NA", "unknown", "?", "-", ".")
"""Shown as empty. Fingerprints rest on what is shown, so this list must never change."""
_STAGE = re.compile(r"(?:(?:stage|stadium|uicc|ajcc) ?)*y?[cp]?(iv|iii|ii|i|[0-4])(?:[abc]\d?|is|[.,]0)?", re.I)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_OUTCOMES = {
    **dict.fromkeys(["1", "yes", "y", "true", "t", "ja", "j", "wahr", "recurrence", "recurred"], 1),
    **dict.fromkeys(["0", "no", "n", "false", "f", "nein", "falsch", "no recurrence", "no_recurrence"], 0),
}


def text(column: pd.Series) -> pd.Categorical:
    """The cells as an expert sees them."""
    positions, values = distinct_values(column)
    return cells.categories(positions, trimmed(values, _NOT_SHOWN))


def each(column: pd.Series, read: cells.Reader) -> np.ndarray:
    """The number that `read` makes of each cell, in 32 bits, as there may be 100 million."""
    return cells.read_each(column, lambda values: np.asarray(read(values), np.float32))


def days(values: Sequence[str]) -> np.ndarray:
    return _within_a_life(numbers.whole_numbers(values))


def _within_a_life(days: np.ndarray) -> np.ndarray:
    return np.where(np.abs(days) <= dates.FURTHEST_DAY, np.floor(days), np.nan)


def iso_dates(days_since_1970: np.ndarray) -> pd.Categorical:
    return cells.as_text(days_since_1970, lambda day: str(np.datetime64(int(day), "D")))


def stages(values: Sequence[str]) -> list[float]:
    found = [match[1].lower() if (match := _STAGE.fullmatch(value)) else "nan" for value in values]
    return [float(_ROMAN.get(stage, stage)) for stage in found]


def outcomes(values: Sequence[str]) -> list[float]:
    """1 for a recurrence and 0 for none, also as cBioPortal writes them: “1:Recurred/Progressed”."""
    return [_OUTCOMES.get(codes.plain_code(value.partition(":")[0]).casefold(), np.nan) for value in values]


class Reading(NamedTuple):
    """The steps that decide which events a timeline has, and on which days. Each takes a column's distinct values."""

    ids: Callable[[Sequence[str]], list[str]]
    holds_dates: Callable[[Sequence[str]], bool]
    calendar_days: Callable[[Sequence[str], str], np.ndarray]
    days: Callable[[Sequence[str]], np.ndarray]


_DATE_NEW_IN_VERSION_2 = re.compile(
    r"(?:,|^\d{8}|[a-z].*\d{4})[ T]\d\d?:|(?:^\d{8}|[a-z].*\d{4})[-+Z]|\dT\d{4}"
    r"|^(?!\d{4}(?:-\d\d?){0,2}$).*(?<!\d)2[12]\d\d(?!\d)",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"^([-+−]?[1-9]\d?)[.,](\d{3})$")


def _held_dates_in_version_1(values: Sequence[str]) -> bool:
    sample = list(filter(None, trimmed(values, _NOT_SHOWN)))[:1000]
    known = [value for value in sample if not _DATE_NEW_IN_VERSION_2.search(value)]
    return sum(map(dates.is_date, known)) > len(sample) / 2


READINGS = {
    1: Reading(
        lambda values: [value.strip() for value in values],
        _held_dates_in_version_1,
        lambda values, order: dates.calendar_days([_DATE_NEW_IN_VERSION_2.sub("?", value) for value in values], order),
        lambda values: _within_a_life(numbers.as_floats([_THOUSANDS.sub(r"\1\2", value) for value in values])),
    ),
    2: Reading(
        lambda values: codes.plain_ids(without_markers(values)),
        lambda values: dates.holds_dates(trimmed(values)),
        dates.calendar_days,
        days,
    ),
}
"""By the version of an extract's settings. Version 1 reads less, as 0.1.0 did, so that its timelines never change."""
