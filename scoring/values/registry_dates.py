"""Dates of which a registry knows only a part, or writes only a part.

A date is ISO text, as precise as it is known: YYYY-MM-DD, YYYY-MM or YYYY. Functions on `values` take a column's
distinct, trimmed values.
"""

import calendar
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from scoring.values import dates
from scoring.values.numbers import without_exponent

_YEAR = r"(?:1[89]|20)\d\d"
_UNKNOWN_PART = r"99|[xu?_*-]{2}|unk?"
_PART = rf"(?:\d\d?|{_UNKNOWN_PART}| ?)"
_TIME = r"(?:(?:,? |T)\d\d?:\d\d.*)?"
_UNKNOWN = re.compile(
    r"0+|9{4,}|8{8}|[-/. x?_*]+|(?:9999|8888|0000)[-/.]?\d\d[-/.]?\d\d(?: 0+:.*)?|\d\d?([-/.])\d\d?\1(?:9999|8888|0000)"
    r"|(00|99)[-/.]\2[-/.]\2",
    re.IGNORECASE,
)
_EMPTY_OR_WHOLE_ISO = re.compile(rf"(?:{_YEAR}-(?:0[1-9]|1[0-2])-(?!00)[0-3][0-9])?")
_YEAR_FIRST = re.compile(rf"({_YEAR})[-/.]({_PART})(?:[-/.]({_PART}))?", re.IGNORECASE)
_COMPACT = re.compile(rf"({_YEAR})(\d\d|{_UNKNOWN_PART})(\d\d|{_UNKNOWN_PART})?", re.IGNORECASE)
_YEAR_LAST = re.compile(rf"({_PART})([-/.]) ?({_PART})\2 ?({_YEAR})", re.IGNORECASE)
_MONTH_AND_YEAR = re.compile(rf"({_PART})[-/.]({_YEAR})", re.IGNORECASE)
_NAMED_MONTH_AND_YEAR = re.compile(rf"([^\W\d]+)\.?[- ]({_YEAR})")
_COMPACT_YEAR_LAST = re.compile(rf"(\d\d?)(\d\d)({_YEAR})")
_SHORT_YEAR = re.compile(rf"({_PART})([-/.])({_PART})\2(\d\d){_TIME}", re.IGNORECASE)
_SHORT_NAMED = re.compile(r"(\d\d?\.?[- ]?[^\W\d]{3,9}[- ]?)(\d\d)")


def is_unknown(value: str) -> bool:
    """Whether a value stands in for a date that is not known, as 99999999 and 00.00.0000 do."""
    return bool(_UNKNOWN.fullmatch(value))


def has_short_year(value: str) -> bool:
    """Whether a date, or a year by itself, is written without its century."""
    return bool(_SHORT_YEAR.fullmatch(value) or _SHORT_NAMED.fullmatch(value) or re.fullmatch(r"\d\d?", value))


def read_dates(values: Sequence[str], fallback_order: str = "", today: date | None = None) -> list[str]:
    """Each date as ISO text, and "" for an unknown one. What is no date, or could be two, stays as it is.

    A year of two digits is the latest that is not in the future.
    """
    if _are_whole_iso(values):
        return list(values)
    latest = (today or date.today()).isoformat()
    read = dates.iso_dates(spelled_out(values), fallback_order)
    return [
        "" if not day else value if not dates.day_range(day)[0] else _not_after(latest, day, value)
        for value, day in zip(values, read, strict=True)
    ]


def spelled_out(values: Sequence[str]) -> list[str]:
    """The dates as `dates` reads them: with years of four digits, and 00 for a part that is not known."""
    if _are_whole_iso(values):
        return list(values)
    written = ["" if is_unknown(value) else value for value in map(without_exponent, values)]
    if _are_compact_with_year_last(written):
        written = [
            "/".join(match.groups()) if (match := _COMPACT_YEAR_LAST.fullmatch(value)) else value for value in written
        ]
    year_first = _have_short_year_first(written)
    return [_with_zeros(_with_century(value, year_first)) for value in written]


def read_years(values: Sequence[str], today: date | None = None) -> list[str]:
    """A column of years with four digits each, and "" for an unknown one. What is no year stays as it is."""
    years = [re.sub(r"[.,]0+$", "", without_exponent(value)) for value in values]
    if any(re.fullmatch(_YEAR, year) for year in years):
        return ["" if is_unknown(year) or year == "99" else year for year in years]
    latest = (today or date.today()).isoformat()
    return [
        _not_after(latest, f"20{year:0>2}", year) if re.fullmatch(r"\d\d?", year) else "" if is_unknown(year) else year
        for year in years
    ]


def from_parts(year: str, month: str = "", day: str = "") -> str:
    """A date that is split over columns, as far as its parts are known and exist, or ""."""
    if not re.fullmatch(r"(?:1[89]|2[0-2])\d\d", year):
        return ""
    if not 1 <= (month_number := dates.month_number(month)) <= 12:
        return year
    if not (day.isdecimal() and 1 <= int(day[:3]) <= calendar.monthrange(int(year), month_number)[1]):
        return f"{year}-{month_number:02}"
    return f"{year}-{month_number:02}-{int(day[:3]):02}"


def is_in_no_calendar(value: str) -> bool:
    """Whether a date has a day or month that does not exist, such as 31.02.1970, in whichever order it is read."""
    with suppress(ValueError):
        date.fromisoformat(value)
        return False
    spelled = spelled_out([value])[0]
    if match := _YEAR_FIRST.fullmatch(spelled):
        year, orders = match[1], [(match[2], match[3])]
    elif match := _YEAR_LAST.fullmatch(spelled):
        year, orders = match[4], [(match[1], match[3]), (match[3], match[1])]
    else:
        return False
    days = ((_number(month) or 1, _number(day) or 1) for month, day in orders)
    return not any(month <= 12 and day <= calendar.monthrange(int(year), month)[1] for month, day in days)


def century_earlier(iso: str) -> str:
    return f"{int(iso[:4]) - 100}{iso[4:]}"


def _are_whole_iso(values: Sequence[str]) -> bool:
    return all(map(_EMPTY_OR_WHOLE_ISO.fullmatch, values))


def _not_after(latest: str, iso: str, written: str) -> str:
    return century_earlier(iso) if iso > latest and has_short_year(written) else iso


def _are_compact_with_year_last(values: Sequence[str]) -> bool:
    digits = [value for value in values if len(value) in (7, 8) and value.isdigit()]
    year_last = [match for match in map(_COMPACT_YEAR_LAST.fullmatch, digits) if match]
    return sum(int(match[1]) <= 31 and int(match[2]) <= 31 for match in year_last) > 0.8 * len(digits) > 0 and (
        sum(map(dates.is_date, digits)) < len(year_last)
    )


def _have_short_year_first(values: Sequence[str]) -> bool:
    """Whether dates such as 19-06-12 begin with the year: the last numbers are days, and the first are not."""
    matches = [match for match in map(_SHORT_YEAR.fullmatch, values) if match and match[2] != "."]
    firsts, lasts = ({int(match[group]) for match in matches if match[group].isdigit()} - {99} for group in (1, 4))
    if not (firsts and lasts) or max(lasts) > 31:
        return False
    return sum(first > 31 for first in firsts) > len(firsts) / 4 or (max(lasts) >= 28 and len(lasts) > len(firsts))


def _with_century(value: str, year_first: bool) -> str:
    if match := _SHORT_YEAR.fullmatch(value):
        first, mark, second, last = match.groups()
        return f"20{first:0>2}-{second}-{last}" if year_first else f"{first}{mark}{second}{mark}20{last}"
    return f"{match[1]}20{match[2]}" if (match := _SHORT_NAMED.fullmatch(value)) else value


def _with_zeros(value: str) -> str:
    if match := _YEAR_FIRST.fullmatch(value) or _COMPACT.fullmatch(value):
        month = _number(match[2])
        return f"{match[1]}-{month:02}-{_number(match[3]) if month else 0:02}"
    if match := _MONTH_AND_YEAR.fullmatch(value):
        return f"{match[2]}-{_number(match[1]):02}-00"
    if (match := _NAMED_MONTH_AND_YEAR.fullmatch(value)) and (month := dates.month_number(match[1])):
        return f"{match[2]}-{month:02}-00"
    if match := _YEAR_LAST.fullmatch(value):
        known = [number for number in (_number(match[1]), _number(match[3])) if number]
        if len(known) < 2:
            # A day is of no use without its month, and a registry that knows one of the two knows the month.
            is_month = known and known[0] <= 12 and not (match[2] == "." and _number(match[1]))
            return f"{match[4]}-{known[0] if is_month else 0:02}-00"
    return value


def _number(part: str | None) -> int:
    return int(part) if part and part.isdecimal() and part != "99" else 0
