"""How a source's work is shared, as an analyst sees it."""

from typing import NamedTuple
from uuid import UUID

from django.shortcuts import get_object_or_404

from reviewapp.accounts.models import User
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.selectors import PER_COLUMN_FIELDS, require_unblinded
from reviewapp.review.sharing.handovers import Handovers, handovers_of
from reviewapp.review.standing.verdicts import StandingVerdicts


class HandedRecord(NamedTuple):
    position: int
    """From 1."""
    source_id: str


class Handed(NamedTuple):
    """The records that were handed to one expert, and that nobody has judged since."""

    expert: User
    waiting: list[HandedRecord]
    returned: list[HandedRecord]
    """The records that the expert can no longer judge."""


def newest_unblinded(user: User, source_id: UUID) -> Extract:
    source = get_object_or_404(Source, public_id=source_id)
    require_unblinded(user, source)
    extracts = source.extracts.select_related("source", "settings").defer(*PER_COLUMN_FIELDS)
    return get_object_or_404(extracts.order_by("-pk")[:1])


def handed_records(index: StoredIndex) -> list[Handed]:
    unjudged = Handovers(StandingVerdicts(index)).waiting
    source_ids = index.source_ids(list(unjudged)) if unjudged else []
    by_expert: dict[User, Handed] = {}
    for (row, handover), source_id in zip(unjudged.items(), source_ids, strict=True):
        handed = by_expert.setdefault(handover.expert, Handed(handover.expert, [], []))
        (handed.returned if handover.returned else handed.waiting).append(HandedRecord(row + 1, source_id))
    return [by_expert[expert] for expert in sorted(by_expert, key=str)]


def count_returned(source: Source) -> int:
    """How many handed records still lack a verdict, and have lost their expert."""
    if not (handovers_of(source.pk).filter(returned=True).exists() and (newest := source.newest_extract())):
        return 0
    return sum(len(handed.returned) for handed in handed_records(StoredIndex(newest)))
