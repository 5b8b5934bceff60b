"""Picks the verdicts that can bear on a few records, without reading what any of them says."""

from collections.abc import Collection

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import SourceSettings
from reviewapp.review.models import Review, Standing
from reviewapp.review.standing.renumbering import id_columns
from reviewapp.review.standing.tracing import rows_by_id


def standings_near(index: StoredIndex, rows: Collection[int]) -> list[int]:
    """The ids of all `Standing`s that `locate` needs to tell which lie at these rows.

    One is left out only if its row or its id places it elsewhere. Records that are found by their values compete for
    rows with the others of their extract, so those are all kept.
    """
    extract, wanted = index.extract, set(rows)
    stored = Standing.objects.filter(extract__source=extract.source_id, extract__lte=extract.pk)
    own, earlier = [], []
    for pk, extract_id, row, record_id in stored.values_list("pk", "extract", "row", "record_id"):
        if extract_id != extract.pk:
            earlier.append((pk, extract_id, record_id))
        elif row in wanted:
            own.append(pk)
    if not (earlier and _has_kept_its_id_columns(index)):
        return own + [pk for pk, _, _ in earlier]
    holders = rows_by_id(index.id_keys, (record_id for _, _, record_id in earlier))
    with_nameless = {extract_id for _, extract_id, record_id in earlier if not record_id}
    return own + [
        pk
        for pk, extract_id, record_id in earlier
        if extract_id in with_nameless or record_id not in holders or not wanted.isdisjoint(holders[record_id])
    ]


def _has_kept_its_id_columns(index: StoredIndex) -> bool:
    reviews = Review.objects.filter(extract__source=index.extract.source_id)
    others = SourceSettings.objects.filter(pk__in=reviews.values("settings")).exclude(pk=index.settings.pk)
    return all(index.extract.kind.id_columns(settings) == id_columns(index) for settings in others)
