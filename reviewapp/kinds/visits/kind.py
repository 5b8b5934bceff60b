from typing import Any

import numpy as np
import pandas as pd
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import PLAUSIBILITY, Demo, Kind, Presented, Shown, register
from reviewapp.extracts.models import SourceSettings
from reviewapp.kinds.common.stored import once
from reviewapp.kinds.visits.importer import ROWS, VisitsImporter
from scoring.detector import Detector
from scoring.simulate.visits import simulate_visits
from scoring.visits.detectors import DEFAULT, DETECTORS
from scoring.visits.graph import NOBODY
from scoring.visits.items import Charts
from scoring.visits.table import Visits

LINE_LENGTH = 240


@once
def charts_of(data: ExtractData) -> Charts:
    return Charts(Visits.of(data.tables[ROWS]))


class VisitsKind(Kind):
    def items(self, data: ExtractData) -> pd.DataFrame:
        charts = charts_of(data)
        return pd.DataFrame(
            {
                "source_id": _source_ids(charts.data, has_column="id" in data.settings.values["columns"]),
                "site": charts.sites(data.settings.sites),
                "group": charts.patients[charts.visits],
                "fingerprint": charts.fingerprints(),
            }
        )

    def variables(self, data: ExtractData) -> pd.DataFrame:
        charts = charts_of(data)
        is_later = (charts.earlier[charts.visits, 0] != NOBODY).astype(int)
        variables = {name: charts.data.column(name).cat.remove_unused_categories() for name in ("type", "code")}
        return pd.DataFrame(variables).assign(
            history=pd.Categorical.from_codes(is_later, ["first visit", "later visit"])
        )

    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        return [[Shown(name=name, value=value) for name, value in one.items()] for one in charts_of(data).shown(rows)]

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

    def detector_data(self, detector: Detector, data: ExtractData) -> Visits:
        return charts_of(data).data

    def take(self, detector_data: Any, rows: np.ndarray) -> Visits:
        return detector_data.take(rows)


def _source_ids(data: Visits, *, has_column: bool) -> pd.Series:
    """Without an id column, what finds the entry in the hospital's own system."""
    if has_column:
        return data.column("id").astype("str")
    patient, visit, code = (data.column(name).astype("str") for name in ("patient", "visit", "code"))
    return patient + "/" + visit + "/" + code


def _demo() -> Demo:
    table, truth = simulate_visits()
    answers = np.where(truth["implausible"], "implausible", "plausible").tolist()
    return Demo({"visits.csv": table}, dict(zip(truth["id"], answers, strict=True)))


VISITS = VisitsKind(
    name="visits",
    label=_("Diagnoses and medications of visits"),
    question=_("Does this entry fit the visit?"),
    answers=PLAUSIBILITY,
    detectors=DETECTORS,
    default_detector=DEFAULT,
    importer=VisitsImporter(),
    item_template="visits/_item.html",
    stylesheet="visits.css",
    tabs=[(_("Flagged codes"), "visits:flagged")],
    demo=_demo,
)
register(VISITS)
