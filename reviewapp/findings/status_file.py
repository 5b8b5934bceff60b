"""Reads the statuses from a correction list that came back."""

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils import translation

from reviewapp.extracts.storage import local_copy
from reviewapp.findings.models import Status
from reviewapp.findings.services import Record
from scoring.messages import InputError
from scoring.reading import Limits, ReadOptions, read_table
from scoring.reading.limits import MIB

LIMITS = Limits(file_bytes=50 * MIB, unpacked_bytes=200 * MIB, rows=200_000)


def read_statuses(upload: UploadedFile) -> dict[Record, Status]:
    """The status of each record. A row with an empty status says nothing."""
    LIMITS.check("file_bytes", upload.size or 0)
    with local_copy(upload) as path:
        table = read_table(path, ReadOptions(), limits=LIMITS)
    columns = {str(name).strip().lower(): column for name, column in table.frame.items()}
    if not {"source_id", "status"} <= columns.keys():
        raise InputError("The file needs the columns source_id and status, as in the correction list.")
    known = _spellings()
    statuses: dict[Record, Status] = {}
    rows = columns.get("row", [""] * len(table.frame))
    for line, source_id, row, written in zip(table.lines, columns["source_id"], rows, columns["status"], strict=True):
        if not (word := _plain(written)):
            continue
        if word not in known:
            raise InputError("Line %(line)s: the status must be one of %(known)s.", line=str(line), known=Status.values)
        if statuses.setdefault(Record(source_id, row), known[word]) != known[word]:
            raise InputError("Line %(line)s gives an id another status than an earlier line does.", line=str(line))
    return statuses


def _spellings() -> dict[str, Status]:
    """Each status by its code, and by its label in every language."""
    known = {_plain(status.value): status for status in Status}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            known |= {_plain(str(status.label)): status for status in Status}
    return known


def _plain(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())
