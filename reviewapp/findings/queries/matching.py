"""Finds the query that each returned row is about: by its reference, or else by its record's id."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from reviewapp.findings.index import Index
from reviewapp.findings.queries.references import Reference
from reviewapp.findings.queries.returned import Row
from reviewapp.findings.queries.selectors import Query
from scoring.hashing import hash_texts
from scoring.messages import InputError
from scoring.reading.options import naming_file
from scoring.values.codes import plain_code


class Match(NamedTuple):
    key: str
    row: Row
    reference: Reference | None = None


class Matcher:
    def __init__(self, index: Index, queries: Sequence[Query], rows: Sequence[Row]) -> None:
        self._index, self._rows = index, rows
        self._positions = {query.key: query.row + 1 for query in queries if query.row is not None}
        ids = index.source_ids([position - 1 for position in self._positions.values()])
        self._ids = dict(zip(self._positions, ids, strict=True))
        self._keys_with = defaultdict[str, list[str]](list)
        self._ids_like = defaultdict[str, set[str]](set)
        for key, source_id in self._ids.items():
            self._keys_with[source_id].append(key)
            self._ids_like[_as_number(source_id)].add(source_id)

    def matches(self, row: Row) -> list[Match]:
        if not row.reference:
            return [Match(key, row) for key in self._keys_by_id(row)]
        if not (reference := Reference.parse(row.reference, self._index.extract.source)):
            return []
        self._check_id(row, reference)
        return [Match(reference.key, row, reference)]

    def _keys_by_id(self, row: Row) -> list[str]:
        source_id = self._id_meant(row)
        keys = self._keys_with.get(source_id, [])
        if not source_id or (row.position and len(keys) > 1):
            return [key for key in keys if str(self._positions[key]) == row.position]
        return keys

    def _id_meant(self, row: Row) -> str:
        """The id that a row means. A CSV from here puts an apostrophe before -A1, and a spreadsheet makes 7 of 007."""
        written = row.source_id if row.source_id in self._keys_with else row.source_id.removeprefix("'")
        if written in self._keys_with or not row.line or written in self._ids_in_extract:
            return written
        alike = self._ids_like.get(_as_number(written), set())
        return next(iter(alike)) if len(alike) == 1 else written

    def _check_id(self, row: Row, reference: Reference) -> None:
        own = self._ids.get(reference.key)
        is_of_another = own and row.source_id and row.source_id in self._keys_with
        if own and is_of_another and self._index.has_ids and _as_number(row.source_id) != _as_number(own):
            with naming_file(row.file):
                raise InputError(
                    "Line %(line)s has the id of one record and the reference of another. "
                    "Were only some of the columns sorted?",
                    line=str(row.line),
                )

    @cached_property
    def _ids_in_extract(self) -> set[str]:
        """The returned rows' ids that some record has."""
        ids = pd.Index([row.source_id for row in self._rows])
        return set(ids[pd.Index(hash_texts(ids.tolist())).isin(self._index.id_keys)])


def _as_number(source_id: str) -> str:
    """What is left of an id in a spreadsheet's cell for numbers."""
    plain = plain_code(source_id.strip())
    return (plain.lstrip("0") or "0") if plain.isdecimal() else plain
