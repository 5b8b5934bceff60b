"""An extract's duplicates and multiple primaries. They are found at import, and stored in the index."""

from functools import lru_cache

import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.storage import read_table
from scoring.records.rules.built_in import book_digest

PAIRS = "pairs"


def pairs_table(data: ExtractData) -> pd.DataFrame:
    table = data.dataset.pairs.copy()
    table.attrs = {"version": book_digest()}
    return table


def stored_pairs(index: StoredIndex) -> pd.DataFrame:
    """The rows `first` and `second` of each pair, and the key of its `rule`, also if that is switched off."""
    if PAIRS in index.paths and (table := read_table(index.paths[PAIRS])).attrs["version"] == book_digest():
        return table
    return _pairs_by_todays_book(index.extract, index.settings, index.paths["items"])


@lru_cache(maxsize=16)
def _pairs_by_todays_book(extract: Extract, settings: SourceSettings, stored_path: str) -> pd.DataFrame:
    """The pairs of an extract that another release imported. The path tells it from any other in the cache's key."""
    return pairs_table(ExtractData.of(extract, settings))
