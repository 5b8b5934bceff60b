"""Tells an id column that was merely renamed from one that numbers the records anew."""

from functools import lru_cache

import numpy as np
import pandas as pd

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, SourceSettings

IDS_COMPARED = 200


def id_columns(index: StoredIndex) -> tuple[str, ...]:
    return index.extract.kind.id_columns(index.settings)


def have_same_ids(one: StoredIndex, other: StoredIndex) -> bool:
    """Whether an id names the same record in both extracts.

    Under other id columns most unchanged items must show it. Where a new column has changed all, their values must.
    """
    if not (one.has_ids and other.has_ids):
        return False
    if id_columns(one) == id_columns(other):
        return True
    unchanged = unchanged_rows(one, other)
    if unchanged.empty:
        return _are_alike_by_id(one, other)
    return bool(np.mean(one.id_keys[unchanged.index] == other.id_keys[unchanged]) > 0.5)


def _are_alike_by_id(one: StoredIndex, other: StoredIndex) -> bool:
    """Whether the items with one id differ in less than half as many values as items that are paired by chance."""
    ids, here, there = np.intersect1d(one.id_keys, other.id_keys, return_indices=True)
    names = sorted(set(one.columns).intersection(other.columns))
    if not (len(ids) and names):
        return False
    # The ids are hashes in order, so the first are a random sample, and neighbours are unrelated.
    then, now = (
        index.attribute_fields(rows[:IDS_COMPARED], names)[names].to_numpy(object)
        for index, rows in ((one, here), (other, there))
    )
    return bool(2 * np.sum(then != now) < np.sum(then != np.roll(now, 1, axis=0)))


def unchanged_rows(one: StoredIndex, other: StoredIndex) -> pd.Series:
    """By its row in `one`, the row in `other` of each item whose key without its id is in both exactly once."""
    here, there = (_unique_keys(index.extract, index.settings, index.paths["items"]) for index in (one, other))
    places = pd.Index(there).get_indexer(pd.Index(here))
    return pd.Series(there.index[places[places >= 0]], here.index[places >= 0])


@lru_cache(maxsize=4)
def _unique_keys(extract: Extract, settings: SourceSettings, stored_path: str) -> pd.Series:
    """By row, the keys that only one item has. The path tells the index from any other in the cache's key."""
    return pd.Series(extract.kind.keys_without_id(StoredIndex(extract, settings))).drop_duplicates(keep=False)
