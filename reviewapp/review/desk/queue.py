"""Hands items to experts."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.desk.selectors import waiting_for
from reviewapp.review.locking import lock, lock_all, lock_open
from reviewapp.review.models import Assignment, Offer, Review

LEASE = timedelta(minutes=15)
SKIPPED_FOR = timedelta(minutes=30)

SKIPPED = Action("item.skipped", _("Skipped an item"))


@transaction.atomic(savepoint=False)
def next_offer(*, expert: User, review: Review) -> Offer | None:
    """The item that the expert holds, else the first that is free. Asking again gives the same one."""
    lock(review)
    return take_next(expert, review, waiting_for(expert, review))


def take_next(expert: User, review: Review, waiting: QuerySet[Assignment]) -> Offer | None:
    """`next_offer`, for a caller who has locked the review and has a further use for `waiting_for` its expert."""
    if not review.is_open:
        return None
    now = timezone.now()
    held = Assignment.objects.filter(review=review, expert=expert, done=False)
    if held.update(lease_ends_at=now + LEASE):
        assignment = held.select_related("item__site").get()
    elif free := _first_free(waiting, now):
        [assignment] = free
        Assignment.objects.filter(pk=assignment.pk).update(expert=expert, lease_ends_at=now + LEASE)
    else:
        return None
    assignment.item.review = review
    offer = Offer(item=assignment.item, expert=expert, adjudicating=assignment.round == Assignment.ADJUDICATION, at=now)
    Offer.objects.bulk_create(
        [offer], update_conflicts=True, unique_fields=["item", "expert"], update_fields=["adjudicating", "at"]
    )
    return offer


def _first_free(waiting: QuerySet[Assignment], now: datetime) -> QuerySet[Assignment]:
    free = waiting.filter(Q(expert=None) | Q(lease_ends_at__lt=now)).select_related("item__site")
    unskipped = free.filter(Q(skipped_at=None) | Q(skipped_at__lt=now - SKIPPED_FOR))
    return unskipped.order_by("position")[:1] or free.order_by("skipped_at", "position")[:1]


@transaction.atomic
def skip(*, expert: User, offer: Offer) -> None:
    """The item returns after a while, or once nothing else is left. A colleague may take it meanwhile."""
    item = offer.item
    lock_open(item.review)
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
