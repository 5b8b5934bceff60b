"""What was asked of a reporter, and replied, before a worklist asks about a record again."""

from dataclasses import dataclass
from typing import Any

from reviewapp.review.models import Item, Verdict
from reviewapp.review.signals import replies_wanted


@dataclass(frozen=True)
class EarlierQuery:
    questions: list[str]
    replies: list[Any]
    """The findings' `Reply` rows, oldest first."""


def earlier_query(item: Item) -> EarlierQuery | None:
    """The item's questions and replies, read when it is shown, since a reply can come while it waits."""
    if not (standing_ids := item.earlier_standings):
        return None
    asking = Verdict.objects.filter(item__standings__in=standing_ids, current=True).exclude(question="")
    questions = list(dict.fromkeys(asking.order_by("pk").values_list("question", flat=True)))
    answers = replies_wanted.send(Item, source=item.review.extract.source, standing_ids=standing_ids)
    replies = [reply for _, answer in answers for reply in answer or ()]
    return EarlierQuery(questions, replies) if questions or replies else None
