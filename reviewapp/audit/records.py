"""Which records an entry's view or download showed. An entry holds hashes of their ids, never the ids."""

from collections.abc import Collection
from hashlib import sha256
from typing import Any

from django.db.models import Q, QuerySet
from django.dispatch import Signal

from reviewapp.audit.models import AuditEntry

MOST_LISTED = 10_000
"""Keeps an entry below 400 kB. A larger download counts as showing any record of its extract."""

record_sought = Signal()
"""Sent with `record_id` and `extract_ids`. A receiver returns those of the extracts that do not hold the record."""


def record_keys(record_ids: Collection[str] | None) -> str:
    if record_ids is None or len(record_ids) > MOST_LISTED:
        return AuditEntry.UNLISTED
    # Where a record has several items, their ids add a last part to its own: "R17/HER2".
    owners = {record_id.rpartition("/")[0] for record_id in record_ids} - {""}
    return " ".join(sorted({_key(record_id) for record_id in owners.union(record_ids)}))


def showing_record(entries: QuerySet[AuditEntry], record_id: str) -> QuerySet[AuditEntry]:
    """The entries that list the record, and the unlisted ones unless their extract is known not to hold it."""
    unlisted = Q(record_keys=AuditEntry.UNLISTED)
    extract_ids = entries.filter(unlisted).order_by().values_list("extract_id", flat=True).distinct()
    answers: list[tuple[Any, Any]] = record_sought.send(None, record_id=record_id, extract_ids=list(extract_ids))
    ruled_out = [extract_id for _receiver, lacking in answers for extract_id in lacking]
    return entries.filter(Q(record_keys__contains=_key(record_id)) | (unlisted & ~Q(extract_id__in=ruled_out)))


def _key(record_id: str) -> str:
    """Hash an id, which keeps it from being read, but not from being guessed.

    A key would not help: an admin's search tries any id, and a key that survives a restore lies in the same backup.
    """
    return sha256(record_id.strip().encode()).hexdigest()[:16]
