"""Which answer counts for an item."""

from collections.abc import Sequence

from django.utils import timezone

from reviewapp.extracts.kinds import Kind
from reviewapp.review.models import Assignment, Item, Outcome, Verdict


def settle(item: Item, verdicts: Sequence[Verdict], kind: Kind) -> None:
    """Set the item's answer: the adjudicator's, else the unanimous one of the `verdicts` (oldest first), else none.

    An item that was settled before keeps its time, and so overrules nothing that was said of its records since.
    """
    deciding = [verdict for verdict in verdicts if verdict.adjudicating][-1:]
    # A verdict that 0.1.0 carried over has no expert, and gives way to one that has.
    deciding = deciding or [verdict for verdict in verdicts if verdict.expert_id] or list(verdicts)
    codes = {verdict.answer for verdict in deciding}
    answer = kind.answer(codes.pop()) if len(codes) == 1 else None
    item.answer = answer.code if answer else ""
    undecided = Outcome.UNSURE if verdicts else Outcome.UNJUDGED
    item.outcome = kind.outcome(answer, item.concealed) if answer else undecided
    item.marked = marked_in(verdicts, item.answer)
    item.settled_at = (item.settled_at or timezone.now()) if verdicts else None


def marked_in(verdicts: Sequence[Verdict], answer: str) -> list[str]:
    return list(dict.fromkeys(name for verdict in verdicts if verdict.answer == answer for name in verdict.fields))


SETTLED_FIELDS = ["answer", "outcome", "marked", "settled_at"]


def update_dispute(item: Item) -> None:
    """An item goes to adjudication once all its wanted verdicts are in, and for as long as they leave it unsure."""
    awaited = item.assignments.filter(done=False).exclude(round=Assignment.ADJUDICATION)
    if item.outcome == Outcome.UNSURE and not awaited.exists():
        position = item.assignments.exclude(round=Assignment.ADJUDICATION).earliest("round").position
        defaults = {"review": item.review, "site": item.site, "position": position}
        item.assignments.get_or_create(round=Assignment.ADJUDICATION, defaults=defaults)
    else:
        item.assignments.filter(round=Assignment.ADJUDICATION).delete()
