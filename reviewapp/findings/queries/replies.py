"""Takes in statuses and replies. An older list never overwrites a newer status."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.findings.index import Index
from reviewapp.findings.models import ANSWERS, FollowUp, Reply, Status
from reviewapp.findings.queries.ledger import Ledger, open_ledger
from reviewapp.findings.queries.matching import Match, Matcher
from reviewapp.findings.queries.returned import Row, read_returned
from reviewapp.findings.queries.selectors import Query, follow_ups_of, queries_of
from scoring.messages import InputError
from scoring.reading.options import naming_file

STATUS_SET = Action("findings.status_set", _("Changed the status of findings"), hints_at_scores=True)


@dataclass
class Receipt:
    changed: int = 0
    """The queries that have a new status."""
    replies: int = 0
    outdated: int = 0
    """The rows that were older than their query's status. Their replies are kept."""
    closed: int = 0
    """The rows whose queries were fixed or withdrawn meanwhile. Their replies are kept."""
    repeated: int = 0
    unknown_ids: list[str] = field(default_factory=list)
    """The ids of the rows that belong to no query of the source, and were passed over."""
    left_out: list[str] = field(default_factory=list)


def take_files(*, actor: User, index: Index, files: Sequence[UploadedFile]) -> Receipt:
    """Take in returned files. A fault in any refuses them all, and a file that was taken before changes nothing."""
    returned = read_returned(files)
    receipt = take_rows(actor=actor, index=index, rows=returned.rows)
    receipt.left_out = returned.left_out
    return receipt


def take_rows(*, actor: User, index: Index, rows: Sequence[Row]) -> Receipt:
    queries = queries_of(index)
    matcher = Matcher(index, queries, rows)
    matched = [(row, matcher.matches(row)) for row in rows]
    matches = [match for _row, found in matched for match in found]
    _refuse_contradictions(matches)
    receipt = _take(actor, index.extract, queries, matches)
    receipt.unknown_ids += [row.source_id for row, found in matched if not found]
    return receipt


def set_statuses(
    *, actor: User, extract: Extract, queries: Sequence[Query], status: Status, reply: str = ""
) -> Receipt:
    """Set a status on the analyst's own word, as after a telephone call."""
    return _take(actor, extract, queries, [Match(query.key, Row(status=status, reply=reply)) for query in queries])


def _refuse_contradictions(matches: Iterable[Match]) -> None:
    """Refuse two statuses for one query from lists of the same age. Of lists of different ages, the newer counts."""
    given: dict[tuple[str, datetime | None], Status] = {}
    for match in matches:
        if (status := _status_in(match)) and given.setdefault((match.key, _listed_at(match)), status) != status:
            with naming_file(match.row.file):
                raise InputError(
                    "Line %(line)s gives an id another status than an earlier line does.", line=str(match.row.line)
                )


def _take(actor: User, extract: Extract, queries: Sequence[Query], matches: list[Match]) -> Receipt:
    keys = {match.key for match in matches}
    open_queries = {query.key: query for query in queries if query.key in keys}
    with open_ledger(extract, open_queries.values()) as ledger:
        ledger.admit_closed(keys)
        intake = _Intake(ledger, open_queries)
        for match in sorted(matches, key=lambda match: _listed_at(match) or ledger.now):
            intake.take(match)
        receipt = intake.receipt
        receipt.changed = len(intake.statuses)
        if receipt.changed or receipt.replies:
            statuses = sorted(set(intake.statuses.values()))
            counts: dict[str, Any] = {"findings": receipt.changed, "replies": receipt.replies}
            STATUS_SET.record(actor, extract, source=extract.source, statuses=statuses, **counts)
    return receipt


class _Intake:
    def __init__(self, ledger: Ledger, queries: dict[str, Query]) -> None:
        self.ledger, self.queries, self.receipt = ledger, queries, Receipt()
        self.statuses: dict[str, str] = {}
        """The new statuses, by the query's key."""
        self._replies = defaultdict[str, list[Reply]](list)
        keys = {follow_up.pk: key for key, follow_up in ledger.follow_ups.items()}
        for reply in Reply.objects.filter(follow_up__in=follow_ups_of(ledger.extract)).order_by("pk"):
            self._replies[keys[reply.follow_up_id]].append(reply)

    def take(self, match: Match) -> None:
        row, status = match.row, _status_in(match)
        if not (follow_up := self.ledger.follow_ups.get(match.key)):
            self.receipt.unknown_ids.append(row.source_id)
            return
        is_reply = bool(status in ANSWERS or row.right_value or row.reply)
        if not (status or is_reply):
            return
        reply = Reply(status=status or "", right_value=row.right_value, text=row.reply, listed_at=_listed_at(match))
        if self._is_repeated(match, follow_up, reply, is_reply):
            self.receipt.repeated += 1
            return
        reply.outdated = self._is_outdated(match, follow_up)
        self.receipt.outdated += reply.outdated
        self.receipt.closed += match.key not in self.queries
        if not reply.outdated:
            self._apply(match, follow_up, is_reply)
        if is_reply:
            self.ledger.add_reply(match.key, reply)
            self._replies[match.key].append(reply)
            self.receipt.replies += 1

    def _is_repeated(self, match: Match, follow_up: FollowUp, reply: Reply, is_reply: bool) -> bool:
        earlier = self._replies[match.key]
        if _is_of_list(match) and any(
            (each.listed_at, each.content) == (reply.listed_at, reply.content) for each in earlier
        ):
            return True
        if reply.status not in ("", follow_up.status) or (reply.status != Status.OPEN and self._is_new(match)):
            return False
        if not is_reply:
            return follow_up.answered_at is None
        has_news = (reply.right_value or reply.text) and not (earlier and earlier[-1].content == reply.content)
        return not (match.reference or has_news)

    def _is_outdated(self, match: Match, follow_up: FollowUp) -> bool:
        """A list without references is of an unknown age, so it can only give the first answer.

        A row is also too old if the query has come to ask something else that the reporter has not seen.
        """
        if not match.reference:
            return match.row.is_of_list and follow_up.answered_at is not None
        if self._is_new(match) and not match.reference.asks_the_same(self.queries[match.key]):
            return True
        listed_at = match.reference.listed_at
        if _status_in(match) in (Status.OPEN, Status.SENT) and follow_up.answered_at:
            return follow_up.answered_at > listed_at
        return bool(follow_up.as_of and follow_up.as_of > listed_at)

    def _is_new(self, match: Match) -> bool:
        return match.key in self.queries and self.ledger.is_new_to_reporter(self.queries[match.key])

    def _apply(self, match: Match, follow_up: FollowUp, is_reply: bool) -> None:
        status, query, before = _status_in(match), self.queries.get(match.key), follow_up.status
        as_of = _listed_at(match) or (follow_up.as_of if match.row.is_of_list else self.ledger.now)
        if status:
            self.ledger.move(match.key, status, as_of=as_of)
        elif not (query and query.findings):
            self.ledger.note_answered(match.key, as_of=as_of)
        elif before == Status.OPEN or self._is_new(match):
            # A finding waits for a status, whatever else is replied.
            self.ledger.move(match.key, Status.SENT, as_of=as_of)
        if query and status != Status.OPEN:
            self.ledger.note_asked(query)
            # A list from before this extract went to whoever had the record then.
            if (_listed_at(match) or self.ledger.now) >= self.ledger.extract.created_at:
                self.ledger.note_recipient(query)
        if follow_up.status != before or (status and not is_reply):
            self.statuses[match.key] = follow_up.status


def _status_in(match: Match) -> Status | None:
    return None if match.reference and match.row.status == match.reference.printed else match.row.status


def _listed_at(match: Match) -> datetime | None:
    return match.reference and match.reference.listed_at


def _is_of_list(match: Match) -> bool:
    return bool(match.reference or match.row.is_of_list)
