import re
from datetime import UTC, date, datetime, time
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

from reviewapp.accounts.models import User
from reviewapp.audit.models import AuditEntry
from reviewapp.audit.records import showing_record
from reviewapp.audit.services import ACTIONS, EXPORT_ENDINGS

NEWEST_FIRST = ("-at", "-pk")
ALL_EXPORTS = "exports"
"""Stands in a search for every action that takes data out of the product."""


class Pages(CursorPagination):
    """Each page starts from a time, so nothing is counted and a late page costs no more than the first."""

    ordering = NEWEST_FIRST

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None:
            try:
                datetime.fromisoformat(str(cursor.position)).astimezone(UTC)
            except (ValueError, OverflowError):
                raise NotFound(self.invalid_cursor_message) from None
        return cursor


def entries_for(
    reader: User,
    *,
    actor: UUID | None = None,
    action: str = "",
    about: str = "",
    record: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEntry]:
    """Every read of the log passes here, so that a reviewer of an open study learns nothing of its source's scores."""
    blinded = list(reader.blinding_locks.values_list("source__public_id", flat=True))
    conditions = {
        "actor_id": actor,
        "action__in": action and _actions_meant(action),
        "at__gte": since and _moment(since, time.min),
        "at__lte": until and _moment(until, time.max),
    }
    entries = AuditEntry.objects.filter(**{lookup: value for lookup, value in conditions.items() if value})
    if about:
        entries = entries.filter(_about(about))
    if record:
        # Even that an item of the study is this record would let its reviewer look the record up elsewhere.
        entries = showing_record(entries.exclude(source_id__in=blinded), record)
    entries = entries.exclude(hints_at_scores=True, source_id__in=blinded)
    return entries.defer("record_keys").annotate(unlisted=Q(record_keys=AuditEntry.UNLISTED)).order_by(*NEWEST_FIRST)


def _actions_meant(action: str) -> list[str]:
    return [code for code in ACTIONS if code.endswith(EXPORT_ENDINGS)] if action == ALL_EXPORTS else [action]


def _about(text: str) -> Q:
    """The entries whose source or subject has this id, an id that starts so, or this in its name."""
    named = Q(subject_name__icontains=text) | Q(source_name__icontains=text)
    digits = text.replace("-", "")
    if not re.fullmatch("[0-9a-fA-F]{8,32}", digits):
        return named
    lowest, highest = (UUID(digits.ljust(32, filler)) for filler in "0f")
    if lowest != highest:
        return named | Q(subject_id__range=(lowest, highest)) | Q(source_id__range=(lowest, highest))
    # Asking for both at once would sort all of a large source's entries; either alone reads an index in order.
    return Q(source_id=lowest) if AuditEntry.objects.filter(source_id=lowest).exists() else Q(subject_id=lowest)


def _moment(day: date, clock: time) -> datetime:
    return timezone.make_aware(datetime.combine(day, clock))
