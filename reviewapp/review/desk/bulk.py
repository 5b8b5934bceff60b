"""An answer in bulk: the verdicts that share a `batch`. The one that is not of the origin `BULK` leads it."""

from collections.abc import Sequence

from django.db.models import Max, QuerySet

from reviewapp.accounts.models import User
from reviewapp.review.desk.selectors import own_verdicts
from reviewapp.review.judged import with_verdicts
from reviewapp.review.models import Item, Review, Verdict
from reviewapp.review.settling import SETTLED_FIELDS, settle

_SHARED = ("expert_id", "answer", "fields", "question", "note", "batch")


def batch_of(expert: User, verdict: Verdict) -> QuerySet[Verdict]:
    """The verdict and those that were given with it, on the items that the expert may still open."""
    own = own_verdicts(expert)
    return own.filter(batch=verdict.batch) if verdict.batch else own.filter(pk=verdict.pk)


def repeat_verdict(lead: Verdict, item_ids: Sequence[int], review: Review) -> None:
    """Give the leading verdict on these items too, in place of its expert's earlier ones. Lock the review first."""
    earlier = Verdict.objects.filter(item__in=item_ids, expert=lead.expert_id)
    revisions = dict(earlier.values_list("item").annotate(Max("revision")))
    earlier.update(current=False)
    Verdict.objects.bulk_create(
        Verdict(
            item=item,
            review_id=item.review_id,
            fingerprint=item.fingerprint,
            proposed=_proposed_for(item, lead),
            origin=Verdict.Origin.BULK,
            revision=revisions.get(item.pk, 0) + 1,
            **{name: getattr(lead, name) for name in _SHARED},
        )
        for item in Item.objects.filter(pk__in=item_ids).only("review", "fingerprint", "shown", "proposed")
    )
    settle_again(item_ids, review)


def _proposed_for(item: Item, lead: Verdict) -> dict[str, str]:
    """The expert's value goes only to an item that has the same value now, and for which the same was proposed."""

    def situation(of: Item, name: str) -> tuple[object, object]:
        return next((entry["value"] for entry in of.shown if entry["name"] == name), None), of.proposed.get(name)

    return {name: value for name, value in lead.proposed.items() if situation(item, name) == situation(lead.item, name)}


def settle_again(item_ids: Sequence[int], review: Review) -> None:
    items = list(with_verdicts(Item.objects.filter(pk__in=item_ids).only("concealed", "settled_at")))
    for item in items:
        settle(item, item.current_verdicts, review.extract.kind)
    Item.objects.bulk_update(items, SETTLED_FIELDS)
