"""The worker's side of an upload: reading it, and making its preview or its extract."""

import hashlib
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.audit.services import Action
from reviewapp.extracts import storage, summary
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import Proposal, Values
from reviewapp.extracts.index import write_index
from reviewapp.extracts.models import Extract, Source, SourceSettings, Upload
from reviewapp.extracts.versions import current_sites, last_settings, settings_version
from reviewapp.jobs.running import Run
from scoring.messages import Message
from scoring.progress import Progress, part_of
from scoring.reading import Ambiguous, ReadOptions, Table

IMPORTED = Action("extract.imported", _("Imported an extract"))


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
            upload.save(update_fields=["question"])


def _json(label: Message | str) -> Any:
    return (label if isinstance(label, Message) else Message("%(text)s", text=label)).to_json()


def _process(run: Run, upload: Upload) -> None:
    files, upload.sha256 = _read(upload, part_of(run.progress, 0, 0.6))
    reports = [_report(name, table) for name, table in files.items()]
    importer = upload.kind.importer
    tables = importer.arrange(files)
    values = upload.accepted
    if values is None:
        previous = last_settings(upload.source)
        proposal = importer.propose(tables, previous.values if previous else None)
        if not upload.at_once or proposal.changes or upload.same_file():
            _save_preview(run, upload, tables, proposal, reports)
            return
        values = proposal.values
    run.progress(0.7)
    _save_extract(run, upload, _data(upload, importer.keep(tables, values), values), reports)


def _read(upload: Upload, progress: Progress) -> tuple[dict[str, Table], str]:
    with ExitStack() as stack:
        paths = {name: stack.enter_context(storage.local_path(stored)) for name, stored in upload.files}
        tables = upload.kind.importer.read(paths, msgspec.convert(upload.options, ReadOptions), progress)
        hashes = sorted(map(_hash, paths.values()))
    return tables, hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _report(name: str, table: Table) -> dict[str, Any]:
    report = table.report
    counts = {"read": report.read, "kept": report.kept, "reported": report.reported}
    notes = [note.to_json() for note in report.notes]
    return {"name": name, "format": report.format, "details": report.details, "notes": notes, **counts}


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
        "profile": importer.profile({name: table.frame for name, table in tables.items()}, proposal.values),
    }
    # In a file beside the upload, not in the database: it shows columns that the admin may yet drop.
    upload.preview = storage.write_json(f"{upload.prefix}/preview-{run.token}.json", preview)
    with run.finishing():
        upload.save(update_fields=["preview", "sha256"])


def _save_extract(run: Run, upload: Upload, data: ExtractData, reports: list[dict[str, Any]]) -> None:
    extract = Extract(
        public_id=upload.public_id,
        name=upload.name,
        sha256=upload.sha256,
        report={"files": reports},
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
        extract.settings = settings_version(extract.source, data.settings.values, data.settings.sites, upload.options)
        extract.indexes = {str(extract.settings.version): index}
        extract.save()
        upload.extract, upload.files, upload.preview, upload.accepted = extract, [], "", None
        upload.save()
        IMPORTED.record(upload.created_by, extract, source=extract.source, items=extract.item_count, hash=upload.sha256)
    storage.delete_below(upload.prefix)
    for earlier_attempt in set(storage.listing(f"{extract.prefix}/tables")[0]) - {str(run.token)}:
        storage.delete_below(f"{extract.prefix}/tables/{earlier_attempt}")
