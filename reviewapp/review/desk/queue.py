"""Hands items to experts."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.desk.selectors import next_assignment
from reviewapp.review.locking import lock, lock_all, lock_for_answer
from reviewapp.review.models import Assignment, Offer, Review
from reviewapp.web.sql import change

LEASE = timedelta(minutes=15)
SKIPPED_FOR = timedelta(minutes=30)

SKIPPED = Action("item.skipped", _("Skipped an item"))

_LEASE = "UPDATE review_assignment SET expert_id = %(expert)s, lease_ends_at = %(until)s WHERE id = %(assignment)s"
_OFFER = """
    INSERT INTO review_offer (item_id, expert_id, adjudicating, at)
    VALUES (%(item)s, %(expert)s, %(adjudicating)s, %(now)s)
    ON CONFLICT (item_id, expert_id) DO UPDATE SET adjudicating = excluded.adjudicating, at = excluded.at
"""


@transaction.atomic(savepoint=False)
def next_offer(*, expert: User, review: Review) -> Offer | None:
    lock(review)
    return lease_next(expert, review)


def lease_next(expert: User, review: Review) -> Offer | None:
    """The item that the expert holds, else the first that is free, the same if asked again. Lock the review first."""
    if not review.is_open:
        return None
    now = timezone.now()
    if not (assignment := next_assignment(expert, review, now=now, skipped_before=now - SKIPPED_FOR)):
        return None
    adjudicating = assignment.round == Assignment.ADJUDICATION
    change(_LEASE, assignment=assignment, expert=expert, until=now + LEASE)
    change(_OFFER, item=assignment.item, expert=expert, adjudicating=adjudicating, now=now)
    return Offer(item=assignment.item, expert=expert, adjudicating=adjudicating, at=now)


@transaction.atomic
def skip(*, expert: User, offer: Offer) -> None:
    """The item returns after a while, or once nothing else is left. A colleague may take it meanwhile."""
    item = offer.item
    lock_for_answer(item.review)
    waiting = item.assignments.filter(done=False)
    if waiting.filter(expert=expert).update(expert=None, lease_ends_at=None):
        waiting.update(skipped_at=timezone.now())
        SKIPPED.record(expert, item, source=item.review.extract.source)


@transaction.atomic
def shorten_leases() -> None:
    """After the clock was set back, leases and skips would last longer by as much. Count them from now."""
    now = timezone.now()
    waiting = Assignment.objects.filter(done=False)
    ahead = waiting.filter(Q(lease_ends_at__gt=now + LEASE) | Q(skipped_at__gt=now))
    waiting = waiting.filter(review__in=lock_all(Review.objects.filter(pk__in=ahead.values("review"))))
    waiting.filter(lease_ends_at__gt=now + LEASE).update(lease_ends_at=now + LEASE)
    waiting.filter(skipped_at__gt=now).update(skipped_at=now)
