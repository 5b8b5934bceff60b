"""The time that an expert gives for a recurrence, read and checked against the patient's timeline."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext

from scoring.care_events.events import DEATHS
from scoring.care_events.indicators import EARLIEST_RECURRENCE
from scoring.messages import InputError
from scoring.values.dates import MID_MONTH, iso_dates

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


def checked_when(text: str, shown: Mapping[str, Any], *, from_chart: bool) -> str:
    """The date as ISO text, or the day as digits. `shown` is what the expert sees of the patient, by name."""
    when = _parsed(text)
    anchor = date.fromisoformat(shown["anchor_date"]) if shown.get("anchor_date") else None
    if isinstance(when, int):
        _check_day(when, shown, anchor, from_chart=from_chart)
    elif anchor:
        _check_day((when - anchor).days, shown, anchor, from_chart=from_chart)
    elif not _EARLIEST_DATE <= when <= timezone.localdate():
        raise InputError("The date of a recurrence must lie between %(year)s and today.", year=str(_EARLIEST_DATE.year))
    return str(when)


def _parsed(text: str) -> int | date:
    if day := _DAY.fullmatch(text):
        if not day["word"] and int(day["number"]) in _LIKE_A_YEAR:
            raise InputError(
                "“%(number)s” could be a year or a day. Enter a month, as in %(number)s-06, or “day %(number)s”.",
                number=day["number"],
            )
        return int(day["number"])
    written = iso_dates([text])[0]
    try:
        return date.fromisoformat(written + MID_MONTH if len(written) == len("YYYY-MM") else written)
    except ValueError:
        raise InputError("Enter the time of the recurrence as YYYY-MM-DD, YYYY-MM, or a day of the timeline.") from None


def _check_day(day: int, shown: Mapping[str, Any], anchor: date | None, *, from_chart: bool) -> None:
    timeline = shown[TIMELINE]
    deaths = [when for when, event in zip(timeline["days"], timeline["events"], strict=True) if event in DEATHS]
    follow_up = int(shown["follow_up"] or 0)

    def named(limit: int) -> str:
        return f"{limit} ({date.fromordinal(anchor.toordinal() + limit)})" if anchor else str(limit)

    if day < EARLIEST_RECURRENCE:
        raise InputError("A recurrence can be no earlier than day %(day)s.", day=named(EARLIEST_RECURRENCE))
    if deaths and day > max(deaths):
        raise InputError("A recurrence can be no later than the death, on day %(day)s.", day=named(max(deaths)))
    if anchor and day > (timezone.localdate() - anchor).days:
        raise InputError("A recurrence can’t lie in the future.")
    if day > follow_up and not from_chart:
        raise InputError(
            "The follow-up ends on day %(day)s. Only an answer from the chart can give a later time.",
            day=named(follow_up),
        )
    if not anchor and day > follow_up + _CHART_DAYS_AHEAD:
        raise InputError("That is over ten years after the follow-up ends, on day %(day)s.", day=named(follow_up))
