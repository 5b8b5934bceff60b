from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.kinds import Demo, Kind, Presented, Shown, register
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.storage import read_table
from reviewapp.kinds.common.importer import ColumnsImporter
from scoring.hashing import hash_texts
from scoring.simulate.visits import simulate_visits
from scoring.visits.codes import code_key
from scoring.visits.kind import ROWS, VisitDataset
from scoring.visits.successors import PLACE, successors
from scoring.visits.table import JUDGED, LAB

LINE_LENGTH = 240


class VisitsImporter(ColumnsImporter):
    advice = _("A visit goes to the site that one of its diagnoses belongs to, by the sites’ ICD-10 codes.")
    overview_template = "visits/_overview.html"

    def profile(self, data: ExtractData) -> dict[str, Any]:
        rows = data.tables[ROWS]
        visits = rows.drop_duplicates(["patient", "visit"])
        by_type = {name: rows["code"][rows["type"] == name] for name in (*JUDGED, LAB)}
        return {
            "patients": visits["patient"].nunique(),
            "visits": len(visits),
            "timed": int(visits["day"].count()),
            "types": {name: {"rows": len(codes), "codes": codes.nunique()} for name, codes in by_type.items()},
        }


class VisitsKind(Kind):
    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        charts = data.dataset.charts.shown(rows)
        return [[Shown(name=name, value=value) for name, value in chart.items()] for chart in charts]

    def gist(self, values: Mapping[str, Any], reason: str) -> list[str]:
        return [reason]

    def locators(self, index: StoredIndex, rows: np.ndarray) -> pd.DataFrame:
        data = ExtractData.of(index.extract, index.settings)
        judged = np.flatnonzero(data.column_of(ROWS, "type").isin(JUDGED))
        return data.rows_of(ROWS, judged[rows], ["patient", "visit", "type", "label"])

    def keys_without_id(self, index: StoredIndex) -> np.ndarray:
        return hash_texts(ExtractData.of(index.extract, index.settings).dataset.entry_names())

    def patient_ids(self, index: StoredIndex) -> pd.Series:
        return _entries(index.extract, ["patient"])["patient"]

    def successor_rows(self, index: StoredIndex, extract_id: int, rows: Sequence[int]) -> dict[int, int]:
        """Without an id column an entry's id holds its code, so a correction changes the id."""
        other = Extract.objects.filter(pk=extract_id).first()
        if other is None or "id" in index.settings.values["columns"]:
            return {}
        columns = [*PLACE, "code"]
        return successors(_entries(other, columns), _entries(index.extract, columns), rows)

    def meaning_of(self, settings: SourceSettings, name: str, written: str) -> str:
        return code_key(written) if name == "code" else super().meaning_of(settings, name, written)

    def concerned_fields(self, named: Sequence[str]) -> list[str]:
        return ["code"]

    def present(self, shown: list[Shown], settings: SourceSettings) -> list[Presented]:
        """Lists and tables get the visit as a line of names, since they leave out all that is not text."""
        given = {entry["name"]: entry["value"] for entry in shown}
        label = given.pop("label")
        for name in ("diagnoses", "medications"):
            given[name] = Truncator("; ".join(label or code for code, label in given["visit"][name])).chars(LINE_LENGTH)
        return [
            Presented(name=name, value=value, label=label if name == "code" else "", missing=value == "", group="")
            for name, value in given.items()
        ]


def _entries(extract: Extract, columns: list[str]) -> pd.DataFrame:
    """These columns of the extract's diagnoses and medications, with a row for each item."""
    rows = read_table(extract.tables[ROWS], list({"type", *columns}))
    return rows.loc[rows["type"].isin(JUDGED), columns]


def _demo() -> Demo:
    table, truth = simulate_visits()
    answers = np.where(truth["implausible"], "implausible", "plausible").tolist()
    return Demo({"visits.csv": table}, dict(zip(truth["id"], answers, strict=True)))


VISITS = VisitsKind(
    dataset_type=VisitDataset,
    question=_("Does this entry fit the visit?"),
    importer_type=VisitsImporter,
    item_template="visits/_item.html",
    stylesheet="visits.css",
    tabs=[(_("Flagged codes"), "visits:flagged")],
    is_known_by_values=False,
    demo=_demo,
)
register(VISITS)
