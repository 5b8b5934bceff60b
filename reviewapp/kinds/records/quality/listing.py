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
from reviewapp.extracts.grouping import grouping_values
from reviewapp.extracts.kinds import listable
from reviewapp.extracts.models import Extract
from reviewapp.extracts.reporters import reporter_column
from reviewapp.extracts.withholding import withheld_by
from reviewapp.kinds.records.quality.decisions import id_of
from reviewapp.kinds.records.quality.problems import Problems
from reviewapp.web.downloads import csv_download
from reviewapp.web.text import render_message

VIEWED = Action("problems.viewed", _("Viewed records that fail rules"), shows_scores=True, shows_records=True)
EXPORTED = Action("problems.exported", _("Downloaded records that fail rules"), shows_scores=True, shows_records=True)


class FailingRecord(NamedTuple):
    source_id: str
    position: int
    """Its row in the extract, counted from 1."""
    reporter: str
    fields: tuple[str, ...]
    reason: str
    values: list[dict[str, Any]]

    @property
    def suspect_values(self) -> list[dict[str, Any]]:
        return [value for value in self.values if value["suspect"]]

    @property
    def other_values(self) -> list[dict[str, Any]]:
        return [value for value in self.values if not value["suspect"]]

    @property
    def other_core_values(self) -> list[dict[str, Any]]:
        return [value for value in self.other_values if value["core"] and value["value"]]


class Listing:
    def __init__(self, actor: User, extract: Extract, *, gravity: str = "", rule: str = "", reporter: str = "") -> None:
        """`reporter` is an id, as for the reports."""
        self.actor, self.extract, self._problems = actor, extract, Problems(extract)
        self.hits = self._problems.chosen(gravity=gravity, rule=rule)
        failing = self._problems.rows(gravity=gravity, rule=rule)
        names = grouping_values(self._problems.index, reporter_column(extract))
        self._reporter_of = pd.Series("", failing) if names is None else names.iloc[failing].set_axis(failing)
        self.reporters = {id_of(name): name for name in sorted(self._reporter_of.unique())}
        self.rows = (failing[self._reporter_of == self.reporters.get(reporter)] if reporter else failing).tolist()

    def failed_rules(self) -> list[tuple[str, str]]:
        """The key and the words of each rule that any record fails."""
        return [(hits.rule.key, render_message(hits.reason)) for hits in self._problems.hits if len(hits.rows)]

    def records(self, rows: Sequence[int], core: set[str] | None = None) -> list[FailingRecord]:
        """With `core`, they have only these values and those that any of them fails on."""
        extract, failures, records = self.extract, list(self._problems.failures(rows, self.hits)), []
        data, positions = ExtractData.of(extract), np.array(rows, int)
        if core is None:
            shown = extract.kind.show(data, positions)
        else:
            shown = extract.kind.show_fields(data, positions, core.union(*(why.fields for *_ids, why in failures)))
        withheld = withheld_by(extract.source)
        for (row, source_id, why), record in zip(failures, shown, strict=True):
            visible = [value for value in record if value["name"] not in withheld]
            presented = listable(extract.kind.present(visible, extract.settings))
            values = [{**value, "suspect": value["name"] in why.fields} for value in presented]
            reason = render_message(why.reason)
            records.append(FailingRecord(source_id, row + 1, self._reporter_of[row], why.fields, reason, values))
        VIEWED.record(self.actor, extract, source=extract.source, record_ids=[each.source_id for each in records])
        return records

    def download(self) -> FileResponse:
        lines = [
            (source_id, row + 1, "|".join(why.fields), render_message(why.reason))
            for row, source_id, why in self._problems.failures(self.rows, self.hits)
        ]
        table = pd.DataFrame(lines, columns=["source_id", "position", "fields", "reason"])
        table.insert(2, "reporter", self._reporter_of.loc[self.rows].tolist())
        EXPORTED.record(self.actor, self.extract, source=self.extract.source, record_ids=table["source_id"])
        return csv_download("failing-records", table)
