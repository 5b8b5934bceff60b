"""Saves a review's new items, each tied to the records that it stands for."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData, fingerprint_keys, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.kinds import Shown
from reviewapp.review.models import Item, Review, Standing
from reviewapp.review.standing.tracing import Trace, traces_of
from reviewapp.web.bulk import insert_rows

STANDING_COLUMNS = ["item_id", "extract_id", "row", "record_id", "own_values", "namesakes"]
ITEMS_AT_ONCE = 2_000


class ItemRecords:
    """The records behind a review's items: all twins in its extract, by fingerprint."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self.traces: dict[str, list[Trace]] = defaultdict(list)

    @cached_property
    def index(self) -> StoredIndex:
        """A review that keeps a deleted extract's items has none, and gets no new items."""
        return StoredIndex(self.review.extract, self.review.settings)

    def read(self, fingerprints: Iterable[str], without_twins: Mapping[str, int] = {}) -> None:
        """Call it ahead of `save`, so that the files are not read while the review is locked.

        A pair's items stand for one row each, which `without_twins` has by the item's fingerprint.
        """
        keyed = [(key, row) for key, row in without_twins.items() if key not in self.traces]
        if sought := set(fingerprints) - self.traces.keys() - without_twins.keys():
            rows = np.flatnonzero(pd.Index(self.index.fingerprints).isin(fingerprint_keys(sought))).tolist()
            keyed += [(fingerprint_text(self.index.fingerprints[row]), row) for row in rows]
        if keyed:
            for (key, _), trace in zip(keyed, traces_of(self.index, [row for _, row in keyed]), strict=True):
                self.traces[key].append(trace)

    def shown(self, rows: Mapping[str, int]) -> list[list[Shown]]:
        """What an expert sees of the items with these fingerprints, each of which has one of its rows."""
        if not self.review.extract.kind.shows_rows_alone:
            return self._data.kind.show(self._data, np.array(list(rows.values()), int)) if rows else []
        self.read(rows)
        return [[{"name": name, "value": value} for name, value in self.traces[key][0].values.items()] for key in rows]

    @cached_property
    def _data(self) -> ExtractData:
        return ExtractData.of(self.review.extract, self.review.settings)

    def save(self, items: Collection[Item]) -> None:
        self.read(item.fingerprint for item in items)
        for item in items:
            item.compared = self.traces[item.fingerprint][0].values
        Item.objects.bulk_create(items, ITEMS_AT_ONCE)
        save_standings((item, trace) for item in items for trace in self.traces[item.fingerprint])


def save_standings(records: Iterable[tuple[Item, Trace]]) -> None:
    rows = [standing_row(item.pk, item.compared or {}, trace) for item, trace in records]
    insert_rows(Standing, STANDING_COLUMNS, rows)


def standing_row(item_id: int, compared: Mapping[str, str], trace: Trace) -> tuple[object, ...]:
    values = {} if trace.values == compared else trace.values
    own_values = {name: value for name, value in values.items() if compared.get(name, value) != value}
    return item_id, trace.extract_id, trace.row, trace.record_id, json.dumps(own_values), json.dumps(trace.namesakes)
