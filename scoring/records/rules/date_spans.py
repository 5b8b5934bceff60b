"""Dates in own rules. A date stands for a span of days, which is a whole month or year where it is partial."""

import calendar
import math
import re
from datetime import date

from scoring.values.registry_dates import read_dates

STEPS = {"days": 1, "weeks": 7, "months": 31, "years": 12 * 31}
"""The length of each unit on its scale. That of months and years gives each month 31 days, so that they end on the
same day of the month as they began."""

_ISO = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


def span(iso: str, unit: str = "years") -> tuple[float, float]:
    """The first and the last day that a date can mean, on the unit's scale. Both are NaN for what is no date."""
    if not (match := _ISO.fullmatch(iso)):
        return math.nan, math.nan
    year, month, day = match.groups()
    try:
        first = date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return math.nan, math.nan
    last_month = int(month or 12)
    last = first if day else date(first.year, last_month, calendar.monthrange(first.year, last_month)[1])
    return _position(first, unit), _position(last, unit)


def is_iso_date(text: str) -> bool:
    """Whether the text is an ISO day or month. A bare year may as well be a number."""
    return len(text) > len("2020") and not math.isnan(span(text)[0])


def written_date(text: str, day_order: str) -> str:
    """A day or a month, in any notation that a file may have, as ISO. It is "" if it is none, or could be two."""
    iso = read_dates([text.strip()], day_order)[0]
    return iso if is_iso_date(iso) else ""


def _position(day: date, unit: str) -> int:
    return day.toordinal() if unit in ("days", "weeks") else (day.year * 12 + day.month - 1) * 31 + day.day - 1
