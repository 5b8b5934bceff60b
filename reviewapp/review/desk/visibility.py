"""All that an expert is shown, as an allow-list. Pages and the API pass on these objects and nothing else.

Of a study's item an expert gets its values, its site and a random id. Nothing here reads samples, draws or scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.utils.text import Truncator
from django.utils.translation import gettext

from reviewapp.accounts.models import User
from reviewapp.extracts.kinds import Answer, Presented, Shown, Text, listable
from reviewapp.review.desk.bulk import batch_of
from reviewapp.review.desk.earlier_query import EarlierQuery, earlier_query
from reviewapp.review.desk.pairs import Partner, visible_partner
from reviewapp.review.desk.reasons import speaks_of
from reviewapp.review.desk.selectors import (
    has_waiting_items,
    is_reopened,
    open_reviews_of,
    successor_of,
    unasked_alike,
    verdicts_on,
)
from reviewapp.review.desk.trail import trails_in
from reviewapp.review.models import Item, Offer, Outcome, Review, Verdict
from reviewapp.review.sharing.queues import HANDED_ROUTE, Reach
from reviewapp.review.standing.lapsing import is_of_earlier_delivery, lapsed_items
from reviewapp.review.worklists.tally import Yield, recent_yield
from reviewapp.web.text import render_message

SOURCE_IDS_SHOWN = 5
VALUES_LISTED = 8
VALUE_LENGTH_LISTED = 120
STATES = ("item", "held", "refilling", "finished", "closed")


@dataclass(frozen=True)
class VisibleVerdict:
    answer: str
    label: str
    fields: list[str]
    proposed: dict[str, str]
    question: str
    details: dict[str, str]
    note: str

    @property
    def faults(self) -> list[str]:
        """Each marked field, with the value that it should hold."""
        return [f"{name} → {self.proposed[name]}" if name in self.proposed else name for name in self.fields]


@dataclass(frozen=True)
class Hints:
    """Only a worklist gives these."""

    reason: str
    reason_values: dict[str, Any]
    """For a kind's template, to mark what the reason rests on."""
    suspect_fields: list[str]
    proposed: dict[str, str]
    source_ids: list[str]
    twins: int
    alike: int
    """How many other items with these suspect values the expert could answer now."""
    is_handed: bool
    found_before: list[str]
    """The fields at fault in the record's last verdict."""
    changed_since: list[str]


@dataclass(frozen=True)
class Bulk:
    items: int
    lead: UUID | None
    """The item on which the answer was given, and where it is changed as a whole."""


@dataclass(frozen=True)
class VisibleItem:
    id: UUID
    site: str
    fields: list[Presented]
    verdict: VisibleVerdict | None
    dropped: VisibleVerdict | None
    """The expert's earlier revision, if their answer has since cleared the item and so dropped a part of it."""
    bulk: Bulk | None
    disputed: list[VisibleVerdict]
    """For an adjudicator: what the others said, without their names."""
    agreed: bool
    """For an adjudicator: the others have come to agree, so the item needs no adjudication."""
    hints: Hints | None
    proposed_labels: dict[str, str]
    """What each of the proposed codes among the hints stands for."""
    partner: Partner | None
    """Only in a worklist. The verdict then answers for both records."""
    earlier_query: EarlierQuery | None
    """Only in a worklist."""
    is_of_earlier_delivery: bool
    """In a closed worklist: the source has had a delivery since."""
    lapsed: bool
    """As for a `PastVerdict`."""

    @property
    def listed_fields(self) -> list[Presented]:
        return listable(self.fields)

    @property
    def prefilled(self) -> VisibleVerdict | None:
        """The verdict whose marks, right values, question and details the form starts with."""
        return self.dropped or self.verdict


@dataclass(frozen=True)
class Desk:
    state: Literal["item", "held", "refilling", "finished", "closed"]
    item: VisibleItem | None
    previous: UUID | None
    judged: int
    left: int | None
    """Only a study has an end."""
    recent_yield: Yield | None
    successor: UUID | None
    """For a closed worklist: the source's open one."""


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
    marks_fields: bool
    """Not where the answer is itself the value that a coded one is compared with."""
    judged: int | None = None
    left: int | None = None

    @property
    def takes_questions(self) -> bool:
        return any(answer.outcome != Outcome.CLEAR for answer in self.answers)


@dataclass(frozen=True)
class PastVerdict:
    review: UUID
    item: UUID
    source: str
    source_ids: list[str]
    reason: str
    """A study has neither this nor ids."""
    pairs: list[tuple[str, str]]
    """Some of the item's fields with their values, the marked and the suspect ones first."""
    at: datetime
    verdict: VisibleVerdict
    in_bulk: bool
    reopened: bool
    lapsed: bool
    """The fields that it concerns have changed, or the source no longer has the record."""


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
        marks_fields=not kind.coded_field,
    )


def open_reviews(expert: User) -> list[OwnReview]:
    reviews = open_reviews_of(expert)
    return [
        replace(heading_of(review), judged=trail.judged, left=trail.left)
        for review, trail in zip(reviews, trails_in(expert, reviews), strict=True)
    ]


def past_verdict(verdict: Verdict, *, lapsed: bool = False) -> PastVerdict:
    item, review = verdict.item, verdict.item.review
    hints = None if review.blind else hints_on(item)
    leading = [*verdict.fields, *(hints.suspect_fields if hints else ())]
    fields = review.extract.kind.present(item.shown, review.settings)
    values = [(field["name"], _as_text(field["value"])) for field in fields]
    chosen = [pair for pair in values if pair[0] in leading] + [(n, v) for n, v in values if v and n not in leading]
    return PastVerdict(
        review=review.public_id,
        item=item.public_id,
        source=review.extract.source.name,
        source_ids=hints.source_ids if hints else [],
        reason=hints.reason if hints else "",
        pairs=[(name, Truncator(value).chars(VALUE_LENGTH_LISTED)) for name, value in chosen[:VALUES_LISTED]],
        at=verdict.created_at,
        verdict=visible_verdict(verdict, review),
        in_bulk=bool(verdict.batch) and not item.pair_rule,
        reopened=is_reopened(item),
        lapsed=lapsed,
    )


def searchable_text(verdict: Verdict) -> str:
    """All that the expert may see of a verdict and its item, in lower case. A search must match nothing else."""
    item, review = verdict.item, verdict.item.review
    withheld = review.extract.kind.withheld(review.settings)
    parts = [_as_text(entry["value"]) for entry in item.shown if entry["name"] not in withheld]
    said = visible_verdict(verdict, review)
    parts += [said.label, said.note, said.question, *said.faults]
    parts += [] if review.blind else [*item.source_ids, reason_of(item)[0], review.extract.source.name]
    return " ".join(parts).casefold()


def _as_text(value: Any) -> str:
    """A value, or a report's text. A series or a timeline has no form that fits a list."""
    return str(value.get("text", "")) if isinstance(value, dict) else "" if isinstance(value, list) else str(value)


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
        successor=successor_of(review) if review.is_closed and not review.blind else None,
    )


def visible_verdict(verdict: Verdict, review: Review) -> VisibleVerdict:
    answer, withheld = review.extract.kind.answer(verdict.answer), review.extract.kind.withheld(review.settings)
    return VisibleVerdict(
        answer=verdict.answer,
        label=str(answer.label) if answer else verdict.answer,
        fields=verdict.fields,
        proposed={name: value for name, value in verdict.proposed.items() if name not in withheld},
        question=verdict.question,
        details=verdict.details,
        note=verdict.note,
    )


def reason_of(item: Item) -> tuple[str, dict[str, Any]]:
    """The item's reason in the reader's language, and the values in it."""
    if speaks_of(item, item.review.extract.kind.withheld(item.review.settings)):
        return gettext("The reason names a column that is hidden now."), {}
    return render_message(item.reason), item.reason["values"] if item.reason else {}


def proposed_for(item: Item) -> dict[str, str]:
    """The detector's values. They follow from what the reason rests on, and are hidden with it."""
    return {} if speaks_of(item, item.review.extract.kind.withheld(item.review.settings)) else item.proposed


def hints_on(item: Item, alike: int = 0) -> Hints:
    ids, withheld = item.source_ids, item.review.extract.kind.withheld(item.review.settings)

    def visible(names: list[str]) -> list[str]:
        return [name for name in names if name not in withheld]

    return Hints(
        *reason_of(item),
        suspect_fields=visible(item.suspect_fields),
        proposed=proposed_for(item),
        source_ids=ids[:SOURCE_IDS_SHOWN],
        twins=len(ids),
        alike=alike,
        is_handed=item.route.startswith(HANDED_ROUTE),
        found_before=visible(item.found_before),
        changed_since=visible(item.changed_since),
    )


def _bulk(expert: User, verdict: Verdict) -> Bulk | None:
    if not verdict.batch:
        return None
    given = list(batch_of(expert, verdict).values_list("origin", "item__public_id"))
    return Bulk(len(given), next((item for origin, item in given if origin != Verdict.Origin.BULK), None))


def _dropped(own: Verdict, revisions: Sequence[Verdict], item: Item) -> VisibleVerdict | None:
    kind = item.review.extract.kind
    clearing = {answer.code for answer in kind.answers if answer.outcome == Outcome.CLEAR}
    doubting = (each for each in reversed(revisions) if each.expert_id == own.expert_id and each.answer not in clearing)
    if (last := next(doubting, own)) is own:
        return None
    kept = kind.fitted_details(last.details, own.answer, item.shown)
    details = {name: text for name, text in last.details.items() if name not in kept}
    if not (last.fields or last.question or details):
        return None
    return replace(visible_verdict(last, item.review), details=details | own.details)


def _item(expert: User, review: Review, offer: Offer) -> VisibleItem:
    item, kind = offer.item, review.extract.kind
    revisions = verdicts_on(item) if item.outcome else []
    verdicts = sorted((verdict for verdict in revisions if verdict.current), key=lambda verdict: verdict.answer)
    own = next((verdict for verdict in verdicts if verdict.expert_id == expert.pk), None)
    others = [visible_verdict(verdict, review) for verdict in verdicts if verdict is not own]
    fields = kind.present(item.shown, review.settings)
    is_earlier = not review.blind and review.is_closed and is_of_earlier_delivery(review)
    return VisibleItem(
        id=item.public_id,
        site=str(item.site),
        fields=fields,
        verdict=visible_verdict(own, review) if own else None,
        dropped=_dropped(own, revisions, item) if own else None,
        bulk=_bulk(expert, own) if own and not item.pair_rule else None,
        disputed=others if offer.adjudicating else [],
        agreed=offer.adjudicating and item.outcome != Outcome.UNSURE and not any(v.adjudicating for v in verdicts),
        hints=None if review.blind else hints_on(item, unasked_alike(expert, item)),
        proposed_labels={} if review.blind else _proposed_labels(item),
        partner=visible_partner(item, fields, review),
        earlier_query=None if review.blind else earlier_query(item),
        is_of_earlier_delivery=is_earlier,
        lapsed=bool(is_earlier and own and lapsed_items([item])),
    )


def _proposed_labels(item: Item) -> dict[str, str]:
    if not (proposed := proposed_for(item)):
        return {}
    corrected = [Shown(name=entry["name"], value=proposed.get(entry["name"], entry["value"])) for entry in item.shown]
    fields = item.review.extract.kind.present(corrected, item.review.settings)
    return {field["name"]: field["label"] for field in fields if field["name"] in proposed}


def _why_none(expert: User, review: Review) -> Literal["held", "refilling", "finished", "closed"]:
    if review.is_closed:
        return "closed"
    if not review.blind and any(map(Reach.of(expert).covers, review.worklist.unqueued)):
        return "refilling"
    if has_waiting_items(expert, review):
        return "held"
    return "refilling" if not review.blind and review.job and review.job.unfinished else "finished"
