import json
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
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
from reviewapp.extracts.cost import queue_by_size
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.deleting import DELETED, DISCARDED, delete_wholly, locked_for_deletion
from reviewapp.extracts.deliveries import takes_additions
from reviewapp.extracts.given_settings import difference, source_values
from reviewapp.extracts.importer import DROPPED, HIDDEN, Values
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.models import Delivery, Extract, Source, Upload
from reviewapp.extracts.options import with_conventions
from reviewapp.extracts.signals import extract_deleting, extract_emptying
from reviewapp.extracts.upload_reading import FILE_DELETED
from reviewapp.extracts.versions import last_settings
from reviewapp.extracts.withholding import (
    Request,
    changed_uses,
    extract_values,
    require_still_dropped,
    strictness,
    upload_values,
)
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.parts import cancel
from reviewapp.jobs.running import run_now
from reviewapp.web.database import long_transaction
from reviewapp.web.errors import StateError
from scoring.delivery import NO_IDS
from scoring.messages import InputError, Message, translatable
from scoring.reading import Limits, ReadOptions

UPLOADED = Action("upload.received", _("Uploaded a file"))
REREAD = Action("upload.reread", _("Changed how an upload is read"))
ACCEPTED = Action("upload.accepted", _("Accepted an upload’s settings"))
RENAMED = Action("source.renamed", _("Renamed a source"))
DELIVERY_SET = Action("source.delivery_set", _("Changed what a source’s files hold"))
SETTINGS_EXPORTED = Action("settings.exported", _("Downloaded a source’s settings"))

NO_EXTRACT = translatable("The source has no extract, and so no settings.")

SHORT_JOB_BYTES = 20 * 2**20
QUICK_CELLS = 10_000_000
"""Changed settings are applied to so many in a few seconds."""


def start_upload(
    *,
    actor: User | None,
    files: Sequence[File],
    source: Source | None = None,
    source_name: str = "",
    kind: str = "",
    options: Mapping[str, Any] | None = None,
    settings: Values | None = None,
    at_once: bool = False,
    delivery: str = "",
    asks_delivery: bool = False,
) -> Upload:
    """`at_once` skips the preview, unless the file was imported before, has another shape or would lose records.

    `settings` are those of another source, to be used in place of this one's or of a proposal. Where neither
    `delivery` nor the source says what the files hold, `asks_delivery` proposes it. Otherwise they are the whole.
    """
    names = [PurePath(file.name or "").name for file in files]
    if len(set(names)) < len(names):
        raise InputError("Two of the files have the same name. Rename one.")
    size = sum(file.size for file in files)
    Limits().check("file_bytes", size)
    _check_delivery(source, delivery)
    previous = last_settings(source)
    remembered = with_conventions(previous.read_options, previous.values) if previous else {}
    options = options or {}
    kind = source.kind_name if source else kind or next(iter(KINDS))
    importer, stricter = KINDS[kind].importer, {}
    if settings is not None:
        settings = importer.checked(_storable(settings), settings, imported=False)
        stricter = difference(importer, settings, source.column_uses if source else {}).stricter
    # The row comes first, so that the files of an upload that breaks off are discarded with it.
    upload = Upload.objects.create(
        name=names[0][:240] + (f" (+{len(names) - 1})" if names[1:] else ""),
        size=size,
        source=source,
        source_name=(source.name if source else source_name or PurePath(names[0].removesuffix(".gz")).stem)[:200],
        kind_name=kind,
        given=settings,
        changed_uses=stricter,
        options=_checked_options({**remembered, **options}),
        remembered={name: value for name, value in remembered.items() if name not in options},
        at_once=at_once,
        delivery=delivery,
        asks_delivery=asks_delivery,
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
def reread_upload(
    *,
    actor: User,
    upload: Upload,
    options: Mapping[str, Any],
    values: Values | None = None,
    seen: Values | None = None,
    delivery: str = "",
) -> None:
    """The options are added to those chosen before; None takes one back.

    `values` are the settings as the admin has chosen them so far. The next preview keeps them where they still fit.
    """
    _lock_while_waiting(upload)
    if not upload.files:
        raise StateError(FILE_DELETED)
    if upload.preview and values is not None and values != upload_values(upload, _waiting_values(upload)):
        upload.draft = _chosen_values(upload, values, seen)
    elif upload.accepted is not None:
        upload.draft = upload.accepted
    before, upload.options = upload.options, _checked_options({**upload.options, **options})
    upload.remembered = {
        name: value for name, value in upload.remembered.items() if before.get(name) == upload.options.get(name)
    }
    if upload.draft:
        answered = {name: value for name, value in upload.options.items() if before.get(name) != value}
        upload.draft = with_conventions(upload.draft, answered)
    upload.accepted, upload.preview, upload.delivery = None, "", delivery or upload.delivery
    _read(upload)
    REREAD.record(actor, upload, source=upload.source, options=sorted(upload.options))


@transaction.atomic
def accept_upload(
    *, actor: User | None, upload: Upload, values: Values | None = None, seen: Values | None = None, delivery: str = ""
) -> None:
    """Import with these settings, or with those of the preview. `seen` are the ones that the admin started from.

    If another `delivery`, or an extract that came meanwhile, raises a new doubt, there is a new preview instead.
    """
    _lock_while_waiting(upload)
    if not upload.preview:
        raise StateError("The upload has no preview to accept. Settle how it is read first.")
    accepted = _waiting_values(upload) if values is None else _chosen_values(upload, values, seen)
    preview = storage.read_json(upload.preview)
    if preview.get("obstacle") and accepted == preview["values"] and delivery in ("", preview["delivery"]):
        raise InputError("%(text)s", text=Message.from_json(preview["obstacle"]))
    upload.accepted = accepted
    # A program that never names a delivery gives its source no answer to remember.
    is_answered = preview.get("asks_delivery") or (upload.source and upload.source.delivery)
    upload.delivery = delivery or (preview.get("delivery", Delivery.WHOLE) if is_answered else upload.delivery)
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
    *,
    actor: User | None,
    path: Path | Sequence[Path],
    name: str,
    source: Source | None = None,
    kind: str = "",
    delivery: str = "",
) -> Extract:
    """Upload, accept the proposal and import, without a worker. `name` is that of the source, if it is a new one."""
    with ExitStack() as stack:
        paths = [path] if isinstance(path, Path | str) else path
        files = [File(stack.enter_context(Path(each).open("rb"))) for each in paths]
        upload = start_upload(
            actor=actor, files=files, source=source, source_name=name, kind=kind, at_once=True, delivery=delivery
        )
    _work_on(upload)
    while upload.extract is None:
        accept_upload(actor=actor, upload=upload)
        _work_on(upload)
    return Extract.objects.get(public_id=upload.public_id)


@transaction.atomic
def change_settings(*, actor: User, extract: Extract, values: Values, seen: Values | None = None) -> None:
    """Start the job that applies the settings. `seen` are the ones that the admin started from.

    Rankings and studies keep the version that they were made with.
    """
    _lock_for_change(extract)
    importer, current = extract.kind.importer, extract_values(extract)
    _require_unchanged(seen, current)
    values = importer.checked(_storable(values), current, imported=True)
    changed = changed_uses(importer, chosen=values, current=current, seen=seen or extract.settings.values)
    require_still_dropped(extract.source, changed)
    _apply(actor, extract, Request(values=values, changed_uses=changed))


def find_more_meanings(*, actor: User, extract: Extract) -> bool:
    """Start the job that applies the meanings that the extract's settings lack. Returns whether they lack any."""
    current = extract_values(extract)
    importer = extract.kind.importer
    values = importer.with_more_meanings(ExtractData.of(extract), current, extract.item_count)
    if importer.parse(values) == importer.parse(current):
        return False
    change_settings(actor=actor, extract=extract, values=values, seen=current)
    return True


def export_settings(*, actor: User, source: Source) -> Values:
    if (values := source_values(source)) is None:
        raise StateError(NO_EXTRACT)
    SETTINGS_EXPORTED.record(actor, source, source=source)
    return values


@transaction.atomic
def give_settings(*, actor: User, source: Source, given: Values) -> tuple[Extract, list[Message]]:
    """Apply another source's settings to this one's newest extract. Returns it, and notes on what stays withheld."""
    if (extract := source.newest_extract()) is None:
        raise StateError(NO_EXTRACT)
    _lock_for_change(extract)
    importer, current = extract.kind.importer, extract_values(extract)
    given = importer.checked(_storable(given), given, imported=False)
    gone = {name: use for name, use in importer.column_uses(current).items() if use == DROPPED}
    uses = extract.source.column_uses | gone
    stricter, notes = difference(importer, given, uses)
    # The extract's values never change: it hides what it can no longer drop.
    withheld = {name: HIDDEN for name, use in (uses | stricter).items() if strictness(use)} | gone
    try:
        values = importer.checked(importer.with_column_uses(given, withheld, imported=False), current, imported=True)
    except InputError as error:
        raise InputError("The given settings do not fit the file. %(why)s", why=error.message) from None
    _apply(actor, extract, Request(values=values, changed_uses=stricter))
    return extract, notes


@transaction.atomic
def rename_source(*, actor: User, source: Source, name: str) -> None:
    source.name = name
    source.save(update_fields=["name"])
    RENAMED.record(actor, source, source=source)


@transaction.atomic
def set_delivery(*, actor: User, source: Source, delivery: str) -> None:
    """Change what the source's files are taken to hold."""
    _check_delivery(source, delivery)
    source.delivery = delivery
    source.save(update_fields=["delivery"])
    DELIVERY_SET.record(actor, source, source=source, delivery=delivery)


@long_transaction
def delete_extract(*, actor: User, extract: Extract) -> None:
    """Delete the extract with all that came from it. A source goes with its last extract."""
    extract = locked_for_deletion(extract, actor)
    source = extract.source
    DELETED.record(actor, extract, source=source, items=extract.item_count, hash=extract.sha256)
    extract_deleting.send(Extract, extract=extract)
    extract_emptying.send(Extract, extract=extract)
    is_last = not source.extracts.exclude(pk=extract.pk).exists()
    for upload in Upload.objects.filter(source=source, extract=None) if is_last else ():
        DISCARDED.record(actor, upload, source=source)
    if not is_last:
        _preview_anew(source)
    delete_wholly(source if is_last else extract)


def _preview_anew(source: Source) -> None:
    """Read the waiting uploads again, whose previews may show values of any extract that they were merged with."""
    waiting = Upload.objects.filter(source=source, extract=None)
    for upload in waiting.select_for_update(no_key=True).order_by("pk"):
        if previews := [name for name in storage.listing(upload.prefix)[1] if name.startswith("preview-")]:
            for name in previews:
                transaction.on_commit(partial(default_storage.delete, f"{upload.prefix}/{name}"), robust=True)
            cancel(Job.objects.filter(pk=upload.job_id or 0))
            upload.draft, upload.accepted = upload.accepted or upload.draft, None
            upload.preview, upload.at_once = "", False
            _read(upload)


def _check_delivery(source: Source | None, delivery: str) -> None:
    if source and delivery == Delivery.ADDITIONS and not takes_additions(source):
        raise InputError(NO_IDS)


def _lock_for_change(extract: Extract) -> None:
    extract.refresh_from_db(from_queryset=Extract.objects.select_for_update(no_key=True))
    extract.source.refresh_from_db()
    if extract.job and extract.job.unfinished:
        raise StateError("The last change of settings is still being applied. Wait until it is done.")


def _apply(actor: User, extract: Extract, request: Request) -> None:
    extract.requested = request
    queue = queue_by_size(extract, QUICK_CELLS)
    extract.job = tasks.apply_settings.start(queue=queue, extract_id=extract.pk, actor_id=actor.pk)
    extract.save(update_fields=["job", "requested"])


def _waiting_values(upload: Upload) -> Values:
    return upload.accepted or storage.read_json(upload.preview)["values"]


def _chosen_values(upload: Upload, values: Values, seen: Values | None) -> Values:
    """Check the admin's settings for the upload, and note on it which columns they hide, drop or show again."""
    importer, waiting = upload.kind.importer, _waiting_values(upload)
    current = upload_values(upload, waiting)
    _require_unchanged(seen, current)
    values = importer.checked(_storable(values), current, imported=False)
    upload.changed_uses |= changed_uses(importer, chosen=values, current=current, seen=seen or waiting)
    return values


def _require_unchanged(seen: Values | None, current: Values) -> None:
    if seen is not None and seen != current:
        raise StateError("The settings were changed after you read them. Read them again, and repeat your change.")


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
