"""Lets an expert see every item with the same cause or suspect values, and settle a repeated fault at once."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

import pandas as pd
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.kinds import Presented, listable, only_fields
from reviewapp.review.desk.bulk import batch_of, repeat_verdict
from reviewapp.review.desk.conditions import ITEM_IS_HELD
from reviewapp.review.desk.verdicts import learn_from, save_verdict
from reviewapp.review.desk.visibility import Hints, hints_on
from reviewapp.review.models import Item, Offer, Verdict, Worklist
from reviewapp.review.sharing.allotment import Allotment
from reviewapp.review.sharing.queues import Reach
from reviewapp.review.standing.entering import ItemRecords
from reviewapp.review.standing.lapsing import counting_items
from reviewapp.review.worklists.answered import Answered
from reviewapp.review.worklists.pool import items_from, read_alike
from reviewapp.web.sql import select

MOST_AT_ONCE = 200

ALIKE_SEEN = Action(
    "item.viewed_alike", _("Saw the items like one of a worklist"), shows_scores=True, shows_records=True
)
SETTLED_ALIKE = Action("verdict.given_in_bulk", _("Gave one verdict on many items"), hints_at_scores=True)

_TAKEN = f"""
    SELECT fingerprint, outcome FROM review_item item
    WHERE review_id = %(review)s AND pattern = %(pattern)s AND NOT reopened AND (outcome != '' OR {ITEM_IS_HELD})
"""


@dataclass(frozen=True)
class Alike:
    key: str
    fields: list[Presented]
    hints: Hints
    gist: list[str]

    @property
    def listed_fields(self) -> list[Presented]:
        return listable(self.fields)


class ItemsAlike(NamedTuple):
    others: list[Alike]
    held: int
    """How many more a colleague has on their desk. They are left to that colleague."""


def items_like(expert: User, offer: Offer, fields: Collection[str] | None = None) -> ItemsAlike:
    """The items that the expert could answer along with the offered one, with only these `fields` or with all."""
    item, review = offer.item, offer.item.review
    like, held = _free(expert, item, _unanswered_like(expert, item))
    others = items_from(like.head(MOST_AT_ONCE), review.worklist, ItemRecords(review)) if len(like) else []
    record_ids = [source_id for shown in (item, *others) for source_id in shown.source_ids]
    ALIKE_SEEN.record(expert, item, source=review.extract.source, record_ids=record_ids, items=len(others))
    return ItemsAlike([as_listed(each, len(like), fields) for each in others], held)


def as_listed(item: Item, alike: int = 0, names: Collection[str] | None = None) -> Alike:
    kind, hints = item.review.extract.kind, hints_on(item, alike)
    # A label may rest on another core field, as a morphology's does on the behaviour.
    read = None if names is None else {*names, *(kind.core_fields(item.review.settings) or ())}
    fields = only_fields(kind.present(only_fields(item.shown, read), item.review.settings), names)
    gist = kind.gist({field["name"]: field["value"] for field in fields}, hints.reason)
    return Alike(item.fingerprint, fields, hints, gist)


class Settled(NamedTuple):
    items: int
    overtaken: int
    """Further items of the answer, on which it no longer stands."""
    passed_over: int
    """Of the chosen ones, those that a colleague holds or that were answered meanwhile."""


def settled_with(expert: User, lead: Verdict, chosen: Collection[str] = ()) -> Settled:
    given = dict(batch_of(expert, lead).values_list("item", "fingerprint"))
    standing = len(counting_items(lead.item.review.extract.source, list(given)))
    return Settled(standing, len(given) - standing, len(set(chosen) - set(given.values())))


def settle_alike(*, expert: User, offer: Offer, keys: Collection[str] = (), **verdict: Any) -> Verdict:
    """Give the verdict on the offered item, and in bulk on the chosen ones like it."""
    item, review = offer.item, offer.item.review
    like = _unanswered_like(expert, item, keys)
    records = ItemRecords(review)
    records.read(like["fingerprint"])
    with transaction.atomic():
        lead = save_verdict(expert=expert, offer=offer, **verdict)
        if item_ids := _take(expert, item, _free(expert, item, like)[0], records):
            lead.batch = lead.batch or uuid4()
            lead.save(update_fields=["batch"])
            repeat_verdict(lead, item_ids, review)
            learn_from(review, verdicts=len(item_ids))
            SETTLED_ALIKE.record(expert, item, source=review.extract.source, items=len(item_ids))
    return lead


def _take(expert: User, item: Item, entries: pd.DataFrame, records: ItemRecords) -> list[int]:
    """Take these items of the pool out of the queue, and offer them to the expert, who can then open each again."""
    if entries.empty:
        return []
    review = item.review
    queued = list(review.items.filter(fingerprint__in=entries["fingerprint"].tolist(), reopened=False))
    unqueued = entries[~entries["fingerprint"].isin({each.fingerprint for each in queued})]
    fresh = items_from(unqueued, review.worklist, records)
    for other in fresh:
        other.unasked_alike = item.unasked_alike
    records.save(fresh)
    review.assignments.filter(item__in=queued).update(done=True)
    Offer.objects.bulk_create([Offer(item=other, expert=expert) for other in (*queued, *fresh)], ignore_conflicts=True)
    return [other.pk for other in (*queued, *fresh)]


def _unanswered_like(expert: User, item: Item, keys: Collection[str] | None = None) -> pd.DataFrame:
    """The pool's other items of the expert's queues that have these suspect values and no standing answer.

    With `keys`, only those that have one of these fingerprints.
    """
    if item.review.blind:
        raise Http404
    if not (item.review.is_open and item.alike):
        return pd.DataFrame({"fingerprint": []})
    # The desk has left these unread.
    item.review.extract.refresh_from_db(fields=["tables", "indexes"])
    item.review.worklist = Worklist.objects.select_related("ranking").get(pk=item.review_id)
    like = read_alike(item)
    like = like if keys is None else like[like["fingerprint"].isin(keys)]
    answered = Answered(item.review.worklist, like, is_part=True)
    allotment = Allotment(answered.verdicts)
    is_unanswered = ~like["position"].isin(answered.rows.keys()) | allotment.is_handed(like)
    like = allotment.routed(like[is_unanswered & (like["fingerprint"] != item.fingerprint)])
    reach = Reach.of(expert)
    return like[like["site"].isin(reach.sites) & like["route"].isin(reach.routes)]


def _free(expert: User, item: Item, like: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The entries that are neither judged in this worklist nor held by a colleague, and how many are held."""
    taken = dict(select(_TAKEN, expert=expert, review=item.review_id, pattern=item.pattern, now=timezone.now()))
    held = [fingerprint for fingerprint, outcome in taken.items() if not outcome]
    is_free = ~like["fingerprint"].isin(taken.keys()) & item.review.is_open
    return like[is_free], int(like["fingerprint"].isin(held).sum())
