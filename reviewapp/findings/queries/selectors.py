"""An extract's queries: its findings, its experts' open questions, and its source's general queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256

from django.conf import settings
from django.db.models import Q, QuerySet, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.models import Extract
from reviewapp.extracts.reporters import reporter_column
from reviewapp.findings.index import Index
from reviewapp.findings.models import CORRECTION, FollowUp, Status
from reviewapp.review.models import Outcome, Verdict
from reviewapp.review.standing.verdicts import RecordVerdict
from scoring.values.codes import value_key


class Stage(TextChoices):
    NOT_SENT = "not_sent", _("Not sent")
    SENT = "sent", _("Sent")
    OVERDUE = "overdue", _("Overdue")
    ANSWERED = "answered", _("Answered")


@dataclass(frozen=True, slots=True)
class Query:
    follow_up: FollowUp
    """It is not saved until the query is sent or gets a status."""
    stage: Stage
    reporter: str
    asks: frozenset[str] = frozenset()
    row: int | None = None
    verdict: RecordVerdict | None = None
    """A general query has neither a row nor this."""


def queries_of(index: Index) -> list[Query]:
    """The general ones first, then in the order of the file."""
    extract, verdicts, now = index.extract, index.verdicts, timezone.now()
    questions = _questions_in(extract)
    asking = {
        row: verdict
        for row, verdict in verdicts.current.items()
        if verdict.outcome == Outcome.FINDING or (verdict.outcome == Outcome.UNSURE and verdict.item_id in questions)
    }
    stored = list(follow_ups_of(extract).select_related("general").order_by("pk"))
    by_standing = {follow_up.standing_id: follow_up for follow_up in stored}
    queries = []
    for (row, verdict), reporter in zip(asking.items(), reporters_at(index, list(asking)), strict=True):
        standing_id = verdicts.first_of_fault(row)
        follow_up = by_standing.get(standing_id) or FollowUp(standing_id=standing_id)
        asks = frozenset(questions.get(verdict.item_id, ()))
        asks |= {CORRECTION} if verdict.outcome == Outcome.FINDING else set()
        queries.append(Query(follow_up, _stage_of_record(follow_up, asks, extract, now), reporter, asks, row, verdict))
    return _general_queries(stored, {query.reporter for query in queries}, now) + queries


def follow_ups_of(extract: Extract) -> QuerySet[FollowUp]:
    """Those of the whole source."""
    source = extract.source_id
    return FollowUp.objects.filter(Q(standing__extract__source=source) | Q(general__source=source))


def reporters_at(index: Index, rows: Sequence[int]) -> list[str]:
    """Who reported each of these records. Empty where that is not known."""
    column = reporter_column(index.extract)
    if not rows or column not in index.columns:
        return [""] * len(rows)
    return index.attributes_at(rows, [column])[column].tolist()


def due_at(sent_at: datetime) -> datetime:
    return sent_at + timedelta(days=settings.REPLY_DAYS)


def stage_of(follow_up: FollowUp, now: datetime) -> Stage:
    if follow_up.answered_at:
        return Stage.ANSWERED
    if not follow_up.sent_at:
        return Stage.NOT_SENT
    return Stage.OVERDUE if now > due_at(follow_up.sent_at) else Stage.SENT


def _stage_of_record(follow_up: FollowUp, asks: frozenset[str], extract: Extract, now: datetime) -> Stage:
    """A new question is yet to be sent. A promised correction is overdue if a delivery lacks it after the same time."""
    if not asks.issubset(follow_up.asked):
        return Stage.NOT_SENT
    is_promised = CORRECTION in asks and follow_up.status == Status.CORRECTED
    if is_promised and follow_up.answered_at and extract.created_at > due_at(follow_up.answered_at):
        return Stage.OVERDUE
    return stage_of(follow_up, now)


def _general_queries(stored: list[FollowUp], reporters: set[str], now: datetime) -> list[Query]:
    """Each extract spells a reporter in the way that is commonest in it."""
    spellings = {value_key(name): name for name in sorted(reporters)}

    def spelled(name: str) -> str:
        return name if name in reporters else spellings.setdefault(value_key(name), name)

    return [Query(each, stage_of(each, now), spelled(each.general.reporter)) for each in stored if each.general]


def _questions_in(extract: Extract) -> dict[int, set[str]]:
    """By item, the digests of the questions that its experts have for the reporter."""
    asking = Verdict.objects.filter(review__extract__source=extract.source_id, current=True).exclude(question="")
    questions = defaultdict(set)
    for item_id, question in asking.values_list("item", "question"):
        questions[item_id].add(sha256(question.encode()).hexdigest()[:16])
    return questions
