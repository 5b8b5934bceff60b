"""Lets an expert see every item with the same suspect values, and settle a repeated fault at once."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.kinds import Presented, listable
from reviewapp.review.desk.verdicts import give_verdict, learn_from
from reviewapp.review.desk.visibility import Hints, hints_on
from reviewapp.review.models import Item, Offer, Outcome, Verdict
from reviewapp.review.worklists.at_once import settle_at_once
from reviewapp.review.worklists.pool import items_from, read_alike

MOST_AT_ONCE = 200

ALIKE_SEEN = Action(
    "item.viewed_alike", _("Saw the items like one of a worklist"), shows_scores=True, shows_records=True
)
SETTLED_ALIKE = Action("verdict.given_in_bulk", _("Gave one verdict on many items"), hints_at_scores=True)


@dataclass(frozen=True)
class Alike:
    key: str
    fields: list[Presented]
    hints: Hints

    @property
    def listed_fields(self) -> list[Presented]:
        return listable(self.fields)


def items_like(expert: User, offer: Offer) -> list[Alike]:
    item, review = offer.item, offer.item.review
    others = items_from(_unjudged_like(expert, item).head(MOST_AT_ONCE), review.worklist)
    record_ids = [source_id for shown in (item, *others) for source_id in shown.source_ids]
    ALIKE_SEEN.record(expert, item, source=review.extract.source, record_ids=record_ids, items=len(others))
    present = review.extract.kind.present
    return [Alike(other.fingerprint, present(other.shown, review.settings), hints_on(other)) for other in others]


def settle_alike(*, expert: User, offer: Offer, keys: Collection[str], **verdict: Any) -> int:
    """Give the verdict on the offered item, and in bulk on the chosen ones like it. Returns how many those were."""
    item, review = offer.item, offer.item.review
    like = _unjudged_like(expert, item)
    with transaction.atomic():
        given = give_verdict(expert=expert, offer=offer, **verdict)
        same = {"answer": given.answer, "fields": given.fields, "details": given.details, "note": given.note}
        chosen = like["fingerprint"][like["fingerprint"].isin(keys)]
        verdicts = {key: Verdict(expert=expert, origin=Verdict.Origin.BULK, **same) for key in chosen}
        settled = settle_at_once(review.worklist, like, verdicts)
        # With an offer, the expert can open each of them again and change the answer.
        Offer.objects.bulk_create([Offer(item=other, expert=expert) for other in settled], ignore_conflicts=True)
        learn_from(review, verdicts=len(settled))
        SETTLED_ALIKE.record(expert, item, source=review.extract.source, items=len(settled))
    return len(settled)


def _unjudged_like(expert: User, item: Item) -> pd.DataFrame:
    if item.review.blind:
        raise Http404
    like = read_alike(item)
    judged = item.review.items.filter(pattern=item.pattern).exclude(outcome=Outcome.UNJUDGED)
    done = {item.fingerprint, *judged.values_list("fingerprint", flat=True)}
    sites = list(expert.sites.values_list("slug", flat=True))
    return like[like["site"].isin(sites) & ~like["fingerprint"].isin(done)]
