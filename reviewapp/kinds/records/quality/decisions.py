"""Finds a break again, among the decisions and in the delivery before, which may date it a little differently."""

from hashlib import sha256
from uuid import UUID

import msgspec
from django.db.models import Prefetch, Q

from reviewapp.findings.models import Reply
from reviewapp.kinds.records.quality.models import BreakDecision, QualityCheck
from reviewapp.kinds.records.quality.results import BreakPlace
from scoring.evaluation.breaks import Break
from scoring.values.codes import value_key


def place_of(found: Break) -> BreakPlace:
    if not found.period:
        return BreakPlace(found.group, found.field, "", found.value, ("",))
    periods = [point.label for point in found.points]
    at = periods.index(found.period)
    return BreakPlace(found.group, found.field, found.period, "", tuple(periods[max(at - 1, 0) : at + 2]))


def id_of(*names: str) -> str:
    """Stands for a reporter or a break in an address, which holds no value of the data."""
    return str(UUID(bytes=sha256(msgspec.json.encode(names)).digest()[:16]))


def break_id(place: BreakPlace) -> str:
    return id_of(place.reporter, place.field, place.period, place.value)


def decisions_on(check: QualityCheck) -> list[BreakDecision | None]:
    """For each of the check's breaks, its decision if it has one."""
    concerned = Q(reporter="") | Q(reporter_column=check.glance.reporter_column)
    stored = BreakDecision.objects.filter(concerned, source=check.extract.source_id)
    replies = Prefetch("query__follow_up__replies", Reply.objects.order_by("pk"))
    stored = stored.select_related("decided_by", "query__follow_up").prefetch_related(replies)
    by_place = {_key(each.reporter, each.field, each.period, each.value): each for each in stored}
    return [next(filter(None, map(by_place.get, _keys_near(place))), None) for place in check.glance.breaks]


def are_new(check: QualityCheck) -> list[bool] | None:
    """Whether the delivery before lacked each of the check's breaks. None if it was not searched in the same way."""
    before = check.previous and check.previous.glance
    if not before or before.why_no_breaks or before.axes != check.glance.axes:
        return None
    known = {_key(place.reporter, place.field, place.period, place.value) for place in before.breaks}
    return [known.isdisjoint(_keys_near(place)) for place in check.glance.breaks]


def _keys_near(place: BreakPlace) -> list[tuple[str, ...]]:
    return [_key(place.reporter, place.field, period, place.value) for period in (place.period, *place.near)]


def _key(reporter: str, field: str, period: str, value: str) -> tuple[str, ...]:
    """A break's place without regard to spelling, since each extract uses the one that is commonest in it."""
    return value_key(reporter), field, period, value_key(value)
