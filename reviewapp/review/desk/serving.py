"""Puts an item before an expert, with the writes that this takes: the lease, the audit entry and a refill."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.desk.pairs import partner_of
from reviewapp.review.desk.queue import lease_next, next_offer
from reviewapp.review.desk.verdicts import save_verdict
from reviewapp.review.desk.visibility import Desk, visible_desk
from reviewapp.review.models import Item, Offer, Review, Verdict
from reviewapp.review.tasks import request_refill

STUDY_ITEM_SEEN = Action("item.viewed", _("Saw an item of a study"), shows_records=True)
WORKLIST_ITEM_SEEN = Action(
    "item.viewed_with_reason", _("Saw an item of a worklist"), shows_scores=True, shows_records=True
)


@transaction.atomic(savepoint=False)
def serve_desk(expert: User, review: Review, offer: Offer | None = None) -> Desk:
    """The desk with the offered item, or else with the expert's next."""
    offer = offer or next_offer(expert=expert, review=review)
    desk = visible_desk(expert, review, offer)
    if offer:
        _record_view(expert, offer.item)
    elif desk.state == "refilling":
        request_refill(review.worklist)
    return desk


def judge_and_serve(expert: User, offer: Offer, verdict: dict[str, Any]) -> tuple[Verdict, Desk]:
    """Save a verdict and lease the next item in one commit. Colleagues do not wait while that item is presented."""
    review = offer.item.review
    with transaction.atomic():
        given = save_verdict(expert=expert, offer=offer, **verdict)
        if following := lease_next(expert, review):
            _record_view(expert, following.item)
    # Why there is no item can only be told under the lock.
    return given, visible_desk(expert, review, following) if following else serve_desk(expert, review)


def _record_view(expert: User, item: Item) -> None:
    seen = STUDY_ITEM_SEEN if item.review.blind else WORKLIST_ITEM_SEEN
    partner = partner_of(item)
    record_ids = [*item.source_ids, *(partner.source_ids[:1] if partner else [])]
    seen.record(expert, item, source=item.review.extract.source, record_ids=record_ids)
