"""An extract's queries: its findings, its experts' open questions, and its source's general queries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256

import msgspec
from django.conf import settings
from django.db.models import Q, QuerySet, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.grouping import grouping_values
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.reporters import reporter_column
from reviewapp.findings.index import Index
from reviewapp.findings.models import FollowUp, Status
from reviewapp.review.models import Outcome, Verdict
from reviewapp.review.standing.verdicts import RecordVerdict
from scoring.values.codes import value_key

DIGEST_LENGTH = 12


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
    """A digest of each fault, proposal and question. With a new one, the query is to be sent again."""
    row: int | None = None
    verdicts: Sequence[RecordVerdict] = ()
    """The record's findings and open questions. A general query has neither a row nor these."""

    @property
    def key(self) -> str:
        return self.follow_up.key

    @property
    def findings(self) -> list[RecordVerdict]:
        """The record's findings, with the one that counts first."""
        return [verdict for verdict in self.verdicts if verdict.outcome == Outcome.FINDING]

    @property
    def status(self) -> Status:
        """The stored status is of what has gone to the reporter, and says nothing of what is asked since."""
        return Status.OPEN if self.stage == Stage.NOT_SENT else Status(self.follow_up.status)


def queries_of(index: Index) -> list[Query]:
    """The extract's queries: the general ones, then those about records in the order of the file."""
    queries = list(queries_by_row(index).values())
    return _general_queries(index.extract, {query.reporter for query in queries}) + queries


def queries_by_row(index: Index) -> dict[int, Query]:
    """The queries about records, by row."""
    questions, proposals = _requests_in(index.extract)
    stored = {follow_up.standing_id: follow_up for follow_up in follow_ups_of(index.extract)}
    asking = {row: given for row in index.verdicts.current if (given := _asking(index, row, questions))}
    now, queries = timezone.now(), {}
    for (row, given), reporter in zip(asking.items(), reporters_at(index, list(asking)), strict=True):
        faults = [index.verdicts.first_of_fault(row, verdict) for verdict in given]
        # A further fault joins the record's query that is out, to which the replies will come.
        follow_up = next((stored[pk] for pk in faults if pk in stored), None) or FollowUp(standing_id=faults[0])
        requests = [ask for each in given for by_item in (questions, proposals) for ask in by_item[each.item_id]]
        asks = frozenset([*fault_digests(given), *requests])
        if is_new_to(reporter, asks, follow_up):
            stage = Stage.NOT_SENT
        elif _is_promise_broken(index, row, given[0], follow_up):
            stage = Stage.OVERDUE
        else:
            stage = stage_of(follow_up, now)
        queries[row] = Query(follow_up, stage, reporter, asks, row, given)
    return queries


def is_new_to(reporter: str, asks: frozenset[str], follow_up: FollowUp) -> bool:
    """Whether a query asks something new, or its record has passed to another reporter before it was settled."""
    has_passed = reporter and follow_up.sent_to and recipient(reporter) not in follow_up.sent_to
    is_settled = follow_up.status in (Status.CORRECTED, Status.CONFIRMED_AT_SOURCE)
    return not asks.issubset(follow_up.asked) or bool(has_passed and not is_settled)


def recipient(reporter: str) -> str:
    return digest(value_key(reporter))


def chosen_queries(queries: list[Query], source: Source, *, reporter: str = "", stage: str = "") -> list[Query]:
    """The queries of one reporter, given by its `reporter_id`, and at one stage. An empty filter allows all."""
    names = {name for name in {query.reporter for query in queries} if reporter in ("", reporter_id(source, name))}
    return [query for query in queries if query.reporter in names and stage in ("", query.stage)]


def follow_ups_of(extract: Extract) -> QuerySet[FollowUp]:
    """The follow-ups of the extract's whole source."""
    source = extract.source_id
    return FollowUp.objects.filter(Q(standing__extract__source=source) | Q(general__source=source))


def reporters_at(index: StoredIndex, rows: Sequence[int]) -> list[str]:
    """Who reported each of these records. Empty where that is not known."""
    names = grouping_values(index, reporter_column(index.extract)) if rows else None
    return [""] * len(rows) if names is None else names.iloc[list(rows)].tolist()


def reporter_id(source: Source, name: str) -> str:
    """A hash that stands for a reporter in an address, which must hold no value of the data."""
    return digest(source.public_id, name)


def digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:DIGEST_LENGTH]


def fault_digests(verdicts: Iterable[RecordVerdict]) -> list[str]:
    found = (verdict for verdict in verdicts if verdict.outcome == Outcome.FINDING)
    return [digest(verdict.answer, sorted(verdict.concerns), verdict.pair_rule) for verdict in found]


def due_at(sent_at: datetime) -> datetime:
    return sent_at + timedelta(days=settings.REPLY_DAYS)


def stage_of(follow_up: FollowUp, now: datetime) -> Stage:
    if follow_up.answered_at:
        return Stage.ANSWERED
    if not follow_up.sent_at:
        return Stage.NOT_SENT
    return Stage.OVERDUE if now > due_at(follow_up.sent_at) else Stage.SENT


def _asking(index: Index, row: int, questions: Mapping[int, list[str]]) -> list[RecordVerdict]:
    """The record's findings, with the one that counts first, and then its open questions."""
    standing, current = index.verdicts.standing(row), index.verdicts.current[row]
    findings = [verdict for verdict in standing if verdict.outcome == Outcome.FINDING]
    return [*sorted(findings, key=lambda verdict: verdict is not current), *_open_questions(standing, questions)]


def _open_questions(standing: list[RecordVerdict], questions: Mapping[int, list[str]]) -> Iterator[RecordVerdict]:
    """A question is open until an expert decides on its fields after all."""
    for place, verdict in enumerate(standing, 1):
        if verdict.outcome == Outcome.UNSURE and questions[verdict.item_id]:
            decided = (later for later in standing[place:] if later.outcome != Outcome.UNSURE)
            if not any(_covers(later, verdict) for later in decided):
                yield verdict


def _covers(later: RecordVerdict, unsure: RecordVerdict) -> bool:
    is_on_other_fields = later.concerns and unsure.concerns and set(later.concerns).isdisjoint(unsure.concerns)
    return later.pair_rule == unsure.pair_rule and not is_on_other_fields


def _is_promise_broken(index: Index, row: int, verdict: RecordVerdict, follow_up: FollowUp) -> bool:
    """Whether a delivery still lacks a promised correction after the time that a reply may take."""
    is_promised = verdict.outcome == Outcome.FINDING and follow_up.status == Status.CORRECTED
    if not (is_promised and follow_up.answered_at and index.extract.created_at > due_at(follow_up.answered_at)):
        return False
    return not index.verdicts.may_be_mended(row, verdict)


def _general_queries(extract: Extract, reporters: set[str]) -> list[Query]:
    """The source's general queries, each with its reporter spelled as this extract spells it."""
    spellings, now = {value_key(name): name for name in sorted(reporters)}, timezone.now()

    def spelled(name: str) -> str:
        return name if name in reporters else spellings.setdefault(value_key(name), name)

    stored = FollowUp.objects.filter(general__source=extract.source_id).select_related("general").order_by("pk")
    return [Query(each, stage_of(each, now), spelled(each.general.reporter)) for each in stored if each.general]


def _requests_in(extract: Extract) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    """By item, the digests of its experts' questions, and those of their proposed values."""
    given = Verdict.objects.filter(review__extract__source=extract.source_id, current=True)
    requests = given.exclude(question="", proposed={}).values_list("item", "question", "proposed")
    questions, proposals = defaultdict[int, list[str]](list), defaultdict[int, list[str]](list)
    for item_id, question, proposed in requests:
        questions[item_id] += [digest(question)] if question else []
        proposals[item_id] += map(digest, proposed.items())
    return questions, proposals
