"""The experts' verdicts behind an item's answer."""

from collections.abc import Iterable
from sys import intern
from typing import NamedTuple

from django.db.models import Prefetch, QuerySet

from reviewapp.extracts.kinds import listable
from reviewapp.review.models import Item, Verdict

SHOWN_AT_ONCE = 100


def with_verdicts(items: QuerySet[Item]) -> QuerySet[Item]:
    current = Verdict.objects.filter(current=True).order_by("pk")
    return items.prefetch_related(Prefetch("verdicts", current, to_attr="current_verdicts"))  # type: ignore[no-redef]


def items_by_id(item_ids: Iterable[int], *fields: str) -> dict[int, Item]:
    """These items `with_verdicts`, with only their answer and the named fields loaded."""
    return with_verdicts(Item.objects.only("answer", *fields)).in_bulk(set(item_ids))


class ShownValues(NamedTuple):
    """What an expert saw of an item."""

    texts: dict[str, str]
    """The `listable` fields."""
    others: tuple[str, ...]
    """The names of the other fields, such as a series."""


def shown_values(item_ids: Iterable[int]) -> dict[int, ShownValues]:
    """The shown values by item. Equal texts are held once, or thousands of wide items would fill a gigabyte."""
    ids, values = sorted(set(item_ids)), {}
    for start in range(0, len(ids), SHOWN_AT_ONCE):
        for pk, shown in Item.objects.filter(pk__in=ids[start : start + SHOWN_AT_ONCE]).values_list("pk", "shown"):
            texts = {intern(entry["name"]): intern(str(entry["value"])) for entry in listable(shown)}
            values[pk] = ShownValues(texts, tuple(entry["name"] for entry in shown if entry["name"] not in texts))
    return values


def deciding_verdicts(item: Item) -> list[Verdict]:
    """The verdicts behind the item's answer, with their fields and notes. Fetch items through `with_verdicts`."""
    return [verdict for verdict in item.current_verdicts if verdict.answer == item.answer]


def is_simulated(item: Item) -> bool:
    return any(verdict.origin == Verdict.Origin.SIMULATED for verdict in item.current_verdicts)
