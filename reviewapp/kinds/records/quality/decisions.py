"""Finds what analysts have decided about a break, also where a later delivery dates it a little differently."""

from collections.abc import Sequence
from hashlib import sha256
from uuid import UUID

import msgspec
from django.db.models import Prefetch, Q

from reviewapp.findings.models import Reply
from reviewapp.kinds.records.quality.models import BreakDecision, QualityCheck
from reviewapp.kinds.records.quality.results import BreakPlace
from scoring.evaluation.breaks import Break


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


def decisions_on(check: QualityCheck, places: Sequence[BreakPlace]) -> list[BreakDecision | None]:
    """For each of the check's breaks, its decision if it has one."""
    concerned = Q(reporter="") | Q(reporter_column=check.glance.reporter_column)
    stored = BreakDecision.objects.filter(concerned, source=check.extract.source_id)
    replies = Prefetch("query__follow_up__replies", Reply.objects.order_by("pk"))
    stored = stored.select_related("decided_by", "query__follow_up").prefetch_related(replies)
    by_place = {(each.reporter, each.field, each.period, each.value): each for each in stored}

    def decision(place: BreakPlace) -> BreakDecision | None:
        keys = ((place.reporter, place.field, period, place.value) for period in (place.period, *place.near))
        return next(filter(None, map(by_place.get, keys)), None)

    return list(map(decision, places))
