"""The reviews and items that are an expert's. Any other answers 404, as if it did not exist."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.db.models.expressions import RawSQL
from django.http import Http404
from django.utils import timezone

from reviewapp.accounts.models import Site, User
from reviewapp.extracts.models import Extract, Source, SourceSettings
from reviewapp.extracts.selectors import LARGE_FIELDS
from reviewapp.review.desk.conditions import ITEM_IS_HELD, ITEM_IS_PERMITTED, REVIEW_IS_PERMITTED, assignment_is_waiting
from reviewapp.review.models import Assignment, Item, Offer, Review, Study, Verdict
from reviewapp.review.sharing.queues import Reach, queue_name
from reviewapp.web.sql import Columns, select

_REVIEW = Columns(Review, "review")
_EXTRACT = Columns(
    Extract, "extract_", deferred=(*LARGE_FIELDS, "tables", "indexes", "site_counts", "changes", "requested")
)
_SOURCE = Columns(Source, "source")
_SETTINGS = Columns(SourceSettings, "settings", deferred=("values", "sites", "read_options"))
_OFFER = Columns(Offer, "offer")
_ASSIGNMENT = Columns(Assignment, "chosen")
_ITEM = Columns(Item, "item", deferred=("compared", "variables"))
_SITE = Columns(Site, "site", deferred=("codes",))
_VERDICT = Columns(Verdict, "verdict")

_REVIEW_COLUMNS = f"{_REVIEW}, {_EXTRACT}, {_SOURCE}, {_SETTINGS}"
_ITEMS = "review_item item JOIN accounts_site site ON site.id = item.site_id"
_PERMITTED_REVIEWS = f"""
    review_review review
    JOIN extracts_extract extract_ ON extract_.id = review.extract_id
    JOIN extracts_source source ON source.id = extract_.source_id
    JOIN extracts_sourcesettings settings ON settings.id = review.settings_id
    WHERE {REVIEW_IS_PERMITTED}
"""
_OFFERED = f"""
    SELECT {_OFFER}, {_REVIEW_COLUMNS}, {_ITEM}, {_SITE} FROM review_offer offer, {_ITEMS}, {_PERMITTED_REVIEWS}
    AND offer.expert_id = %(expert)s AND offer.item_id = item.id AND item.review_id = review.id
    AND item.public_id = %(item)s AND review.public_id = %(review)s AND {ITEM_IS_PERMITTED}
"""
_FREE = f"""
    SELECT id FROM review_assignment assignment
    WHERE {assignment_is_waiting("%(review)s")} AND (expert_id IS NULL OR lease_ends_at < %(now)s)
"""
_NEXT = f"""
    SELECT {_ASSIGNMENT}, {_ITEM}, {_SITE} FROM review_assignment chosen, {_ITEMS}
    WHERE item.id = chosen.item_id AND chosen.id = COALESCE(
        (SELECT id FROM review_assignment WHERE review_id = %(review)s AND expert_id = %(expert)s AND NOT done),
        ({_FREE} AND (skipped_at IS NULL OR skipped_at < %(skipped_before)s) ORDER BY position LIMIT 1),
        ({_FREE} ORDER BY skipped_at, position LIMIT 1)
    )
"""
_TAKEN_ALIKE = f"""
    SELECT site.slug, item.route, COUNT(*) FROM {_ITEMS}
    WHERE review_id = %(review)s AND pattern = %(pattern)s AND NOT reopened
        AND (item.id = %(item)s OR outcome != '' OR {ITEM_IS_HELD})
    GROUP BY site.slug, item.route
"""


def open_reviews_of(expert: User) -> list[Review]:
    sql = f"SELECT {_REVIEW_COLUMNS} FROM {_PERMITTED_REVIEWS} AND review.state = %(state)s"
    rows = select(f"{sql} ORDER BY review.blind DESC, review.id", expert=expert, state=Review.State.OPEN.value)
    return [_read_review(iter(row)) for row in rows]


def worklists_for(expert: User) -> list[Review]:
    """The worklists that the expert may open, closed ones included."""
    sql = f"SELECT {_REVIEW_COLUMNS} FROM {_PERMITTED_REVIEWS} AND NOT review.blind"
    return [_read_review(iter(row)) for row in select(sql, expert=expert)]


def share_settings(reviews: Collection[Review]) -> None:
    """Settings remember how their items are presented, so the reviews of many months should share one object."""
    settings = {review.settings_id: review.settings for review in reviews}
    for review in reviews:
        review.settings = settings[review.settings_id]


def review_for(expert: User, public_id: UUID) -> Review:
    sql = f"SELECT {_REVIEW_COLUMNS} FROM {_PERMITTED_REVIEWS} AND review.public_id = %(review)s"
    return _read_review(_only_row(sql, expert=expert, review=public_id))


def offer_for(expert: User, review_id: UUID, item_id: UUID) -> Offer:
    row = _only_row(_OFFERED, expert=expert, review=review_id, item=item_id)
    offer = _OFFER.read(row)
    offer.item = _read_item(row, _read_review(row))
    return offer


def _only_row(sql: str, **parameters: Any) -> Iterator[Any]:
    if not (rows := select(sql, **parameters)):
        raise Http404
    return iter(rows[0])


def _read_review(row: Iterator[Any]) -> Review:
    review = _REVIEW.read(row)
    review.extract = _EXTRACT.read(row)
    review.extract.source = _SOURCE.read(row)
    review.settings = _SETTINGS.read(row)
    return review


def _read_item(row: Iterator[Any], review: Review) -> Item:
    item = _ITEM.read(row)
    item.site = _SITE.read(row)
    item.review = review
    return item


def next_assignment(expert: User, review: Review, *, now: datetime, skipped_before: datetime) -> Assignment | None:
    """The assignment that the expert holds, else the first free one, else the one that was skipped longest ago."""
    if not (rows := select(_NEXT, expert=expert, review=review, now=now, skipped_before=skipped_before)):
        return None
    row = iter(rows[0])
    assignment = _ASSIGNMENT.read(row)
    assignment.item = _read_item(row, review)
    return assignment


def joinable_studies(expert: User) -> list[Study]:
    """Open studies of the expert's sites that they have not joined. Only an analyst has that choice."""
    slugs = set(expert.sites.values_list("slug", flat=True))
    others = Study.objects.filter(state=Review.State.OPEN).exclude(reviewers__user=expert)
    return [study for study in others.select_related("extract__source") if slugs & study.site_counts.keys()]


def paused_worklists(expert: User) -> QuerySet[Review]:
    sources = expert.blinding_locks.values("source")
    return Review.objects.filter(blind=False, state=Review.State.OPEN, extract__source__in=sources)


def successor_of(worklist: Review) -> UUID | None:
    """The source's open worklist. Whoever may open one of its worklists may open all."""
    open_ones = Review.objects.filter(extract__source=worklist.extract.source_id, blind=False, state=Review.State.OPEN)
    return open_ones.values_list("public_id", flat=True).first()


def has_waiting_items(expert: User, review: Review) -> bool:
    sql = f"SELECT 1 FROM review_assignment assignment WHERE {assignment_is_waiting('%(review)s')} LIMIT 1"
    return bool(select(sql, expert=expert, review=review))


def own_verdicts(expert: User) -> QuerySet[Verdict]:
    """The expert's current verdicts, the latest first. Narrow it to reviews that the expert may open."""
    items = f"SELECT item.id FROM review_item item WHERE item.id = review_verdict.item_id AND {ITEM_IS_PERMITTED}"
    permitted = RawSQL(items % {"expert": f"{expert.pk:d}"}, ())
    verdicts = Verdict.objects.filter(item__in=permitted, expert=expert, current=True)
    return verdicts.select_related("item").order_by("-pk")


def verdicts_on(item: Item) -> list[Verdict]:
    """All revisions, oldest first."""
    sql = f"SELECT {_VERDICT} FROM review_verdict verdict WHERE item_id = %(item)s ORDER BY id"
    return [_VERDICT.read(iter(row)) for row in select(sql, item=item)]


def is_reopened(item: Item) -> bool:
    """Whether an analyst has withdrawn the item's answer from one of its records."""
    return item.reopened and item.standings.filter(withdrawn_at__gte=F("item__settled_at")).exists()


def unasked_alike(expert: User, item: Item) -> int:
    """How many other items with the same suspect values the expert could answer now."""
    if not (item.alike and item.review.is_open):
        return 0
    taken = select(
        _TAKEN_ALIKE, expert=expert, review=item.review_id, pattern=item.pattern, item=item, now=timezone.now()
    )
    unasked = Counter(item.unasked_alike) - Counter({queue_name(site, route): count for site, route, count in taken})
    reach = Reach.of(expert)
    return sum(count for queue, count in unasked.items() if reach.covers(queue))
