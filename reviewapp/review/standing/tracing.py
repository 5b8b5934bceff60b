"""Finds a record of one extract again in another extract of its source."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd

from reviewapp.extracts.index import StoredIndex, by_row
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.selectors import LARGE_FIELDS
from reviewapp.review.standing.lazy_values import LazyValues
from reviewapp.review.standing.renumbering import have_same_ids, id_columns, unchanged_rows
from scoring.hashing import hash_texts, rehash
from scoring.values.codes import value_key
from scoring.values.distinct import distinct_values

MOST_NAMESAKES = 20
"""An id that more records share, such as “unknown”, names none of them."""

Values = dict[str, str]


@dataclass(slots=True)
class Trace:
    """What identifies a record: its place in one extract, its id, and its values there."""

    extract_id: int
    row: int
    record_id: str
    values: Mapping[str, str]
    namesakes: list[Values]
    settings: SourceSettings
    """The settings under which the record had that id and these values."""


def traces_of(index: StoredIndex, rows: Sequence[int], *, lazily: bool = False) -> list[Trace]:
    """The traces of the records at these rows. `lazily`, the values are read only if a search comes to need them."""
    ids = index.source_ids(rows) if index.has_ids else [""] * len(rows)
    holders = rows_by_id(index.id_keys, ids)
    with_namesakes = {row for shared in holders.values() if len(shared) > 1 for row in shared}
    values = _values_at(index, with_namesakes if lazily else {*rows, *with_namesakes})
    read_later = cache(partial(_values_at, index, set(rows)))

    def trace(row: int, record_id: str) -> Trace:
        own = values[row] if row in values else LazyValues(lambda: read_later()[row])
        others = [other for other in holders.get(record_id, ()) if other != row]
        namesakes = [dict(values[other].items() - values[row].items()) for other in others]
        name = record_id if record_id in holders else ""
        return Trace(index.extract.pk, row, name, own, namesakes, index.settings)

    return list(map(trace, rows, ids))


def indexes_of(extract_ids: Collection[int]) -> Iterator[StoredIndex]:
    """The indexes of those of these extracts that still exist, each under its current settings."""
    extracts = Extract.objects.filter(pk__in=list(extract_ids)).select_related("source", "settings")
    return map(StoredIndex, extracts.defer(*LARGE_FIELDS).order_by("pk"))


def locate(index: StoredIndex, traces: Sequence[Trace]) -> list[int | None]:
    """Each record's row in this extract. Two records of one extract never get the same row."""
    search = _Search(index)
    by_settings = defaultdict[SourceSettings, list[Trace]](list)
    for trace in traces:
        if trace.extract_id != index.extract.pk:
            by_settings[trace.settings].append(trace)
    under_same_columns, under_other_columns = list[Trace](), list[Trace]()
    for settings, group in by_settings.items():
        if settings == index.settings or index.extract.kind.id_columns(settings) == id_columns(index):
            under_same_columns += group
        elif (former_ids := index.extract.kind.former_ids(index, settings)) is not None:
            search.by_id_or_values(group, hash_texts(former_ids))
        else:
            under_other_columns += group
    search.by_own_id_or_values(under_same_columns)
    for origin in indexes_of({trace.extract_id for trace in under_other_columns}):
        search.from_other_ids(origin, [trace for trace in under_other_columns if trace.extract_id == origin.extract.pk])
    return [
        trace.row if trace.extract_id == index.extract.pk else search.found.get((trace.extract_id, trace.row))
        for trace in traces
    ]


class _Search:
    def __init__(self, index: StoredIndex) -> None:
        self.index = index
        self.found: dict[tuple[int, int], int] = {}
        """The row here, by a trace's extract and row."""
        self._taken: set[tuple[int, int]] = set()

    def from_other_ids(self, origin: StoredIndex, traces: list[Trace]) -> None:
        """Find records of `origin` that were traced under id columns which this extract lacks."""
        if have_same_ids(origin, self.index):
            self.by_own_id_or_values(traces_of(origin, sorted({trace.row for trace in traces}), lazily=True))
        elif origin.extract.kind.is_known_by_values:
            self.by_values(traces)
        else:
            unchanged = unchanged_rows(origin, self.index)
            for trace in traces:
                self._take(trace, [int(unchanged[trace.row])] if trace.row in unchanged.index else [])

    def by_own_id_or_values(self, traces: list[Trace]) -> None:
        """Find records by the ids that this extract has."""
        if any(trace.record_id for trace in traces):
            self.by_id_or_values(traces, self.index.id_keys)
            self._by_succession([trace for trace in traces if trace.record_id])
        else:
            self.by_values(traces)

    def by_id_or_values(self, traces: list[Trace], id_keys: np.ndarray) -> None:
        self._by_id([trace for trace in traces if trace.record_id], id_keys)
        self.by_values([trace for trace in traces if not trace.record_id])

    def by_values(self, traces: list[Trace]) -> None:
        """Find records by all their fields, else by all but those of follow-up, else by those that name an item."""
        if not traces:
            return
        kind, settings = self.index.extract.kind, self.index.settings
        self._by_fields(traces, ignored=set())
        if follow_up := kind.follow_up_fields(settings):
            self._by_fields(traces, ignored=follow_up)
        if naming := kind.naming_fields(settings):
            complete = [trace for trace in traces if all(map(trace.values.get, naming))]
            self._by_fields(complete, ignored={name for trace in complete for name in trace.values} - naming)

    def _by_id(self, traces: list[Trace], id_keys: np.ndarray) -> None:
        """Find records by id. Where several share one, the most similar is taken, unless a namesake is more like it."""
        holders = rows_by_id(id_keys, [trace.record_id for trace in traces])
        unclear = []
        for trace in traces:
            rows = holders.get(trace.record_id, [])
            if trace.namesakes or len(rows) > 1:
                unclear += [(trace, row) for row in rows]
            else:
                self._take(trace, rows)
        values = _values_at(self.index, {row for _, row in unclear})
        distances = [_distance(trace.values, values[row]) for trace, row in unclear]
        for distance, (trace, row) in sorted(zip(distances, unclear, strict=True), key=lambda pair: pair[0]):
            if all(distance <= _distance({**trace.values, **other}, values[row]) for other in trace.namesakes):
                self._take(trace, [row])

    def _by_succession(self, traces: list[Trace]) -> None:
        """Follow the records whose id is gone, where their kind knows what has taken their place."""
        by_extract = defaultdict(list)
        for trace in traces:
            if (trace.extract_id, trace.row) not in self.found:
                by_extract[trace.extract_id].append(trace)
        for extract_id, lost in by_extract.items():
            rows = self.index.extract.kind.successor_rows(self.index, extract_id, [trace.row for trace in lost])
            for trace in lost:
                self._take(trace, [rows[trace.row]] if trace.row in rows else [])

    def _by_fields(self, traces: list[Trace], ignored: set[str]) -> None:
        """Find records by the fields that both extracts have, but for the ignored ones. Twins follow in their order."""
        by_fields = defaultdict(list)
        for trace in sorted(traces, key=lambda trace: trace.row):
            if (trace.extract_id, trace.row) not in self.found:
                by_fields[frozenset(trace.values) - ignored].append(trace)
        for names, sought in by_fields.items():
            table = self.index.written(np.arange(self.index.extract.item_count), names)
            if not table.empty:
                keys = _row_keys(pd.DataFrame([trace.values for trace in sought], columns=table.columns))
                rows_with = _rows_by_key(_row_keys(table), keys)
                for trace, key in zip(sought, keys.tolist(), strict=True):
                    self._take(trace, rows_with.get(key, ()))

    def _take(self, trace: Trace, rows: Iterable[int]) -> None:
        if (trace.extract_id, trace.row) in self.found:
            return
        for row in rows:
            if (trace.extract_id, row) not in self._taken:
                self.found[trace.extract_id, trace.row] = row
                self._taken.add((trace.extract_id, row))
                return


def rows_by_id(id_keys: np.ndarray, ids: Iterable[str]) -> dict[str, list[int]]:
    """The rows that have each of these ids, where it names a record."""
    if not (distinct := list(set(ids) - {""})):
        return {}
    keys = hash_texts(distinct)
    rows_with = _rows_by_key(id_keys, keys)
    holders = zip(distinct, (rows_with.get(key, []) for key in keys.tolist()), strict=True)
    return {record_id: rows for record_id, rows in holders if 0 < len(rows) <= MOST_NAMESAKES}


def _rows_by_key(keys: np.ndarray, sought: np.ndarray) -> dict[int, list[int]]:
    rows, rows_with = np.flatnonzero(pd.Index(keys).isin(sought)), defaultdict(list)
    for row, key in zip(rows.tolist(), keys[rows].tolist(), strict=True):
        rows_with[key].append(row)
    return rows_with


def _values_at(index: StoredIndex, rows: set[int]) -> dict[int, Values]:
    return by_row(rows, index.written(list(rows))) if rows else {}


def _distance(then: Mapping[str, str], now: Values) -> int:
    return sum(value_key(value) != value_key(now[name]) for name, value in then.items() if name in now)


def _row_keys(table: pd.DataFrame) -> np.ndarray:
    keys = np.zeros(len(table), np.uint64)
    for _, column in table.items():
        codes, values = distinct_values(column)
        keys = rehash(keys ^ hash_texts(list(map(value_key, values)))[codes])
    return keys
