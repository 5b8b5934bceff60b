from collections.abc import Iterator
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.dispatch import receiver

from reviewapp.extracts.importer import DROPPED
from reviewapp.extracts.index import is_from
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.signals import extract_deleting
from reviewapp.extracts.withholding import withheld_by
from reviewapp.findings.models import Reply
from reviewapp.findings.queries.content import visible_reply
from reviewapp.review.models import Item
from reviewapp.review.signals import replies_wanted


@receiver(replies_wanted)
def _replies_on(source: Source, standing_ids: list[int], **_: Any) -> list[Reply]:
    replies, withheld = Reply.objects.filter(follow_up__standing__in=standing_ids), withheld_by(source)
    return [visible_reply(reply, fields, withheld) for reply, fields in _with_doubted_fields(replies.order_by("pk"))]


@receiver(extract_deleting)
def _forget_dropped_values(extract: Extract, **_: Any) -> None:
    """Replies outlast an extract with its records, but a dropped column's right values must go with it."""
    if not (dropped := [name for name, use in extract.source.column_uses.items() if use == DROPPED]):
        return
    replies = Reply.objects.filter(follow_up__standing__extract__source=extract.source_id).exclude(right_value="")
    for reply, fields in _with_doubted_fields(replies):
        if any(is_from(name, dropped) for name in fields):
            Reply.objects.filter(pk=reply.pk).update(right_value="")


def _with_doubted_fields(replies: QuerySet[Reply]) -> Iterator[tuple[Reply, list[str]]]:
    items = Prefetch("follow_up__items", Item.objects.only("marked", "suspect_fields"))
    for reply in replies.select_related("follow_up").prefetch_related(items):
        yield reply, [name for item in reply.follow_up.items.all() for name in item.doubted_fields]
