"""The worker's side of an upload: reading it, and making its preview or its extract."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from reviewapp.audit.services import Action
from reviewapp.extracts import storage, summary
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.deliveries import Delivered, as_additions, as_whole, naming_of, proposed_delivery
from reviewapp.extracts.given_settings import difference
from reviewapp.extracts.importer import Proposal, Values, as_values
from reviewapp.extracts.index import write_index
from reviewapp.extracts.models import Delivery, Extract, Source, SourceSettings, Upload
from reviewapp.extracts.options import with_conventions
from reviewapp.extracts.signals import newest_changed
from reviewapp.extracts.upload_reading import Reading, import_report, lasting_options, new_doubts, read_upload
from reviewapp.extracts.versions import current_sites, last_settings, settings_version
from reviewapp.extracts.withholding import record_uses, source_uses, upload_values
from reviewapp.jobs.running import Run
from scoring.dataset import Tables
from scoring.memory import give_back_freed_memory
from scoring.messages import InputError, Message
from scoring.progress import part_of
from scoring.reading import Ambiguous, Misread, Unusable

IMPORTED = Action("extract.imported", _("Imported an extract"))


class _Outdated(Exception):
    """While the upload was worked on, an extract came or went, or a column of the source was hidden or dropped."""


class _Draft(NamedTuple):
    """The extract that an upload would make now."""

    newest: Extract | None
    same_file: Extract | None
    basis: list[Any]
    """As JSON: the newest extract, whether it is added to, and the same file's extract. A preview holds for one."""
    tables: Tables
    values: Values
    delivered: Delivered
    changes: tuple[Message, ...]
    """Why an admin should look at it."""
    is_confirmed: bool
    """Whether an admin has accepted a preview that told of all those."""
    asks_delivery: bool = False


def process(run: Run, upload: Upload) -> None:
    try:
        _process(run, upload)
    except Ambiguous as question:
        if upload.accepted is not None:
            # The admin's own settings left it open, and their form is the place to settle it.
            raise
        choices = [[value, _json(label)] for value, label in question.choices.items()]
        upload.question = {"text": question.message.to_json(), "option": question.option, "choices": choices}
        with run.finishing():
            upload.save(update_fields=["question", "options"])


def _json(label: Message | str) -> Any:
    return (label if isinstance(label, Message) else Message("%(text)s", text=label)).to_json()


def _process(run: Run, upload: Upload) -> None:
    with _deleting_if_refused(run, upload, unless=lambda error: isinstance(error, Misread)):
        reading = read_upload(upload, part_of(run.progress, 0, 0.6))
    upload.sha256 = reading.sha256
    with run.writing():
        upload.save(update_fields=["sha256"])
    # What a kind misses in a table may lie under another header or separator. Other formats are read in one way only.
    has_layout = any(
        table.report.details.keys() & {"separator", "sheet", "member"} for table in reading.tables.values()
    )
    with _deleting_if_refused(run, upload, unless=lambda error: has_layout and not isinstance(error, Unusable)):
        _preview_or_import(run, upload, reading)


@contextmanager
def _deleting_if_refused(run: Run, upload: Upload, *, unless: Callable[[InputError], bool]) -> Iterator[None]:
    """A refused file may hold what would have been dropped, so it stays only while another reading can help."""
    try:
        yield
    except InputError as error:
        if not (isinstance(error, Ambiguous) or upload.preview or upload.draft or unless(error)):
            with run.writing():
                Upload.objects.filter(pk=upload.pk).update(files=[])
            storage.delete_below(upload.prefix)
        raise


def _preview_or_import(run: Run, upload: Upload, reading: Reading) -> None:
    """Save a preview or the extract. It starts again if the source moves on, so no delivery overwrites another."""
    tables = upload.kind.dataset_type.arrange(reading.tables)
    while True:
        if upload.source:
            upload.source.refresh_from_db()
        newest = upload.source.newest_extract() if upload.source else None
        try:
            draft = _draft(upload, newest, tables, new_doubts(upload, reading))
            # The newest extract was loaded to compare or merge with, and the index is about to need as much.
            give_back_freed_memory()
            run.progress(0.7)
            data = _data(upload, draft)
            obstacle = data.dataset.obstacle()
            if obstacle or _needs_preview(upload, draft):
                _save_preview(run, upload, draft, data, import_report(reading, data.dataset)["files"], obstacle)
            else:
                _save_extract(run, upload, draft, data, reading)
            return
        except FileNotFoundError:
            if newest is None or Extract.objects.filter(pk=newest.pk).exists():
                raise
        except _Outdated:
            storage.delete_below(Extract(public_id=upload.public_id).prefix)


def _draft(upload: Upload, newest: Extract | None, tables: Tables, doubts: list[Message]) -> _Draft:
    delivery = upload.delivery or (upload.source.delivery if upload.source else "")
    draft = _draft_as(delivery, upload, newest, tables, doubts)
    if delivery or not upload.asks_delivery or draft.delivered.changes is None:
        return draft
    if proposed_delivery(draft.delivered.changes) == Delivery.ADDITIONS:
        # What can't be merged is shown as a whole delivery, with its warning.
        with suppress(InputError):
            draft = _draft_as(Delivery.ADDITIONS, upload, newest, tables, doubts)
    return draft._replace(asks_delivery=True)


def _draft_as(delivery: str, upload: Upload, newest: Extract | None, tables: Tables, doubts: list[Message]) -> _Draft:
    importer, previous = upload.kind.importer, last_settings(upload.source)
    carried = with_conventions(previous.values, upload.options) if previous else None
    earlier = ExtractData.of(newest) if newest else None
    deliver = partial(as_whole, upload, earlier, tables)
    if earlier and carried and delivery == Delivery.ADDITIONS:
        tables, settings, lacking, misfits = earlier.dataset.fit_additions(tables, importer.parse(carried))
        carried, doubts = as_values(settings), [*doubts, *misfits]
        deliver = partial(as_additions, upload, earlier, tables, lacking=lacking)
    same_file = upload.same_file()
    basis = [newest.pk if newest else None, deliver.func is as_additions, same_file.pk if same_file else None]
    seen = storage.read_json(upload.preview) if upload.accepted is not None else {}
    # A preview of 0.1.0 names no basis, and was of a whole delivery.
    if upload.accepted is not None and seen.get("basis", basis) == basis:
        values = upload_values(upload, upload.accepted)
        return _Draft(newest, same_file, basis, tables, values, deliver(values), (), is_confirmed=True)
    proposal = _proposal(upload, tables, carried)
    changes = (*doubts, *proposal.changes)
    keeps_accepted = upload.accepted is not None and _were_seen(changes, seen)
    values = upload_values(upload, upload.accepted) if upload.accepted and keeps_accepted else proposal.values
    delivered = deliver(values)
    is_confirmed = keeps_accepted and _were_seen(delivered.doubts, seen) and seen["basis"][-1] == basis[-1]
    return _Draft(newest, same_file, basis, tables, values, delivered, (*changes, *delivered.doubts), is_confirmed)


def _were_seen(changes: Sequence[Message], preview: dict[str, Any]) -> bool:
    return all(change in map(Message.from_json, preview["changes"]) for change in changes)


def _needs_preview(upload: Upload, draft: _Draft) -> bool:
    if upload.accepted is not None:
        return not draft.is_confirmed
    return bool(not upload.at_once or draft.changes or draft.asks_delivery or draft.same_file or upload.draft)


def _proposal(upload: Upload, tables: Tables, carried: Values | None) -> Proposal:
    importer = upload.kind.importer
    if upload.given is None:
        values, changes = importer.propose(tables, carried)
    else:
        answered = {name: value for name, value in upload.options.items() if name not in upload.remembered}
        values, changes = importer.propose_given(tables, with_conventions(upload.given, answered))
        changes += tuple(difference(importer, upload.given, source_uses(upload) | upload.changed_uses).notes)
        # A column that the source withholds may have come back under another name.
        if carried and importer.column_uses(carried):
            changes += importer.propose(tables, carried).changes
    if upload.draft:
        values = importer.propose(tables, upload.draft).values
    return Proposal(upload_values(upload, values), changes)


def _data(upload: Upload, draft: _Draft) -> ExtractData:
    source = upload.source or Source(kind_name=upload.kind_name)
    return ExtractData(
        draft.delivered.frames, SourceSettings(source=source, values=draft.values, sites=current_sites())
    )


def _lock_unchanged_source(source: Source, draft: _Draft) -> None:
    source.lock()
    if source.extracts.only("source").order_by("pk").last() != draft.newest:
        raise _Outdated


def _save_preview(
    run: Run, upload: Upload, draft: _Draft, data: ExtractData, reports: list[dict[str, Any]], obstacle: Message | None
) -> None:
    delivered = draft.delivered
    preview = {
        "values": draft.values,
        "changes": [change.to_json() for change in draft.changes],
        "obstacle": obstacle.to_json() if obstacle else None,
        "basis": draft.basis,
        "delivery": delivered.delivery,
        "asks_delivery": draft.asks_delivery,
        "record_changes": delivered.stored_changes,
        "files": reports,
        "item_count": len(data.items),
        "site_counts": summary.site_counts(data),
        "notes": summary.notes(data),
        "profile": upload.kind.importer.preview_profile(draft.tables, data),
    }
    with run.finishing():
        if upload.source:
            _lock_unchanged_source(upload.source, draft)
        # In a file beside the upload, not in the database: it shows columns that the admin may yet drop.
        upload.preview = storage.write_json(f"{upload.prefix}/preview-{run.token}.json", preview)
        upload.accepted = None
        upload.save(update_fields=["preview", "accepted", "options"])


def _save_extract(run: Run, upload: Upload, draft: _Draft, data: ExtractData, reading: Reading) -> None:
    extract = Extract(
        public_id=upload.public_id,
        name=upload.name,
        sha256=upload.sha256,
        report=import_report(reading, data.dataset),
        delivery=draft.delivered.delivery,
        changes=draft.delivered.stored_changes,
        created_by=upload.created_by,
        **summary.summary(data),
    )
    run.progress(0.8)
    folder = f"{extract.prefix}/tables/{run.token}"
    extract.tables = {
        name: storage.write_table(f"{folder}/{number}.parquet", frame)
        for number, (name, frame) in enumerate(data.tables.items())
    }
    run.progress(0.9)
    index = write_index(f"{folder}/index", data)
    with run.finishing():
        extract.source = upload.source or Source.objects.create(name=upload.source_name, kind_name=upload.kind_name)
        _lock_unchanged_source(extract.source, draft)
        # Uploads of one file take turns here, also those for different sources.
        list(Upload.objects.filter(sha256=upload.sha256).select_for_update(no_key=True).order_by("pk").values("pk"))
        values = data.settings.values
        if upload_values(upload, values) != values or upload.same_file() != draft.same_file:
            raise _Outdated
        if not extract.source.delivery and naming_of(upload, values):
            extract.source.delivery = upload.delivery
            extract.source.save(update_fields=["delivery"])
        record_uses(extract.source, values, upload.changed_uses)
        options = lasting_options(upload, reading)
        extract.settings = settings_version(extract.source, values, data.settings.sites, options)
        extract.indexes = {str(extract.settings.version): index}
        extract.save()
        upload.extract, upload.files, upload.preview, upload.accepted = extract, [], "", None
        upload.draft = upload.given = None
        upload.save()
        IMPORTED.record(upload.created_by, extract, source=extract.source, items=extract.item_count, hash=upload.sha256)
        newest_changed.send(Extract, extract=extract)
    storage.delete_below(upload.prefix)
    for earlier_attempt in set(storage.listing(f"{extract.prefix}/tables")[0]) - {str(run.token)}:
        storage.delete_below(f"{extract.prefix}/tables/{earlier_attempt}")
