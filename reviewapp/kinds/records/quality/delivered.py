"""The records that a delivery has added, changed or dropped. Each look and each download leaves an audit row."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.http import FileResponse
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.deliveries import naming_of
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.findings.comparison import previous_extract
from reviewapp.findings.queries.selectors import reporters_at
from reviewapp.findings.values import Change, changes_between, visible_values
from reviewapp.kinds.records.quality.models import QualityCheck
from reviewapp.kinds.records.quality.results import DeliveredRows, Difference
from reviewapp.web.downloads import csv_download
from reviewapp.web.errors import StateError
from scoring.delivery import Pair

VIEWED = Action("delivery.viewed", _("Viewed the records that a delivery changed"), shows_records=True)
EXPORTED = Action("delivery.exported", _("Downloaded the records that a delivery changed"), shows_records=True)


def delivered_rows(extract: Extract) -> DeliveredRows | None:
    """The rows behind `extract.changes`. None once they can't be found again, as after a change of the id column."""
    previous, naming = previous_extract(extract), naming_of(extract.source, extract.settings.values)
    if not (extract.changes and previous and naming):
        return None
    earlier, later = (ExtractData.of(each).tables for each in (previous, extract))
    if not naming.fits(earlier):
        return None
    pair = Pair(naming, earlier, later)
    before, after = (pd.Index(keys[naming.counted]) for keys in pair.keys)
    flags = {
        Difference.ADDED: ~after.isin(before),
        Difference.CHANGED: after.isin(pair.changed_keys()),
        Difference.GONE: ~before.isin(after),
    }
    rows = {difference: np.flatnonzero(each).tolist() for difference, each in flags.items()}
    if any(len(rows[difference]) != extract.changes[difference] for difference in Difference):
        return None
    return DeliveredRows(previous.pk, rows, pair.earlier_rows(rows[Difference.CHANGED]).tolist())


class DeliveredRecord(NamedTuple):
    source_id: str
    position: int
    """Its row, counted from 1. That of a record that is gone is in the previous extract."""
    reporter: str
    changes: list[Change]
    """In the columns that experts see."""


class DeliveredListing:
    def __init__(self, actor: User, check: QualityCheck, *, difference: str = Difference.CHANGED) -> None:
        self.actor, self.extract, self.difference = actor, check.extract, Difference(difference)
        stored = check.delivered
        if not (stored and (previous := self.extract.source.extracts.filter(pk=stored.previous).first())):
            raise StateError("The records can be listed only while the delivery before is kept, with the same ids.")
        self._before, self._after = StoredIndex(previous), StoredIndex(self.extract)
        self.holder = self._before if difference == Difference.GONE else self._after
        self.rows = stored.rows[self.difference]
        self._earlier_rows = stored.changed_from

    def records(self, rows: Sequence[int]) -> list[DeliveredRecord]:
        ids = self.holder.source_ids(rows)
        VIEWED.record(self.actor, self.extract, source=self.extract.source, record_ids=ids)
        columns = ids, [row + 1 for row in rows], reporters_at(self.holder, rows), self._changes(rows)
        return list(map(DeliveredRecord, *columns))

    def download(self) -> FileResponse:
        ids, reporters = self.holder.source_ids(self.rows), reporters_at(self.holder, self.rows)
        table = pd.DataFrame({"source_id": ids, "position": np.array(self.rows, int) + 1, "reporter": reporters})
        EXPORTED.record(self.actor, self.extract, source=self.extract.source, record_ids=ids)
        return csv_download(f"{self.difference}-records", table)

    def _changes(self, rows: Sequence[int]) -> list[list[Change]]:
        if self.difference != Difference.CHANGED:
            return [[] for _row in rows]
        earlier = [self._earlier_rows[bisect_left(self.rows, row)] for row in rows]
        old, new = visible_values(self._before, earlier), visible_values(self._after, rows)
        return [changes_between(old[then], new[now]) for then, now in zip(earlier, rows, strict=True)]
