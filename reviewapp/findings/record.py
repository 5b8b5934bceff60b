"""One record through time: its values in each of the source's extracts, and all that was said of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Prefetch, TextChoices
from django.http import Http404
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import LARGE_FIELDS
from reviewapp.extracts.withholding import withheld_by
from reviewapp.findings.index import Index
from reviewapp.findings.models import FollowUp, Reply, Status
from reviewapp.findings.queries.content import visible_reply
from reviewapp.findings.queries.selectors import Query, queries_by_row
from reviewapp.findings.values import Change, changes_between, locating_values, visible_values
from reviewapp.review.desk.selectors import share_settings
from reviewapp.review.desk.visibility import VisibleVerdict, reason_of, visible_verdict
from reviewapp.review.models import Outcome, Verdict
from reviewapp.review.standing.tracing import locate, traces_of
from reviewapp.review.standing.verdicts import RecordVerdict, StandingVerdicts

VIEWED = Action("record.viewed", _("Viewed a record’s history"), shows_scores=True, shows_records=True)


class State(TextChoices):
    STANDS = "stands", _("Stands")
    CHANGED = "changed", _("Its fields have changed")
    REPLACED = "replaced", _("Replaced by a later answer")
    WITHDRAWN = "withdrawn", _("Withdrawn")


@dataclass(frozen=True)
class Delivered:
    extract: Extract
    position: int | None
    """From 1. None if the extract lacks the record."""
    changes: list[Change]
    """Since the last extract that had it."""


@dataclass(frozen=True)
class GivenVerdict:
    at: datetime
    expert: str
    """Empty for a study, whose experts are not named beside their answers."""
    in_study: bool
    reason: str
    verdict: VisibleVerdict
    state: State


@dataclass(frozen=True)
class RecordQuery:
    status: Status
    sent_at: datetime | None
    is_open: bool
    """False once a delivery has fixed it, or its verdict was changed or withdrawn."""
    replies: list[Reply]


@dataclass(frozen=True)
class RecordHistory:
    """A record's values, verdicts and queries, as of the newest extract that holds it."""

    source_id: str
    outcome: Outcome
    status: Status | None
    record: dict[str, str]
    """What else its reporter finds it by."""
    values: dict[str, str]
    extracts: list[Delivered]
    verdicts: list[GivenVerdict]
    queries: list[RecordQuery]
    """The verdicts and the queries both have the latest first."""


def appearances(index: Index, position: int) -> list[tuple[Index, int | None]]:
    """Each of the source's extracts, oldest first, with the row of the record that this one has at the position."""
    if not 1 <= position <= index.extract.item_count:
        raise Http404
    traces = traces_of(index, [position - 1], lazily=True)
    extracts = index.extract.source.extracts.select_related("settings").defer(*LARGE_FIELDS).order_by("pk")
    # Each search has an index of its own, so that only one extract's ids are in memory at a time.
    return [(Index(extract), locate(Index(extract), traces)[0]) for extract in extracts]


def newest_of(found: list[tuple[Index, int | None]]) -> tuple[Index, int]:
    return next((index, row) for index, row in reversed(found) if row is not None)


def viewed_history(actor: User, index: Index, position: int) -> RecordHistory:
    found, values, extracts = appearances(index, position), dict[str, str](), list[Delivered]()
    for each, row in found:
        if row is not None:
            earlier, values = values, visible_values(each, [row])[row]
            extracts.append(Delivered(each.extract, row + 1, changes_between(earlier, values)))
        elif extracts:
            extracts.append(Delivered(each.extract, None, []))
    newest, row = newest_of(found)
    [source_id], current = newest.source_ids([row]), newest.verdicts.current.get(row)
    outcome = Outcome(current.outcome if current else Outcome.UNJUDGED)
    query = queries_by_row(newest).get(row)
    status = query.status if query and outcome == Outcome.FINDING else None
    VIEWED.record(actor, index.extract, source=index.extract.source, record_ids=[source_id])
    verdicts, queries = list(_given_verdicts(newest.verdicts, row)), list(_record_queries(newest, row, query))
    locators = locating_values(newest, [row])[row]
    return RecordHistory(source_id, outcome, status, locators, values, extracts, verdicts, queries)


def _given_verdicts(standing: StandingVerdicts, row: int) -> Iterator[GivenVerdict]:
    by_item = {each.item_id: each for each in standing.history.get(row, ())}
    given = Verdict.objects.filter(item__in=list(by_item)).select_related(
        "expert", "item__review__settings", "item__review__extract__source"
    )
    verdicts = list(given.order_by("-created_at", "-pk"))
    share_settings([verdict.item.review for verdict in verdicts])
    for verdict in verdicts:
        blind = verdict.item.review.blind
        yield GivenVerdict(
            at=verdict.created_at,
            expert=verdict.expert.username if verdict.expert and not blind else "",
            in_study=blind,
            reason=reason_of(verdict.item)[0],
            verdict=visible_verdict(verdict, verdict.item.review),
            state=_state(standing, row, by_item[verdict.item_id], verdict),
        )


def _record_queries(index: Index, row: int, open_query: Query | None) -> Iterator[RecordQuery]:
    given = {verdict.standing_id: verdict for verdict in index.verdicts.history.get(row, ())}
    withheld = withheld_by(index.extract.source)
    follow_ups = FollowUp.objects.filter(standing__in=list(given)).order_by("-pk")
    for follow_up in follow_ups.prefetch_related(Prefetch("replies", Reply.objects.order_by("pk"))):
        concerns = given[follow_up.standing_id or 0].concerns
        replies = [visible_reply(reply, concerns, withheld) for reply in follow_up.replies.all()]
        is_open = open_query is not None and open_query.key == follow_up.key
        yield RecordQuery(Status(follow_up.status), follow_up.sent_at, is_open, replies)


def _state(standing: StandingVerdicts, row: int, of_item: RecordVerdict, verdict: Verdict) -> State:
    if of_item.withdrawn:
        return State.WITHDRAWN
    if not verdict.current or of_item.answer not in ("", verdict.answer):
        return State.REPLACED
    if standing.is_outdated(row, of_item):
        return State.CHANGED
    return State.STANDS if of_item in standing.standing(row) else State.REPLACED
