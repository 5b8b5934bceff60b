"""Which answer counts for an item."""

from collections.abc import Sequence

from django.utils import timezone

from reviewapp.extracts.kinds import Kind
from reviewapp.review.models import Assignment, Item, Outcome, Verdict


def settle(item: Item, verdicts: Sequence[Verdict], kind: Kind) -> None:
    """From the current verdicts, oldest first: the adjudicator's counts, else the unanimous one, else it is unsure."""
    deciding = [verdict for verdict in verdicts if verdict.adjudicating][-1:]
    # An expert who held the item while a verdict was carried over to it has the newer word.
    deciding = deciding or [verdict for verdict in verdicts if verdict.expert_id] or list(verdicts)
    codes = {verdict.answer for verdict in deciding}
    answer = kind.answer(codes.pop()) if len(codes) == 1 else None
    item.answer = answer.code if answer else ""
    item.outcome = kind.outcome(answer, item.concealed) if answer else Outcome.UNSURE
    item.settled_at = timezone.now()


SETTLED_FIELDS = ["answer", "outcome", "settled_at"]


def update_dispute(item: Item) -> None:
    """An item goes to adjudication once all its wanted verdicts are in, and for as long as they leave it unsure."""
    awaited = item.assignments.filter(done=False).exclude(round=Assignment.ADJUDICATION)
    if item.outcome == Outcome.UNSURE and not awaited.exists():
        position = item.assignments.exclude(round=Assignment.ADJUDICATION).earliest("round").position
        defaults = {"review": item.review, "site": item.site, "position": position}
        item.assignments.get_or_create(round=Assignment.ADJUDICATION, defaults=defaults)
    else:
        item.assignments.filter(round=Assignment.ADJUDICATION).delete()
