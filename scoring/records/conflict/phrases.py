"""How a reason names a date, and a set of values that it counts."""

from collections.abc import Sequence

import numpy as np

from scoring.messages import Message, translatable
from scoring.records.conflict.columns import Trait
from scoring.records.intervals import day_number
from scoring.records.quoting import of_value

_AFTER = translatable("%(column)s “%(value)s” (%(days)s after %(origin)s)")
_BEFORE = translatable("%(column)s “%(value)s” (%(days)s before %(origin)s)")
_SPAN_AFTER = translatable("%(column)s %(days)s after %(origin)s")
_SPAN_BEFORE = translatable("%(column)s %(days)s before %(origin)s")
_SPAN_AROUND = translatable("%(column)s from %(before)s before to %(after)s after %(origin)s")


def of_date(column: Sequence[str], day: str, origin: Sequence[str], origin_day: str) -> Message:
    """A date with its distance from the origin. Where only the month is known, its middle counts."""
    days = day_number(day) - day_number(origin_day)
    if np.isnan(days):
        return of_value(column, day)
    distance = _days(abs(int(days)))
    if min(len(day), len(origin_day)) < len("2024-12-31"):
        distance = Message("about %(days)s", days=distance)
    return Message(_BEFORE if days < 0 else _AFTER, column=column, value=day, days=distance, origin=origin)


def of_trait(column: str, trait: Trait, origin: str = "") -> Message:
    """`origin` is the date from which the column's days are counted, if it is an interval."""
    if origin and trait.kind in ("between", "number"):
        return _of_span(column, int(trait.text), int(trait.upto), origin)
    match trait.kind:
        case "number":
            return Message("a number in %(column)s", column=column)
        case "starts":
            return Message("%(column)s starting with “%(part)s”", column=column, part=trait.text)
        case "ends":
            return Message("%(column)s ending in “%(part)s”", column=column, part=trait.text)
        case "among":
            *others, last = trait.members
            return Message("%(column)s %(part)s or %(value)s", column=column, part=others, value=last)
        case "between" if trait.text != trait.upto:
            return Message("%(column)s from %(low)s to %(high)s", column=column, low=trait.text, high=trait.upto)
    return of_value(column, trait.text)


def _of_span(column: str, low: int, high: int, origin: str) -> Message:
    if low < 0 <= high:
        return Message(_SPAN_AROUND, column=column, before=_days(-low), after=_days(high), origin=origin)
    if high < 0:
        text, low, high = _SPAN_BEFORE, -high, -low
    else:
        text = _SPAN_AFTER
    days = _days(low) if low == high else Message("%(low)s to %(high)s days", low=low, high=high)
    return Message(text, column=column, days=days, origin=origin)


def _days(count: int) -> Message:
    return Message("1 day") if count == 1 else Message("%(count)s days", count=count)
