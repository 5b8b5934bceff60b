"""Takes turns at a review. docs/architecture.md gives the order in which rows are locked."""

from typing import TypeVar

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract, Source
from reviewapp.review.models import Review
from reviewapp.web.errors import DeletedError, StateError
from reviewapp.web.sql import select

AnyReview = TypeVar("AnyReview", bound=Review)

DELETED_WITH_EXTRACT = Action("review.deleted", _("Deleted a study or worklist with its extract"))


def lock(review: Review) -> None:
    """Take the review's turn until the transaction ends, and refresh its state.

    Every write to a review's queue does this first, so that claims, verdicts, refills and closing never interleave.
    SQLite has no row locks, but there each transaction excludes all others.
    """
    locking = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    if not (rows := select(f"SELECT state FROM review_review WHERE id = %(review)s {locking}", review=review)):
        raise DeletedError("“%(name)s” has been deleted.", name=review.name)
    [(review.state,)] = rows


def lock_open(review: Review) -> None:
    lock(review)
    if review.is_closed:
        raise StateError("“%(name)s” is closed, and can no longer be changed.", name=review.name)
    if not review.is_open:
        raise StateError("“%(name)s” is still being prepared.", name=review.name)


def lock_for_answer(review: Review) -> None:
    """Lock the review for a verdict. A worklist's belong to the source, so it takes them after it has closed."""
    if review.blind:
        lock_open(review)
        return
    if review.is_closed:
        lock_with_open_worklist(review.extract.source, Q(pk=review.pk))
    lock(review)


def lock_with_open_worklist(source: Source, reviews: Q) -> None:
    """Lock these reviews and the source's open worklist, which must follow their change and may be older."""
    lock_all(Review.objects.filter(reviews | Q(extract__source=source, blind=False, state=Review.State.OPEN)))


def lock_open_reviews() -> list[Review]:
    """Lock all open reviews before a person's roles or sites change, or an item being claimed would stay held."""
    return lock_all(Review.objects.filter(state=Review.State.OPEN))


def lock_all(reviews: QuerySet[AnyReview]) -> list[AnyReview]:
    """Lock the reviews, oldest first so that no two callers wait for each other. Returns those that still match."""
    locked = Review.objects.select_for_update(no_key=True).filter(pk__in=reviews.values("pk"))
    ids = list(locked.order_by("pk").values_list("pk", flat=True))
    return list(reviews.filter(pk__in=ids).order_by("pk"))


def lock_for_deletion(extract: Extract, actor: User) -> None:
    """Wait for the jobs and experts who are writing to the extract's rankings and reviews, and keep out the next."""
    list(extract.rankings.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    for review in lock_all(extract.reviews.all()):
        DELETED_WITH_EXTRACT.record(actor, review, source=extract.source)
