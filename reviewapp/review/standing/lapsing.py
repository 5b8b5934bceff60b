"""Which of an expert's verdicts the source's deliveries have overtaken."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Min

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Source
from reviewapp.review.models import Item, Review
from reviewapp.review.standing.verdicts import StandingVerdicts


def is_of_earlier_delivery(review: Review) -> bool:
    return review.extract.source.extracts.filter(pk__gt=review.extract_id).exists()


def lapsed_items(items: Iterable[Item]) -> set[int]:
    """The ids of those judged items whose newest extract holds no record with the values that count."""
    by_source = defaultdict(list)
    for item in items:
        by_source[item.review.extract.source].append(item)
    return {pk for source, own in by_source.items() for pk in _lapsed_in(source, own)}


def _lapsed_in(source: Source, items: Collection[Item]) -> set[int]:
    newest = source.newest_extract()
    earlier = {item.pk for item in items if newest and item.review.extract_id != newest.pk}
    if not (newest and earlier):
        return set()
    verdicts = StandingVerdicts(StoredIndex(newest))
    said = ((row, each) for row, history in verdicts.history.items() for each in history if each.item_id in earlier)
    return earlier - {verdict.item_id for row, verdict in said if not verdicts.is_outdated(row, verdict)}


def counting_items(source: Source, item_ids: Collection[int]) -> set[int]:
    """Of these judged items, those that stand on a record of the newest extract and that no later verdict outweighs.

    No verdict from before the first of them is read.
    """
    since = Item.objects.filter(pk__in=item_ids).aggregate(first=Min("settled_at"))["first"]
    if not (since and (newest := source.newest_extract())):
        return set()
    verdicts = StandingVerdicts(StoredIndex(newest), since=since)
    standing = ((each, current) for row, current in verdicts.current.items() for each in verdicts.standing(row))
    return {verdict.item_id for verdict, current in standing if verdict.outcome == current.outcome} & set(item_ids)
