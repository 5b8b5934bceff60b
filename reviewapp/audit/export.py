"""The log as CSV, sent in pieces so that its size does not matter."""

import json
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import pandas as pd
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.models import AuditEntry
from reviewapp.audit.selectors import entries_for
from reviewapp.audit.services import Action
from scoring.writing import write_csv

EXPORTED = Action("audit.exported", _("Exported the audit log"))

COLUMNS = ["at", "actor_name", "actor_id", "action", "source_name", "source_id", "subject_id", "details"]
COLUMNS += ["subject_type", "subject_name", "unlisted"]
ROWS_AT_ONCE = 20_000


def export_log(reader: User, search: dict[str, Any]) -> StreamingHttpResponse:
    EXPORTED.record(reader, search=_described(search))
    headers = {"Content-Disposition": str(content_disposition_header(True, "audit-log.csv"))}
    pieces = _pieces(entries_for(reader, **search))
    return StreamingHttpResponse(pieces, content_type="text/csv; charset=utf-8", headers=headers)


def _described(search: dict[str, Any]) -> list[str]:
    """The search as the log records it, without the record's id."""
    return [name if name == "record" else f"{name}={value}" for name, value in search.items() if value]


def _pieces(entries: QuerySet[AuditEntry]) -> Iterator[bytes]:
    yield _csv([])
    rest = entries
    while rows := list(rest.values_list("pk", *COLUMNS)[:ROWS_AT_ONCE]):
        yield _csv([[_text(cell) for cell in row[1:]] for row in rows]).partition(b"\n")[2]
        last_pk, last_at, *_others = rows[-1]
        rest = entries.filter(at__lte=last_at).exclude(at=last_at, pk__gte=last_pk)


def _csv(rows: list[list[str]]) -> bytes:
    file = BytesIO()
    write_csv(pd.DataFrame(rows, columns=COLUMNS, dtype="str"), file)
    return file.getvalue()


def _text(cell: Any) -> str:
    if not cell:
        return ""
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, dict) else str(cell)
