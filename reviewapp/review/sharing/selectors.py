"""How a source's work is shared, as an analyst sees it."""

from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from django.shortcuts import get_object_or_404

from reviewapp.accounts.models import User
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.selectors import require_unblinded
from reviewapp.review.sharing.handovers import Handovers
from reviewapp.review.standing.verdicts import StandingVerdicts


class Handed(NamedTuple):
    expert: User
    positions: list[int]
    """Of the records that wait for the expert, from 1."""
    source_ids: list[str]

    @property
    def records(self) -> list[tuple[int, str]]:
        return list(zip(self.positions, self.source_ids, strict=True))


def newest_unblinded(user: User, source_id: UUID) -> Extract:
    source = get_object_or_404(Source, public_id=source_id)
    require_unblinded(user, source)
    return get_object_or_404(source.extracts.select_related("source", "settings").order_by("-pk")[:1])


def handed_records(index: StoredIndex) -> list[Handed]:
    rows = defaultdict(list)
    for row, handover in Handovers(StandingVerdicts(index)).waiting.items():
        rows[handover.expert].append(row)
    return [
        Handed(each, [row + 1 for row in rows[each]], index.source_ids(rows[each])) for each in sorted(rows, key=str)
    ]
