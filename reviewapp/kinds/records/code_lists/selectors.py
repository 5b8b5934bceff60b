from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from reviewapp.extracts.models import Extract, Source, SourceSettings
from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.stored import record_settings
from scoring.records.code_lists import CodeList


class ListUse(NamedTuple):
    source: Source
    columns: list[str]


def uploaded_lists() -> QuerySet[UploadedList]:
    return UploadedList.objects.defer("labels").order_by("name")


def code_lists(names: Collection[str] | None = None) -> dict[str, CodeList]:
    """The uploaded lists of these names, or all."""
    rows = uploaded_lists() if names is None else uploaded_lists().filter(name__in=[name for name in names if name])
    return {name: _loaded(public_id) for name, public_id in rows.values_list("name", "public_id")}


def list_uses() -> dict[str, list[ListUse]]:
    """By a list's name, the sources in which an extract's settings choose it, and for which columns."""
    current = SourceSettings.objects.filter(source__kind_name="records", pk__in=Extract.objects.values("settings"))
    columns: dict[str, dict[Source, set[str]]] = defaultdict(lambda: defaultdict(set))
    for settings in current.select_related("source").order_by("source__name"):
        for column in record_settings(settings).columns:
            if column.code_list:
                columns[column.code_list][settings.source].add(column.name)
    return {name: [ListUse(source, sorted(names)) for source, names in uses.items()] for name, uses in columns.items()}


@lru_cache(maxsize=64)
def _loaded(public_id: UUID) -> CodeList:
    return CodeList(UploadedList.objects.filter(public_id=public_id).values_list("labels", flat=True).first() or {})
