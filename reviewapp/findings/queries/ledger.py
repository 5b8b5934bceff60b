"""Every change of a query's status passes through here, under the lock of its source."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from reviewapp.extracts.models import Extract, Source
from reviewapp.findings.models import ANSWERS, OF_RECORD, FollowUp, Reply, Status
from reviewapp.findings.queries.selectors import Query, follow_ups_of
from reviewapp.review.models import Standing
from reviewapp.web.errors import DeletedError

WRITTEN_AT_ONCE = 1000
_CHANGING = ["asked", "status", "as_of", "sent_at", "answered_at", "changed_at"]


class Ledger:
    """The source's follow-ups as they are now, which may be newer than those that its queries were read with."""

    def __init__(self, extract: Extract) -> None:
        self.extract = extract
        self.now = timezone.now()
        self.follow_ups = {follow_up.key: follow_up for follow_up in follow_ups_of(extract)}
        self._changed: dict[str, FollowUp] = {}
        self._item_ids: dict[str, list[int]] = {}
        self._replies: list[Reply] = []

    def admit(self, queries: Iterable[Query]) -> None:
        """Give a follow-up to those that have none. A general query that lacks one was withdrawn."""
        for query in queries:
            if query.verdicts:
                self.follow_ups.setdefault(query.key, self._new(query.follow_up.standing_id))

    def admit_closed(self, keys: Iterable[str]) -> None:
        """The same for queries that are no longer open, unless their records were deleted."""
        wanted = [int(key[1:]) for key in keys if key.startswith(OF_RECORD) and key not in self.follow_ups]
        standings = Standing.objects.filter(extract__source=self.extract.source_id).only("item")
        for standing in standings.in_bulk(wanted).values():
            follow_up = self._new(standing.pk)
            self.follow_ups[follow_up.key] = follow_up
            self._item_ids[follow_up.key] = [standing.item_id]

    def is_new_to_reporter(self, query: Query) -> bool:
        return not query.asks.issubset(self.follow_ups[query.key].asked)

    def note_asked(self, query: Query) -> None:
        follow_up = self._change(query.key)
        follow_up.asked = sorted(query.asks.union(follow_up.asked))
        self._item_ids[query.key] = [verdict.item_id for verdict in query.verdicts]

    def move(self, key: str, status: Status, *, as_of: datetime | None) -> None:
        self._change(key).move_to(status, now=self.now, as_of=as_of)

    def note_answered(self, key: str, *, as_of: datetime | None) -> None:
        """For a reply that picks no status."""
        follow_up = self._change(key)
        follow_up.status = follow_up.status if follow_up.status in ANSWERS else Status.SENT
        follow_up.answered_at, follow_up.as_of, follow_up.changed_at = self.now, as_of, self.now

    def add_reply(self, key: str, reply: Reply) -> None:
        reply.follow_up, reply.received_at = self._change(key), self.now
        self._replies.append(reply)

    def save(self) -> None:
        FollowUp.objects.bulk_create(
            self._changed.values(),
            WRITTEN_AT_ONCE,
            update_conflicts=True,
            update_fields=_CHANGING,
            unique_fields=["id"],
        )
        link = FollowUp.items.through
        links = [
            link(followup_id=follow_up.pk, item_id=item_id)
            for key, follow_up in self._changed.items()
            for item_id in self._item_ids.get(key, ())
        ]
        link.objects.bulk_create(links, WRITTEN_AT_ONCE, ignore_conflicts=True)
        Reply.objects.bulk_create(self._replies, WRITTEN_AT_ONCE)

    def _new(self, standing_id: int | None) -> FollowUp:
        return FollowUp(standing_id=standing_id, changed_at=self.now)

    def _change(self, key: str) -> FollowUp:
        self._changed[key] = self.follow_ups[key]
        return self._changed[key]


@contextmanager
def open_ledger(extract: Extract, queries: Iterable[Query]) -> Iterator[Ledger]:
    """Read the queries before, so that no file is read under the lock."""
    with transaction.atomic():
        list(Source.objects.select_for_update(no_key=True).filter(pk=extract.source_id).values("pk"))
        if not Extract.objects.filter(pk=extract.pk).exists():
            raise DeletedError("The extract has been deleted.")
        ledger = Ledger(extract)
        ledger.admit(queries)
        yield ledger
        ledger.save()
