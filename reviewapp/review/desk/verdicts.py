"""Saves what an expert says of an item."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.desk.details import checked_details
from reviewapp.review.desk.selectors import current_verdicts
from reviewapp.review.locking import lock_open
from reviewapp.review.models import Assignment, Item, Offer, Outcome, Review, Reviewer, Verdict, Worklist
from reviewapp.review.settling import SETTLED_FIELDS, settle, update_dispute
from reviewapp.review.tasks import request_refill
from reviewapp.web.errors import StateError
from reviewapp.web.sql import change, select
from scoring.messages import InputError

LONGEST_NOTE = 4_000
LONGEST_TIMED_SECONDS = 300
"""Beyond this the expert was doing something else, and the time would mislead the estimates of time left."""
VERDICTS_BETWEEN_REFILLS = 10

JUDGED = Action("verdict.given", _("Gave a verdict"))

_COUNT_VERDICTS = """
    UPDATE review_worklist SET verdicts_since_refill = verdicts_since_refill + %(verdicts)s
    WHERE review_ptr_id = %(review)s
"""
_COUNTED = "SELECT verdicts_since_refill FROM review_worklist WHERE review_ptr_id = %(review)s"
_COMPLETE = "UPDATE review_assignment SET done = TRUE WHERE item_id = %(item)s AND expert_id = %(expert)s AND NOT done"


@transaction.atomic
def give_verdict(
    *,
    expert: User,
    offer: Offer,
    answer: str,
    fields: Sequence[str] = (),
    details: Mapping[str, Any] | None = None,
    note: str = "",
    origin: Verdict.Origin = Verdict.Origin.EXPERT,
) -> Verdict:
    """Saying the same again changes nothing, so a request can safely be repeated."""
    item, review = offer.item, offer.item.review
    fields, details = _checked_fields(item, answer, fields), checked_details(review.extract.kind, details or {})
    lock_open(review)
    verdicts = current_verdicts(item)
    if offer.adjudicating:
        _check_adjudication(expert, item)
    earlier = next((verdict for verdict in verdicts if verdict.expert_id == expert.pk), None)
    if earlier and (earlier.answer, earlier.fields, earlier.details, earlier.note) == (answer, fields, details, note):
        return earlier
    if earlier:
        Verdict.objects.filter(pk=earlier.pk).update(current=False)
        verdicts.remove(earlier)
    seconds = (timezone.now() - offer.at).total_seconds()
    verdict = Verdict.objects.create(
        item=item,
        review=review,
        expert=expert,
        answer=answer,
        fields=fields,
        details=details,
        note=note,
        origin=origin,
        fingerprint=item.fingerprint,
        adjudicating=offer.adjudicating,
        revision=earlier.revision + 1 if earlier else 1,
        seconds=seconds
        if origin == Verdict.Origin.EXPERT and not earlier and 0 <= seconds < LONGEST_TIMED_SECONDS
        else None,
    )
    if not earlier:
        _complete_assignment(expert, offer)
    verdicts.append(verdict)
    settle(item, verdicts, review.extract.kind)
    item.save(update_fields=SETTLED_FIELDS)
    if not review.blind:
        learn_from(review, verdicts=1)
    elif (earlier or item.outcome == Outcome.UNSURE) and not any(given.adjudicating for given in verdicts):
        update_dispute(item)
    JUDGED.record(expert, item, source=review.extract.source, revision=verdict.revision, origin=origin)
    return verdict


def _checked_fields(item: Item, answer: str, fields: Sequence[str]) -> list[str]:
    """The marked fields in the order shown. An answer that clears the item leaves no field at fault."""
    kind = item.review.extract.kind
    if not (chosen := kind.answer(answer)):
        raise InputError("The answer must be one of: %(answers)s.", answers=[known.code for known in kind.answers])
    marked = [entry["name"] for entry in item.shown if entry["name"] in fields]
    if set(fields) - set(marked):
        raise InputError("Only the fields that are shown can be marked.")
    return [] if chosen.outcome == Outcome.CLEAR else marked


def _check_adjudication(expert: User, item: Item) -> None:
    """The team and the experts' answers may have changed since the adjudicator was shown the item."""
    if not Reviewer.objects.filter(study_id=item.review_id, user=expert, adjudicates=True).exists():
        raise StateError("You are no longer an adjudicator of this study.")
    if not item.assignments.filter(round=Assignment.ADJUDICATION).exists():
        raise StateError("The experts have come to agree on this item, so their answer counts and it needs no other.")


def learn_from(review: Review, *, verdicts: int) -> None:
    change(_COUNT_VERDICTS, review=review, verdicts=verdicts)
    [(counted,)] = select(_COUNTED, review=review)
    if counted >= VERDICTS_BETWEEN_REFILLS:
        request_refill(Worklist.objects.get(pk=review.pk))


def _complete_assignment(expert: User, offer: Offer) -> None:
    if change(_COMPLETE, item=offer.item, expert=expert):
        return
    waiting = Assignment.objects.filter(item=offer.item, done=False)
    dispute = Q(round=Assignment.ADJUDICATION)
    rounds = waiting.filter(dispute if offer.adjudicating else ~dispute)
    # A late answer counts for a round that is still open. Whoever holds that round now can answer too.
    longest_free = rounds.order_by(F("lease_ends_at").asc(nulls_first=True))
    if late := rounds.filter(reserved_for=expert).first() or longest_free.first():
        rounds.filter(pk=late.pk).update(done=True, expert=expert)
    waiting.filter(reserved_for=expert).update(reserved_for=None)
