"""Copies a study's items into the database, and deletes them again.

Both happen in many short transactions, since SQLite has one writer at a time and a verdict must not wait. The rows
count only while the study is open or closed, so it still appears and disappears as a whole.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

import msgspec
import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import Model

from reviewapp.accounts.models import Site
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.storage import delete_below
from reviewapp.jobs.running import Run, Superseded
from reviewapp.rankings.listing import taking_turns
from reviewapp.review.locking import lock
from reviewapp.review.models import Item, Review, Standing, Study
from reviewapp.review.models.packing import Packer
from reviewapp.review.standing.entering import STANDING_COLUMNS, ItemRecords, standing_row
from reviewapp.web.bulk import delete_rows, insert_with_defaults
from scoring.progress import Progress

CELLS_AT_ONCE = 1_000_000
"""So many values are read from the extract at a time."""
ROWS_AT_ONCE = 1_000
ITEMS_AT_ONCE = 150
BYTES_AT_ONCE = 500_000
DELETED_AT_ONCE = 100
"""Each of these four limits holds SQLite's write lock for about ten milliseconds."""

_COLUMNS = ["public_id", "review_id", "fingerprint", "row", "site_id"]
_JSON_COLUMNS = ["source_ids", "concealed", "shown", "compared", "variables"]


class StudyWriter:
    def __init__(self, run: Run, study: Study) -> None:
        self.run = run
        self.study = study
        self._packer = Packer(study.pk, self._writing)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self.run.writing():
            lock(self.study)
            if self.study.is_closed:
                raise Superseded
            yield

    def insert(self, model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            with taking_turns(self._writing):
                insert_with_defaults(model, columns, rows[start : start + ROWS_AT_ONCE])

    def copy_items(self, data: ExtractData, items: pd.DataFrame, progress: Progress) -> dict[str, int]:
        """`items` has each one's `key`, `row`, `site` and `source_ids`. Returns their ids by key."""
        records, ids = ItemRecords(self.study), dict[str, int]()
        at_once = CELLS_AT_ONCE // max(len(records.index.columns), 1) + 1
        # In the order of the file, each part of it is read once, and not even primary keys follow the samples.
        items = items.sort_values("row")
        for start in range(0, len(items), at_once):
            part = items[start : start + at_once]
            records.read(part["key"])
            for rows in _in_batches(self._item_rows(data, part, records)):
                progress(len(ids) / len(items))
                ids |= self._insert_items(rows)
            traces = {ids[key]: records.traces.pop(key) for key in part["key"]}
            standings = [standing_row(pk, own[0].values, trace) for pk, own in traces.items() for trace in own]
            self.insert(Standing, STANDING_COLUMNS, standings)
        return ids

    def _insert_items(self, rows: list[list[Any]]) -> dict[str, int]:
        with taking_turns(self._writing):
            insert_with_defaults(Item, [*_COLUMNS, *_JSON_COLUMNS], rows)
            inserted = self.study.items.filter(reopened=False, fingerprint__in=[row[2] for row in rows])
            return dict(inserted.values_list("fingerprint", "pk"))

    def _item_rows(self, data: ExtractData, items: pd.DataFrame, records: ItemRecords) -> Iterator[list[Any]]:
        rows, site_ids = items["row"].to_numpy(), dict(Site.objects.values_list("slug", "pk"))
        variable_names = list(data.variables)
        variables = np.ascontiguousarray(data.variables.iloc[rows].to_numpy(object))
        concealed = data.kind.conceal(data, rows)
        shown = None if data.kind.shows_rows_alone else data.kind.show(data, rows)
        for place, item in enumerate(items.itertuples()):
            written = records.traces[item.key][0].values
            names, values = list(written), list(written.values())
            stored = [
                item.source_ids,
                concealed[place],
                shown[place] if shown else self._packer.stored(names, values, as_list=True),
                self._packer.stored(names, values),
                self._packer.stored(variable_names, variables[place].tolist()),
            ]
            texts = [None if each is None else msgspec.json.encode(each).decode() for each in stored]
            yield [uuid4().hex, self.study.pk, item.key, item.row, site_ids[item.site], *texts]


def _in_batches(rows: Iterator[list[Any]]) -> Iterator[list[list[Any]]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(text or "") for text in row[len(_COLUMNS) :])
        if len(batch) == ITEMS_AT_ONCE or size >= BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def delete_items(run: Run, review: Review) -> None:
    """Delete the items of a discarded study, or what an earlier attempt at its draw has left."""
    while ids := list(review.items.values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        with taking_turns(run.writing):
            lock(review)
            delete_rows(Item.objects.filter(pk__in=ids))


def delete_with_files(study: Study) -> None:
    transaction.on_commit(partial(delete_below, study.prefix), robust=True)
    study.delete()
