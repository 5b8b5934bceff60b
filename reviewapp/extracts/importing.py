"""The worker's side of an upload: reading it, and making its preview or its extract."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.audit.services import Action
from reviewapp.extracts import storage, summary
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.given_settings import difference
from reviewapp.extracts.importer import Proposal, Values
from reviewapp.extracts.index import write_index
from reviewapp.extracts.models import Extract, Source, SourceSettings, Upload
from reviewapp.extracts.options import with_conventions
from reviewapp.extracts.upload_reading import Reading, import_report, new_doubts, read_upload
from reviewapp.extracts.versions import current_sites, last_settings, settings_version
from reviewapp.extracts.withholding import record_uses, source_uses, upload_values
from reviewapp.jobs.running import Run
from scoring.messages import InputError, Message
from scoring.progress import part_of
from scoring.reading import Ambiguous, Misread, Table, Unusable

IMPORTED = Action("extract.imported", _("Imported an extract"))


class _UsesChanged(Exception):
    """A column of the source was hidden or dropped while the extract's files were being written."""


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
    importer, report = upload.kind.importer, import_report(reading)
    tables = upload.kind.dataset_type.arrange(reading.tables)
    values = upload.accepted
    if values is None:
        proposal = _proposal(upload, tables, new_doubts(upload, reading))
        if not upload.at_once or proposal.changes or upload.draft or upload.same_file():
            _save_preview(run, upload, tables, proposal, report["files"])
            return
        values = proposal.values
    run.progress(0.7)
    while True:
        values = upload_values(upload, values)
        with suppress(_UsesChanged):
            _save_extract(run, upload, _data(upload, importer.keep(tables, values), values), report)
            return
        storage.delete_below(Extract(public_id=upload.public_id).prefix)


def _proposal(upload: Upload, tables: Mapping[str, Table], doubts: list[Message]) -> Proposal:
    importer, previous = upload.kind.importer, last_settings(upload.source)
    carried = with_conventions(previous.values, upload.options) if previous else None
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
    return Proposal(upload_values(upload, values), (*doubts, *changes))


def _data(upload: Upload, frames: Mapping[str, pd.DataFrame], values: Values) -> ExtractData:
    source = upload.source or Source(kind_name=upload.kind_name)
    return ExtractData(frames, SourceSettings(source=source, values=values, sites=current_sites()))


def _save_preview(
    run: Run, upload: Upload, tables: Mapping[str, Table], proposal: Proposal, reports: list[dict[str, Any]]
) -> None:
    importer = upload.kind.importer
    data = _data(upload, importer.keep(tables, proposal.values), proposal.values)
    preview = {
        "values": proposal.values,
        "changes": [change.to_json() for change in proposal.changes],
        "files": reports,
        "item_count": len(data.items),
        "site_counts": summary.site_counts(data),
        "notes": summary.notes(data),
        "profile": importer.preview_profile(tables, data),
    }
    # In a file beside the upload, not in the database: it shows columns that the admin may yet drop.
    upload.preview = storage.write_json(f"{upload.prefix}/preview-{run.token}.json", preview)
    with run.finishing():
        upload.save(update_fields=["preview", "sha256", "options"])


def _save_extract(run: Run, upload: Upload, data: ExtractData, report: dict[str, Any]) -> None:
    extract = Extract(
        public_id=upload.public_id,
        name=upload.name,
        sha256=upload.sha256,
        report=report,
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
        extract.source.refresh_from_db(from_queryset=Source.objects.select_for_update(no_key=True))
        values = data.settings.values
        if upload_values(upload, values) != values:
            raise _UsesChanged
        record_uses(extract.source, values, upload.changed_uses)
        options = upload.remembered | upload.options
        extract.settings = settings_version(extract.source, values, data.settings.sites, options)
        extract.indexes = {str(extract.settings.version): index}
        extract.save()
        upload.extract, upload.files, upload.preview, upload.accepted = extract, [], "", None
        upload.draft = upload.given = None
        upload.save()
        IMPORTED.record(upload.created_by, extract, source=extract.source, items=extract.item_count, hash=upload.sha256)
    storage.delete_below(upload.prefix)
    for earlier_attempt in set(storage.listing(f"{extract.prefix}/tables")[0]) - {str(run.token)}:
        storage.delete_below(f"{extract.prefix}/tables/{earlier_attempt}")
