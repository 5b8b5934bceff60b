"""The records behind a count of problems. Each look and each download leaves an audit row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from django.http import FileResponse
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import listable
from reviewapp.extracts.models import Extract
from reviewapp.kinds.records.quality.problems import Problems
from reviewapp.web.downloads import csv_download
from reviewapp.web.text import render_message

VIEWED = Action("problems.viewed", _("Viewed records that fail rules"), shows_scores=True, shows_records=True)
EXPORTED = Action("problems.exported", _("Downloaded records that fail rules"), shows_scores=True, shows_records=True)


class FailingRecord(NamedTuple):
    source_id: str
    position: int
    """Its row in the extract, counted from 1."""
    fields: tuple[str, ...]
    reason: str
    values: list[dict[str, Any]]

    @property
    def suspect_values(self) -> list[dict[str, Any]]:
        return [value for value in self.values if value["suspect"]]

    @property
    def other_values(self) -> list[dict[str, Any]]:
        return [value for value in self.values if not value["suspect"]]


class Listing:
    def __init__(self, actor: User, extract: Extract, *, gravity: str = "", rule: str = "") -> None:
        self.actor, self.extract, self._problems = actor, extract, Problems(extract)
        self.hits = self._problems.chosen(gravity=gravity, rule=rule)
        self.rows = self._problems.rows(gravity=gravity, rule=rule).tolist()

    def failed_rules(self) -> list[tuple[str, str]]:
        """The key and the words of each rule that any record fails."""
        return [(hits.rule.key, render_message(hits.reason)) for hits in self._problems.hits if len(hits.rows)]

    def records(self, rows: Sequence[int]) -> list[FailingRecord]:
        extract, failures, records = self.extract, self._problems.failures(rows, self.hits), []
        shown = extract.kind.show(ExtractData.of(extract), np.array(rows, int))
        for (row, source_id, why), record in zip(failures, shown, strict=True):
            presented = listable(extract.kind.present(record, extract.settings))
            values = [{**value, "suspect": value["name"] in why.fields} for value in presented]
            records.append(FailingRecord(source_id, row + 1, why.fields, render_message(why.reason), values))
        VIEWED.record(self.actor, extract, source=extract.source, record_ids=[each.source_id for each in records])
        return records

    def download(self) -> FileResponse:
        lines = [
            (source_id, row + 1, "|".join(why.fields), render_message(why.reason))
            for row, source_id, why in self._problems.failures(self.rows, self.hits)
        ]
        table = pd.DataFrame(lines, columns=["source_id", "position", "fields", "reason"])
        EXPORTED.record(self.actor, self.extract, source=self.extract.source, record_ids=table["source_id"])
        return csv_download("failing-records", table)
