"""Tells the audit log which extracts cannot have shown a record."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc
from django.dispatch import receiver

from reviewapp.audit.records import record_sought
from reviewapp.extracts.models import Extract
from reviewapp.extracts.storage import read_in_parts


@receiver(record_sought)
def extracts_without(record_id: str, extract_ids: Collection[UUID], **_: Any) -> list[UUID]:
    extracts = Extract.objects.filter(public_id__in=extract_ids).only("public_id", "indexes")
    return [extract.public_id for extract in extracts if not _holds(extract, record_id)]


def _holds(extract: Extract, record_id: str) -> bool:
    """Whether the extract has the id under any version of its settings, since these choose the id column."""
    return any(
        _names_record(pc.utf8_trim_whitespace(part["source_id"].cast(pa.string())), record_id)
        for path in {paths["items"] for paths in extract.indexes.values()}
        for part in read_in_parts(path, ["source_id"])
    )


def _names_record(item_ids: pa.Array, record_id: str) -> bool:
    return bool(pc.any(pc.or_(pc.equal(item_ids, record_id), pc.starts_with(item_ids, f"{record_id}/"))).as_py())
