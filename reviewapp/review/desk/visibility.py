"""All that an expert is shown, as an allow-list. Pages and the API pass on these objects and nothing else.

Of a study's item an expert gets its values, its site and a random id. Nothing here reads samples, draws or scores.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.utils.translation import gettext

from reviewapp.accounts.models import User
from reviewapp.extracts.kinds import Answer, Kind, Presented, Text, listable
from reviewapp.review.desk.reasons import speaks_of
from reviewapp.review.desk.selectors import current_verdicts, has_waiting_items, open_reviews_of
from reviewapp.review.desk.trail import trails_in
from reviewapp.review.models import Item, Offer, Outcome, Review, Verdict
from reviewapp.review.worklists.tally import Yield, recent_yield
from reviewapp.web.text import render_message

SOURCE_IDS_SHOWN = 5
STATES = ("item", "held", "refilling", "finished", "closed")


@dataclass(frozen=True)
class VisibleVerdict:
    answer: str
    label: str
    fields: list[str]
    details: dict[str, str]
    note: str


@dataclass(frozen=True)
class Hints:
    """Only a worklist gives these."""

    reason: str
    reason_values: dict[str, Any]
    """For a kind's template, to mark what the reason rests on."""
    suspect_fields: list[str]
    source_ids: list[str]
    twins: int
    alike: int


@dataclass(frozen=True)
class VisibleItem:
    id: UUID
    site: str
    fields: list[Presented]
    verdict: VisibleVerdict | None
    disputed: list[VisibleVerdict]
    """For an adjudicator: what the others said, without their names."""
    agreed: bool
    """For an adjudicator: the others have come to agree, so the item needs no adjudication."""
    hints: Hints | None

    @property
    def listed_fields(self) -> list[Presented]:
        return listable(self.fields)


@dataclass(frozen=True)
class Desk:
    state: Literal["item", "held", "refilling", "finished", "closed"]
    item: VisibleItem | None
    previous: UUID | None
    judged: int
    left: int | None
    """Only a study has an end."""
    recent_yield: Yield | None


@dataclass(frozen=True)
class OwnReview:
    id: UUID
    name: str
    source: str
    blind: bool
    instructions: str
    question: Text
    answers: Sequence[Answer]
    item_template: str
    stylesheet: str
    judged: int | None = None
    left: int | None = None


@dataclass(frozen=True)
class PastVerdict:
    item: UUID
    at: datetime
    verdict: VisibleVerdict


def heading_of(review: Review) -> OwnReview:
    source, kind = review.extract.source, review.extract.kind
    return OwnReview(
        id=review.public_id,
        name=review.name,
        source=source.name,
        blind=review.blind,
        instructions=review.instructions,
        question=kind.question,
        answers=kind.answers,
        item_template=kind.item_template,
        stylesheet=kind.stylesheet,
    )


def open_reviews(expert: User) -> list[OwnReview]:
    reviews = open_reviews_of(expert)
    return [
        replace(heading_of(review), judged=trail.judged, left=trail.left)
        for review, trail in zip(reviews, trails_in(expert, reviews), strict=True)
    ]


def past_verdicts(verdicts: Iterable[Verdict], kind: Kind) -> list[PastVerdict]:
    return [PastVerdict(verdict.item.public_id, verdict.created_at, _visible(verdict, kind)) for verdict in verdicts]


def visible_desk(expert: User, review: Review, offer: Offer | None) -> Desk:
    """The offered item, or why there is none."""
    item = _item(expert, review, offer) if offer else None
    [trail] = trails_in(expert, [review], before=offer.item if offer and item and item.verdict else None)
    return Desk(
        state="item" if item else _why_none(expert, review),
        item=item,
        previous=trail.previous,
        judged=trail.judged,
        left=trail.left,
        recent_yield=None if review.blind else recent_yield(review),
    )


def _visible(verdict: Verdict, kind: Kind) -> VisibleVerdict:
    answer = kind.answer(verdict.answer)
    return VisibleVerdict(
        verdict.answer, str(answer.label) if answer else verdict.answer, verdict.fields, verdict.details, verdict.note
    )


def hints_on(item: Item) -> Hints:
    ids, withheld = item.source_ids, item.review.extract.kind.withheld(item.review.settings)
    reason, values = render_message(item.reason), item.reason["values"] if item.reason else {}
    if speaks_of(item, withheld):
        reason, values = gettext("The reason names a column that is hidden now."), {}
    suspects = [name for name in item.suspect_fields if name not in withheld]
    return Hints(reason, values, suspects, ids[:SOURCE_IDS_SHOWN], len(ids), item.alike)


def _item(expert: User, review: Review, offer: Offer) -> VisibleItem:
    item, kind = offer.item, review.extract.kind
    verdicts = sorted(current_verdicts(item), key=lambda verdict: verdict.answer) if item.outcome else []
    own = [_visible(verdict, kind) for verdict in verdicts if verdict.expert_id == expert.pk]
    others = [_visible(verdict, kind) for verdict in verdicts if verdict.expert_id != expert.pk]
    return VisibleItem(
        id=item.public_id,
        site=str(item.site),
        fields=kind.present(item.shown, review.settings),
        verdict=own[0] if own else None,
        disputed=others if offer.adjudicating else [],
        agreed=offer.adjudicating and item.outcome != Outcome.UNSURE and not any(v.adjudicating for v in verdicts),
        hints=None if review.blind else hints_on(item),
    )


def _why_none(expert: User, review: Review) -> Literal["held", "refilling", "finished", "closed"]:
    if review.is_closed:
        return "closed"
    if not review.blind and any(review.worklist.unqueued.get(site.slug) for site in expert.sites.all()):
        return "refilling"
    return "held" if has_waiting_items(expert, review) else "finished"
