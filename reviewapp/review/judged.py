"""The verdicts that may be used outside their own review: for learning, carry-over, rules and corrections."""

from collections.abc import Iterable, Iterator
from itertools import islice

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from reviewapp.extracts.models import Source
from reviewapp.review.models import Item, Outcome, Review, Verdict

SOUGHT_AT_ONCE = 10_000


def judged_items(source: Source) -> QuerySet[Item]:
    """Oldest first, so that the last item with a fingerprint holds its latest answer. An open study's are held back."""
    return _judged().filter(review__in=_released(source))


def judged_about(source: Source, fingerprints: Iterable[str], count: int) -> Iterator[QuerySet[Item]]:
    """Parts of `judged_items` that hold all with one of these `count` fingerprints, and may hold others.

    Where the source has more judged items than that, they are looked up, so that the time stops growing with them.
    """
    if not judged_items(source).order_by()[count:].exists():
        yield judged_items(source)
        return
    released, waiting = Exists(_released(source).filter(pk=OuterRef("review"))), iter(fingerprints)
    while sought := list(islice(waiting, SOUGHT_AT_ONCE)):
        yield _judged().filter(released, fingerprint__in=sought)


def _judged() -> QuerySet[Item]:
    return Item.objects.exclude(outcome=Outcome.UNJUDGED).order_by("settled_at", "pk")


def _released(source: Source) -> QuerySet[Review]:
    return Review.objects.filter(Q(blind=False) | Q(state=Review.State.CLOSED), extract__source=source)


def with_verdicts(items: QuerySet[Item]) -> QuerySet[Item]:
    current = Verdict.objects.filter(current=True).order_by("pk")
    return items.prefetch_related(Prefetch("verdicts", current, to_attr="current_verdicts"))  # type: ignore[no-redef]


def deciding_verdicts(item: Item) -> list[Verdict]:
    """The verdicts behind the item's answer, with their fields and notes. Fetch items through `with_verdicts`."""
    return [verdict for verdict in item.current_verdicts if verdict.answer == item.answer]


def marked_fields(item: Item) -> list[str]:
    return list(dict.fromkeys(name for verdict in deciding_verdicts(item) for name in verdict.fields))
