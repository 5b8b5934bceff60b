"""Ties the items that 0.1.0 stored to their records.

This is no migration, since only the extracts' files know the records. It runs after the migrations, one source in a
transaction.
"""

import logging

import numpy as np
import pandas as pd
import pyarrow as pa
from django.db import transaction

from reviewapp.extracts.data import fingerprint_keys
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Source
from reviewapp.review.judged import with_verdicts
from reviewapp.review.models import Item, Review
from reviewapp.review.settling import marked_in
from reviewapp.review.standing.entering import ItemRecords, save_standings
from reviewapp.review.standing.tracing import Trace, locate, traces_of

log = logging.getLogger(__name__)

ITEMS_AT_ONCE = 500


def tie_old_items() -> None:
    for source in Source.objects.filter(
        pk__in=Item.objects.filter(compared__isnull=True).values("review__extract__source")
    ):
        try:
            _tie(source)
        except (FileNotFoundError, pa.ArrowInvalid):
            # One lost file must not keep the server from starting.
            log.warning("A file of source %s is missing or damaged. Restore it for the verdicts.", source.public_id)


@transaction.atomic
def _tie(source: Source) -> None:
    known: set[tuple[str, object]] = set()
    judged: list[tuple[Item, list[Trace]]] = []
    for review in Review.objects.filter(extract__source=source).order_by("extract", "-blind", "pk"):
        records = ItemRecords(review)
        items = list(with_verdicts(review.items.filter(compared__isnull=True).select_related("site").defer("shown")))
        records.read(item.fingerprint for item in items)
        for item in items:
            traces = records.traces[item.fingerprint]
            item.compared = traces[0].values if traces else {}
            item.marked = marked_in(item.current_verdicts, item.answer)
            item.unasked_alike = {item.site.slug: item.alike + 1} if item.alike else {}
            # A carried-over copy kept its original's time, and would outlast that one's withdrawal.
            is_carried = item.outcome and not any(verdict.expert_id for verdict in item.current_verdicts)
            if not (is_carried and (item.fingerprint, item.settled_at) in known):
                known.add((item.fingerprint, item.settled_at))
                save_standings((item, trace) for trace in traces)
                judged += [(item, traces)] if item.outcome else []
        Item.objects.bulk_update(items, ["compared", "marked", "unasked_alike"], ITEMS_AT_ONCE)
    for extract in source.extracts.order_by("pk"):
        _tie_later_twins(StoredIndex(extract), [each for each in judged if each[0].review.extract_id < extract.pk])


def _tie_later_twins(index: StoredIndex, judged: list[tuple[Item, list[Trace]]]) -> None:
    """In 0.1.0 a verdict also covered each record of a later extract that had the same values."""
    known = [(item.pk, trace) for item, traces in judged for trace in traces]
    tied = set(zip((pk for pk, _ in known), locate(index, [trace for _, trace in known]), strict=True))
    sought = pd.DataFrame({"key": fingerprint_keys(item.fingerprint for item, _ in judged)}).reset_index()
    twins = set[tuple[int, int]]()
    for version in index.fingerprint_versions:
        rows = np.flatnonzero(pd.Index(version).isin(sought["key"]))
        pairs = sought.merge(pd.DataFrame({"key": version[rows], "row": rows}))
        twins.update(zip(pairs["index"].tolist(), pairs["row"].tolist(), strict=True))
    new = sorted((place, row) for place, row in twins if (judged[place][0].pk, row) not in tied)
    for (place, _), trace in zip(new, traces_of(index, [row for _, row in new]), strict=True):
        item, traces = judged[place]
        traces.append(trace)
        save_standings([(item, trace)])
