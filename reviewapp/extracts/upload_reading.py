"""Reading an upload's files, and checking that the options which its source remembers still fit them."""

import hashlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from reviewapp.extracts import storage
from reviewapp.extracts.models import Upload
from scoring.dataset import Dataset
from scoring.messages import InputError, Message, translatable
from scoring.progress import Progress
from scoring.reading import Ambiguous, Doubt, Misread, ReadOptions, Table

FILE_DELETED = translatable("The uploaded file was refused and is deleted. Mend it, and upload it again.")

TOLERATED_GROWTH = 0.02
"""How far a doubt may exceed that about the last extract: a few more ragged rows in a hundred are no news."""


class Reading(NamedTuple):
    tables: dict[str, Table]
    """By the name of the file."""
    sha256: str
    doubts: list[Doubt]


def read_upload(upload: Upload, progress: Progress) -> Reading:
    """Read the files. A remembered option that they disprove yields, in `upload.options`, to what they tell."""
    if not upload.files:
        raise InputError(FILE_DELETED)
    upload.options = upload.remembered | upload.options
    with ExitStack() as stack:
        paths = {name: stack.enter_context(storage.local_path(stored)) for name, stored in upload.files}
        tables, doubts = _read_fittingly(upload, paths, progress)
        hashes = sorted(map(_hash, paths.values()))
    sha256 = hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
    return Reading(tables, sha256, doubts)


def new_doubts(upload: Upload, reading: Reading) -> list[Message]:
    """Why the options need an admin's look. A doubt that was accepted for the last extract is not raised again."""
    last = upload.source.extracts.only("report", "source").order_by("pk").last() if upload.source else None
    accepted = last.report.get("doubts", {}) if last else {}
    return [
        doubt.message
        for doubt in reading.doubts
        if doubt.disproves
        or (doubt.option in upload.remembered and doubt.extent > accepted.get(doubt.option, 0) + TOLERATED_GROWTH)
    ]


def lasting_options(upload: Upload, reading: Reading) -> dict[str, Any]:
    """What the source remembers for its next file. An option that this one disproves was obeyed for it alone."""
    disproved = {doubt.option for doubt in reading.doubts if doubt.disproves}
    return {name: value for name, value in (upload.remembered | upload.options).items() if name not in disproved}


def import_report(reading: Reading, dataset: Dataset) -> dict[str, Any]:
    """What an extract keeps of how its files were read."""
    largest_last = sorted(reading.doubts, key=lambda doubt: doubt.extent)
    return {
        "files": [_file_report(name, table, dataset) for name, table in reading.tables.items()],
        "doubts": {doubt.option: doubt.extent for doubt in largest_last},
    }


def _read_fittingly(upload: Upload, paths: dict[str, Path], progress: Progress) -> tuple[dict[str, Table], list[Doubt]]:
    inherited = upload.remembered.keys() & upload.options.keys()
    try:
        tables = upload.kind.importer.read(paths, msgspec.convert(upload.options, ReadOptions), progress)
    except Misread as error:
        if isinstance(error, Ambiguous) or error.option not in inherited:
            raise
        option, proof = error.option, []
    else:
        doubts = [doubt for table in tables.values() for doubt in table.report.doubts]
        disproofs = [doubt for doubt in doubts if doubt.disproves and doubt.option in inherited]
        if not disproofs:
            return tables, doubts
        option, proof = disproofs[0].option, [disproofs[0].message]
        del tables
    set_aside = Message(
        "The source remembers “%(option)s: %(value)s”. That does not fit this file, so it is read without it.",
        option=option,
        value=str(upload.options.pop(option)),
    )
    tables, doubts = _read_fittingly(upload, paths, progress)
    detected = {table.report.details.get(option) for table in tables.values()}
    if len(detected) == 1 and None not in detected:
        upload.options[option] = detected.pop()
    return tables, [*(Doubt(option, message) for message in [*proof, set_aside]), *doubts]


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _file_report(name: str, table: Table, dataset: Dataset) -> dict[str, Any]:
    report = table.report
    unused = dataset.rows_left_out(name, table, dataset.settings)
    counts = {"read": report.read, "kept": report.kept - unused, "reported": report.reported + unused}
    notes = [note.to_json() for note in report.notes]
    return {"name": name, "format": report.format, "details": report.details, "notes": notes, **counts}
