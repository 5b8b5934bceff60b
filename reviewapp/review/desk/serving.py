"""Puts an item before an expert, with the writes that this takes: the lease, the audit entry and a refill."""

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.visibility import Desk, visible_desk
from reviewapp.review.models import Offer, Review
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
        seen = STUDY_ITEM_SEEN if review.blind else WORKLIST_ITEM_SEEN
        partner = desk.item.partner if desk.item else None
        record_ids = [*offer.item.source_ids, *([partner.source_id] if partner else [])]
        seen.record(expert, offer.item, source=review.extract.source, record_ids=record_ids)
    elif desk.state == "refilling":
        request_refill(review.worklist)
    return desk
