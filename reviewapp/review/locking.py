from reviewapp.review.models import Review
from reviewapp.web.errors import StateError

_LOCKED_STATES = Review.objects.select_for_update(no_key=True).values_list("state", flat=True)


def lock(review: Review) -> None:
    """Take the review's turn until the transaction ends, and refresh its state.

    Every write to a review's queue does this first, so that claims, verdicts, refills and closing never interleave.
    SQLite has no row locks, but there each transaction excludes all others.
    """
    [review.state] = _LOCKED_STATES.filter(pk=review.pk) or [Review.State.CLOSED]


def lock_open(review: Review) -> None:
    lock(review)
    if review.is_closed:
        raise StateError("“%(name)s” is closed, and can no longer be changed.", name=review.name)
    if not review.is_open:
        raise StateError("“%(name)s” is still being prepared.", name=review.name)
