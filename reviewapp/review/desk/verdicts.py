"""Saves what an expert says of an item."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.desk.bulk import batch_of, repeat_verdict, settle_again
from reviewapp.review.desk.details import checked_details
from reviewapp.review.desk.pairs import repeat_on_partner
from reviewapp.review.desk.selectors import is_reopened, own_verdicts, verdicts_on
from reviewapp.review.locking import lock_for_answer
from reviewapp.review.models import Assignment, Item, Offer, Outcome, Review, Reviewer, Verdict, Worklist
from reviewapp.review.settling import SETTLED_FIELDS, settle, update_dispute
from reviewapp.review.tasks import refill_running_worklist, request_refill
from reviewapp.web.errors import StateError
from reviewapp.web.sql import change, insert, select, update
from scoring.messages import InputError

LONGEST_NOTE = 4_000
LONGEST_QUESTION = 1_000
LONGEST_VALUE = 200
LONGEST_TIMED_SECONDS = 300
"""Beyond this the expert was doing something else, and the time would mislead the estimates of time left."""
VERDICTS_BETWEEN_REFILLS = 10

JUDGED = Action("verdict.given", _("Gave a verdict"))
WITHDRAWN = Action("verdict.withdrawn", _("Withdrew a verdict"), hints_at_scores=True)

_COUNT_VERDICTS = """
    UPDATE review_worklist SET verdicts_since_refill = verdicts_since_refill + %(verdicts)s
    WHERE review_ptr_id = %(review)s
"""
_COUNTED = "SELECT verdicts_since_refill FROM review_worklist WHERE review_ptr_id = %(review)s"
_COMPLETE = "UPDATE review_assignment SET done = TRUE WHERE item_id = %(item)s AND expert_id = %(expert)s AND NOT done"


def save_verdict(
    *,
    expert: User,
    offer: Offer,
    answer: str,
    fields: Sequence[str] = (),
    proposed: Mapping[str, str] | None = None,
    question: str = "",
    details: Mapping[str, Any] | None = None,
    note: str = "",
    origin: Verdict.Origin = Verdict.Origin.EXPERT,
) -> Verdict:
    """Saying the same again changes nothing, so a request can safely be repeated.

    A new answer on the item that led an answer in bulk changes all of that. On any other item, it changes that alone.
    Only a new answer or new marks, and only on this item, overrule what was said of its records since.
    Call it in a transaction, in which the review then stays locked.
    """
    item, review = offer.item, offer.item.review
    kind = review.extract.kind
    details = kind.fitted_details(checked_details(kind, details or {}), answer, item.shown)
    content = {"answer": answer, "details": details, "note": note}
    content |= _checked_faults(item, answer, fields, proposed or {}, question)
    lock_for_answer(review)
    revisions = verdicts_on(item)
    verdicts = [verdict for verdict in revisions if verdict.current]
    if offer.adjudicating:
        _check_adjudication(expert, item)
    earlier = next((verdict for verdict in verdicts if verdict.expert_id == expert.pk), None)
    is_same_answer = earlier and (earlier.answer, earlier.fields) == (answer, content["fields"])
    if is_same_answer and is_reopened(item):
        raise StateError("An analyst has withdrawn this answer, so that the record is judged anew in the worklist.")
    if (
        earlier
        and content == {name: getattr(earlier, name) for name in content}
        and _reaches_its_batch(expert, earlier)
    ):
        return earlier
    if earlier:
        Verdict.objects.filter(pk=earlier.pk).update(current=False)
        verdicts.remove(earlier)
    seconds = (timezone.now() - offer.at).total_seconds()
    verdict = Verdict(
        item=item,
        review=review,
        expert=expert,
        **content,
        origin=origin,
        fingerprint=item.fingerprint,
        adjudicating=offer.adjudicating,
        revision=1 + sum(verdict.expert_id == expert.pk for verdict in revisions),
        batch=earlier.batch if earlier and earlier.origin != Verdict.Origin.BULK else None,
        seconds=seconds
        if origin == Verdict.Origin.EXPERT and not earlier and 0 <= seconds < LONGEST_TIMED_SECONDS
        else None,
    )
    insert(verdict)
    if not earlier:
        _complete_assignment(expert, offer)
    verdicts.append(verdict)
    if not is_same_answer:
        item.settled_at = timezone.now()
    settle(item, verdicts, kind)
    update(item, SETTLED_FIELDS)
    if item.pair_rule:
        repeat_on_partner(verdict, review)
    elif verdict.batch:
        repeat_verdict(
            verdict, list(batch_of(expert, verdict).exclude(item=item).values_list("item", flat=True)), review
        )
    if item.reopened:
        refill_running_worklist(review.extract.source)
    elif not review.blind:
        learn_from(review, verdicts=1)
    elif (earlier or item.outcome == Outcome.UNSURE) and not any(given.adjudicating for given in verdicts):
        update_dispute(item)
    JUDGED.record(expert, item, source=review.extract.source, revision=verdict.revision, origin=origin)
    return verdict


give_verdict = transaction.atomic(save_verdict)


@transaction.atomic
def withdraw_verdict(*, expert: User, offer: Offer) -> int:
    """Take back the expert's verdict on a worklist's item, with all of its answer in bulk. Returns how many went."""
    item, review = offer.item, offer.item.review
    if review.blind:
        raise StateError("A study’s verdict can be changed, but not withdrawn.")
    lock_for_answer(review)
    if not (own := own_verdicts(expert).filter(item=item).first()):
        return 0
    item_ids = list(batch_of(expert, own).values_list("item", flat=True))
    Verdict.objects.filter(item__in=item_ids, expert=expert).update(current=False)
    settle_again(item_ids, review)
    Item.objects.filter(pk__in=item_ids, outcome=Outcome.UNJUDGED).update(reopened=True)
    refill_running_worklist(review.extract.source)
    WITHDRAWN.record(expert, item, source=review.extract.source, items=len(item_ids))
    return len(item_ids)


def _reaches_its_batch(expert: User, verdict: Verdict) -> bool:
    """Whether a leading verdict's whole batch has its answer. In 0.1.0 a change left the others as they were."""
    leads = verdict.batch and verdict.origin != Verdict.Origin.BULK
    return not (leads and batch_of(expert, verdict).exclude(answer=verdict.answer).exists())


def _checked_faults(
    item: Item, answer: str, fields: Sequence[str], proposed: Mapping[str, str], question: str
) -> dict[str, Any]:
    """A verdict's `fields` in the order shown, `proposed` and `question`. An answer that clears the item has none."""
    kind = item.review.extract.kind
    if not (chosen := kind.answer(answer)):
        raise InputError("The answer must be one of: %(answers)s.", answers=[known.code for known in kind.answers])
    marked = {entry["name"]: entry["value"] for entry in item.shown if entry["name"] in fields}
    if set(fields) - marked.keys():
        raise InputError("Only the fields that are shown can be marked.")
    if proposed.keys() - marked.keys():
        raise InputError("A value can be proposed only for a field that is marked as being at fault.")
    if chosen.outcome == Outcome.CLEAR:
        return {"fields": [], "proposed": {}, "question": ""}
    changes = {name: proposed[name] for name, value in marked.items() if proposed.get(name, "") not in ("", value)}
    return {"fields": list(marked), "proposed": changes, "question": question}


def _check_adjudication(expert: User, item: Item) -> None:
    """The team and the experts' answers may have changed since the adjudicator was shown the item."""
    if not Reviewer.objects.filter(study_id=item.review_id, user=expert, adjudicates=True).exists():
        raise StateError("You are no longer an adjudicator of this study.")
    if not item.assignments.filter(round=Assignment.ADJUDICATION).exists():
        raise StateError("The experts have come to agree on this item, so their answer counts and it needs no other.")


def learn_from(review: Review, *, verdicts: int) -> None:
    if not review.is_open:
        refill_running_worklist(review.extract.source)
        return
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
