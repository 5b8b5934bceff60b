"""A pair of records at the desk: shown side by side, and answered once."""

from dataclasses import dataclass
from typing import NamedTuple
from uuid import uuid4

from django.db.models import Q

from reviewapp.extracts.kinds import Presented
from reviewapp.review.desk.bulk import repeat_verdict
from reviewapp.review.models import Item, Offer, Review, Verdict


class ComparedField(NamedTuple):
    own: Presented
    other: Presented
    differs: bool

    @property
    def group(self) -> str:
        return self.own["group"]


@dataclass(frozen=True)
class Partner:
    """The other record of a pair, as an expert may see it."""

    source_id: str
    rule: str
    compared: list[ComparedField]

    @property
    def fields(self) -> list[Presented]:
        return [field.other for field in self.compared]

    @property
    def differing_fields(self) -> list[str]:
        return [field.own["name"] for field in self.compared if field.differs]


def partner_of(item: Item) -> Item | None:
    """The other item of a pair. It is gone once no extract holds its record."""
    return Item.objects.filter(Q(pk=item.lead_id) if item.lead_id else Q(lead=item)).first() if item.pair_rule else None


def visible_partner(item: Item, own: list[Presented], review: Review) -> Partner | None:
    if not (partner := partner_of(item)):
        return None
    kind, settings = review.extract.kind, review.settings

    def differ(one: Presented, other: Presented) -> bool:
        if one["value"] == other["value"] or (one["missing"] and other["missing"]):
            return False
        return len({kind.meaning_of(settings, each["name"], each["value"]) for each in (one, other)}) > 1

    others = {field["name"]: field for field in kind.present(partner.shown, settings)}
    both = [(field, others[field["name"]]) for field in own if field["name"] in others]
    return Partner(partner.source_ids[0], item.pair_rule, [ComparedField(*each, differ(*each)) for each in both])


def repeat_on_partner(verdict: Verdict, review: Review) -> None:
    """Give the verdict on the pair's other record too, which the expert can then open. Lock the review first."""
    if partner := partner_of(verdict.item):
        verdict.batch = uuid4()
        verdict.save(update_fields=["batch"])
        repeat_verdict(verdict, [partner.pk], review)
        Item.objects.filter(pk=partner.pk).update(settled_at=verdict.item.settled_at)
        Offer.objects.bulk_create([Offer(item=partner, expert=verdict.expert)], ignore_conflicts=True)
