"""Saves a review's new items, each tied to the records that it stands for."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from reviewapp.extracts.data import fingerprint_keys, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.review.models import Item, Review, Standing
from reviewapp.review.standing.tracing import Trace, traces_of
from reviewapp.web.bulk import insert_rows

ITEMS_AT_ONCE = 2_000
"""Building one statement for a large study would leave its transaction silent for longer than PostgreSQL allows."""


class ItemRecords:
    """The records behind a review's items: all twins in its extract, by fingerprint."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self.traces: dict[str, list[Trace]] = defaultdict(list)

    @cached_property
    def index(self) -> StoredIndex:
        """A review that keeps a deleted extract's items has none, and gets no new items."""
        return StoredIndex(self.review.extract, self.review.settings)

    def read(self, fingerprints: Iterable[str]) -> None:
        """Call it ahead of `save`, so that the files are not read while the review is locked."""
        if sought := set(fingerprints) - self.traces.keys():
            rows = np.flatnonzero(pd.Index(self.index.fingerprints).isin(fingerprint_keys(sought))).tolist()
            for trace in traces_of(self.index, rows):
                self.traces[fingerprint_text(self.index.fingerprints[trace.row])].append(trace)

    def read_without_twins(self, rows: Mapping[str, int]) -> None:
        """For a pair's items, which stand for one row each. `rows` has it by the item's fingerprint."""
        if sought := {key: row for key, row in rows.items() if key not in self.traces}:
            for key, trace in zip(sought, traces_of(self.index, list(sought.values())), strict=True):
                self.traces[key] = [trace]

    def save(self, items: Collection[Item]) -> None:
        self.read(item.fingerprint for item in items)
        for item in items:
            item.compared = self.traces[item.fingerprint][0].values
        Item.objects.bulk_create(items, ITEMS_AT_ONCE)
        save_standings((item, trace) for item in items for trace in self.traces[item.fingerprint])


def save_standings(records: Iterable[tuple[Item, Trace]]) -> None:
    rows = [
        (item.pk, trace.extract_id, trace.row, trace.record_id, _own_values(item, trace), json.dumps(trace.namesakes))
        for item, trace in records
    ]
    insert_rows(Standing, ["item_id", "extract_id", "row", "record_id", "own_values", "namesakes"], rows)


def _own_values(item: Item, trace: Trace) -> str:
    compared = item.compared or {}
    return json.dumps({name: value for name, value in trace.values.items() if compared.get(name, value) != value})
