"""How far an expert has come in a review."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Count, QuerySet

from reviewapp.accounts.models import User
from reviewapp.review.desk.selectors import item_is_open_to, waiting_for
from reviewapp.review.models import Assignment, Item, Review, Verdict

_FIRST_ANSWERS = Verdict.objects.filter(revision=1).exclude(origin=Verdict.Origin.BULK)


def items_left(waiting: QuerySet[Assignment]) -> int:
    return waiting.aggregate(items=Count("item", distinct=True))["items"]


def counts_in(expert: User, reviews: Sequence[Review]) -> list[tuple[int, int | None]]:
    """The items judged and left in each review, in the same few queries for all. Only a study has an end."""
    answers = _FIRST_ANSWERS.filter(expert=expert, review__in=reviews)
    judged = dict(answers.values_list("review").annotate(Count("pk")))
    waiting = waiting_for(expert, *(review for review in reviews if review.blind))
    left = dict(waiting.values_list("review").annotate(Count("item", distinct=True)))
    return [(judged.get(review.pk, 0), left.get(review.pk, 0) if review.blind else None) for review in reviews]


def judged_and_previous(expert: User, review: Review, before: Item | None) -> tuple[int, UUID | None]:
    """How many items the expert has judged, and the last that they may still open, or the one before this item.

    Changing an answer does not move an item.
    """
    answers = _FIRST_ANSWERS.filter(expert=expert, review=review)
    earlier = answers.filter(pk__lt=before.verdicts.get(expert=expert, revision=1).pk) if before else answers
    reachable = earlier.filter(item_is_open_to(expert)).order_by("-pk")
    return answers.count(), reachable.values_list("item__public_id", flat=True).first()
