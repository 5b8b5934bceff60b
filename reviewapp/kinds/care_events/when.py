"""The time that an expert gives for a recurrence, read and checked against the patient's timeline."""

import re
from calendar import monthrange
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, pgettext

from scoring.care_events.events import DEATHS
from scoring.care_events.indicators import EARLIEST_RECURRENCE
from scoring.messages import InputError
from scoring.values.dates import iso_dates

TIMELINE = "timeline"
_DAY = re.compile(r"(?P<word>(?:day|tag)\s*)?(?P<number>[0-9]{1,6})", re.IGNORECASE)
_LIKE_A_YEAR = range(1900, 2101)
_EARLIEST_DATE = date(1950, 1, 1)
"""For a timeline without dates. No registry's care events are older."""
_CHART_DAYS_AHEAD = 3650
"""How far a chart may reach beyond the follow-up of a timeline without dates."""


class WhenField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        """A stored day is shown so that it can be sent again."""
        is_like_a_year = isinstance(value, str) and value.isdecimal() and int(value) in _LIKE_A_YEAR
        return gettext("day %(number)s") % {"number": value} if is_like_a_year else value


def shown_date(iso: str, days_later: int = 0) -> str:
    """A date as `checked_when` reads it. The usual English form would leave the order of day and month open."""
    return iso and date_format(date.fromisoformat(iso) + timedelta(days_later), pgettext("date format", "Y-m-d"))


def checked_when(text: str, shown: Mapping[str, Any], *, from_chart: bool) -> str:
    """The date or month as ISO text, or the day as digits. `shown` is what the expert sees of the patient, by name."""
    anchor = date.fromisoformat(shown["anchor_date"]) if shown.get("anchor_date") else None
    if (day := _day(text)) is not None:
        _check_days(day, day, shown, anchor, from_chart=from_chart)
        return str(day)
    written = iso_dates([text])[0]
    first, last = _first_and_last(written)
    if anchor:
        _check_days((first - anchor).days, (last - anchor).days, shown, anchor, from_chart=from_chart)
    elif not from_chart:
        raise InputError("This timeline has no dates. Enter one of its days, or answer from the chart.")
    elif not _EARLIEST_DATE <= first <= timezone.localdate():
        raise InputError("The date of a recurrence must lie between %(year)s and today.", year=str(_EARLIEST_DATE.year))
    return written


def _day(text: str) -> int | None:
    if not (day := _DAY.fullmatch(text)):
        return None
    if not day["word"] and int(day["number"]) in _LIKE_A_YEAR:
        raise InputError(
            "“%(number)s” could be a year or a day. Enter a month, as in %(number)s-06, or “day %(number)s”.",
            number=day["number"],
        )
    return int(day["number"])


def _first_and_last(written: str) -> tuple[date, date]:
    """The days that an ISO date or month may stand for."""
    is_month = len(written) == len("YYYY-MM")
    try:
        first = date.fromisoformat(f"{written}-01" if is_month else written)
    except ValueError:
        raise InputError("Enter the time of the recurrence as YYYY-MM-DD, YYYY-MM, or a day of the timeline.") from None
    return first, first.replace(day=monthrange(first.year, first.month)[1]) if is_month else first


def _check_days(first: int, last: int, shown: Mapping[str, Any], anchor: date | None, *, from_chart: bool) -> None:
    timeline = shown[TIMELINE]
    deaths = [when for when, event in zip(timeline["days"], timeline["events"], strict=True) if event in DEATHS]
    follow_up = int(shown["follow_up"] or 0)

    def named(limit: int) -> str:
        return f"{limit} ({date.fromordinal(anchor.toordinal() + limit)})" if anchor else str(limit)

    if last < EARLIEST_RECURRENCE:
        raise InputError("A recurrence can be no earlier than day %(day)s.", day=named(EARLIEST_RECURRENCE))
    if deaths and first > max(deaths):
        raise InputError("A recurrence can be no later than the death, on day %(day)s.", day=named(max(deaths)))
    if anchor and first > (timezone.localdate() - anchor).days:
        raise InputError("A recurrence can’t lie in the future.")
    if first > follow_up and not from_chart:
        raise InputError(
            "The follow-up ends on day %(day)s. Only an answer from the chart can give a later time.",
            day=named(follow_up),
        )
    if not anchor and first > follow_up + _CHART_DAYS_AHEAD:
        raise InputError("That is over ten years after the follow-up ends, on day %(day)s.", day=named(follow_up))
