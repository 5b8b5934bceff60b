"""The experts' verdicts behind an item's answer."""

from collections.abc import Iterable

from django.db.models import Prefetch, QuerySet

from reviewapp.review.models import Item, Verdict


def with_verdicts(items: QuerySet[Item]) -> QuerySet[Item]:
    current = Verdict.objects.filter(current=True).order_by("pk")
    return items.prefetch_related(Prefetch("verdicts", current, to_attr="current_verdicts"))  # type: ignore[no-redef]


def items_by_id(item_ids: Iterable[int], *fields: str) -> dict[int, Item]:
    """These items `with_verdicts`, with only their answer and the named fields loaded."""
    return with_verdicts(Item.objects.only("answer", *fields)).in_bulk(set(item_ids))


def deciding_verdicts(item: Item) -> list[Verdict]:
    """The verdicts behind the item's answer, with their fields and notes. Fetch items through `with_verdicts`."""
    return [verdict for verdict in item.current_verdicts if verdict.answer == item.answer]


def is_simulated(item: Item) -> bool:
    return any(verdict.origin == Verdict.Origin.SIMULATED for verdict in item.current_verdicts)
