import json
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import Any

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts import storage, tasks
from reviewapp.extracts.deleting import DELETED, DISCARDED, delete_wholly
from reviewapp.extracts.importer import Values
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.models import Extract, Source, Upload
from reviewapp.extracts.signals import extract_deleting
from reviewapp.extracts.versions import current_sites, last_settings, settings_version
from reviewapp.jobs.models import Queue
from reviewapp.jobs.running import run_now
from reviewapp.web.errors import StateError
from scoring.messages import InputError, Message
from scoring.reading import Limits, ReadOptions

UPLOADED = Action("upload.received", _("Uploaded a file"))
REREAD = Action("upload.reread", _("Changed how an upload is read"))
ACCEPTED = Action("upload.accepted", _("Accepted an upload’s settings"))
SETTINGS_CHANGED = Action("extract.settings_changed", _("Changed an extract’s settings"))
RENAMED = Action("source.renamed", _("Renamed a source"))

SHORT_JOB_BYTES = 20 * 2**20
SHORT_JOB_ITEMS = 500_000


def start_upload(
    *,
    actor: User | None,
    files: Sequence[File],
    source: Source | None = None,
    source_name: str = "",
    kind: str = "",
    options: Mapping[str, Any] | None = None,
    at_once: bool = False,
) -> Upload:
    """`at_once` skips the preview, unless the file was imported before or its shape has changed."""
    names = [PurePath(file.name or "").name for file in files]
    if len(set(names)) < len(names):
        raise InputError("Two of the files have the same name. Rename one.")
    size = sum(file.size for file in files)
    Limits().check("file_bytes", size)
    previous = last_settings(source)
    # The row comes first, so that the files of an upload that breaks off are discarded with it.
    upload = Upload.objects.create(
        name=names[0][:240] + (f" (+{len(names) - 1})" if names[1:] else ""),
        size=size,
        source=source,
        source_name=(source.name if source else source_name or PurePath(names[0].removesuffix(".gz")).stem)[:200],
        kind_name=source.kind_name if source else kind or next(iter(KINDS)),
        options=_checked_options({**(previous.read_options if previous else {}), **(options or {})}),
        at_once=at_once,
        created_by=actor,
    )
    upload.files = [
        [name, default_storage.save(f"{upload.prefix}/{number}", file)]
        for number, (name, file) in enumerate(zip(names, files, strict=True))
    ]
    with transaction.atomic():
        _read(upload)
        UPLOADED.record(actor, upload, source=source, files=len(files), bytes=size)
    return upload


@transaction.atomic
def reread_upload(*, actor: User, upload: Upload, options: Mapping[str, Any]) -> None:
    """The options are added to those chosen before; None takes one back."""
    _lock_while_waiting(upload)
    upload.options = _checked_options({**upload.options, **options})
    upload.accepted, upload.preview = None, ""
    _read(upload)
    REREAD.record(actor, upload, source=upload.source, options=sorted(upload.options))


@transaction.atomic
def accept_upload(*, actor: User | None, upload: Upload, values: Values | None = None) -> None:
    """Import with these settings, or with the proposed ones."""
    _lock_while_waiting(upload)
    if not upload.preview:
        raise StateError("The upload has no preview to accept. Settle how it is read first.")
    proposed = storage.read_json(upload.preview)["values"]
    if values is not None:
        values = upload.kind.importer.checked(_storable(values), proposed, imported=False)
    upload.accepted = proposed if values is None else values
    _read(upload)
    ACCEPTED.record(actor, upload, source=upload.source)


@transaction.atomic
def discard_upload(*, actor: User, upload: Upload) -> None:
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
    if upload.extract_id:
        raise StateError("The upload is already imported. Delete its extract instead.")
    DISCARDED.record(actor, upload, source=upload.source)
    delete_wholly(upload)


def import_file(
    *, actor: User | None, path: Path | Sequence[Path], name: str, source: Source | None = None, kind: str = ""
) -> Extract:
    """Upload, accept the proposal and import, without a worker. `name` is that of the source, if it is a new one."""
    with ExitStack() as stack:
        paths = [path] if isinstance(path, Path | str) else path
        files = [File(stack.enter_context(Path(each).open("rb"))) for each in paths]
        upload = start_upload(actor=actor, files=files, source=source, source_name=name, kind=kind, at_once=True)
    _work_on(upload)
    if upload.extract is None:
        accept_upload(actor=actor, upload=upload)
        _work_on(upload)
    return Extract.objects.get(public_id=upload.public_id)


@transaction.atomic
def change_settings(*, actor: User, extract: Extract, values: Values) -> None:
    """Rankings and studies keep the version that they were made with."""
    extract.refresh_from_db(from_queryset=Extract.objects.select_for_update())
    if extract.job and extract.job.unfinished:
        raise StateError("The last change of settings is still being applied. Wait until it is done.")
    values = extract.kind.importer.checked(_storable(values), extract.settings.values, imported=True)
    version = settings_version(extract.source, values, current_sites(), extract.settings.read_options)
    queue = Queue.SHORT if extract.item_count <= SHORT_JOB_ITEMS else Queue.LONG
    extract.job = tasks.apply_settings.start(queue=queue, extract_id=extract.pk, settings_id=version.pk)
    extract.save(update_fields=["job"])
    SETTINGS_CHANGED.record(actor, extract, source=extract.source, version=version.version)


@transaction.atomic
def rename_source(*, actor: User, source: Source, name: str) -> None:
    source.name = name
    source.save(update_fields=["name"])
    RENAMED.record(actor, source, source=source)


@transaction.atomic
def delete_extract(*, actor: User, extract: Extract) -> None:
    """With all that came from it. A source goes with its last extract."""
    source = extract.source
    DELETED.record(actor, extract, source=source, items=extract.item_count, hash=extract.sha256)
    extract_deleting.send(Extract, extract=extract)
    is_last = not source.extracts.exclude(pk=extract.pk).exists()
    for upload in Upload.objects.filter(source=source, extract=None) if is_last else ():
        DISCARDED.record(actor, upload, source=source)
    delete_wholly(source if is_last else extract)


def _checked_options(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value not in (None, "")}
    try:
        return msgspec.to_builtins(msgspec.convert(given, ReadOptions, strict=False))
    except msgspec.ValidationError as error:
        raise InputError("An option for reading the file is not valid: %(why)s.", why=str(error)) from None


def _storable(values: Values) -> Values:
    if re.search(r"[\ud800-\udfff]|\\u0000", json.dumps(values, ensure_ascii=False)):
        raise InputError("The settings hold a character that is not text.")
    return values


def _lock_while_waiting(upload: Upload) -> None:
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
    if upload.state in (Upload.State.WORKING, Upload.State.IMPORTED):
        raise StateError("The upload is being read, or is already imported.")


def _read(upload: Upload) -> None:
    queue = Queue.SHORT if upload.size <= SHORT_JOB_BYTES else Queue.LONG
    upload.job = tasks.read_upload.start(queue=queue, upload_id=upload.pk)
    upload.question, upload.touched_at = None, timezone.now()
    upload.save()


def _work_on(upload: Upload) -> None:
    run_now(upload.job)
    upload.refresh_from_db()
    if upload.question:
        raise InputError("%(text)s", text=Message.from_json(upload.question["text"]))
