"""Dates as registries write them. A column has one day order, whichever way a single date could be read.

Functions on `values` take a column's distinct, trimmed values.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import islice

import numpy as np
import pandas as pd

from scoring.values.headers import names_a_date

FURTHEST_DAY = 100_000
"""No day of a patient's life lies further from 1970, or from another day of it, but stand-ins such as 9999-12-31 do."""
MID_MONTH, MID_YEAR = "-15", "-07-01"
"""Complete a date that is known only to the month or the year, with the least error."""
A_YEAR = 10_000
"""The distance between the same day of two years, where days are numbers such as 20200301."""
_TELLING_VALUES = 1_000
DAYS_KEPT = 50_000
"""The size of a cache of dates: every day of a long life. A table's columns of dates mostly hold the same days."""

_TIME = r"(?:(?:,? |T)\d\d?:\d\d.*|T\d{4}.*|Z|[-+]\d\d:\d\d)?"
_YEAR = r"(?P<year>(?:1[89]|2[0-2])\d\d)"
"""Anonymised data, such as MIMIC, is moved into the 22nd and 23rd centuries."""
_NEAR_YEAR = r"(?P<year>(?:18|19|20)\d\d)"
"""Where only digits are written, a later year would take in too many ids and codes."""
_YEAR_FIRST = re.compile(rf"{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?){_TIME}", re.ASCII)
_COMPACT = re.compile(rf"{_NEAR_YEAR}(?P<month>0\d|1[0-2])(?P<day>[0-2]\d|3[01]){_TIME}", re.ASCII)
_YEAR_LAST = re.compile(rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?{_YEAR}{_TIME}", re.ASCII)
_SHORT_YEAR = re.compile(rf"\d\d?([-/.])\d\d?\1\d\d{_TIME}")
_YEAR_MONTH = re.compile(rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])", re.ASCII)
_COMPACT_MONTH = re.compile(rf"{_NEAR_YEAR}(?P<month>0[1-9]|1[0-2])", re.ASCII)

_ISO = re.compile(rf"{_NEAR_YEAR}|(?:1[89]|2[0-2])\d\d-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?", re.ASCII)
_DAY_NUMBER = re.compile(r"(-?\d{1,5})(?:[.,]\d+)?", re.ASCII)
_DAY_ZERO = date(1899, 12, 30)
_YEARS = range(1800, 2100)
_DAY_IN_1927, _DAY_IN_2099 = 10_000, 73_050

_MONTHS = ["jan", "feb", "mar|mär|mrz", "apr", "may|mai", "jun", "jul", "aug", "sep", "oct|okt", "nov", "dec|dez"]
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_NAMED = [
    re.compile(rf"(?P<day>\d\d?)\.?[- ]?{_MONTH}[- ]?{_YEAR}{_TIME}", re.IGNORECASE),
    re.compile(rf"{_MONTH} (?P<day>\d\d?),? {_YEAR}{_TIME}", re.IGNORECASE),
]
_WHOLE_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{4}")
_DAMAGED = re.compile(rf"{_MONTH}[- ]\d\d|\d\d?(?:-|\. ?)(?:{'|'.join(_MONTHS)})", re.IGNORECASE)
_SHORT_NAMED = re.compile(rf"\d\d?[- ]{_MONTH}[- ]\d\d", re.IGNORECASE)


_SHAPES = (_YEAR_FIRST, _COMPACT, _YEAR_LAST, _YEAR_MONTH, _SHORT_YEAR, _SHORT_NAMED, *_NAMED)


def is_date(value: str) -> bool:
    """Whether a value has the shape of a date, even of one that can't be read, such as 31/12/24."""
    return any(shape.fullmatch(value) for shape in _SHAPES)


def holds_dates(values: Sequence[str], header: str = "") -> bool:
    """Whether a column of times holds dates, and not counts of days or hours. Words, such as "soon", have no say.

    A spreadsheet's day numbers look like counts, so they need a header that speaks of dates.
    """
    sample = list(islice((value for value in values if any(map(str.isdigit, value))), _TELLING_VALUES))
    return sum(map(is_date, sample)) > len(sample) / 2 or (names_a_date(header) and are_day_numbers(sample))


def is_spreadsheet_date(value: str) -> bool:
    """What a spreadsheet makes of a code: `Mar-40` of 8140/3, `07. Jan` of 7.1, or a whole date."""
    return bool(_DAMAGED.fullmatch(value) or _WHOLE_DAY.fullmatch(value))


def are_day_numbers(values: Sequence[str]) -> bool:
    """Whether the numbers in a column of dates are a spreadsheet's: mostly from 1927 to 2099, and none before 1900."""
    numbers = [int(match[1]) for match in map(_DAY_NUMBER.fullmatch, values) if match and int(match[1]) not in _YEARS]
    likely = sum(_DAY_IN_1927 <= number <= _DAY_IN_2099 for number in numbers)
    return min(numbers, default=0) >= -1 and likely > len(numbers) / 2


def day_order_of(values: Sequence[str]) -> str:
    """The order that the dates prove, or "". Dates with points always have the day first."""
    day_first = month_first = 0
    for match in filter(None, map(_YEAR_LAST.fullmatch, values)):
        month_first += int(match["second"]) > 12
        day_first += int(match["first"]) > 12 or (match["mark"] == "." and int(match["second"]) <= 12)
    return "" if day_first == month_first else "day-first" if day_first > month_first else "month-first"


def leaves_order_open(values: Sequence[str]) -> bool:
    matches = filter(None, map(_YEAR_LAST.fullmatch, values))
    return any(int(match["first"]) != int(match["second"]) for match in matches) and not day_order_of(values)


def as_number(iso: str) -> float:
    """An ISO date as the number YYYYMMDD, or NaN. A part that is not known is the middle of its month or year."""
    if not _ISO.fullmatch(iso):
        return float("nan")
    return float((iso + {4: MID_YEAR, 7: MID_MONTH, 10: ""}[len(iso)]).replace("-", ""))


def iso_dates(values: Sequence[str], fallback_order: str = "") -> list[str]:
    """Each date as YYYY-MM-DD, YYYY-MM or YYYY. One without a century, or that could be two, stays as it is."""
    order = day_order_of(values) or fallback_order
    dates = [_iso(value, order) for value in values]
    return list(map(_from_day_number, dates)) if are_day_numbers(values) else dates


def calendar_days(values: Sequence[str], fallback_order: str = "") -> np.ndarray:
    """Each date as days since 1970, or NaN. A month counts as its middle; a bare year is too vague for an event."""
    written = pd.Series(iso_dates(values, fallback_order), dtype="str")
    written = written.mask(written.str.fullmatch(r"\d{4}-\d\d"), written + MID_MONTH)
    moments = pd.to_datetime(written, format="%Y-%m-%d", errors="coerce")
    days = ((moments - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)).to_numpy(float)
    return np.where(np.abs(days) <= FURTHEST_DAY, days, np.nan)


def _from_day_number(value: str) -> str:
    """A spreadsheet's day number as an ISO date. 0, 9999 and 99999 stand for an unknown date, and 1945 for a year."""
    days = int(match[1]) if (match := _DAY_NUMBER.fullmatch(value)) else 0
    is_day = 1000 <= days <= _DAY_IN_2099 and days != 9999 and days not in _YEARS
    return (_DAY_ZERO + timedelta(days)).isoformat() if is_day else value


def latest_day(as_of: date | None) -> str:
    """The last day that is not in the future on `as_of`, or today. It may be a day later where records are written."""
    return ((as_of or date.today()) + timedelta(days=1)).isoformat()


@lru_cache(maxsize=DAYS_KEPT)
def day_range(iso: str) -> tuple[str, str]:
    """The first and the last day that a date can mean, as text that compares. Both are "" for what is no date."""
    if not _ISO.fullmatch(iso):
        return "", ""
    return iso + "-01-01"[len(iso) - 4 :], iso + "-12-31"[len(iso) - 4 :]


@lru_cache(maxsize=DAYS_KEPT)
def first_day(iso: str) -> float:
    """The first day that a date can mean, as the number YYYYMMDD, or NaN."""
    return float(day_range(iso)[0].replace("-", "") or "nan")


@lru_cache(maxsize=DAYS_KEPT)
def last_day(iso: str) -> float:
    return float(day_range(iso)[1].replace("-", "") or "nan")


def month_number(month: str) -> int:
    """The number of a month that is written as one, or by its English or German name, or else 0."""
    if month.isdecimal():
        return int(month[:3])
    return next((number for number, names in enumerate(_MONTHS, 1) if month[:3].lower() in names.split("|")), 0)


@lru_cache(maxsize=DAYS_KEPT)
def _iso(value: str, order: str) -> str:
    if match := _YEAR_FIRST.fullmatch(value) or _COMPACT.fullmatch(value):
        month, day = int(match["month"]), int(match["day"])
    elif match := _YEAR_LAST.fullmatch(value):
        month, day = int(match["first"]), int(match["second"])
        if not order and month != day:
            return value
        if order == "day-first":
            month, day = day, month
    elif match := _NAMED[0].fullmatch(value) or _NAMED[1].fullmatch(value):
        month, day = month_number(match["name"]), int(match["day"])
    elif match := _YEAR_MONTH.fullmatch(value) or _COMPACT_MONTH.fullmatch(value):
        month, day = int(match["month"]), 0
    else:
        return value
    # Registries write 00 for a day or a month that is not known.
    if not (month or day):
        return match["year"]
    try:
        return date(int(match["year"]), month, day or 1).isoformat()[: 10 if day else 7]
    except ValueError:
        return value
