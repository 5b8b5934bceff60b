"""Moves the statuses that 0.1.0 kept by extract and row to the findings. It runs after `tie_old_items`."""

from django.db import transaction

from reviewapp.extracts.models import Extract
from reviewapp.findings.index import Index
from reviewapp.findings.models import FollowUp, OldFollowUp, Status
from reviewapp.findings.queries.selectors import fault_digests
from reviewapp.review.models import Item
from reviewapp.review.standing.verdicts import StandingVerdicts


def move_old_statuses() -> None:
    untied = Item.objects.filter(compared__isnull=True).values("review__extract__source")
    extracts = Extract.objects.filter(pk__in=OldFollowUp.objects.values("extract")).exclude(source__in=untied)
    for extract in extracts.order_by("pk"):
        _move(extract)


@transaction.atomic
def _move(extract: Extract) -> None:
    """Move an extract's statuses, which replace an earlier extract's. One whose finding is gone was shown nowhere."""
    verdicts, old = Index(extract).verdicts, OldFollowUp.objects.filter(extract=extract)
    FollowUp.objects.bulk_create(
        [_follow_up(each, verdicts) for each in old if each.row in verdicts.current],
        batch_size=1000,
        update_conflicts=True,
        update_fields=["asked", "status", "as_of", "sent_at", "answered_at", "changed_at"],
        unique_fields=["standing"],
    )
    old.delete()


def _follow_up(old: OldFollowUp, verdicts: StandingVerdicts) -> FollowUp:
    asked = fault_digests(verdicts.standing(old.row))
    follow_up = FollowUp(standing_id=verdicts.first_of_fault(old.row), asked=asked)
    follow_up.move_to(Status(old.status), now=old.changed_at, as_of=old.changed_at)
    return follow_up
