"""Keeps a copy of each extract's findings in the database, made by the selector that the pages use."""

from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.models import Count, Max

from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import listed_extracts
from reviewapp.findings.index import Index
from reviewapp.findings.selectors import Finding, findings_of
from reviewapp.reporting.models import CopiedFinding, FindingsCopy
from reviewapp.review.models import Item, Standing, Verdict
from reviewapp.web.bulk import insert_rows
from reviewapp.web.sql import database_time

COLUMNS = ["extract_id", "row", "item_id", "source_id", "fields", "note", "answer", "simulated"]
COLUMNS += ["standing_id", "superseded_at"]
DELETED_AT_ONCE = 10_000


def copy_findings() -> None:
    """Renew the copies that are out of date. If none is, no file is read."""
    copied = dict(FindingsCopy.objects.values_list("extract", "digest"))
    for extract, digest in _digests().items():
        if digest != copied.get(extract.pk):
            with suppress(FileNotFoundError):  # The extract has just been deleted.
                _renew(extract, copied.get(extract.pk, ""), digest)


def _digests() -> dict[Extract, str]:
    """For each extract, a hash of what its findings follow from: its index, and its source's work up to it."""
    work = defaultdict[int, list[Any]](list)
    for tally in (
        Verdict.objects.values_list("review__extract", "review", "review__state", "current").annotate(Count("pk")),
        Item.objects.values_list("review__extract", "review").annotate(Count("settled_at"), Max("settled_at")),
        Standing.objects.exclude(withdrawn_at=None).values_list("extract").annotate(Max("withdrawn_at")),
    ):
        for line in sorted(tally, key=repr):
            work[line[0]].append(line)
    so_far, digests = defaultdict[int, list[Any]](list), {}
    for extract in listed_extracts().order_by("pk"):
        so_far[extract.source_id] += work[extract.pk]
        state = (extract.settings_id, extract.indexes, extract.source.reporter_column, so_far[extract.source_id])
        digests[extract] = sha256(repr(state).encode()).hexdigest()
    return digests


def _renew(extract: Extract, old_digest: str, digest: str) -> None:
    """Renew an extract's copy. Only the differences are written, so that SQLite's write lock is held briefly."""
    stored = CopiedFinding.objects.filter(extract=extract)
    wanted = {_line(extract, finding) for finding in findings_of(Index(extract))}
    present = set(stored.values_list(*COLUMNS))
    outdated, new = [row for _, row, *_ in present - wanted], sorted(wanted - present)
    with transaction.atomic():
        if not Extract.objects.select_for_update(no_key=True).filter(pk=extract.pk).values_list("pk"):
            return
        copy, _ = FindingsCopy.objects.get_or_create(extract=extract)
        if copy.digest != old_digest:  # Another worker was quicker.
            return
        for start in range(0, len(outdated), DELETED_AT_ONCE):
            stored.filter(row__in=outdated[start : start + DELETED_AT_ONCE]).delete()
        insert_rows(CopiedFinding, COLUMNS, [(*line, database_time(superseded_at)) for *line, superseded_at in new])
        copy.digest = digest
        copy.save()


def _line(extract: Extract, finding: Finding) -> tuple[Any, ...]:
    follow_up = finding.query.follow_up
    superseded_at = follow_up.changed_at if finding.status != follow_up.status else None
    content = "|".join(finding.fields), finding.note, finding.verdict.answer, finding.simulated
    return extract.pk, finding.row, finding.item.pk, finding.source_id, *content, follow_up.standing_id, superseded_at
