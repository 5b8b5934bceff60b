"""Every change of a query's status passes through here, under the lock of its source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from reviewapp.extracts.models import Extract, Source
from reviewapp.findings.models import ANSWERS, OF_RECORD, FollowUp, Reply, Status
from reviewapp.findings.queries.selectors import Query, follow_ups_of, is_new_to, recipient
from reviewapp.review.models import Standing
from reviewapp.web.bulk import insert_rows
from reviewapp.web.errors import DeletedError
from reviewapp.web.sql import database_time

WRITTEN_AT_ONCE = 1000
_LISTS = ["asked", "sent_to"]
_CHANGING = [*_LISTS, "status", "as_of", "sent_at", "answered_at", "changed_at"]
_OF_REPLY = ["follow_up_id", "status", "right_value", "text", "outdated", "listed_at", "received_at"]


class Ledger:
    """The source's follow-ups as they are now, which may be newer than those that its queries were read with."""

    def __init__(self, extract: Extract) -> None:
        self.extract = extract
        self.now = timezone.now()
        self.follow_ups = {follow_up.key: follow_up for follow_up in follow_ups_of(extract)}
        self._stored = {key: _state(follow_up) for key, follow_up in self.follow_ups.items()}
        self._changed: dict[str, FollowUp] = {}
        self._item_ids: dict[str, list[int]] = {}
        self._replies: list[tuple[str, Reply]] = []

    def admit(self, queries: Iterable[Query]) -> None:
        """Give a follow-up to the queries that have none. A general query that lacks one was withdrawn."""
        for query in queries:
            if query.verdicts and query.key not in self.follow_ups:
                self.follow_ups[query.key] = self._new(query.follow_up.standing_id)

    def admit_closed(self, keys: Iterable[str]) -> None:
        """Give a follow-up to the queries that are no longer open, unless their records were deleted."""
        wanted = [int(key[1:]) for key in keys if key.startswith(OF_RECORD) and key not in self.follow_ups]
        standings = Standing.objects.filter(extract__source=self.extract.source_id).only("item")
        for standing in standings.in_bulk(wanted).values():
            follow_up = self._new(standing.pk)
            self.follow_ups[follow_up.key] = follow_up
            self._item_ids[follow_up.key] = [standing.item_id]

    def is_new_to_reporter(self, query: Query) -> bool:
        return is_new_to(query.reporter, query.asks, self.follow_ups[query.key])

    def note_asked(self, query: Query) -> None:
        follow_up = self._change(query.key)
        follow_up.asked = sorted(query.asks.union(follow_up.asked))
        self._item_ids[query.key] = [verdict.item_id for verdict in query.verdicts]

    def note_recipient(self, query: Query) -> None:
        if query.verdicts and query.reporter:
            follow_up = self._change(query.key)
            follow_up.sent_to = sorted({recipient(query.reporter), *follow_up.sent_to})

    def move(self, key: str, status: Status, *, as_of: datetime | None) -> None:
        self._change(key).move_to(status, now=self.now, as_of=as_of)

    def note_answered(self, key: str, *, as_of: datetime | None) -> None:
        """Mark a question as answered by a reply that picks no status."""
        follow_up = self._change(key)
        follow_up.status = follow_up.status if follow_up.status in ANSWERS else Status.SENT
        follow_up.answered_at, follow_up.as_of, follow_up.changed_at = self.now, as_of, self.now

    def add_reply(self, key: str, reply: Reply) -> None:
        self._change(key)
        self._replies.append((key, reply))

    def save(self) -> None:
        """Write the changes. An upload changes thousands of queries in a few ways, so each way is one statement."""
        FollowUp.objects.bulk_create([each for each in self._changed.values() if not each.pk], WRITTEN_AT_ONCE)
        for change, ids in self._changes().items():
            values = {name: list(value) if name in _LISTS else value for name, value in change}
            for start in range(0, len(ids), WRITTEN_AT_ONCE):
                FollowUp.objects.filter(pk__in=ids[start : start + WRITTEN_AT_ONCE]).update(**values)
        self._save_links()
        self._save_replies()

    def _changes(self) -> dict[tuple[tuple[str, Any], ...], list[int]]:
        """The ids of the stored follow-ups, by the fields and values that they are to get."""
        changes = defaultdict(list)
        for key in self._changed.keys() & self._stored.keys():
            now = zip(_CHANGING, _state(self._changed[key]), self._stored[key], strict=True)
            changes[tuple((name, value) for name, value, before in now if value != before)].append(
                self._changed[key].pk
            )
        return {change: ids for change, ids in changes.items() if change}

    def _save_links(self) -> None:
        link = FollowUp.items.through
        wanted = {(each.pk, item_id) for key, each in self._changed.items() for item_id in self._item_ids.get(key, ())}
        stored = link.objects.filter(followup__in=follow_ups_of(self.extract)).values_list("followup", "item")
        insert_rows(link, ["followup_id", "item_id"], sorted(wanted.difference(stored)))

    def _save_replies(self) -> None:
        received_at = database_time(self.now)
        rows = [
            (self._changed[key].pk, *reply.content, reply.outdated, database_time(reply.listed_at), received_at)
            for key, reply in self._replies
        ]
        insert_rows(Reply, _OF_REPLY, rows)

    def _new(self, standing_id: int | None) -> FollowUp:
        return FollowUp(standing_id=standing_id, changed_at=self.now)

    def _change(self, key: str) -> FollowUp:
        self._changed[key] = self.follow_ups[key]
        return self._changed[key]


def _state(follow_up: FollowUp) -> tuple[Any, ...]:
    values = (getattr(follow_up, name) for name in _CHANGING)
    return tuple(tuple(value) if isinstance(value, list) else value for value in values)


@contextmanager
def open_ledger(extract: Extract, queries: Iterable[Query]) -> Iterator[Ledger]:
    """Lock the source and give its ledger. Read the queries before, so that no file is read under the lock."""
    with transaction.atomic():
        list(Source.objects.select_for_update(no_key=True).filter(pk=extract.source_id).values("pk"))
        if not Extract.objects.filter(pk=extract.pk).exists():
            raise DeletedError("The extract has been deleted.")
        ledger = Ledger(extract)
        ledger.admit(queries)
        yield ledger
        ledger.save()
