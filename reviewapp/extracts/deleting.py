"""Deleting a row with all that hangs on it: later stages' rows, their jobs, and their files."""

import re
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from django.db.models import ForeignObjectRel
from django.urls.converters import UUIDConverter
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.models import AuditEntry
from reviewapp.audit.services import Action
from reviewapp.extracts import storage
from reviewapp.extracts.models import Extract, Source, Upload
from reviewapp.extracts.signals import extract_locking
from reviewapp.jobs.models import Job
from reviewapp.jobs.parts import cancel
from reviewapp.web.errors import DeletedError

DISCARDED = Action("upload.discarded", _("Discarded an upload"))
DELETED = Action("extract.deleted", _("Deleted an extract"))

ABANDONED_AFTER = timedelta(hours=24)


def locked_for_deletion(extract: Extract, actor: User) -> Extract:
    """Lock the extract's source, itself and later stages' rows of it, in that order. Returns it as it now is."""
    source = Source.objects.select_for_update(no_key=True).filter(pk=extract.source_id).first()
    locked = Extract.objects.select_for_update(no_key=True).filter(pk=extract.pk).first()
    if source is None or locked is None:
        raise DeletedError("“%(name)s” has been deleted.", name=extract.name)
    locked.source = source
    extract_locking.send(Extract, extract=locked, actor=actor)
    return locked


def delete_wholly(row: Source | Extract | Upload) -> None:
    """Record `DISCARDED` or `DELETED` in the same transaction: the audit row is what releases the files."""
    awaited = _awaited_jobs()
    row.delete()
    cancel(Job.objects.filter(pk__in=awaited - _awaited_jobs()))
    # A worker's chores make up for these if they fail.
    transaction.on_commit(sweep_files, robust=True)
    transaction.on_commit(empty_write_ahead_log, robust=True)


def discard_abandoned_uploads() -> None:
    old = Upload.objects.filter(touched_at__lt=timezone.now() - ABANDONED_AFTER).exclude(job__state__in=Job.UNFINISHED)
    for upload_id in old.values_list("pk", flat=True):
        with transaction.atomic():
            if upload := Upload.objects.select_for_update().filter(pk__in=old.filter(pk=upload_id)).first():
                if not upload.extract_id:
                    DISCARDED.record(None, upload, source=upload.source)
                upload.delete()


def sweep_temporary_files() -> None:
    """Delete what a killed process left behind, which may be a whole upload with the columns to drop."""
    oldest = (timezone.now() - ABANDONED_AFTER).timestamp()
    for path in list(settings.FILE_UPLOAD_TEMP_DIR.rglob("*")):
        with suppress(OSError):
            if path.is_file() and path.stat().st_mtime < oldest:
                path.unlink()


def sweep_files() -> None:
    """Delete the files of what is recorded as deleted, and uploaded files that are imported.

    A folder that merely has no row is left alone: the database may be a new one, or restored from an older backup.
    """
    for top in ("uploads", "extracts"):
        folders = [name for name in storage.listing(top)[0] if re.fullmatch(UUIDConverter.regex, name)]
        ended = AuditEntry.objects.filter(action__in=[DISCARDED.code, DELETED.code], subject_id__in=folders)
        released: set[UUID | None] = set(ended.values_list("subject_id", flat=True))
        if top == "uploads":
            released.update(Extract.objects.filter(public_id__in=folders).values_list("public_id", flat=True))
        for folder in released:
            storage.delete_below(f"{top}/{folder}")


def _awaited_jobs() -> set[int]:
    """The unfinished jobs that a row of any stage refers to."""
    links = [link for link in Job._meta.get_fields(include_hidden=True) if isinstance(link, ForeignObjectRel)]
    return {
        job_id
        for link in links
        if link.related_model is not Job
        for job_id in link.related_model._base_manager.filter(
            **{f"{link.field.name}__state__in": Job.UNFINISHED}
        ).values_list(link.field.attname, flat=True)
    }


def empty_write_ahead_log() -> None:
    """SQLite's log holds deleted values until it is written over. A long reader prevents this, so it is repeated."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            # All writers wait for as long as the checkpoint does.
            cursor.execute("PRAGMA busy_timeout = 200")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {patience}")
