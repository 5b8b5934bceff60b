"""The records that fail each rule. Those of the built-in rules are found at import, and stored in the index."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.storage import read_table
from reviewapp.kinds.records.stored import record_settings
from scoring.messages import InputError, Message
from scoring.records.kind import TABLE
from scoring.records.pairs import pair_hits
from scoring.records.rules import Hits, Rule, RuleBook
from scoring.records.rules.built_in import book_digest
from scoring.records.settings import RecordSettings

FAILURES = "failures"
CHECKED_AT_ONCE = 250_000


def shown_settings(settings: SourceSettings) -> RecordSettings:
    return record_settings(settings).for_rules()


def failures_table(data: ExtractData, as_of: date | None = None) -> pd.DataFrame:
    """The rows that fail each built-in rule, one rule after another."""
    book, parts = RuleBook(shown_settings(data.settings)), defaultdict(list)
    for hits in _pair_hits(data, book):
        parts[hits.rule.key].append(hits._replace(rows=hits.rows.astype(np.int32)))
    for first in range(0, len(data.attributes), CHECKED_AT_ONCE):
        for hits in book.apply(data.attributes.iloc[first : first + CHECKED_AT_ONCE], as_of):
            parts[hits.rule.key].append(
                hits._replace(rows=(hits.rows + first).astype(np.int32), parts=(), explain=None)
            )
    rules, rows, start = {}, [np.empty(0, np.int32)], 0
    for key, found in parts.items():
        rows.append(np.concatenate([hits.rows for hits in found]))
        at_fault = [hits for hits in found if len(hits.rows)] or found
        fields = list(dict.fromkeys(name for hits in at_fault for name in hits.fields))
        rules[key] = [start, start := start + len(rows[-1]), sum(hits.about for hits in found), fields]
    table = pd.DataFrame({"row": np.concatenate(rows)})
    table.attrs = {"version": book_digest(), "rules": rules}
    return table


def _pair_hits(data: ExtractData, book: RuleBook) -> Iterator[Hits]:
    return pair_hits(data.dataset.pairs, book.pairs, len(data.tables[TABLE]))


def all_hits(index: StoredIndex, book: RuleBook) -> Iterator[Hits]:
    yield from _built_in_hits(index, book)
    yield from own_hits(index, book)


def own_hits(index: StoredIndex, book: RuleBook) -> Iterator[Hits]:
    return _apply_book(index, RuleBook(book.settings, book.own, built_in=())) if book.own else iter(())


def hits_of(index: StoredIndex, draft: Rule) -> Hits:
    book = RuleBook(shown_settings(index.extract.settings), [draft], built_in=())
    if obstacle := book.blocked.get(draft):
        raise InputError(obstacle.text, **obstacle.values)
    return next(_apply_book(index, book))


def _built_in_hits(index: StoredIndex, book: RuleBook) -> Iterator[Hits]:
    table = read_table(index.paths[FAILURES])
    if table.attrs["version"] != book_digest():
        table = _failures_by_todays_book(index.extract, index.paths[FAILURES])
    stored, rows = table.attrs["rules"], table["row"].to_numpy()
    for rule in (*book.built_in, *book.pairs):
        start, stop, about, fields = stored[rule.key]
        yield Hits(rule, rows[start:stop], about, tuple(fields), Message(rule.message))


@lru_cache(maxsize=16)
def _failures_by_todays_book(extract: Extract, stored_path: str) -> pd.DataFrame:
    """The failures of an extract that another release imported. The path stands for its settings in the cache's key."""
    return failures_table(ExtractData.of(extract), extract.created_at.date())


def _apply_book(index: StoredIndex, book: RuleBook) -> Iterator[Hits]:
    return book.apply(index.attributes(book.columns), index.extract.created_at.date())
